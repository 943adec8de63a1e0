//! When a new instruction or function may stand for an old one: it is the same, and promises no more.

use super::Fault;
use crate::ir::{Access, Attr, Attrs, CallData, Function, Header, Inst, InstData, Op, Pool, Tail, Type};
use crate::syntax::Document;

/// How the operands of a new instruction answer to those of the old.
#[derive(Clone, Copy)]
pub(super) enum OperandOrder {
    Same,
    Swapped,
    Either,
}

/// Attributes of an argument or a call that may be dropped. Any other may bear on the ABI or on meaning.
const DROPPABLE: &[&str] = &[
    "align",
    "allocsize",
    "captures",
    "cold",
    "dead_on_return",
    "dead_on_unwind",
    "dereferenceable",
    "dereferenceable_or_null",
    "initializes",
    "memory",
    "minsize",
    "mustprogress",
    "noalias",
    "nocapture",
    "nofpclass",
    "nofree",
    "nonnull",
    "noreturn",
    "nosync",
    "noundef",
    "nounwind",
    "optsize",
    "range",
    "readnone",
    "readonly",
    "returned",
    "willreturn",
    "writable",
    "writeonly",
];

/// What a function may promise only if each function that it came from does.
const PROMISES: &[&str] = &[
    "argmemonly",
    "memory",
    "mustprogress",
    "nocallback",
    "nofree",
    "norecurse",
    "nosync",
    "nounwind",
    "readnone",
    "readonly",
    "speculatable",
    "willreturn",
    "writeonly",
];

/// Metadata that is tied to its function, and so is made anew.
const REMADE: &[&str] = &["DIAssignID", "llvm.loop"];

fn require(holds: bool, message: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(message)) }
}

pub(super) fn refines(
    document: &Document,
    old: (&Function, Inst),
    new: (&Function, Inst),
) -> Result<OperandOrder, Fault> {
    let pool = &document.pool;
    let accessed = |(function, inst): (&Function, Inst)| match function[inst].op {
        Op::Store(_) => function.type_of(function[inst].operands[0]),
        _ => function[inst].ty,
    };
    // Where a function has no frame, no callee can reach into it, which is all that `tail` says.
    let is_frameless = |function: &Function| {
        let by_value = function.header.params.iter().any(|param| pool.has_attr(param.attrs, "byval"));
        !by_value
            && !function.header.variadic
            && !function.all_insts().any(|inst| matches!(function[inst].op, Op::Alloca { .. }))
    };
    let home = new.0;
    let may_gain_tail = || is_frameless(home);
    let (accessed, old, new) = (accessed(old), &old.0[old.1], &new.0[new.1]);
    let weaker = |old: Access, new: Access| {
        let align = |access: Access| access.align.unwrap_or_else(|| document.abi_align(accessed));
        old == new || Access { align: old.align, ..new } == old && align(new) <= align(old)
    };
    let order = match (old.op, new.op) {
        (Op::Binary(old), Op::Binary(new)) if old == new && old.commutes() => Some(OperandOrder::Either),
        (old, new) if old == new => Some(OperandOrder::Same),
        (Op::ICmp(old), Op::ICmp(new)) | (Op::FCmp(old), Op::FCmp(new)) => {
            (old.mirrored() == Some(new) || new.mirrored() == Some(old)).then_some(OperandOrder::Swapped)
        }
        (Op::Load(old), Op::Load(new)) | (Op::Store(old), Op::Store(new)) => {
            weaker(old, new).then_some(OperandOrder::Same)
        }
        (Op::Call(before), Op::Call(after)) | (Op::Invoke(before), Op::Invoke(after)) => {
            let (before, after) = (&pool[before], &pool[after]);
            let alignments =
                |call: &CallData| call.arg_attrs.iter().map(|&it| pool.attr(it, "align")).collect::<Vec<_>>();
            // Other intrinsics take a missing alignment for that of the type.
            let defaults_to_one =
                old.intrinsic(pool).is_none_or(|name| name.starts_with("mem") && !name.contains("atomic"));
            let is_aligned = defaults_to_one || alignments(before) == alignments(after);
            (is_aligned && weaker_call(pool, before, after, may_gain_tail)).then_some(OperandOrder::Same)
        }
        _ => None,
    };
    let order = order.filter(|_| old.ty == new.ty && old.operands.len() == new.operands.len());
    let order = order.ok_or_else(|| {
        Fault::new(format!("a different `{}` runs in place of this `{}`", new.op.keyword(), old.op.keyword()))
    })?;
    require(old.flags.contains(new.flags), "this instruction would gain a flag")?;
    let had = |attachment: &crate::ir::Attachment| {
        pool[old.attachments].contains(attachment) || REMADE.contains(&&pool[attachment.kind])
    };
    require(
        old.attachments == new.attachments || pool[new.attachments].iter().all(had),
        "this instruction would gain metadata",
    )?;
    Ok(order)
}

