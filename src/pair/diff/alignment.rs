//! Two versions of a function, line beside line, with what happened to each.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, Item, LineId, Match, Operand, PartId};
use super::details::details;
use super::following::{Following, Found};
use super::matching::{Partners, has_moved, match_lines};
use crate::ir::{InstData, Op, Value};
use crate::pair::changes::{Changed, same_header};
use crate::pair::comparer::{Comparer, Correspondence};
use crate::pair::modules::Pair;
use crate::pair::sides::{Side, Sides};
use crate::syntax::{Global, GlobalKind};

/// How often the lines are matched, each time with fewer callees.
const MOST_ATTEMPTS: usize = 3;

/// What happened to a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    /// It was not there before.
    Added,
    /// It is gone.
    Removed,
    /// It reads differently, or one of its operands is another value.
    Edited,
    /// It is the same, in another place or another function.
    Moved,
}

impl Change {
    /// The character that stands beside such a line.
    pub fn sign(self) -> char {
        match self {
            Self::Added => '+',
            Self::Removed => '-',
            Self::Edited => '~',
            Self::Moved => '→',
        }
    }
}

/// Whether code is followed into other functions.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reach {
    /// Code that has left the function is removed.
    Function,
    /// Code that has left the function is looked for in its callees.
    Callees,
}

/// The lines of two versions of a function, matched.
pub struct Alignment {
    pub(super) bodies: Sides<Body>,
    pub(super) partners: Partners,
    /// What happened to each line after.
    changes: SecondaryMap<LineId, Option<Change>>,
    pub(super) edits: FxHashMap<LineId, Edit>,
    /// The lines of both sides, in the order of those after. A removed line follows the line that it followed.
    pub(super) rows: Vec<AlignedRow>,
}

/// How an edited line differs.
pub(super) struct Edit {
    /// For each operand before, whether the one at its position after is the same value.
    pub same_operands: Vec<bool>,
    pub details: Sides<Vec<String>>,
}

#[derive(Clone, Copy)]
pub(super) struct AlignedRow {
    pub lines: Sides<Option<LineId>>,
    pub change: Option<Change>,
}

impl Alignment {
    /// Aligns a function. There is no alignment of a variable, or of a function that does not parse.
    pub fn of(pair: &Pair, changed: Changed, reach: Reach) -> Option<Self> {
        Self::with(&Correspondence::new(pair, None).comparer(), changed, reach)
    }

    pub(super) fn with(same: &Comparer, changed: Changed, reach: Reach) -> Option<Self> {
        let pair = same.pair;
        let function = |side| match changed.on(side) {
            Some(global) if pair.document(side).kind(global) == GlobalKind::Variable => None,
            Some(global) => Some(Some((global, pair.document(side).function(global).ok()?.clone()))),
            None => Some(None),
        };
        let functions = Sides { before: function(Side::Before)?, after: function(Side::After)? };
        let mut following = match reach {
            Reach::Function => Following::none(pair, functions),
            Reach::Callees => Following::all(pair, functions),
        };
        let mut alignment = Self::judged(same, &following);
        for _ in 1..MOST_ATTEMPTS {
            if !following.narrow(&alignment.bodies, |side, line| alignment.found(side, line)) {
                break;
            }
            alignment = Self::judged(same, &following);
        }
        alignment.lay_out();
        Some(alignment)
    }

    fn judged(same: &Comparer, following: &Following) -> Self {
        let bodies = Sides::new(|side| following.body(side));
        let (partners, (changes, edits, rows)) = (match_lines(same.pair, &bodies), Default::default());
        let mut alignment = Self { bodies, partners, changes, edits, rows };
        alignment.judge(&same.afresh());
        alignment
    }

    /// What happened to an instruction or a block of the function after.
    pub fn change_of(&self, value: impl Into<Value>) -> Option<Change> {
        self.changes[self.bodies.after.parts.get(PartId::ROOT)?.line_of(value.into())?]
    }

