//! "Why not?", for places where no group need have formed.

use std::ops::Range;

use ::similar::{Algorithm, DiffTag, capture_diff_slices};

use super::groups::Survey;
use crate::ir::Inst;
use crate::outline::findings::{Fate, Finding, Member};
use crate::outline::input::Policy;
use crate::similar::{Candidate, Difference, Key, Mismatch, Suffixes, Tokens, first_mismatch};
use crate::wording::{counted, listed};

/// Aligning takes time by the square of the differences, so only this many instructions of each side are aligned.
const MOST_ALIGNED: usize = 4000;

const ONLY_THE_BEST: &str =
    "this policy makes a group only of code that is entered in one place and may be worth a call";

/// Two ranges, side by side.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The ranges.
    pub sides: [Candidate; 2],
    /// The instructions that face each other.
    pub rows: Vec<AlignedRow>,
    /// Where they first break a rule of matching.
    pub mismatch: Option<Mismatch>,
    /// The answer, in a sentence or two.
    pub answer: String,
    /// The indices of the groups that have a member in each, without those that are only a part of another.
    pub shared: Vec<usize>,
}

/// One line of a [`Comparison`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct AlignedRow {
    /// Each side's instruction, unless only the other has one here.
    pub insts: [Option<Inst>; 2],
    /// Whether the two have one token.
    pub is_alike: bool,
}

impl Comparison {
    /// The index of the row with the mismatch.
    pub fn mismatch_row(&self) -> Option<usize> {
        self.mismatch.as_ref().map(|mismatch| mismatch.offset)
    }
}

impl Survey {
    /// Compares any two ranges under the survey's policy.
    pub fn compare(&self, sides: [Candidate; 2]) -> Comparison {
        let mismatch = self.first_mismatch(sides);
        let in_both = |&index: &usize| {
            let within = |side: Candidate| self.findings[index].candidates().filter(move |it| it.overlaps(side));
            within(sides[0]).any(|left| within(sides[1]).any(|right| left != right))
        };
        let shared = self.without_parts((0..self.findings.len()).filter(in_both).collect());
        let answer = match &mismatch {
            Some(Mismatch { difference: Difference::Cut(_), explanation, .. }) => {
                format!("They have the same instructions, but {explanation}.")
            }
            Some(mismatch) => {
                let after = if mismatch.offset == 0 {
                    "at the first instruction".into()
                } else {
                    format!("after {}", counted(mismatch.offset, "instruction"))
                };
                format!("They differ {after}: {}.", mismatch.explanation)
            }
            None => self.why_no_group(sides).map_or("They match.".into(), |why| format!("They match, but {why}.")),
        };
        Comparison { sides, rows: self.align(sides, self.tokens().as_ref()), mismatch, answer, shared }
    }

    /// What became of two ranges that were compared: the sentence that an answer starts with.
    pub fn outcome_of(&self, comparison: &Comparison) -> String {
        let shared = || comparison.shared.iter().map(|&group| &self.findings[group]);
        let in_both = |finding: &&Finding| {
            let within = |side: Candidate| finding.with_fate(Fate::Outlined).filter(move |it| it.overlaps(side));
            within(comparison.sides[0]).any(|left| within(comparison.sides[1]).any(|right| left != right))
        };
        let length: u32 = shared().filter(in_both).map(Finding::length).sum();
        let names = listed(shared().filter(in_both).filter_map(|finding| self.outlined_as(finding)));
        if comparison.sides.iter().all(|side| side.len <= length) {
            return format!("They are outlined together, as {names}.");
        } else if length > 0 {
            return format!(
                "They are outlined together in part: {} of each, as {names}.",
                counted(length as usize, "instruction")
            );
        }
        // Where they differ, that is the reason, and not the fate of some small part that matches.
        let are_alike = comparison.mismatch.as_ref().is_none_or(|it| matches!(it.difference, Difference::Cut(_)));
        let is_asked = |member: &&Member| comparison.sides.iter().any(|side| side.overlaps(member.candidate));
        let why = shared().next().filter(|_| are_alike).and_then(|best| {
            let &member = best.members.iter().filter(is_asked).find(|member| member.fate != Fate::Outlined)?;
            Some(format!(" At {}, {}.", self.whereabouts(member.candidate), self.explain(best, member)))
        });
        format!("They are not outlined together.{}", why.unwrap_or_default())
    }

    /// What became of the code at `place`, which is these `ranges` and lies in these `groups`.
    pub fn outcome_at(&self, place: &str, ranges: &[Candidate], groups: &[usize]) -> String {
        let is_asked = |member: &Member| ranges.iter().any(|range| range.overlaps(member.candidate));
        let asked = |&group: &usize| {
            let members = self.findings[group].members.iter().copied().filter(is_asked);
            Some((&self.findings[group], members.min_by_key(|member| member.fate.verdict())?))
        };
        let members: Vec<_> = groups.iter().filter_map(asked).collect();
        let Some(&(best, member)) = members.first() else {
            return format!(
                "Nothing of {place} is outlined, as it is in no group: {}.",
                self.why_no_candidate(ranges[0])
            );
        };
        let outlined = members.iter().filter(|(_, member)| member.fate == Fate::Outlined);
        let mut names = outlined.filter_map(|(finding, _)| self.outlined_as(finding)).peekable();
        let outcome = match names.peek() {
            Some(_) => format!("Code of {place} is outlined, as {}.", listed(names)),
            None => format!("Nothing of {place} is outlined: {}.", self.explain(best, member)),
        };
        format!("{outcome} It has code in {}, listed below.", counted(groups.len(), "group"))
    }