fn weaker_call(pool: &Pool, old: &CallData, new: &CallData, may_gain_tail: impl Fn() -> bool) -> bool {
    let weaker = |old: Attrs, new: Attrs| {
        let by_value = pool.has_attr(old, "byval");
        let droppable =
            |attr: &Attr| matches!(*attr, Attr::Keyword(key, _) if DROPPABLE.contains(&&pool[key]) && !by_value);
        pool[new].iter().all(|attr| pool[old].contains(attr))
            && pool[old].iter().all(|attr| pool[new].contains(attr) || droppable(attr))
    };
    (old.function_type, old.convention, &old.bundles) == (new.function_type, new.convention, &new.bundles)
        && match (old.tail, new.tail) {
            (Some(Tail::May), None) => true,
            (None, Some(Tail::May)) => may_gain_tail(),
            (old, new) => old == new,
        }
        && weaker(old.ret_attrs, new.ret_attrs)
        && weaker(old.fn_attrs, new.fn_attrs)
        && old.arg_attrs.iter().zip(&new.arg_attrs).all(|(&old, &new)| weaker(old, new))
}

pub(super) fn same_alloca(document: &Document, old: &InstData, new: &InstData) -> bool {
    let shape = |data: &InstData| match data.op {
        Op::Alloca { allocated, align, .. } => {
            Some((allocated, align.unwrap_or_else(|| document.preferred_align(allocated))))
        }
        _ => None,
    };
    shape(old) == shape(new) && old.operands == new.operands && old.ty == new.ty
}

pub(super) fn same_header(old: &Header, new: &Header, pool: &Pool) -> Result<(), Fault> {
    let norecurse = pool.keyword_attr("norecurse");
    let gains_promise = pool[new.attrs].contains(&norecurse) && !pool[old.attrs].contains(&norecurse);
    let key = |header: &Header| {
        let params: Vec<Attrs> = header.params.iter().map(|param| param.attrs).collect();
        let ty: Type = header.function_type(pool);
        (
            ty,
            params,
            header.linkage,
            header.convention,
            header.ret_attrs,
            // Shared code can close a cycle of calls, so this promise may go.
            pool[header.attrs].iter().copied().filter(|&attr| attr != norecurse).collect::<Vec<_>>(),
            header.personality,
            header.unnamed_addr,
        )
    };
    require(key(old) == key(new) && !gains_promise, "its signature or its attributes changed")
}

/// Whether the added function `callee` may run code of `host` for this `call`.
pub(super) fn fits_host(document: &Document, callee: &Function, call: &InstData, host: &Header) -> Result<(), Fault> {
    let (pool, header) = (&document.pool, &callee.header);
    let has = |wanted: fn(Op) -> bool| callee.all_insts().any(|inst| wanted(callee[inst].op));
    let agrees =
        |call: &CallData| call.convention == header.convention && call.function_type == header.function_type(pool);
    require(call.op.call().is_some_and(|call| agrees(&pool[call])), "a new call and its function disagree")?;
    let unfounded = |attr: &Attr| {
        matches!(*attr, Attr::Keyword(key, _) if PROMISES.contains(&&pool[key])) && !pool[host.attrs].contains(attr)
    };
    require(!pool[header.attrs].iter().any(unfounded), "a new function promises more than its caller")?;
    require(!pool.has_attr(header.attrs, "noreturn") || !has(|op| op == Op::Ret), "a `noreturn` function returns")?;
    require(header.personality == host.personality || !has(Op::is_pad), "a pad moved to another personality")
}
