//! The encoded module, and the way back from its elements to the IR.

use super::encoder::for_each_encoded_operand;
use super::encoding::{Encoding, Position, Tags};
use super::history::EncodedOperand;
use crate::ir::{Inst, Value};
use crate::outline::input::Context;
use crate::similar::Window;
use crate::targets::TargetCosts;

/// A module, encoded, with the costs of its target.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub context: Context<'a>,
    pub encoding: &'a Encoding,
    pub costs: &'a TargetCosts,
}

impl<'a> Model<'a> {
    /// The instructions of a region.
    pub fn window(&self, start: Position, len: u32) -> Window<'a> {
        self.context.sequence.window(self.encoding.candidate(start, len))
    }

    /// The instruction that an element of the kind `Instruction` stands for. Only an address that is computed again may
    /// lie outside `window`.
    pub fn inst(&self, window: Window, position: Position) -> Inst {
        let inst = window.body.insts()[(self.encoding.instruction(position) - window.body.start) as usize];
        let function = window.function();
        let address = self.encoding[position].is(Tags::RECOMPUTED).then(|| function.accessed_field(&function[inst]));
        address.flatten().unwrap_or(inst)
    }

    /// The operands of a region, each with what its element says of it.
    pub fn operands(&self, start: Position, len: u32) -> Vec<(Value, EncodedOperand)> {
        let (window, mut operands) = (self.window(start, len), Vec::new());
        let host = self.context.rules.host(window.function());
        for (mut offset, instruction) in self.encoding.instructions_in(start, len).filter(|it| !it.1.is(Tags::RETURN)) {
            let data = &window.function()[self.inst(window, start + offset)];
            for_each_encoded_operand(host, data, instruction.tags, |index| {
                offset += 1;
                let mention = match self.encoding[start + offset] {
                    element if element.key != 0 => EncodedOperand::Constant,
                    element if element.previous > offset => EncodedOperand::New,
                    element => EncodedOperand::Back(element.previous),
                };
                operands.push((data.operands[index], mention));
            });
        }
        operands
    }
}
