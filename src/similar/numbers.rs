//! Numbers for a window's values, made on demand.

use rustc_hash::FxHashMap;

use super::body::{Window, is_mirrored};
use super::matcher::Alignment;
use crate::ir::{InstData, Op, Value};

/// A window's values in the order that numbers them: each instruction's new operands, then the instruction, and at
/// last the blocks that nothing names. LLVM counts them from 1.
#[derive(Clone, Debug, Default)]
pub struct Numbers {
    /// The values, by number.
    pub values: Vec<Value>,
    numbers: FxHashMap<Value, u32>,
}

impl Numbers {
    /// A window's own numbers.
    pub fn local(window: Window) -> Self {
        Self::canonical(window, window, &Alignment::default())
    }

    /// The numbers that `member` takes over from `leader`, so that partners share one.
    pub fn canonical(leader: Window, member: Window, alignment: &Alignment) -> Self {
        let mut numbers = Self::default();
        for (offset, &inst) in member.insts().iter().enumerate() {
            let operands = &member.data(offset).operands;
            Self::order(leader.data(offset)).for_each(|index| numbers.add(operands[alignment.operand(offset, index)]));
            numbers.add(inst.into());
        }
        member.blocks().for_each(|block| numbers.add(block.into()));
        numbers
    }

    /// The indices of the operands in the order that numbers them.
    pub fn order(data: &InstData) -> impl Iterator<Item = usize> + use<> {
        let (op, count, mirrored) = (data.op, data.operands.len(), is_mirrored(data));
        (0..count).map(move |nth| match op {
            Op::Phi => nth * 2 % count + nth * 2 / count,
            Op::Br => (count - nth) % count,
            _ if mirrored => 1 - nth,
            _ => nth,
        })
    }

    /// The index of `value` in [`values`](Self::values), if the window mentions it.
    pub fn of(&self, value: impl Into<Value>) -> Option<usize> {
        self.numbers.get(&value.into()).map(|&number| number as usize)
    }

    fn add(&mut self, value: Value) {
        self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        });
    }
}
