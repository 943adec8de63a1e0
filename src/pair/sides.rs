//! Something of each of the two modules.

use std::ops::{Index, IndexMut};

use super::changes::Changed;
use super::modules::Pair;
use crate::syntax::{Document, Global, NotFound};

/// One of the two modules of a pair.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum Side {
    Before,
    After,
}

/// A `T` for each [`Side`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub struct Sides<T> {
    pub before: T,
    pub after: T,
}

impl Side {
    /// Before, then after.
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    /// The other one.
    pub fn other(self) -> Self {
        if self == Self::Before { Self::After } else { Self::Before }
    }
}

impl<T> Sides<T> {
    /// What `of` gives for each side.
    pub fn new(mut of: impl FnMut(Side) -> T) -> Self {
        Self { before: of(Side::Before), after: of(Side::After) }
    }
}

impl<T> Sides<Option<T>> {
    /// Both, if there are both.
    pub fn both(self) -> Option<Sides<T>> {
        Some(Sides { before: self.before?, after: self.after? })
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;
    fn index(&self, side: Side) -> &T {
        if side == Side::Before { &self.before } else { &self.after }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        if side == Side::Before { &mut self.before } else { &mut self.after }
    }
}

impl Pair {
    /// The module on one side.
    pub fn document(&self, side: Side) -> &Document {
        if side == Side::Before { self.before() } else { self.after() }
    }

    /// What a global of one side is on the other.
    pub fn counterpart(&self, side: Side, global: Global) -> Option<Global> {
        if side == Side::Before { self.successor(global) } else { self.predecessor(global) }
    }

    /// A global of one side with its counterpart, whether or not they differ.
    pub fn changed(&self, side: Side, global: Global) -> Changed {
        let on = |wanted| if wanted == side { Some(global) } else { self.counterpart(side, global) };
        Changed { before: on(Side::Before), after: on(Side::After) }
    }

    /// The function of either module that a user means by `name`, whether or not it has changed.
    pub fn function_named(&self, name: &str) -> Result<Changed, NotFound> {
        match (self.before().definition_named(name), self.after().definition_named(name)) {
            (_, Ok(after)) => Ok(self.changed(Side::After, after)),
            (Ok(before), _) => Ok(self.changed(Side::Before, before)),
            (_, Err(error)) => Err(error),
        }
    }
}

impl Changed {
    /// What it is on one side.
    pub fn on(self, side: Side) -> Option<Global> {
        if side == Side::Before { self.before } else { self.after }
    }

    /// What it is, or else what it was.
    pub fn latest(self) -> (Side, Global) {
        let present = [Side::After, Side::Before].into_iter().find_map(|side| Some((side, self.on(side)?)));
        present.expect("a change has at least one side")
    }
}
