//! Who uses each value. The table is built at the first question, and edits keep it current.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::order::filled;
use super::{Block, Function, Inst, Param, Value};

/// One operand of one instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[allow(missing_docs)]
pub struct Use {
    pub inst: Inst,
    pub index: u32,
}

/// For each value, a chain of the places that held it at some time. Readers skip the outdated ones.
#[derive(Clone, Debug)]
pub(super) struct Uses {
    params: SecondaryMap<Param, u32>,
    insts: SecondaryMap<Inst, u32>,
    blocks: SecondaryMap<Block, u32>,
    /// A place and the next link of its chain. Links count from 1, and 0 ends a chain.
    entries: Vec<(Use, u32)>,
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

    /// Notes each operand that differs from what stood there before.
    pub fn note_all(&mut self, inst: Inst, operands: &[Value], before: &[Value]) {
        for (index, &value) in operands.iter().enumerate().filter(|&(index, value)| before.get(index) != Some(value)) {
            self.note(value, Use { inst, index: index as u32 });
        }
    }

    pub fn note(&mut self, value: Value, place: Use) {
        let link = self.entries.len() as u32 + 1;
        if let Some(next) = self.head_mut(value).map(|head| std::mem::replace(head, link)) {
            self.entries.push((place, next));
        }
    }

    /// Starts the chain of `value` anew, with only these places.
    pub fn reset(&mut self, value: Value, places: &[Use]) {
        self.head_mut(value).into_iter().for_each(|head| *head = 0);
        places.iter().for_each(|&place| self.note(value, place));
    }

    fn head_mut(&mut self, value: Value) -> Option<&mut u32> {
        match value {
            Value::Param(param) => Some(&mut self.params[param]),
            Value::Inst(inst) => Some(&mut self.insts[inst]),
            Value::Block(block) => Some(&mut self.blocks[block]),
            Value::Const(_) | Value::Md(_) => None,
        }
    }

    fn chain(&self, value: Value) -> impl Iterator<Item = Use> + '_ {
        let head = match value {
            Value::Param(param) => self.params[param],
            Value::Inst(inst) => self.insts[inst],
            Value::Block(block) => self.blocks[block],
            Value::Const(_) | Value::Md(_) => 0,
        };
        let entry = |link: u32| link.checked_sub(1).map(|index| self.entries[index as usize]);
        std::iter::successors(entry(head), move |previous| entry(previous.1)).map(|(place, _)| place)
    }
}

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
