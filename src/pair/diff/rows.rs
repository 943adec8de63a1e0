//! Rows of text, before beside after.

use std::ops::Range;

use super::alignment::Change;
use super::matching::common;
use super::words;
use crate::ir::{Block, Inst};
use crate::pair::sides::{Side, Sides};
use crate::syntax::Global;

/// What stands between a line and the remarks on it.
pub const COMMENT: &str = "  ; ";

/// A line of text before, beside that line after.
#[derive(Clone, Debug)]
pub struct Row {
    /// What happened to it.
    pub change: Option<Change>,
    /// The line on each side that has it, with the names that its own module uses.
    pub cells: Sides<Option<Cell>>,
    /// A line that was removed or edited, with the names that the later module uses. A value that is not there is
    /// `%old.5` if `%5` would be mistaken for another.
    pub renamed: Option<Cell>,
}

/// A line of text on one side.
#[derive(Clone, Debug)]
pub struct Cell {
    /// The IR, with its indent.
    pub text: String,
    /// The bytes of the words that the other side lacks, in a line that was edited.
    pub differing: Vec<Range<usize>>,
    /// What it shows.
    pub place: Place,
}

/// Where a line stands in its module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Place {
    /// The function that is compared, or one that code was followed into.
    pub global: Global,
    /// How many followed calls lead to it.
    pub depth: usize,
    /// The block, unless this is the header.
    pub block: Option<Block>,
    /// The instruction, unless this is the header or a label.
    pub inst: Option<Inst>,
}

impl Row {
    /// The line after, or else the line before.
    pub fn latest(&self) -> (Side, &Cell) {
        let present = [Side::After, Side::Before].into_iter().find_map(|side| Some((side, self.cells[side].as_ref()?)));
        present.expect("a row has at least one side")
    }

    /// Whether both sides have the line, and at least one has it in a callee.
    pub fn changes_function(&self) -> bool {
        let depths = Sides::new(|side| self.cells[side].as_ref().map(|cell| cell.place.depth));
        depths.both().is_some_and(|depths| depths.before + depths.after > 0)
    }

    /// Whether the line was edited only in the attributes or the metadata that its comment names.
    pub fn differs_only_in_details(&self) -> bool {
        let codes = self.unified().map(|(_, cell)| cell.text.rsplit_once(COMMENT).map_or(&*cell.text, |parts| parts.0));
        matches!(Vec::from_iter(codes)[..], [before, after] if before == after)
    }

    /// The lines that stand for this row in a single column, each with its side.
    pub fn unified(&self) -> impl Iterator<Item = (Side, &Cell)> {
        let before = self.renamed.iter().map(|cell| (Side::Before, cell));
        before.chain(self.cells.after.iter().map(|cell| (Side::After, cell)))
    }
}

/// The runs of positions that are at most `context` from a change.
pub fn near_changes(changes: impl ExactSizeIterator<Item = Option<Change>>, context: usize) -> Vec<Range<usize>> {
    let (count, mut runs) = (changes.len(), Vec::<Range<usize>>::new());
    for (at, _) in changes.enumerate().filter(|(_, change)| change.is_some()) {
        let (start, end) = (at.saturating_sub(context), count.min(at + context + 1));
        match runs.last_mut().filter(|last| start <= last.end) {
            Some(last) => last.end = end,
            None => runs.push(start..end),
        }
    }
    runs
}

/// The runs of rows that are at most `context` from a change.
pub fn into_hunks(rows: Vec<Row>, context: usize) -> Vec<Vec<Row>> {
    let runs = near_changes(rows.iter().map(|row| row.change), context);
    let mut rows = rows.into_iter().enumerate();
    let take = |run: Range<usize>| {
        rows.by_ref().skip_while(|row| row.0 < run.start).take(run.len()).map(|row| row.1).collect()
    };
    runs.into_iter().map(take).collect()
}

/// A header, a label or an instruction, which may take several lines of text.
pub struct Printed {
    pub text: String,
    pub place: Place,
}

/// The rows of one header, label or instruction. Of an edited `switch`, only the cases that differ are marked.
pub fn split(change: Option<Change>, printed: Sides<Option<Printed>>, renamed: Option<String>) -> Vec<Row> {
    let own = Sides::new(|side| Vec::from_iter(printed[side].iter().flat_map(|it| it.text.lines())));
    let compared = Sides { before: Vec::from_iter(renamed.iter().flat_map(|it| it.lines())), after: own.after.clone() };
    let row = |change: Option<Change>, lines: Sides<Option<usize>>| {
        let differing = match lines.both().filter(|_| change == Some(Change::Edited)) {
            Some(lines) => words::differing(Sides::new(|side| compared[side][lines[side]])),
            None => Sides::default(),
        };
        let cell = |side: Side, texts: &[&str]| {
            let (text, place) = (*texts.get(lines[side]?)?, printed[side].as_ref()?.place);
            Some(Cell { text: text.into(), differing: words::ranges(text, &differing[side]), place })
        };
        let renamed =
            matches!(change, Some(Change::Edited | Change::Removed)).then(|| cell(Side::Before, &compared.before));
        Row { change, cells: Sides::new(|side| cell(side, &own[side])), renamed: renamed.flatten() }
    };
    let beside = |runs: Sides<Range<usize>>, change| {
        (0..runs.before.len().max(runs.after.len())).map(move |nth| {
            let lines = Sides::new(|side| runs[side].clone().nth(nth));
            let alone = if lines.before.is_some() { Change::Removed } else { Change::Added };
            row(if lines.both().is_none() && change == Some(Change::Edited) { Some(alone) } else { change }, lines)
        })
    };
    let ends = Sides::new(|side| own[side].len());
    if change != Some(Change::Edited) || compared.before == compared.after || ends.before + ends.after == 2 {
        return beside(Sides::new(|side| 0..ends[side]), change).collect();
    }
    let (mut rows, mut next) = (Vec::new(), Sides::new(|_| 0));
    for (before, after) in common(&compared.before, &compared.after) {
        rows.extend(beside(Sides { before: next.before..before, after: next.after..after }, change));
        rows.push(row(None, Sides { before: Some(before), after: Some(after) }));
        next = Sides { before: before + 1, after: after + 1 };
    }
    rows.extend(beside(Sides::new(|side| next[side]..ends[side]), change));
    rows
}
