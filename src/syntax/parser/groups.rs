//! The attribute groups of a module, by number and by content.

use rustc_hash::FxHashMap;

use crate::ir::Attrs;

/// The `attributes #N` of a module.
#[derive(Clone, Default)]
pub(in crate::syntax) struct Groups {
    pub(super) by_number: FxHashMap<u32, Attrs>,
    by_content: FxHashMap<Attrs, u32>,
    next_number: u32,
}

impl Groups {
    pub fn define(&mut self, number: u32, attrs: Attrs) {
        self.by_number.insert(number, attrs);
        self.by_content.entry(attrs).or_insert(number);
        self.next_number = self.next_number.max(number.saturating_add(1));
    }

    pub fn number(&self, attrs: Attrs) -> Option<u32> {
        self.by_content.get(&attrs).copied()
    }

    pub fn next_number(&self) -> u32 {
        self.next_number
    }

    pub fn all(&self) -> impl Iterator<Item = (u32, Attrs)> {
        let mut all: Vec<_> = self.by_number.iter().map(|(&number, &attrs)| (number, attrs)).collect();
        all.sort_unstable_by_key(|group| group.0);
        all.into_iter()
    }
}
