//! Which `alloca`s of two functions become one, and what that does to their frames.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::listing::{Listing, SIDES, marked_local};
use crate::analysis::{Marker, marker};
use crate::ir::{Function, Inst, Op};
use crate::legality::frame_limit;
use crate::syntax::Document;

/// The pairs of locals that share their memory.
#[derive(Default)]
pub struct Locals {
    partners: [SecondaryMap<Inst, Option<Inst>>; 2],
    /// The locals that keep their lifetime markers.
    marked: [EntitySet<Inst>; 2],
}

impl Locals {
    /// Two locals pair up if matched instructions name them in the same place, those first that most do. Locals without
    /// markers never overlap in a frame, so the rest of those pair up in their order.
    pub fn pair(listings: [&Listing; 2], matches: &[[usize; 2]]) -> Self {
        let mut votes = BTreeMap::<[Inst; 2], usize>::new();
        let is_local = |side: usize, inst: Inst| matches!(listings[side].function()[inst].op, Op::Alloca { .. });
        for (first, second) in
            matches.iter().filter_map(|&[first, second]| listings[0].data(first).zip(listings[1].data(second)))
        {
            let base = |side: usize, value| listings[side].recomputed(value).map_or(value, |it| it.operands[0]).inst();
            let insts =
                first.operands.iter().zip(&second.operands).filter_map(|(&a, &b)| Some([base(0, a)?, base(1, b)?]));
            insts
                .filter(|it| is_local(0, it[0]) && is_local(1, it[1]))
                .for_each(|it| *votes.entry(it).or_default() += 1);
        }
        let mut wanted = Vec::from_iter(votes);
        wanted.sort_by_key(|&(_, count)| Reverse(count));
        let mut this = Self { marked: listings.map(|listing| listing.marked.clone()), ..Self::default() };
        wanted.into_iter().for_each(|(locals, _)| this.link(listings, locals));
        let [first, second] = SIDES.map(|side| {
            let is_left = |&local: &Inst| this.partner(side, local).is_none() && !listings[side].marked.contains(local);
            Vec::from_iter(listings[side].allocas.iter().copied().filter(is_left))
        });
        first.into_iter().zip(second).for_each(|(first, second)| this.link(listings, [first, second]));

        // A marker above a matched instruction runs for both functions, so it stays only if both have it.
        for entries in matches {
            let [first, second] = SIDES.map(|side| this.events(listings[side], side, entries[side]));
            let of = |events: &[(Inst, Marker)], local| {
                Vec::from_iter(events.iter().filter(|it| it.0 == local).map(|it| it.1))
            };
            for &(local, _) in first.iter().chain(&second).filter(|it| of(&first, it.0) != of(&second, it.0)) {
                this.unmark(local);
            }
        }
        this
    }

    fn link(&mut self, listings: [&Listing; 2], [first, second]: [Inst; 2]) {
        let is_free = self.partner(0, first).is_none() && self.partner(1, second).is_none();
        if is_free && listings[0].function()[first].ty == listings[1].function()[second].ty {
            (self.partners[0][first], self.partners[1][second]) = (Some(second), Some(first));
            if !self.is_marked(0, first) || !self.is_marked(1, second) {
                self.unmark(first);
            }
        }
    }

    /// Takes the markers from a local of the first function, and from its partner.
    fn unmark(&mut self, local: Inst) {
        self.marked[0].remove(local);
        self.partner(0, local).into_iter().for_each(|partner| _ = self.marked[1].remove(partner));
    }

    /// What the markers above an entry do to the locals that have a partner, each named as in the first function.
    fn events(&self, listing: &Listing, side: usize, entry: usize) -> Vec<(Inst, Marker)> {
        let function = listing.function();
        let event = |&inst: &Inst| {
            let local = marked_local(function, inst)?;
            let partner = self.partner(side, local)?;
            Some((if side == 0 { local } else { partner }, marker(function.pool(), &function[inst])?.0))
        };
        listing.entries[entry].markers.iter().filter_map(event).collect()
    }

    #[inline]
    pub fn partner(&self, side: usize, local: Inst) -> Option<Inst> {
        self.partners[side][local]
    }

    pub fn is_marked(&self, side: usize, local: Inst) -> bool {
        self.marked[side].contains(local)
    }

    /// Whether the locals leave each function's frame within its limit. Those that keep their markers may overlap, and so
    /// count for nothing here.
    pub fn fit_frames(&self, document: &Document, listings: [&Listing; 2]) -> bool {
        let size = |side: usize, local| size_of(document, listings[side].function(), local);
        let merged_size =
            |side, local| size(side, local).max(self.partner(side, local).map_or(0, |it| size(1 - side, it)));
        let frames = |side: usize| {
            let own = || listings[side].allocas.iter().copied();
            let largest = |size: &dyn Fn(Inst) -> u64, is_marked: &dyn Fn(Inst) -> bool| {
                let marked = own().filter(|&it| is_marked(it)).map(size).max().unwrap_or(0);
                own().filter(|&it| !is_marked(it)).map(size).fold(marked, u64::saturating_add)
            };
            let before = largest(&|it| size(side, it), &|it| listings[side].marked.contains(it));
            let after = largest(&|it| merged_size(side, it), &|it| self.is_marked(side, it));
            let others = listings[1 - side].allocas.iter().filter(|&&it| self.partner(1 - side, it).is_none());
            let others = others.filter(|&&it| !self.is_marked(1 - side, it)).map(|&it| size(1 - side, it));
            (before, others.fold(after, u64::saturating_add))
        };
        let [(first, with_first), (second, with_second)] = SIDES.map(frames);
        with_first.max(with_second) <= frame_limit(first.min(second))
    }
}

/// The bytes of an `alloca` of a fixed size.
pub fn size_of(document: &Document, function: &Function, local: Inst) -> u64 {
    let Op::Alloca { allocated, .. } = function[local].op else { return 0 };
    let count = function[local].operands.first().and_then(|&count| function.int_of(count)).unwrap_or(1);
    document.size_of(allocated).saturating_mul(count as u64)
}
