//! The table of the uses of each value.

use cranelift_entity::SecondaryMap;

use super::{Block, Inst, Param, Value};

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
    pub params: SecondaryMap<Param, u32>,
    pub insts: SecondaryMap<Inst, u32>,
    pub blocks: SecondaryMap<Block, u32>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub place: Use,
    /// Links count from 1, and 0 ends a chain.
    pub next: u32,
}

impl Uses {
    /// Notes each operand that differs from what stood there before.
    pub fn note_all(&mut self, inst: Inst, operands: &[Value], before: &[Value]) {
        for (index, &value) in operands.iter().enumerate().filter(|&(index, value)| before.get(index) != Some(value)) {
            self.note(value, Use { inst, index: index as u32 });
        }
    }

    pub fn note(&mut self, value: Value, place: Use) {
        let link = self.entries.len() as u32 + 1;
        if let Some(next) = self.head_mut(value).map(|head| std::mem::replace(head, link)) {
            self.entries.push(Entry { place, next });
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

    pub fn chain(&self, value: Value) -> impl Iterator<Item = Use> + '_ {
        let head = match value {
            Value::Param(param) => self.params[param],
            Value::Inst(inst) => self.insts[inst],
            Value::Block(block) => self.blocks[block],
            Value::Const(_) | Value::Md(_) => 0,
        };
        let entry = |link: u32| link.checked_sub(1).map(|index| self.entries[index as usize]);
        std::iter::successors(entry(head), move |previous| entry(previous.next)).map(|entry| entry.place)
    }
}
