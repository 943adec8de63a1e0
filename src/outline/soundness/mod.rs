//! What no policy may do. The checker cannot see frames or the ABI, so these rules guard them.

mod hazard;
mod hosts;
mod intrinsics;

pub use hazard::Hazard;
pub use hosts::{Barrier, HostClass};

use crate::analysis::callee_header;
use crate::extract::{can_cross, is_swift_error, obstacle};
use crate::ir::{Attr, Attrs, ConstKind, Function, InstData, Linkage, Op, Type, TypeKind, Value};
use crate::similar::{Feature, Key};
use crate::syntax::Document;

/// Why `inst` must stay in its function, if it is a call that must.
pub fn immovable(document: &Document, function: &Function, data: &InstData) -> Option<Hazard> {
    let pool = &document.pool;
    let call = &pool[data.op.call()?];
    let is_bound = |ty| !can_cross(document, ty);
    if is_bound(data.ty) || data.operands.iter().any(|&it| it.is_register() && is_bound(function.type_of(it))) {
        return Some(Hazard::Token);
    }
    let declared = callee_header(document, data).map_or(Attrs::NONE, |header| header.attrs);
    let has = |keyword| pool.has_attr(call.fn_attrs, keyword) || pool.has_attr(declared, keyword);
    if has("convergent") || has("noduplicate") || has("nomerge") {
        return Some(Hazard::PinnedCall);
    }
    let in_frame = obstacle(document, data).is_some()
        || call.bundles.iter().any(|bundle| matches!(&pool[bundle.tag], "deopt" | "gc-live" | "gc-transition"));
    let unknown = || intrinsics::free_operands(data.intrinsic(pool)?).is_none().then_some(Hazard::Frame);
    in_frame.then_some(Hazard::Frame).or_else(unknown)
}

/// Calls `found` with the index of each constant or metadata operand that may not become a parameter.
pub fn fixed_operands(document: &Document, function: &Function, data: &InstData, mut found: impl FnMut(usize)) {
    let pool = &document.pool;
    let count = data.operands.len();
    let mut among = |indices: std::ops::Range<usize>| {
        indices.filter(|&index| matches!(data.operands[index], Value::Const(_) | Value::Md(_))).for_each(&mut found);
    };
    match data.op {
        Op::Switch => among(1..count),
        Op::ShuffleVector => among(2..count),
        Op::Alloca { .. } | Op::LandingPad { .. } | Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. } => {
            among(0..count);
        }
        Op::GetElementPtr { source } => {
            let mut indexed = Some(source);
            for index in 2..count {
                let Some(ty) = indexed else { return among(index..count) };
                if matches!(document.structure(ty), TypeKind::Struct { .. }) {
                    among(index..index + 1);
                }
                let field = data.operands[index].constant().and_then(|constant| pool.uniform_int(constant));
                indexed = document.member(ty, field.and_then(|field| field.try_into().ok()));
            }
        }
        Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
            let arguments = pool[call].arg_attrs.len();
            let is_asm =
                data.callee().and_then(Value::constant).is_some_and(|it| matches!(pool[it].kind, ConstKind::Asm(_)));
            let free = match data.intrinsic(pool) {
                Some(name) => intrinsics::free_operands(name).unwrap_or(0),
                None if is_asm => 0,
                None => {
                    let is_special =
                        |&index: &usize| matches!(function.type_of(data.operands[index]), Type::TOKEN | Type::METADATA);
                    (0..arguments).filter(is_special).for_each(|index| among(index..index + 1));
                    return among(arguments..count - usize::from(may_be_called_indirectly(document, data)));
                }
            };
            among(free.min(arguments)..count);
        }
        _ => {}
    }
}

/// The attributes that say how a function is called.
const ABI: [&str; 9] =
    ["nocf_check", "zeroext", "signext", "byval", "sret", "inreg", "nest", "swiftself", "swifterror"];

/// A function that exists only to be inlined has no address to link against. And through a pointer, only the call's own
/// attributes would say how to make it.
fn may_be_called_indirectly(document: &Document, data: &InstData) -> bool {
    let pool = &document.pool;
    let Some((header, call)) = callee_header(document, data).zip(data.op.call()) else { return true };
    let says_more = |(declared, stated): (Attrs, Attrs)| {
        let bears_on_abi = |attr: &Attr| match *attr {
            Attr::Keyword(key, _) => ABI.contains(&&pool[key]) && !pool.has_attr(stated, &pool[key]),
            Attr::String(key, _) => {
                (pool[key].starts_with("aarch64_") || pool[key].ends_with("_saved_registers"))
                    && !pool[stated].contains(attr)
            }
            Attr::MissingGroup(_) => false,
        };
        declared != stated && pool[declared].iter().any(bears_on_abi)
    };
    let call = &pool[call];
    let arguments = header.params.iter().map(|param| param.attrs).zip(call.arg_attrs.iter().copied());
    let mut lists = arguments.chain([(header.ret_attrs, call.ret_attrs), (header.attrs, call.fn_attrs)]);
    let is_only_inlined = header.linkage == Linkage::AvailableExternally && pool.has_attr(header.attrs, "alwaysinline");
    !is_only_inlined && !pool.has_attr(call.fn_attrs, "speculatable") && !lists.any(says_more)
}

/// Adds to `key` what two instructions must agree on to share code, beyond what LLVM's tokens compare.
pub fn essentials(document: &Document, function: &Function, data: &InstData, key: &mut Key) {
    let pool = &document.pool;
    if let Some(call) = data.op.call() {
        key.extend([Feature::Signature(pool[call].function_type), Feature::Tail(pool[call].tail)]);
    }
    fixed_operands(document, function, data, |index| {
        key.extend([Feature::Fixed(index), Feature::exactly(function, data.operands[index])]);
    });
    let address = data.operands.last().filter(|_| matches!(data.op, Op::Load(_) | Op::Store(_)));
    if address.is_some_and(|&address| is_swift_error(function, address)) {
        key.push(Feature::SwiftError);
    }
}
