//! Who uses each value. The table is built at the first question, and edits keep it current.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::order::filled;
use super::uses::Uses;
use super::{Block, Function, Inst, Use, Value};

impl Function {
    /// The uses of a parameter, instruction or block, those in debug records too, by instruction id.
    pub fn uses(&self, value: impl Into<Value>) -> SmallVec<[Use; 4]> {
        let value = value.into();
        let holds = |place: &Use| {
            self[place.inst].operands.get(place.index as usize) == Some(&value) && self.contains(place.inst)
        };
        let mut uses: SmallVec<_> = self.uses.get_or_init(|| Uses::of(self)).chain(value).filter(holds).collect();
        uses.sort_unstable();
        uses.dedup();
        uses
    }

    /// The real instructions that use `value`, once for each use.
    pub fn users<V: Into<Value>>(&self, value: V) -> impl Iterator<Item = Inst> + use<'_, V> {
        self.uses(value).into_iter().map(|place| place.inst).filter(|&inst| !self[inst].op.is_debug())
    }

    /// The blocks that branch to `block`, once for each edge.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        self.users(block).filter(|&inst| self[inst].op.is_terminator()).map(|inst| self.block_of(inst))
    }
}

impl Uses {
    fn of(function: &Function) -> Self {
        let (insts, blocks) = (function.inst_capacity(), function.block_capacity());
        let mut uses = Self {
            params: SecondaryMap::new(),
            insts: filled(insts + insts / 4),
            blocks: filled(blocks + blocks / 4),
            entries: Vec::with_capacity(2 * insts),
        };
        for inst in function.blocks().flat_map(|block| function.insts_and_records(block)) {
            uses.note_all(inst, &function[inst].operands, &[]);
        }
        uses
    }
}