    /// What happened to its header.
    pub fn change_of_header(&self) -> Option<Change> {
        self.changes[LineId::HEADER]
    }

    /// What happened to each line that is not the same.
    pub fn changes(&self) -> impl Iterator<Item = Change> {
        self.rows.iter().filter_map(|row| row.change)
    }

    /// The functions of one side that code has moved out of or into, in the order of their first calls.
    pub fn followed(&self, side: Side) -> Vec<Global> {
        let mut seen = FxHashSet::default();
        self.bodies[side].parts.values().skip(1).map(|part| part.global).filter(|&global| seen.insert(global)).collect()
    }

    /// Decides what happened to each line after.
    fn judge(&mut self, same: &Comparer) {
        let mut in_order = EntitySet::new();
        in_order.extend(self.partners.in_order().into_iter().map(|lines| lines.after));
        let shares_ids = same.pair.shares_ids();
        if !shares_ids {
            self.drop_coincidences(&in_order);
        }
        for after in self.bodies.after.lines.keys() {
            let Some(lines) = self.partners.of(Side::After, after).map(|before| Match { before, after }) else {
                self.changes[after] = Some(Change::Added);
                continue;
            };
            let has_moved = has_moved(&self.bodies, lines);
            self.changes[after] = if shares_ids && !has_moved && after != LineId::HEADER {
                self.change_by_id(lines)
            } else if let Some(edit) = self.edit(same, lines) {
                self.edits.insert(after, edit);
                Some(Change::Edited)
            } else {
                let is_out_of_order = !in_order.contains(after) && !self.goes_with_block(lines, &in_order);
                (has_moved || is_out_of_order).then_some(Change::Moved)
            };
        }
    }

    /// Separates the instructions that are matched out of order and alone: they only happen to look alike.
    fn drop_coincidences(&mut self, in_order: &EntitySet<LineId>) {
        let is_match = |before: Option<LineId>, after: Option<LineId>| {
            before.is_some() && after.and_then(|after| self.partners.of(Side::After, after)) == before
        };
        let is_alone = |&lines: &Match| {
            let beside =
                |by| is_match(self.bodies.before.offset(lines.before, by), self.bodies.after.offset(lines.after, by));
            !in_order.contains(lines.after) && !beside(1) && !beside(-1) && !self.has_same_locals(lines)
        };
        let alone: Vec<_> = self.partners.matches().filter(is_alone).collect();
        alone.into_iter().for_each(|lines| self.partners.separate(lines));
    }

    /// Between two revisions of one document, names and debug locations count too, since a phase may change only those.
    fn change_by_id(&self, lines: Match) -> Option<Change> {
        let Sides { before, after } = Sides::new(|side| &*self.bodies[side].parts[PartId::ROOT].function);
        let reading = |data: &InstData| (data.op, data.flags, data.name, data.location, data.attachments);
        let (is_edited, is_moved) = match self.bodies.after.lines[lines.after].item {
            Item::Header => (false, false),
            Item::Label(block) => (before[block].name != after[block].name, false),
            Item::Inst(inst) => (
                reading(&before[inst]) != reading(&after[inst]) || before[inst].operands != after[inst].operands,
                before.block_of(inst) != after.block_of(inst),
            ),
        };
        is_edited.then_some(Change::Edited).or(is_moved.then_some(Change::Moved))
    }

    /// How two matched lines differ, if they do.
    fn edit(&self, same: &Comparer, lines: Match) -> Option<Edit> {
        let has_same_operand = |index| self.has_same_operand(same, lines, index);
        let count = self.bodies.before.operands(lines.before).len();
        let reads_the_same = match Sides::new(|side| self.bodies[side].inst(lines[side])).both() {
            Some(Sides { before, after }) => {
                (before.flags, count) == (after.flags, after.operands.len())
                    && same.operations(before.op, after.op)
                    && same.types(before.ty, after.ty)
                    && (0..count).all(has_same_operand)
                    && same.attachment_lists(before.attachments, after.attachments)
            }
            None if lines.after == LineId::HEADER => {
                let headers = Sides::new(|side| &self.bodies[side].parts[PartId::ROOT].function.header);
                same_header(same, headers.before, headers.after)
            }
            None => true,
        };
        let details = || details(same, &self.bodies, lines);
        (!reads_the_same)
            .then(|| Edit { same_operands: (0..count).map(has_same_operand).collect(), details: details() })
    }

