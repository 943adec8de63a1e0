//! The module as one string, in which equal substrings are code that can be shared.
//!
//! The string has an element for each label, each instruction, and each operand that may differ. An element does not
//! name its value. It tells how far back that value was last mentioned, which is the same wherever the data flow is:
//!
//! ```text
//! code:      %x = add %a, 1    %y = mul %x, %a
//! element:   add   %a    1     mul   %x    %a
//! previous:  none  far   none  none  4     4
//! ```
//!
//! A distance that reaches before the start of a region means "from outside", however long it is. So two regions match
//! if their elements have equal keys and equal distances within the region. Baker calls this parameterized matching.
//!
//! The address of a field costs nothing as part of a load or a store, and the optimiser computes it once for all of
//! them, far above. So each access is encoded with a copy of its address before it, which a shared function computes
//! again. That takes one parameter for a struct, and not one for each field.

use std::ops::{Add, Index};

use crate::cost::Pressure;
use crate::similar::Candidate;
use crate::targets::{Bytes, Item};

/// The index of an element in the [`Encoding`]. An index within a region is a plain number, called an offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Position(pub u32);

impl Add<u32> for Position {
    type Output = Self;
    #[inline]
    fn add(self, offset: u32) -> Self {
        Self(self.0 + offset)
    }
}

/// A distance that no region spans.
pub const FAR: u32 = u32::MAX / 2;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// Code that matches nothing, or the end of a function.
    Barrier,
    /// The start of a block.
    Label,
    /// An instruction, whose operands follow.
    Instruction,
    /// A register or a constant.
    Operand,
    /// A block that is branched to.
    Successor,
    /// The terminator that a phi's edge comes from.
    Predecessor,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub struct Tags: u16 {
        /// A region may start with this element.
        const MAY_START = 1;
        /// A region may end with it.
        const MAY_END = 1 << 1;
        /// It is the last element of an instruction. Unlike `MAY_END`, this is the same in all that match.
        const ENDS_INSTRUCTION = 1 << 2;

        // Of the value of an operand or an instruction.
        /// It takes a register.
        const REGISTER = 1 << 3;
        /// That is a caller-saved one.
        const CALLER_SAVED = 1 << 4;
        /// Its type takes something else than one general register.
        const WIDE = 1 << 5;
        /// Its type cannot be passed, or cannot be returned, so it must not cross the region's border.
        const INTERNAL = 1 << 6;

        // Of an instruction.
        /// It is the copy of a field address, for the access that follows.
        const RECOMPUTED = 1 << 7;
        /// It becomes a call in machine code.
        const CALL = 1 << 8;
        /// It is a tail call that must remain one.
        const TAIL_CALL = 1 << 9;
        const TERMINATOR = 1 << 10;
        const RETURN = 1 << 11;
        /// Its first two operands follow in reverse.
        const SWAPPED = 1 << 12;
        /// It may not leave its function, for a reason that does not keep it from matching.
        const PINNED = 1 << 13;
        /// A profile marks it as hot.
        const HOT = 1 << 14;
        /// It is estimated to run too often for a call, so a region may hold it but not start there. Of a label, this is
        /// said of the edge from above.
        const LIKELY_HOT = 1 << 15;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub kind: Kind,
    pub tags: Tags,
    /// An instruction's token, a constant's number from 1, or 0.
    pub key: u32,
    /// How many elements back its value was last mentioned, or [`FAR`].
    pub previous: u32,
    /// How many elements back its value is first mentioned in the function.
    pub first: u32,
    /// How many elements ahead its value is last mentioned.
    pub last: u32,
    /// The machine code of an instruction.
    pub size: Bytes,
    /// What it takes to pass an operand in, or to return an instruction's result.
    pub transfer: Item,
}

impl Element {
    pub const BARRIER: Self = Self {
        kind: Kind::Barrier,
        tags: Tags::empty(),
        key: 0,
        previous: FAR,
        first: 0,
        last: 0,
        size: Bytes::ZERO,
        transfer: Item::PassRegister,
    };

    #[inline]
    pub fn is(&self, tags: Tags) -> bool {
        self.tags.contains(tags)
    }

    /// Whether this instruction, at `offset` in a region of `len` elements, has a result that is used outside it.
    #[inline]
    pub fn is_output(&self, offset: u32, len: u32) -> bool {
        // Phis mention the terminators that their edges come from.
        !self.is(Tags::TERMINATOR) && (self.first > offset || offset + self.last >= len)
    }
}

/// The whole module. Its tables are filled by the [encoder](super::encoder).
pub struct Encoding {
    pub elements: Vec<Element>,
    /// For each element, its instruction's index in the module's `Sequence`. A label has that of the next instruction.
    pub instructions: Vec<u32>,
    /// For each instruction of the `Sequence`, the registers just before it.
    pub pressures: Vec<Pressure>,
}

impl Encoding {
    /// The index in the `Sequence` of the instruction that an element belongs to.
    #[inline]
    pub fn instruction(&self, position: Position) -> u32 {
        self.instructions[position.0 as usize]
    }

    /// The elements of a region, each with its offset.
    #[inline]
    pub fn region(&self, start: Position, len: u32) -> impl Iterator<Item = (u32, &Element)> + Clone {
        (0..len).zip(&self.elements[start.0 as usize..][..len as usize])
    }

    /// The same for its instructions alone.
    #[inline]
    pub fn instructions_in(&self, start: Position, len: u32) -> impl Iterator<Item = (u32, &Element)> + Clone {
        self.region(start, len).filter(|(_, element)| element.kind == Kind::Instruction)
    }

    /// The instructions of a region, with the hints among them.
    #[inline]
    pub fn candidate(&self, start: Position, len: u32) -> Candidate {
        let first = self.instruction(start);
        Candidate { start: first, len: self.instruction(start + (len - 1)) + 1 - first }
    }

    /// The registers just before a region and just after it.
    #[inline]
    pub fn pressures_around(&self, start: Position, len: u32) -> (&Pressure, &Pressure) {
        let region = self.candidate(start, len);
        (&self.pressures[region.start as usize], &self.pressures[region.end() as usize])
    }

    /// The offsets at which a region has mentioned the value at `offset` before, the latest first.
    #[inline]
    pub fn earlier_mentions(&self, start: Position, offset: u32) -> impl Iterator<Item = u32> {
        let previous = move |&offset: &u32| offset.checked_sub(self[start + offset].previous);
        std::iter::successors(previous(&offset), previous)
    }

    /// The instruction that has defined the value at `offset` earlier in a region.
    #[inline]
    pub fn definition(&self, start: Position, offset: u32) -> Option<&Element> {
        self.earlier_mentions(start, offset).map(|at| &self[start + at]).find(|it| it.kind == Kind::Instruction)
    }
}

impl Index<Position> for Encoding {
    type Output = Element;
    #[inline]
    fn index(&self, position: Position) -> &Element {
        &self.elements[position.0 as usize]
    }
}
