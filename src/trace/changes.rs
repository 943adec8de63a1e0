//! What one phase changed in one function, found by id.

use cranelift_entity::EntityRef;

use crate::ir::{Block, Function, Inst};

/// What happened to a block or an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Change {
    /// It was not there before.
    Added,
    /// It reads differently.
    Edited,
    /// It is the same, in another block.
    Moved,
}

/// Compares two snapshots of one function.
#[derive(Clone, Copy)]
pub struct Changes<'a> {
    /// The earlier snapshot, unless the function is new.
    pub before: Option<&'a Function>,
    /// The later snapshot.
    pub after: &'a Function,
}

impl<'a> Changes<'a> {
    /// What happened to an instruction of the later snapshot.
    pub fn of_inst(self, inst: Inst) -> Option<Change> {
        let had = |before: &&Function| inst.index() < before.inst_capacity() && before.contains(inst);
        let Some(before) = self.before.filter(had) else { return Some(Change::Added) };
        let (old, new) = (&before[inst], &self.after[inst]);
        let reads_the_same = (old.op, old.flags, &old.operands, old.name, old.location, old.attachments)
            == (new.op, new.flags, &new.operands, new.name, new.location, new.attachments);
        match reads_the_same {
            true => (before.block_of(inst) != self.after.block_of(inst)).then_some(Change::Moved),
            false => Some(Change::Edited),
        }
    }

    /// What happened to a block of the later snapshot, apart from its instructions.
    pub fn of_block(self, block: Block) -> Option<Change> {
        match self.before.filter(|before| before.contains_block(block)) {
            Some(before) => (before[block].name != self.after[block].name).then_some(Change::Edited),
            None => Some(Change::Added),
        }
    }

    /// The instructions and debug records of the earlier snapshot that are gone, in their old order.
    pub fn removed(self) -> impl Iterator<Item = Inst> + 'a {
        let all = |before: &'a Function| before.blocks().flat_map(|block| before.insts_and_records(block));
        self.before.into_iter().flat_map(all).filter(move |&inst| !self.after.contains(inst))
    }
}
