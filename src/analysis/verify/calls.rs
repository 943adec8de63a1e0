//! The rules of calls that a rewrite could break: tokens, `immarg` and `musttail`.

use super::operations::Rules;
use super::problem::{Outcome, require};
use crate::analysis::callee_header;
use crate::facts::conventions::CallingConvention;
use crate::ir::{Attrs, CallData, CastOp, FunctionType, Inst, InstData, Op, Tail, Type, Value};
use crate::syntax::Document;

/// The attributes that change where an argument is passed.
const ABI_ATTRIBUTES: [&str; 9] =
    ["sret", "byval", "byref", "inalloca", "preallocated", "inreg", "swiftself", "swiftasync", "swifterror"];

impl Rules<'_> {
    pub(super) fn call(&self, call: &CallData) -> Outcome {
        let pool = &self.document.pool;
        let is_intrinsic = self.data.intrinsic(pool).is_some();
        if is_intrinsic {
            let arguments = self.data.arguments(pool);
            let is_register = |index: usize| arguments.get(index).is_some_and(|argument| argument.is_register());
            let variable = immediates(self.document, self.data).find(|&index| is_register(index));
            variable.map_or(Ok(()), |index| Err(not_immediate(index)))?;
        } else if let Some(FunctionType { ret, params, .. }) = pool.signature(call.function_type) {
            only_ordinary_types(params.iter().copied().chain([ret]))?;
        }
        if call.tail == Some(Tail::Must) {
            self.returns_at_once()?;
            self.matches_caller(call, is_intrinsic)?;
        }
        Ok(())
    }

    fn returns_at_once(&self) -> Outcome {
        let function = self.function;
        let (mut result, mut next) = (self.inst, function.next_real(self.inst));
        let is_cast = |&next: &Inst| {
            function[next].op == Op::Cast(CastOp::BitCast) && function[next].operands[0] == result.into()
        };
        if let Some(cast) = next.filter(is_cast) {
            (result, next) = (cast, function.next_real(cast));
        }
        let ret =
            next.filter(|&next| function[next].op == Op::Ret).ok_or("a musttail call must come right before a ret")?;
        let is_result = |&value: &Value| value == result.into() || self.is_undefined(value);
        require(function[ret].operands.iter().all(is_result), "the result of a musttail call must be returned")
    }

    fn matches_caller(&self, call: &CallData, is_intrinsic: bool) -> Outcome {
        let (pool, caller) = (&self.document.pool, &self.function.header);
        let Some(FunctionType { ret, params, variadic }) = pool.signature(call.function_type) else { return Ok(()) };
        let is_alike = |a, b| a == b || pool.address_space(a).is_some_and(|space| pool.address_space(b) == Some(space));
        let shares = |holds: bool, what: &str| {
            if holds { Ok(()) } else { Err(format!("a musttail call must have its caller's {what}")) }
        };
        shares(variadic == caller.variadic, "variable arguments")?;
        shares(is_alike(ret, caller.ret), "result type")?;
        // A convention has a name and a number, which are not compared.
        let is_numbered = [call.convention, caller.convention].map(|it| it.map(|it| pool[it].starts_with("cc ")));
        let may_be_same = matches!(is_numbered, [Some(one), Some(other)] if one != other);
        shares(call.convention == caller.convention || may_be_same, "calling convention")?;
        if is_intrinsic || CallingConvention::of(pool, call.convention) == CallingConvention::TailCalls {
            return Ok(());
        }
        let own = || caller.params.iter();
        shares(params.len() == own().len() && own().zip(params).all(|(a, &b)| is_alike(a.ty, b)), "parameter types")?;
        let abi = |attrs: Attrs| ABI_ATTRIBUTES.map(|keyword| pool.attr(attrs, keyword));
        shares(
            own().zip(&call.arg_attrs).all(|(a, &b)| abi(a.attrs) == abi(b)),
            "`sret`, `byval`, `inreg` and the like",
        )
    }
}

/// The rule for the parameters and the result of a function that is no intrinsic.
pub(super) fn only_ordinary_types(mut types: impl Iterator<Item = Type>) -> Outcome {
    let is_ordinary = types.all(|ty| !matches!(ty, Type::TOKEN | Type::METADATA));
    require(is_ordinary, "only an intrinsic may take or return a token or metadata")
}

/// The indices of the parameters that the callee declares `immarg`.
pub(super) fn immediates<'a>(document: &'a Document, data: &InstData) -> impl Iterator<Item = usize> + use<'a> {
    let params = callee_header(document, data).map_or(&[][..], |header| &header.params).iter().enumerate();
    params.filter(|(_, param)| document.pool.has_attr(param.attrs, "immarg")).map(|(index, _)| index)
}

pub(super) fn not_immediate(index: usize) -> String {
    format!("argument {} is an immarg, so it must be a constant number", index + 1)
}
