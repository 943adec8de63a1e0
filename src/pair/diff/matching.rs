//! Which line before is which line after, judged by structure alone: no name or number of a local counts.
//!
//! The surest evidence goes first, and each match is evidence for more.
//!
//! 1. **Anchors.** A block, or else an instruction, that reads like no other on its side and like exactly one on the
//!    other side is that one, wherever it stands. This is what finds blocks that were reordered or moved.
//! 2. **Spreading.** The operands of two matched instructions match if they have the same shape, and so do the lines
//!    above and below them. This tells apart the many lines that look alike.
//! 3. **Gaps.** What is left between matched lines goes through an ordinary diff of sequences: first by all that is
//!    known of a line, and at last by its kind alone, which pairs an instruction with its edited self.
//!
//! ```text
//! %1 = load i32, ptr %0          %1 = load i32, ptr %0
//!                                %2 = load i32, ptr %0
//! %2 = mul i32 %1, 7             %3 = mul i32 %2, 7
//! ```
//!
//! Here `mul` is an anchor. Spreading matches its operands, `%1` before and `%2` after, so the first load is the new
//! one. Each stage takes time close to linear in the number of lines.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag};

use super::body::{Body, LineId, Match, Operand, PartId};
use super::shape::{hash, shape};
use crate::ir::{Op, Origin};
use crate::pair::modules::Pair;
use crate::pair::sides::{Side, Sides};

/// Two sequences of up to this many items together are quick to diff as they are.
const SHORT: usize = 64;

/// For each line, the same line on the other side.
#[derive(Default)]
pub struct Partners(Sides<SecondaryMap<LineId, PackedOption<LineId>>>);

impl Partners {
    pub fn of(&self, side: Side, line: LineId) -> Option<LineId> {
        self.0[side][line].expand()
    }

    /// All matches, in the order of the lines after.
    pub fn matches(&self) -> impl Iterator<Item = Match> {
        self.0.after.iter().filter_map(|(after, before)| Some(Match { before: before.expand()?, after }))
    }

    pub fn separate(&mut self, Match { before, after }: Match) {
        (self.0.before[before], self.0.after[after]) = (None.into(), None.into());
    }

    /// The most matches that stand in the same order on both sides: a longest increasing subsequence.
    pub fn in_order(&self) -> Vec<Match> {
        let matches: Vec<_> = self.matches().collect();
        // `ends[n]` is the match that ends the best run of n + 1 so far.
        let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::with_capacity(matches.len()));
        for (index, this) in matches.iter().enumerate() {
            let length = match ends.last() {
                Some(&last) if matches[last].before < this.before => ends.len(),
                _ => ends.partition_point(|&end| matches[end].before < this.before),
            };
            previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
            if length == ends.len() { ends.push(index) } else { ends[length] = index }
        }
        let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
        let mut run: Vec<_> = backwards.map(|index| matches[index]).collect();
        run.reverse();
        run
    }
}

/// The positions at which two sequences have the same item, as an ordinary diff finds them.
pub fn common<T: Eq + Hash>(before: &[T], after: &[T]) -> impl Iterator<Item = (usize, usize)> + use<T> {
    let diff = |before: &[&T], after: &[&T]| {
        let runs = similar::capture_diff_slices(Algorithm::Myers, before, after).into_iter();
        runs.filter(|run| run.tag() == DiffTag::Equal).flat_map(|run| run.old_range().zip(run.new_range()))
    };
    if before.is_empty() || after.is_empty() {
        return Vec::new().into_iter();
    } else if before.len() + after.len() <= SHORT {
        return Vec::from_iter(diff(&Vec::from_iter(before), &Vec::from_iter(after))).into_iter();
    }
    // A diff takes longer with each item that finds no partner, so those that plainly have none are left out.
    let items = Sides { before, after };
    let shared = Sides::new(|side| {
        let others = FxHashSet::from_iter(items[side.other()]);
        items[side].iter().enumerate().filter(|(_, item)| others.contains(item)).unzip::<_, _, Vec<_>, Vec<_>>()
    });
    let Sides { before: (positions_before, before), after: (positions_after, after) } = shared;
    Vec::from_iter(diff(&before, &after).map(|(old, new)| (positions_before[old], positions_after[new]))).into_iter()
}

/// Matches the lines of two bodies. Where ids correspond they decide, and structure is left the code that has moved.
pub fn match_lines(pair: &Pair, bodies: &Sides<Body>) -> Partners {
    if bodies.before.lines.is_empty() || bodies.after.lines.is_empty() {
        return Partners::default();
    }
    let shapes = Sides::new(|side| {
        bodies[side].lines.keys().map(|line| shape(pair.document(side), &bodies[side], line)).collect()
    });
    let (partners, fresh) = Default::default();
    let mut matcher = Matcher { bodies, shapes, partners, fresh, only_moved: false };
    matcher.join(Sides::new(|_| LineId::HEADER));
    if pair.shares_ids() {
        matcher.match_ids();
        matcher.only_moved = true;
    }
    if !matcher.only_moved || bodies.before.parts.len() + bodies.after.parts.len() > 2 {
        matcher.match_structure();
    }
    matcher.partners
}

