//! Which entries of two functions become one.
//!
//! This finds the [best matches](super::matches) of their tokens. A match scores the bytes that it saves,
//! less a `select` for each operand that differs, and a gap costs the branch on the flag. Whether two registers differ
//! depends on the alignment itself, so it is made again, each time with the operands judged by the one before:
//!
//! ```text
//! %a = load %p      %x = load %p      first round: both loads match, and so do the adds
//! %b = load %q      %y = load %q
//! %c = add %a, 1    %z = add %y, 1    second round: %a faces %x and not %y, so the adds would need a select
//! ```

use super::listing::{Listing, SIDES, Token, bases_of};
use super::locals::Locals;
use super::matches::{Match, Scoring, best_matches};
use super::signature::Signature;
use crate::ir::{Op, Value};
use crate::targets::{Bytes, Item, TargetCosts};

const ROUNDS: usize = 2;

/// An entry of the merged function: the index of its entry in each function that runs it.
pub type Row = [Option<usize>; 2];

pub struct Alignment {
    /// In a gap, those of the first function come first.
    pub rows: Vec<Row>,
    /// For each entry of each function, the entry of the other that it becomes one with.
    pub partners: [Vec<Option<usize>>; 2],
}

/// A pair of functions that is being aligned.
#[derive(Clone, Copy)]
pub struct Aligner<'a> {
    pub listings: [&'a Listing<'a>; 2],
    pub signature: &'a Signature,
    pub costs: &'a TargetCosts,
}

impl Aligner<'_> {
    /// None if the two have too little in common.
    pub fn align(self, least_score: Bytes) -> Option<(Alignment, Locals)> {
        let mut last = None::<(Alignment, Locals)>;
        for _ in 0..ROUNDS {
            let (matches, score) = self.best_matches(last.as_ref());
            let alignment = (score > least_score).then(|| self.settle(matches))?;
            let matched = Vec::from_iter(alignment.rows.iter().filter_map(|row| Some([row[0]?, row[1]?])));
            let locals = Locals::pair(self.listings, &matched);
            last = Some((alignment, locals));
        }
        last
    }

    /// The matches with the best score, in order, apart from that of the entry labels.
    fn best_matches(self, last: Option<&(Alignment, Locals)>) -> (Vec<Match>, Bytes) {
        let [first, second] = self.listings.map(|listing| Vec::from_iter(listing.entries.iter().map(|it| it.token)));
        let scoring = Scoring {
            gap: self.costs.total([(Item::CompareWithZero, 1), (Item::Branch, 1), (Item::Jump, 1)]),
            score: |entries| self.score(entries, last),
            most: |entry: usize| self.listings[0].entries[entry].size + Bytes::EPSILON,
        };
        best_matches([&first, &second], scoring)
    }

    /// What it saves to make one of two entries with the same token, if that can be done.
    #[inline]
    fn score(self, entries: [usize; 2], last: Option<&(Alignment, Locals)>) -> Option<Bytes> {
        let size = self.listings[0].entries[entries[0]].size.min(self.listings[1].entries[entries[1]].size);
        let (Some(first), Some(second)) = (self.listings[0].data(entries[0]), self.listings[1].data(entries[1])) else {
            return Some(Bytes::EPSILON);
        };
        if first.op == Op::Phi {
            return (first.ty == second.ty).then_some(size + Bytes::EPSILON);
        }
        let choices =
            first.operands.iter().zip(&second.operands).map(|(&first, &second)| self.choice([first, second], last));
        Some(size + Bytes::EPSILON - choices.sum::<Bytes>())
    }

    /// What it costs that one operand stands for these two.
    #[inline]
    fn choice(self, values: [Value; 2], last: Option<&(Alignment, Locals)>) -> Bytes {
        let costs = self.costs;
        match SIDES.map(|side| self.listings[side].recomputed(values[side])) {
            [None, None] => {}
            [Some(first), Some(second)] if let Some(bases) = bases_of([first, second]) => {
                return self.choice(bases, last);
            }
            _ => return costs.total([(Item::CompareWithZero, 1), (Item::Select, 1), (Item::ChosenConstant, 2)]),
        }
        let entry = |side: usize| self.listings[side].entry_of(values[side]);
        let is_same = match (values, last) {
            ([Value::Param(first), Value::Param(second)], _) => {
                self.signature.params[0][first.as_u32() as usize] == self.signature.params[1][second.as_u32() as usize]
            }
            ([Value::Inst(_), Value::Inst(_)] | [Value::Block(_), Value::Block(_)], None) => true,
            ([Value::Inst(_) | Value::Block(_), _], Some((alignment, locals))) => match [entry(0), entry(1)] {
                [Some(first), Some(second)] => match [alignment.partners[0][first], alignment.partners[1][second]] {
                    [None, None] if values[0].inst().is_some() => return costs[Item::PhiMove] * 2,
                    [partner, _] => partner == Some(second),
                },
                _ => values[0].inst().and_then(|local| locals.partner(0, local)).map(Value::from) == Some(values[1]),
            },
            ([first, second], _) => !first.is_register() && first == second,
        };
        let constants = values.iter().filter(|value| value.constant().is_some()).count() as i32;
        match values[0] {
            _ if is_same => Bytes::ZERO,
            Value::Block(_) => costs.total([(Item::CompareWithZero, 1), (Item::Branch, 1)]),
            _ => costs.total([(Item::CompareWithZero, 1), (Item::Select, 1), (Item::ChosenConstant, constants)]),
        }
    }

    /// Drops the matches that no function could have, and lays the rest out.
    fn settle(self, matches: Vec<Match>) -> Alignment {
        let [first, second] = self.listings;
        let mut partners = self.listings.map(|listing| vec![None; listing.entries.len()]);
        let link = |partners: &mut [Vec<_>; 2], entries: [usize; 2], is_linked: bool| {
            SIDES.into_iter().for_each(|side| partners[side][entries[side]] = is_linked.then_some(entries[1 - side]));
        };
        matches.iter().chain(&[[0, 0]]).for_each(|&entries| link(&mut partners, entries, true));
        for [ours, theirs] in matches {
            // Phis stand in one block, and an `invoke` has no way to choose its landing pad.
            let blocks = match first.entries[ours].token {
                Token::Phi => Some((first.entries[ours].block, second.entries[theirs].block)),
                _ => first
                    .data(ours)
                    .and_then(|it| it.unwind_target())
                    .zip(second.data(theirs).and_then(|it| it.unwind_target())),
            };
            let are_one =
                |(ours, theirs)| first.entry_of(ours).and_then(|label| partners[0][label]) == second.entry_of(theirs);
            if !blocks.is_none_or(are_one) {
                link(&mut partners, [ours, theirs], false);
            }
        }
        let (mut rows, mut next) = (Vec::new(), 0);
        for (entry, &partner) in partners[0].iter().enumerate() {
            if let Some(partner) = partner {
                rows.extend((std::mem::replace(&mut next, partner + 1)..partner).map(|other| [None, Some(other)]));
            }
            rows.push([Some(entry), partner]);
        }
        rows.extend((next..second.entries.len()).map(|other| [None, Some(other)]));
        Alignment { rows, partners }
    }
}
