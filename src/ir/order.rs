//! Doubly linked lists over entity ids, so that inserting and removing take constant time.

use cranelift_entity::packed_option::{PackedOption, ReservedValue};
use cranelift_entity::{EntityRef, SecondaryMap};

/// The two ends of a list, or the two neighbours of an entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ends<K: ReservedValue> {
    pub first: PackedOption<K>,
    pub last: PackedOption<K>,
}

impl<K: ReservedValue> Default for Ends<K> {
    fn default() -> Self {
        Self { first: None.into(), last: None.into() }
    }
}

/// A table that has its first `len` entries already, so that writing them does not grow it one by one.
pub(super) fn filled<K: EntityRef, V: Clone + Default>(len: usize) -> SecondaryMap<K, V> {
    let mut table = SecondaryMap::new();
    table.resize(len);
    table
}

/// The links of any number of lists whose [`Ends`] are kept elsewhere.
#[derive(Clone, Debug)]
pub(super) struct Links<K: EntityRef + ReservedValue>(SecondaryMap<K, Ends<K>>);

impl<K: EntityRef + ReservedValue> Links<K> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(filled(capacity))
    }

    pub fn previous(&self, entry: K) -> Option<K> {
        self.0[entry].first.expand()
    }

    pub fn next(&self, entry: K) -> Option<K> {
        self.0[entry].last.expand()
    }

    pub fn starting_at(&self, first: Option<K>) -> impl Iterator<Item = K> + Clone + '_ {
        std::iter::successors(first, |&entry| self.next(entry))
    }

    /// Puts `entry` before `next`, or last.
    #[inline]
    pub fn insert(&mut self, list: &mut Ends<K>, entry: K, next: Option<K>) {
        let previous = next.map_or(list.last.expand(), |next| self.previous(next));
        self.join(list, previous, Some(entry));
        self.join(list, Some(entry), next);
    }

    pub fn remove(&mut self, list: &mut Ends<K>, entry: K) {
        self.join(list, self.previous(entry), self.next(entry));
        self.0[entry] = Ends::default();
    }

    #[inline]
    fn join(&mut self, list: &mut Ends<K>, left: Option<K>, right: Option<K>) {
        *left.map_or(&mut list.first, |left| &mut self.0[left].last) = right.into();
        *right.map_or(&mut list.last, |right| &mut self.0[right].first) = left.into();
    }
}
