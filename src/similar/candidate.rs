//! Ranges of instructions, and groups of them.

use std::ops::Range;

use smallvec::SmallVec;

/// Consecutive positions of a [`Sequence`](super::Sequence), all in one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[allow(missing_docs)]
pub struct Candidate {
    pub start: u32,
    pub len: u32,
}

impl Candidate {
    /// The position after its last.
    pub fn end(self) -> u32 {
        self.start + self.len
    }

    /// Its positions, for slicing a table by position.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end() as usize
    }

    /// Whether the two share a position.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end() && other.start < self.end()
    }
}

/// Candidates of one length.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Group {
    /// How many instructions each member has.
    pub len: u32,
    /// Where the members start, in ascending order. They may overlap.
    pub starts: SmallVec<[u32; 4]>,
}

impl Group {
    /// The members, in module order.
    pub fn members(&self) -> impl ExactSizeIterator<Item = Candidate> + Clone + '_ {
        self.starts.iter().map(|&start| Candidate { start, len: self.len })
    }
}