    /// Where two ranges first break a rule of matching.
    pub(crate) fn first_mismatch(&self, sides: [Candidate; 2]) -> Option<Mismatch> {
        first_mismatch(&self.document, sides.map(|side| self.window(side)), self.tokens().as_ref())
    }

    /// The indices of the groups that have a member in one of `ranges`, which must ascend, without those that are
    /// only a part of another.
    pub fn groups_at(&self, ranges: &[Candidate]) -> Vec<usize> {
        let is_asked = |member: Candidate| {
            let next = ranges.get(ranges.partition_point(|range| range.end() <= member.start));
            next.is_some_and(|range| range.overlaps(member))
        };
        self.without_parts(
            (0..self.findings.len()).filter(|&it| self.findings[it].candidates().any(is_asked)).collect(),
        )
    }

    /// A part stays if the group that it is a part of is not among `groups`.
    fn without_parts(&self, groups: Vec<usize>) -> Vec<usize> {
        let heads = self.heads();
        let stays = |&group: &usize| heads[group] == group || groups.binary_search(&heads[group]).is_err();
        groups.iter().copied().filter(stays).collect()
    }

    /// Why no candidate covers any of `range`, as a clause.
    pub fn why_no_candidate(&self, range: Candidate) -> String {
        let (window, tokens) = (self.window(range), self.tokens());
        let Some(start) = (range.start..range.end()).find(|&position| self.sequence.is_legal(position)) else {
            let why = tokens.describe(window.function(), window.data(0), &mut Key::new()).err();
            let why = why.map(|why| why.to_string()).unwrap_or_default();
            return format!("the `{}` is never matched, because {why}", window.data(0).op.keyword());
        };
        let repeat = self.longest_repeat(start..range.end()).filter(|[ours, _]| ours.len >= 2);
        repeat.map_or("no two of its instructions occur in this order anywhere else".into(), |pair| {
            self.why_repeat_fails(pair)
        })
    }

    /// For two ranges that match: why no group holds both, unless one does.
    fn why_no_group(&self, sides: [Candidate; 2]) -> Option<String> {
        let offsets = |finding: usize, side: Candidate| {
            let covering =
                self.findings[finding].candidates().filter(move |it| it.start <= side.start && side.end() <= it.end());
            covering.map(move |member| side.start - member.start)
        };
        let holds_both =
            |finding| offsets(finding, sides[0]).any(|left| offsets(finding, sides[1]).any(|right| left == right));
        if sides[0] == sides[1] {
            return Some("they are the same place".into());
        } else if (0..self.findings.len()).any(holds_both) {
            return None;
        } else if sides[0].len < 2 {
            return Some("a candidate has at least two instructions".into());
        } else if self.options.policy == Policy::Size {
            return Some(format!("no group holds the whole of both: {ONLY_THE_BEST}"));
        }
        let repeats = sides.iter().filter_map(|side| self.longest_repeat(side.start..side.start + 1));
        let longest = repeats.max_by_key(|[ours, _]| ours.len)?;
        Some(format!(
            "LLVM tries only the longest repeat that starts at each place, and {}",
            self.why_repeat_fails(longest)
        ))
    }

    fn why_repeat_fails(&self, pair: [Candidate; 2]) -> String {
        let [here, there] = pair.map(|side| self.whereabouts(side));
        let found = format!("the {} at {here} come again at {there}", counted(pair[0].len as usize, "operation"));
        match self.first_mismatch(pair) {
            Some(mismatch) => format!("{found}, with other data flow: {}", mismatch.explanation),
            None if self.options.policy == Policy::Size => format!("{found}, but {ONLY_THE_BEST}"),
            None => format!("{found}, but LLVM tries only the longest repeat at each place, and those do not match"),
        }
    }

    /// The longest token string that starts at one of `starts` and occurs again, with that other occurrence.
    fn longest_repeat(&self, starts: Range<u32>) -> Option<[Candidate; 2]> {
        let Suffixes { order, common } = Suffixes::of(self.sequence.tokens());
        let neighbours = order
            .windows(2)
            .zip(&common[1..])
            .flat_map(|(pair, &len)| [(len, pair[0], pair[1]), (len, pair[1], pair[0])]);
        let (len, ours, theirs) = neighbours.filter(|it| it.0 > 0 && starts.contains(&it.1)).max()?;
        Some([ours, theirs].map(|start| Candidate { start, len }))
    }

    /// The instructions of two ranges that face each other, hints aside.
    pub fn align(&self, sides: [Candidate; 2], tokens: &dyn Tokens) -> Vec<AlignedRow> {
        let windows = sides.map(|side| self.window(side));
        let insts = windows.map(|window| window.compared(tokens));
        let [left, right] = [0, 1].map(|side| {
            let likeness = |&inst: &Inst| {
                let position = sides[side].start + windows[side].offset_of(inst).unwrap_or(0) as u32;
                let token = self.sequence.is_legal(position).then(|| self.sequence.tokens()[position as usize]);
                token.ok_or(windows[side].function()[inst].op.keyword())
            };
            insts[side].iter().take(MOST_ALIGNED).map(likeness).collect::<Vec<_>>()
        });
        let changes = capture_diff_slices(Algorithm::Myers, &left, &right);
        let rest = ([left.len()..insts[0].len(), right.len()..insts[1].len()], false);
        let parts = changes.iter().map(|it| ([it.old_range(), it.new_range()], it.tag() == DiffTag::Equal));
        let mut rows = Vec::new();
        for (part, is_alike) in parts.chain([rest]) {
            let inst = |side: usize, nth| insts[side][part[side].clone()].get(nth).copied();
            let count = part[0].len().max(part[1].len());
            rows.extend((0..count).map(|nth| AlignedRow { insts: [inst(0, nth), inst(1, nth)], is_alike }));
        }
        rows
    }
}
