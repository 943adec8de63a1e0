//! The rules of exception handling: which pad each instruction may name, and which may be reached from where.

use super::operations::Rules;
use super::problem::{Outcome, require};
use crate::ir::{ConstKind, Op, Value};

impl Rules<'_> {
    pub(super) fn exception_handling(&self) -> Outcome {
        let (function, data) = (self.function, self.data);
        let defined_by = |value: &Value| value.inst().map(|inst| function[inst].op);
        let named = data.operands.first().and_then(defined_by);
        let has_parent = || {
            let is_none = |it: &Value| it.constant().is_some_and(|it| self.document.pool[it].kind == ConstKind::Zero);
            let has_parent =
                matches!(named, Some(Op::CatchPad | Op::CleanupPad)) || data.operands.first().is_some_and(is_none);
            require(has_parent, "this must be within `none`, a catchpad or a cleanuppad")
        };
        match data.op {
            Op::Resume => {
                require(function.header.personality.is_some(), "a function with a resume needs a personality")
            }
            Op::LandingPad { cleanup } => {
                require(cleanup || !data.operands.is_empty(), "a landingpad needs `cleanup` or a clause")
            }
            Op::CatchPad => require(matches!(named, Some(Op::CatchSwitch { .. })), "this must be within a catchswitch"),
            Op::CatchRet => require(named == Some(Op::CatchPad), "this must return from a catchpad"),
            Op::CleanupRet => require(named == Some(Op::CleanupPad), "this must return from a cleanuppad"),
            Op::CatchSwitch { unwinds } => {
                require(data.targets().count() > usize::from(unwinds), "a catchswitch needs a handler")?;
                has_parent()
            }
            _ => has_parent(),
        }
    }
}
