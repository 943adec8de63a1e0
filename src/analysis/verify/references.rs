//! The rules of operands that may not stand just anywhere: intrinsics and `swifterror` values.

use super::callees::is_swift_error;
use super::problem::{Outcome, require};
use crate::ir::{Const, ConstKind, Function, InstData, Op, Value};
use crate::syntax::Document;

#[inline]
pub(super) fn verify_intrinsics(document: &Document, data: &InstData) -> Outcome {
    let pool = &document.pool;
    // A callee and the operands of a bundle may be intrinsics.
    let operands = if data.op.call().is_some() { data.arguments(pool) } else { &data.operands };
    // Some variables have such names too.
    let is_intrinsic = |constant: Const| {
        matches!(pool[constant].kind, ConstKind::Global(name) if pool.stem(name).starts_with("llvm.")
            && document.lookup(name).is_some_and(|global| document.header(global).is_some()))
    };
    let has_intrinsic = operands.iter().filter_map(|operand| operand.constant()).any(is_intrinsic);
    require(!has_intrinsic, "an intrinsic has no address: it can only be called")
}

/// Whether `function` has any value for [`verify_swift_errors`] to look at.
pub(super) fn has_swift_error(function: &Function) -> bool {
    let allocas = function.entry().into_iter().flat_map(|entry| function.insts(entry)).map(Value::from);
    let params = function.params().map(Value::from);
    params.chain(allocas).any(|value| is_swift_error(function, value))
}

pub(super) fn verify_swift_errors(function: &Function, data: &InstData) -> Outcome {
    let pool = function.pool();
    let is_allowed = |index: usize| match data.op {
        Op::Load(_) | Op::Debug(_) => true,
        Op::Store(_) => index == 1,
        op => op
            .call()
            .is_some_and(|call| pool[call].arg_attrs.get(index).is_none_or(|&it| pool.has_attr(it, "swifterror"))),
    };
    let mut operands = data.operands.iter().enumerate();
    let is_right = operands.all(|(index, &operand)| !is_swift_error(function, operand) || is_allowed(index));
    require(is_right, "a `swifterror` value can only be loaded from, stored to, or passed as `swifterror`")
}
