//! Pairs the values of two windows with equal tokens, one to one.

use rustc_hash::FxHashMap;

use super::body::{Window, is_mirrored};
use super::candidate::Candidate;

/// Compares data flow. Keep one for many comparisons in one sequence: it reuses its tables and its findings.
#[derive(Default)]
pub struct Matcher {
    /// By the id of a left value, and of a right one: its partner.
    partners: [Vec<u32>; 2],
    /// By the id of a left value: the one that it may still change partners with, because so far the two have only
    /// been the operands of commutative instructions together.
    twins: Vec<u32>,
    paired: Vec<u32>,
    tails: FxHashMap<Ends, Tail>,
}

/// Where two windows end in the sequence.
#[derive(PartialEq, Eq, Hash)]
struct Ends {
    left: u32,
    right: u32,
}

/// How many instructions before two ends are known to match.
#[derive(Clone, Copy)]
enum Tail {
    AtLeast(usize),
    Exactly(usize),
}

const NONE: u32 = u32::MAX;

/// Shorter windows are compared again sooner than looked up.
const WORTH_REMEMBERING: usize = 24;

/// Two values, by id, that would have to be partners and cannot.
pub(super) struct Clash {
    pub left: u32,
    pub right: u32,
}

/// How the operands of one window face those of another that matches it.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Alignment {
    /// The ascending offsets of the instructions whose first two operands are written the other way round.
    pub swapped: Vec<u32>,
}

impl Alignment {
    /// The index of the operand that faces operand `index` of the instruction at `offset`.
    #[inline]
    pub fn operand(&self, offset: usize, index: usize) -> usize {
        if index < 2 && self.swapped.binary_search(&(offset as u32)).is_ok() { 1 - index } else { index }
    }
}

impl Matcher {
    /// Whether two windows with equal tokens have the same data flow.
    pub fn matches(&mut self, left: Window, right: Window) -> bool {
        let len = left.insts().len();
        if len < WORTH_REMEMBERING {
            return left.flows_like(right) || self.matching_tail(left, right) == len;
        }
        let ends = Ends { left: Candidate::from(left).end(), right: Candidate::from(right).end() };
        match self.tails.get(&ends) {
            Some(&Tail::Exactly(matching)) => len <= matching,
            Some(&Tail::AtLeast(matching)) if len <= matching => true,
            _ => {
                let matching = self.matching_tail(left, right);
                self.tails.insert(ends, if matching < len { Tail::Exactly(matching) } else { Tail::AtLeast(matching) });
                matching == len
            }
        }
    }

    /// How many instructions at the ends of two windows with equal tokens have the same data flow.
    pub fn matching_tail(&mut self, left: Window, right: Window) -> usize {
        self.begin(left, right);
        (0..left.insts().len()).rev().take_while(|&offset| self.step(left, right, offset).is_ok()).count()
    }

    /// How the operands of two windows with equal tokens face each other, if their data flow is the same.
    pub fn align(&mut self, left: Window, right: Window) -> Option<Alignment> {
        let len = left.insts().len();
        (self.matching_tail(left, right) == len).then(|| {
            let is_swapped = |&offset: &usize| {
                let first = |window: Window| window.mentions(offset)[0].value;
                let commuted = self.partners[0][first(left) as usize] != first(right);
                commuted ^ is_mirrored(left.data(offset)) ^ is_mirrored(right.data(offset))
            };
            Alignment { swapped: (0..len).filter(is_swapped).map(|offset| offset as u32).collect() }
        })
    }

    /// Forgets all pairs but that of the last blocks, whose terminators may lie outside.
    pub(super) fn begin(&mut self, left: Window, right: Window) {
        for value in self.paired.drain(..) {
            let partner = std::mem::replace(&mut self.partners[0][value as usize], NONE);
            (self.partners[1][partner as usize], self.twins[value as usize]) = (NONE, NONE);
        }
        let needed = left.body.value_count().max(right.body.value_count());
        if self.twins.len() < needed {
            self.partners.iter_mut().chain([&mut self.twins]).for_each(|table| table.resize(needed, NONE));
        }
        let last = left.insts().len() - 1;
        self.pair(left.block_id(last), right.block_id(last));
    }

    /// Pairs all that the instructions at `offset` mention.
    #[inline]
    pub(super) fn step(&mut self, left: Window, right: Window, offset: usize) -> Result<(), Clash> {
        let (ours, theirs) = (left.mentions(offset), right.mentions(offset));
        let mut done = 0;
        if left.commutes(offset) {
            self.unite_either_way([ours[0].value, ours[1].value], [theirs[0].value, theirs[1].value])?;
            done = 2;
        }
        ours[done..].iter().zip(&theirs[done..]).try_for_each(|(ours, theirs)| self.unite(ours.value, theirs.value))
    }

    /// The partner of a value on the left (side 0) or the right (side 1).
    pub(super) fn partner(&self, side: usize, value: u32) -> Option<u32> {
        Some(self.partners[side][value as usize]).filter(|&partner| partner != NONE)
    }

    #[inline]
    pub(super) fn unite(&mut self, left: u32, right: u32) -> Result<(), Clash> {
        if !self.may_unite(left, right) {
            return Err(Clash { left, right });
        }
        let (partner, twin) = (self.partners[0][left as usize], self.twins[left as usize]);
        if partner == NONE {
            self.pair(left, right);
        } else if twin != NONE {
            (self.twins[left as usize], self.twins[twin as usize]) = (NONE, NONE);
            if partner != right {
                (self.partners[0][left as usize], self.partners[1][right as usize]) = (right, left);
                (self.partners[0][twin as usize], self.partners[1][partner as usize]) = (partner, twin);
            }
        }
        Ok(())
    }

    fn unite_either_way(&mut self, [a, b]: [u32; 2], [x, y]: [u32; 2]) -> Result<(), Clash> {
        let fitting = |x, y| u8::from(self.may_unite(a, x)) + u8::from(self.may_unite(b, y));
        let (straight, crossed) = (fitting(x, y), fitting(y, x));
        if (straight, crossed) == (2, 2) && a != b && x != y {
            if self.twins[a as usize] == NONE {
                self.pair(a, x);
                self.pair(b, y);
                (self.twins[a as usize], self.twins[b as usize]) = (b, a);
            }
            return Ok(());
        }
        let [x, y] = if crossed > straight { [y, x] } else { [x, y] };
        self.unite(a, x).and_then(|()| self.unite(b, y))
    }

    #[inline]
    fn may_unite(&self, left: u32, right: u32) -> bool {
        match self.partners[1][right as usize] {
            NONE => self.partners[0][left as usize] == NONE,
            partner => partner == left || partner == self.twins[left as usize],
        }
    }

    fn pair(&mut self, left: u32, right: u32) {
        (self.partners[0][left as usize], self.partners[1][right as usize]) = (right, left);
        self.paired.push(left);
    }
}
