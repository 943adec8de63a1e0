//! What cannot leave its function, whatever is extracted with it.

use rustc_hash::FxHashSet;

use crate::analysis::call_has_attr;
use crate::extract::Reason;
use crate::ir::{Const, ConstKind, Header, InstData, Op, Pool, Tail};
use crate::syntax::{Document, GlobalKind};

/// The intrinsics that belong to the function that they stand in, by the start of their names.
const ROOTED: &[(&str, Reason)] = &[
    ("va_start", Reason::VaStart),
    ("eh.typeid.for", Reason::TypeId),
    ("experimental.deoptimize", Reason::Deoptimize),
    ("eh.sjlj.", Reason::ReturnsTwice),
    ("coro.", Reason::Coroutine),
    ("addressofreturnaddress", Reason::OwnFrame),
    ("call.preallocated.", Reason::OwnFrame),
    ("eh.dwarf.cfa", Reason::OwnFrame),
    ("eh.return", Reason::OwnFrame),
    ("eh.unwind.init", Reason::OwnFrame),
    ("experimental.convergence.entry", Reason::OwnFrame),
    ("frameaddress", Reason::OwnFrame),
    ("gcroot", Reason::OwnFrame),
    ("get.dynamic.area.offset", Reason::OwnFrame),
    ("localaddress", Reason::OwnFrame),
    ("localescape", Reason::OwnFrame),
    ("returnaddress", Reason::OwnFrame),
    ("sponentry", Reason::OwnFrame),
    ("stackaddress", Reason::OwnFrame),
    ("stackprotector", Reason::OwnFrame),
    ("swift.async.context.addr", Reason::OwnFrame),
    ("x86.seh.", Reason::OwnFrame),
];

/// What keeps an instruction in its function, whatever is extracted with it.
pub fn obstacle(document: &Document, data: &InstData) -> Option<Reason> {
    let pool = &document.pool;
    let call = match data.op {
        Op::Alloca { .. } => return Some(Reason::Alloca),
        Op::IndirectBr => return Some(Reason::IndirectBranch),
        op => &pool[op.call()?],
    };
    if let Some(name) = data.intrinsic(pool) {
        return ROOTED.iter().find(|(start, _)| name.starts_with(start)).map(|&(_, reason)| reason);
    }
    let is_in_frame = |&attrs: &_| pool.has_attr(attrs, "inalloca") || pool.has_attr(attrs, "preallocated");
    match call.tail {
        Some(Tail::Must) => Some(Reason::MustTail),
        Some(Tail::May) if call.has_tail_convention(pool) => Some(Reason::MustTail),
        _ if call_has_attr(document, data, "returns_twice") => Some(Reason::ReturnsTwice),
        _ => call.arg_attrs.iter().any(is_in_frame).then_some(Reason::OwnFrame),
    }
}

/// Whether a function changes the state of Arm's matrix extension on entry, which a part of it must not do again.
pub(crate) fn sets_up_sme(pool: &Pool, header: &Header) -> bool {
    let keys = ["aarch64_new_za", "aarch64_new_zt0", "aarch64_pstate_sm_body"];
    keys.iter().any(|key| pool.string_attr(header.attrs, key).is_some())
}

/// Looks through the parts of a constant, and through the initializers of the variables that it names.
/// `seen` holds the constants that are known to hold none.
pub(crate) fn holds_block_address(document: &Document, constant: Const, seen: &mut FxHashSet<Const>) -> bool {
    let mut open = vec![constant];
    while let Some(constant) = open.pop() {
        match &document.pool[constant].kind {
            _ if !seen.insert(constant) => {}
            ConstKind::BlockAddress { .. } => {
                seen.clear();
                return true;
            }
            ConstKind::Global(name) => {
                let global = document.lookup(*name).filter(|&global| document.kind(global) == GlobalKind::Variable);
                open.extend(global.and_then(|global| document.variable(global)?.value));
            }
            kind => open.extend(kind.parts()),
        }
    }
    false
}
