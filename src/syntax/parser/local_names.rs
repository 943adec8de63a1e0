//! The names of the locals of one function, and their uses ahead of their definitions.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use crate::ir::{Inst, Name, Param, Span, Type, Value};

/// A use that comes too early stands for the time being as a parameter with this number, or a higher one.
pub(super) const FIRST_FORWARD: usize = 1 << 31;

#[derive(Default)]
pub(super) struct Locals {
    /// The unnamed locals as far as their numbers have no gap, which is the rule.
    pub(super) numbered: Vec<(Value, Type)>,
    pub(super) others: FxHashMap<Name, (Value, Type)>,
    pub(super) next_number: u32,
    pub(super) forward: Vec<LocalUse>,
    /// The instructions that hold a forward use.
    pub(super) waiting: Vec<Inst>,
    /// How many forward uses those hold.
    pub(super) claimed: usize,
}

#[derive(Clone, Copy)]
pub(super) struct LocalUse {
    pub name: Name,
    pub ty: Type,
    pub span: Span,
}

impl Locals {
    pub fn reserve(&mut self, count: usize, first: Name) {
        if matches!(first, Name::Text(_)) { self.others.reserve(count) } else { self.numbered.reserve(count) }
    }

    #[inline]
    pub(super) fn get(&self, name: Name) -> Option<&(Value, Type)> {
        let numbered = if let Name::Number(number) = name { self.numbered.get(number as usize) } else { None };
        numbered.or_else(|| self.others.get(&name))
    }

    #[inline]
    pub fn resolve(&mut self, local: LocalUse) -> Value {
        match self.get(local.name) {
            Some(&(value, ty)) if ty == local.ty => value,
            // A mismatch is reported with the undefined names, all at once.
            _ => {
                self.forward.push(local);
                Value::Param(Param::new(FIRST_FORWARD + self.forward.len() - 1))
            }
        }
    }

    /// Notes that `inst` holds the forward uses met since the last call.
    #[inline]
    pub fn claim_forward_uses(&mut self, inst: Inst) {
        if self.claimed < self.forward.len() {
            self.claimed = self.forward.len();
            self.waiting.push(inst);
        }
    }
}
