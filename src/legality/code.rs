//! The code that is to move, as the rules see it.

use crate::ir::{Function, Inst, Op, Value};

/// Instructions of one function that are to move together. There is at least one, and one way in.
pub(crate) trait Code {
    /// Its real instructions.
    fn insts(&self) -> impl Iterator<Item = Inst>;

    /// Whether `inst` is among them.
    fn holds(&self, inst: Inst) -> bool;
}

/// How values get from one function to the other.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Transfer {
    /// Inputs are arguments, and outputs go through slots.
    Pointers,
    /// All are fields of one struct in memory.
    Aggregate,
    /// Inputs are arguments, and outputs are returned.
    Registers,
}

/// Whether `value` is the slot of a Swift error.
pub(crate) fn is_swift_error(function: &Function, value: Value) -> bool {
    match value {
        Value::Param(param) => function.pool().has_attr(function[param].attrs, "swifterror"),
        Value::Inst(inst) => matches!(function[inst].op, Op::Alloca { swifterror: true, .. }),
        _ => false,
    }
}
