//! A merged function, with the way back from its parts to the two that it was made of.

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use crate::ir::{Block, Function, Inst, Value};

/// A merged function, and where its parts come from.
#[derive(Clone, Debug)]
pub struct Merged {
    pub function: Function,
    /// For each of its instructions: the one of each function that it stands for.
    pub sources: SecondaryMap<Inst, [Option<Inst>; 2]>,
    /// For each instruction of each function: what it has become.
    pub copies: [SecondaryMap<Inst, Option<Inst>>; 2],
    /// For each of its blocks: the block of each function that its end lies in.
    pub origins: SecondaryMap<Block, [Option<Block>; 2]>,
}

impl Merged {
    /// Where each function goes from `block`, if that ends in a branch on the flag.
    pub fn fork(&self, block: Block) -> Option<[Block; 2]> {
        let branch = self.function.terminator(block).filter(|&branch| self.sources[branch] == [None; 2])?;
        let [_, Value::Block(first), Value::Block(second)] = *self.function[branch].operands else { return None };
        Some([first, second])
    }

    /// Where the function of this `side` may go from `block`.
    pub fn successors(&self, side: usize, block: Block) -> SmallVec<[Block; 2]> {
        self.fork(block).map_or_else(|| self.function.successors(block).collect(), |ways| smallvec![ways[side]])
    }
}
