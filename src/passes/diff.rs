//! How the two versions of a step differ.

use std::sync::Arc;

use super::history::History;
use super::step::Effect;
use super::text::{Erased, essence};
use super::version::{Extent, Version};
use crate::ir::{Origin, Pool};
use crate::pair::diff::{Alignment, Difference, Reach, Row, Size, rows_of_lines};
use crate::pair::{Changed, Pair, Side, Sides};
use crate::syntax::{Detail, Document};

/// The rows of one step.
#[derive(Clone, Debug)]
pub struct StepDiff {
    /// The two versions as modules, which the places of the rows are in. Those of a diff of text are empty.
    pub pair: Pair,
    /// All lines of both.
    pub rows: Vec<Row>,
}

impl StepDiff {
    /// How many lines have met each kind of change.
    pub fn size(&self) -> Size {
        self.rows.iter().filter_map(|row| row.change).collect()
    }
}

impl History {
    /// The diff of the step with this index.
    pub fn diff(&self, index: usize, detail: Detail) -> StepDiff {
        let step = &self.steps[index];
        let side = |side| if step.effect == Effect::First { Side::After } else { side };
        self.compare(Sides::new(|wanted| step.versions[side(wanted)].as_deref()), detail)
    }

    /// What a reader has to know of a step beyond its diff, as a sentence.
    pub fn remark(&self, index: usize, diff: Option<&StepDiff>) -> Option<String> {
        let step = &self.steps[index];
        let others = self.titles(&step.includes);
        Some(match step.effect {
            Effect::First if step.pass.is_some() => {
                "This is the first dump, so what the pass changed is not known.".into()
            }
            Effect::Created => "The function is new in this dump.".into(),
            Effect::Deleted => {
                "This pass has deleted the function, or one since its last dump, such as the inliner.".into()
            }
            Effect::NotPrinted => "The pass deleted its loop or changed the call graph, and printed nothing.".into(),
            Effect::Changed if diff.is_some_and(|diff| diff.size().total() == 0) => {
                "Only names, or the order of blocks or of metadata, have changed.".into()
            }
            Effect::Changed if step.follows_gap => {
                "The log seems to leave out passes. This includes their changes.".into()
            }
            Effect::Changed if step.includes.is_empty() => return None,
            Effect::Changed if step.pass.is_none() => {
                format!("These are the changes of {others}, in the whole function.")
            }
            Effect::Changed => format!("This includes the changes of {others}, whose dumps show only a loop."),
            Effect::First | Effect::Idle => return None,
        })
    }

    /// Compares by structure where both versions parse, and else by text.
    pub(super) fn compare(&self, versions: Sides<Option<&Version>>, detail: Detail) -> StepDiff {
        let is_ir = |side: Side| versions[side].is_none_or(|version| version.extent != Extent::Machine);
        let by_structure = Side::BOTH.into_iter().all(is_ir).then(|| self.compare_ir(versions, detail)).flatten();
        by_structure.unwrap_or_else(|| {
            let lines = Sides::new(|side| versions[side].map(|version| version.lines(detail)).unwrap_or_default());
            let rows = rows_of_lines(&lines, |line| essence(line.as_bytes(), Erased::ModuleNumbers), opcode);
            StepDiff { pair: Pair::of_edits(&Document::open(Vec::new())), rows }
        })
    }

    fn compare_ir(&self, versions: Sides<Option<&Version>>, detail: Detail) -> Option<StepDiff> {
        let pool = Arc::<Pool>::default();
        let open = |version: Option<&Version>| match version {
            Some(version) => version.open(&self.types, pool.clone()),
            None => Document::open_in(pool.clone(), Vec::new()),
        };
        let pair = Pair::of_dumps(open(versions.before), open(versions.after));
        let [before, after] = Side::BOTH.map(|side| pair.document(side).definitions().next());
        let changed = before.or(after).map(|_| Changed { before, after })?;
        let alignment = Some(Alignment::of(&pair, changed, Reach::Function)?);
        let mut rows = Difference { changed, size: Size::default(), alignment, hosts: Vec::new() }.rows(&pair, detail);
        if Side::BOTH.iter().any(|&side| versions[side].is_some_and(Version::is_loop)) {
            rows.retain(|row| Side::BOTH.iter().all(|&side| is_dumped(pair.document(side), row, side)));
        }
        Some(StepDiff { pair, rows })
    }
}

/// Whether a side of a row is in the dump of a loop, and no stand-in for what lies outside.
fn is_dumped(document: &Document, row: &Row, side: Side) -> bool {
    row.cells[side].as_ref().is_none_or(|cell| {
        let block = document.function(cell.place.global).ok().zip(cell.place.block);
        block.is_some_and(|(function, block)| function[block].origin != Origin::New)
    })
}

/// The word that says most of what a line does: the opcode of a machine instruction, and else its first keyword.
fn opcode(line: &str) -> &str {
    let mut words = line.split_once('=').map_or(line, |(_, operation)| operation).split_ascii_whitespace();
    let is_machine_opcode = |word: &&str| {
        word.starts_with(|it: char| it.is_ascii_alphabetic()) && word.bytes().any(|it| it.is_ascii_uppercase())
    };
    words.clone().find(is_machine_opcode).or(words.next()).unwrap_or_default()
}