    /// Whether the locals among the operands of two lines are the same values.
    fn has_same_locals(&self, lines: Match) -> bool {
        let (before, after) = (self.bodies.before.operands(lines.before), self.bodies.after.operands(lines.after));
        before.len() == after.len()
            && before.iter().zip(after).all(|operands| match operands {
                (&Operand::Line(before), &Operand::Line(after)) => self.are_partners(Match { before, after }),
                (before, after) => std::mem::discriminant(before) == std::mem::discriminant(after),
            })
    }

    fn are_partners(&self, lines: Match) -> bool {
        self.partners.of(Side::After, lines.after) == Some(lines.before)
    }

    /// Whether two instructions have the same value at this position among their operands.
    fn has_same_operand(&self, same: &Comparer, lines: Match, index: usize) -> bool {
        let operands = Sides::new(|side| self.bodies[side].operands(lines[side]).get(index).copied());
        let (Some(before), Some(after)) = (operands.before, operands.after) else { return false };
        match (before, after) {
            (Operand::Line(before), Operand::Line(after)) => {
                // A phi names an edge by the block that it leaves, and that has another name once it is split.
                let is_edge = || self.bodies.after.inst(lines.after).is_some_and(|data| data.op == Op::Phi);
                let ends = || {
                    Some(Match {
                        before: self.bodies.before.terminator(before)?,
                        after: self.bodies.after.terminator(after)?,
                    })
                };
                self.are_partners(Match { before, after })
                    || is_edge() && ends().is_some_and(|it| self.are_partners(it))
            }
            (Operand::Const(before), Operand::Const(after)) => same.constants(before, after),
            (Operand::Md(before), Operand::Md(after)) => same.nodes(before, after),
            (before, after) => before == after,
        }
    }

    /// Whether an instruction is out of order only because its whole block is. Then the label alone has moved.
    fn goes_with_block(&self, lines: Match, in_order: &EntitySet<LineId>) -> bool {
        let labels = Sides::new(|side| self.bodies[side].lines[lines[side]].label);
        let mut above = (labels.after.index()..lines.after.index()).rev().map(LineId::new);
        let previous = above.find_map(|line| self.partners.of(Side::After, line));
        self.are_partners(labels) && !in_order.contains(labels.after) && previous.is_some_and(|it| it < lines.before)
    }

    fn found(&self, side: Side, line: LineId) -> Found {
        let Some(partner) = self.partners.of(side, line) else { return Found::Nowhere };
        let change = self.changes[if side == Side::After { line } else { partner }];
        if change == Some(Change::Edited) { Found::Edited } else { Found::Same }
    }

    fn lay_out(&mut self) {
        let Self { bodies, partners, changes, rows, .. } = self;
        let removed_from = |start: usize| {
            let lines = (start..bodies.before.lines.len()).map(LineId::new);
            let row =
                |line| AlignedRow { lines: Sides { before: Some(line), after: None }, change: Some(Change::Removed) };
            lines.take_while(|&line| partners.of(Side::Before, line).is_none()).map(row)
        };
        rows.extend(removed_from(0));
        for after in bodies.after.lines.keys() {
            let before = partners.of(Side::After, after);
            rows.push(AlignedRow { lines: Sides { before, after: Some(after) }, change: changes[after] });
            rows.extend(before.into_iter().flat_map(|before| removed_from(before.index() + 1)));
        }
    }
}