/// Whether one of the two lines is in a callee.
pub fn has_moved(bodies: &Sides<Body>, lines: Match) -> bool {
    Side::BOTH.iter().any(|&side| bodies[side].lines[lines[side]].part != PartId::ROOT)
}

/// How much of a line two lines must have in common.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// The shape, and operands that are matched with each other or else have the same shapes.
    Operands,
    /// The operation, the types and the constants.
    Shape,
    /// The opcode.
    Opcode,
    /// The kind of operation, where all arithmetic is one kind, and so are all casts.
    Kind,
}

struct Matcher<'a> {
    bodies: &'a Sides<Body>,
    shapes: Sides<Vec<u64>>,
    partners: Partners,
    /// The matches that have not spread yet.
    fresh: Vec<Match>,
    /// Whether one of two lines must be in a callee.
    only_moved: bool,
}

impl Matcher<'_> {
    fn match_ids(&mut self) {
        let (before, after) = (&self.bodies.before.parts[PartId::ROOT], &self.bodies.after);
        for (line, data) in after.lines.iter().filter(|(_, data)| data.part == PartId::ROOT) {
            if let Some(before) = data.item.value().and_then(|value| before.line_of(value)) {
                self.join(Match { before, after: line });
            }
        }
    }

    fn match_structure(&mut self) {
        let entries = Sides::new(|_| LineId::new(1));
        if Side::BOTH.iter().all(|&side| self.bodies[side].lines.is_valid(entries[side])) {
            self.join(entries);
        }
        self.anchor_blocks();
        // The second round knows more of each line's operands.
        for _ in 0..2 {
            self.anchor_instructions();
            self.spread();
            self.fill_gaps(Likeness::Operands);
        }
        for likeness in [Likeness::Shape, Likeness::Opcode, Likeness::Kind] {
            self.match_labels();
            if likeness == Likeness::Opcode {
                self.match_edited_operands();
            }
            self.fill_gaps(likeness);
        }
        self.match_labels();
    }

    /// Whether a line is still looking for a partner. A call that is followed has none: its callee's lines have.
    fn is_free(&self, side: Side, line: LineId) -> bool {
        let data = &self.bodies[side].lines[line];
        self.partners.of(side, line).is_none()
            && data.callee.is_none()
            && (data.part == PartId::ROOT || !self.leaves_callee(side, line))
    }

    fn free_lines(&self, side: Side, lines: std::ops::Range<usize>) -> impl Iterator<Item = LineId> {
        lines.map(LineId::new).filter(move |&line| self.is_free(side, line))
    }

    /// Matches two lines if both are free, and says whether it did.
    fn join(&mut self, lines: Match) -> bool {
        let are_free = Side::BOTH.iter().all(|&side| self.is_free(side, lines[side]));
        let joins = are_free && (!self.only_moved || has_moved(self.bodies, lines));
        if joins {
            self.partners.0.before[lines.before] = lines.after.into();
            self.partners.0.after[lines.after] = lines.before.into();
            self.fresh.push(lines);
        }
        joins
    }

    /// Whether a callee's line is a `ret`, or a jump to a new block that only hands back the results. The `ret` or the
    /// jump that it resembles is the one after the call.
    fn leaves_callee(&self, side: Side, line: LineId) -> bool {
        let body = &self.bodies[side];
        let op = |line: LineId| body.inst(line).map(|data| data.op);
        match (op(line), body.operands(line)) {
            (Some(Op::Br), &[Operand::Line(target)]) if self.partners.of(side, target).is_none() => {
                let mut block = std::iter::successors(Some(target), |&line| body.offset(line, 1)).skip(1).map_while(op);
                block.find(|op| !matches!(op, Op::Store(_) | Op::InsertValue(_))) == Some(Op::Ret)
            }
            (op, _) => op == Some(Op::Ret),
        }
    }

    /// A hash that is equal for lines with this much in common.
    fn key(&self, side: Side, line: LineId, likeness: Likeness) -> u64 {
        let (body, shapes) = (&self.bodies[side], &self.shapes[side]);
        match likeness {
            Likeness::Operands => body.operands(line).iter().fold(shapes[line.index()], |key, operand| {
                let Operand::Line(operand) = *operand else { return key };
                let identity = self.partners.of(side, operand).map(|it| if side == Side::After { it } else { operand });
                hash((key, identity.map_or(shapes[operand.index()], |before| before.index() as u64)))
            }),
            Likeness::Shape => shapes[line.index()],
            Likeness::Opcode => hash(body.inst(line).map(|data| data.op.keyword())),
            Likeness::Kind => hash(body.inst(line).map(|data| std::mem::discriminant(&data.op))),
        }
    }

    fn is_alike(&self, lines: Match, likeness: Likeness) -> bool {
        self.key(Side::Before, lines.before, likeness) == self.key(Side::After, lines.after, likeness)
    }

    fn anchor_blocks(&mut self) {
        let blocks = Sides::new(|side| {
            let (body, mut blocks) = (&self.bodies[side], Vec::<(LineId, u64)>::new());
            for line in body.lines.keys() {
                match blocks.last_mut() {
                    Some((_, key)) if !body.is_label(line) => {
                        *key = hash((*key, self.key(side, line, Likeness::Operands)))
                    }
                    _ => blocks.push((line, 0)),
                }
            }
            // A block that is only a terminator says too little.
            blocks.retain(|&(label, _)| body.offset(label, 2).is_some_and(|third| !body.is_label(third)));
            blocks
        });
        for labels in unique(&blocks) {
            // Code that moves may leave its label behind, so there the branches to it decide.
            if !has_moved(self.bodies, labels) {
                self.join(labels);
            }
            let mut lines = labels;
            while let Some(next) = self.neighbours(lines, 1).filter(|next| !self.bodies.after.is_label(next.after)) {
                self.join(next);
                lines = next;
            }
        }
    }

    fn anchor_instructions(&mut self) {
        let keys = Sides::new(|side| {
            let body = &self.bodies[side];
            let says_enough =
                |&line: &LineId| body.inst(line).is_some_and(|it| it.op != Op::Br || it.operands.len() > 1);
            let lines = self.free_lines(side, 0..body.lines.len()).filter(says_enough);
            lines.map(|line| (line, self.key(side, line, Likeness::Operands))).collect()
        });
        unique(&keys).into_iter().for_each(|lines| _ = self.join(lines));
    }

    fn neighbours(&self, lines: Match, by: isize) -> Option<Match> {
        let before = self.bodies.before.offset(lines.before, by)?;
        Some(Match { before, after: self.bodies.after.offset(lines.after, by)? })
    }

    /// The lines that two matched instructions have at the same positions among their operands.
    fn operands(&self, lines: Match) -> impl Iterator<Item = Match> {
        let (before, after) = (self.bodies.before.operands(lines.before), self.bodies.after.operands(lines.after));
        let both = before.iter().zip(after).filter(move |_| before.len() == after.len());
        both.filter_map(|operands| match operands {
            (&Operand::Line(before), &Operand::Line(after)) => Some(Match { before, after }),
            _ => None,
        })
    }

    /// Matches the proposed lines, those that are proposed most often first. So one operand that was changed does not
    /// outweigh the many uses that were not.
    fn elect(&mut self, mut proposals: Vec<Match>) {
        proposals.sort_unstable_by_key(|lines| (lines.after, lines.before));
        let mut tally: Vec<_> = proposals.chunk_by(PartialEq::eq).collect();
        tally.sort_by_key(|votes| Reverse(votes.len()));
        tally.into_iter().for_each(|votes| _ = self.join(votes[0]));
    }

    fn spread(&mut self) {
        let mut spread_to_operands = 0;
        while !self.fresh.is_empty() {
            while spread_to_operands < self.fresh.len() {
                let users = &self.fresh[std::mem::replace(&mut spread_to_operands, self.fresh.len())..];
                let operands = users.iter().flat_map(|&lines| self.operands(lines));
                let operands = operands.filter(|&lines| self.is_free(Side::After, lines.after));
                self.elect(operands.filter(|&lines| self.start_alike(lines)).collect());
            }
            spread_to_operands = 0;
            for lines in std::mem::take(&mut self.fresh) {
                self.extend(lines, 1);
                self.extend(lines, -1);
            }
        }
    }

    /// Whether two instructions have the same shape, or the first instructions of two blocks.
    fn start_alike(&self, lines: Match) -> bool {
        let firsts = || self.neighbours(lines, 1).filter(|&firsts| self.is_alike(firsts, Likeness::Shape));
        self.is_alike(lines, Likeness::Shape)
            && (!self.bodies.after.is_label(lines.after)
                || firsts().is_some_and(|it| self.partners.of(Side::After, it.after).is_none_or(|to| to == it.before)))
    }

    /// Matches the lines below or above a match while they are alike, up to the end of the block.
    fn extend(&mut self, mut lines: Match, by: isize) {
        let after = &self.bodies.after;
        while let Some(next) = self.neighbours(lines, by)
            && self.is_free(Side::After, next.after)
            && !after.is_label(lines.after.max(next.after))
            // Code that moves from the top of a block leaves the label behind.
            && !(after.is_label(next.after) && has_moved(self.bodies, next))
            // Slots look alike, as do the stand-ins of an excerpt, and only their uses tell them apart.
            && !after.inst(next.after).is_some_and(|it| it.is_fixed_alloca() || it.op == Op::Freeze && it.origin == Origin::New)
            && self.is_alike(next, Likeness::Operands)
            && self.join(next)
        {
            lines = next;
        }
    }

    /// Matches the instructions that have one opcode and the same users, whatever their own operands.
    fn match_edited_operands(&mut self) {
        let is_open =
            |&lines: &Match| self.is_free(Side::After, lines.after) && !self.bodies.after.is_label(lines.after);
        let operands = self.partners.matches().flat_map(|lines| self.operands(lines)).filter(is_open);
        self.elect(operands.filter(|&lines| self.is_alike(lines, Likeness::Opcode)).collect());
        self.spread();
    }

    /// Matches blocks whatever they start with: the targets of matched branches, then those with matched contents.
    fn match_labels(&mut self) {
        let is_open = |matcher: &Self, labels: &Match| {
            Side::BOTH
                .iter()
                .all(|&side| matcher.is_free(side, labels[side]) && self.bodies[side].is_label(labels[side]))
        };
        let is_branch = |lines: &Match| self.bodies.after.inst(lines.after).is_some_and(|it| it.op.is_terminator());
        let targets = self.partners.matches().filter(is_branch).flat_map(|lines| self.operands(lines));
        let targets: Vec<_> = targets.filter(|labels| is_open(self, labels)).collect();
        let homes = self.partners.matches().map(|lines| Sides::new(|side| self.bodies[side].lines[lines[side]].label));
        let homes: Vec<_> = homes.filter(|labels| is_open(self, labels)).collect();
        self.elect(targets);
        self.elect(homes);
        self.spread();
    }

    /// Diffs the free lines beside each match within its block, and then those between matches that are in order.
    fn fill_gaps(&mut self, likeness: Likeness) {
        for lines in self.partners.matches().collect::<Vec<_>>() {
            for by in [1, -1] {
                let is_open = |next: Match| Side::BOTH.iter().all(|&side| self.partners.of(side, next[side]).is_none());
                if !self.neighbours(lines, by).is_some_and(is_open) {
                    continue;
                }
                let run = |side| {
                    let body = &self.bodies[side];
                    let beside = std::iter::successors(body.offset(lines[side], by), |&line| body.offset(line, by));
                    let is_in_block = |line: LineId| body.lines[line].label == body.lines[lines[side]].label;
                    beside.take_while(|&line| self.is_free(side, line) && is_in_block(line)).collect()
                };
                self.fill_gap(Sides::new(run), likeness);
            }
        }
        let ends = Sides::new(|side| LineId::new(self.bodies[side].lines.len()));
        let mut fences = self.partners.in_order();
        fences.push(ends);
        for fences in fences.windows(2) {
            let between = |side| self.free_lines(side, fences[0][side].index() + 1..fences[1][side].index()).collect();
            self.fill_gap(Sides::new(between), likeness);
        }
        self.spread();
    }

    fn fill_gap(&mut self, mut gap: Sides<Vec<LineId>>, likeness: Likeness) {
        if gap.before.is_empty() || gap.after.is_empty() {
            return;
        }
        let keys = Sides::new(|side| {
            // All labels are alike, so they wait until the instructions around them have spoken.
            gap[side].retain(|&line| likeness == Likeness::Kind || !self.bodies[side].is_label(line));
            gap[side].iter().map(|&line| self.key(side, line, likeness)).collect::<Vec<_>>()
        });
        for (before, after) in common(&keys.before, &keys.after) {
            self.join(Match { before: gap.before[before], after: gap.after[after] });
        }
    }
}

/// The lines whose key occurs once on each side, in the order of the lines after.
fn unique(keyed: &Sides<Vec<(LineId, u64)>>) -> Vec<Match> {
    let sole = Sides::new(|side| {
        let mut sole = FxHashMap::with_capacity_and_hasher(keyed[side].len(), FxBuildHasher);
        for &(line, key) in &keyed[side] {
            match sole.entry(key) {
                Entry::Vacant(entry) => _ = entry.insert(Some(line)),
                Entry::Occupied(mut entry) => _ = entry.insert(None),
            }
        }
        sole
    });
    let both = |(_, key): &(LineId, u64)| Some(Match { before: (*sole.before.get(key)?)?, after: sole.after[key]? });
    keyed.after.iter().filter_map(both).collect()
}
