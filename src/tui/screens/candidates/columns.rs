//! A group's members side by side, with the words in which they differ.

use std::ops::Range;

use ::similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::outline::Survey;
use crate::similar::Window;
use crate::syntax::{Detail, Document, Numbering, Printer};
use crate::workspace::title;

/// How many members are printed beside the first.
const PAGE: usize = 3;

/// Which members of which group are printed, and how.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Page {
    pub group: usize,
    /// The first member after the group's first, and the one after the last.
    others: (usize, usize),
    detail: Detail,
}

impl Page {
    /// The page that has `member`.
    pub fn around(survey: &Survey, group: usize, member: usize, detail: Detail) -> Self {
        let count = survey.findings()[group].members.len();
        let end = (member.saturating_sub(1) / PAGE * PAGE + 1 + PAGE).min(count);
        Self { group, others: (end.saturating_sub(PAGE).max(1), end), detail }
    }
}

/// One line of one member.
#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// The bytes in which it differs from the others.
    pub lit: Vec<Range<usize>>,
    /// Whether this instruction decided the member's fate.
    pub is_culprit: bool,
}

pub struct Column {
    pub member: usize,
    pub lines: String,
    pub host: String,
    pub cells: Vec<Cell>,
}

pub struct Columns {
    pub columns: Vec<Column>,
}

impl Columns {
    pub fn of(survey: &Survey, page: Page) -> Self {
        let (members, tokens) = (&survey.findings()[page.group].members, survey.tokens());
        let column = |index: usize| {
            let (member, window) = (members[index], survey.window(members[index].candidate));
            let printer = printer(survey.document(), window, page.detail);
            let culprit = member.fate.site().and_then(|site| site.inst(window.function()));
            let (first, mut cells) = (survey.window(members[0].candidate).function(), Vec::new());
            let mut starts_block = false;
            for row in survey.align([members[0].candidate, member.candidate], &*tokens) {
                let [Some(ours), inst] = row.insts else { continue };
                if std::mem::replace(&mut starts_block, first[ours].op.is_terminator()) {
                    let label = inst.map(|inst| printer.label(window.function().block_of(inst)) + ":");
                    cells.push(Cell { text: label.unwrap_or_default(), ..Cell::default() });
                }
                let text = inst.map(|inst| format!("  {}", one_line(&printer.inst(inst)))).unwrap_or_default();
                cells.push(Cell { text, lit: Vec::new(), is_culprit: inst.is_some() && inst == culprit });
            }
            let lines = survey.whereabouts(member.candidate).lines_in_words().unwrap_or_default();
            Column { member: index, lines, host: title(survey.document(), window.body.global), cells }
        };
        let mut columns: Vec<_> = std::iter::once(0).chain(page.others.0..page.others.1).map(column).collect();
        if let Some((first, others)) = columns.split_first_mut() {
            for other in others {
                first.cells.iter_mut().zip(&mut other.cells).for_each(|(ours, theirs)| light_differences(ours, theirs));
            }
        }
        Self { columns }
    }

    pub fn height(&self) -> usize {
        self.columns[0].cells.len()
    }
}

pub fn printer<'a>(document: &'a Document, window: Window<'a>, detail: Detail) -> Printer<'a> {
    Printer::new(document, window.function(), Numbering::AsInFile).with_detail(detail)
}

/// An instruction that is printed on several lines, on one.
pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Registers and labels have other names in each member, which is no difference.
fn light_differences(ours: &mut Cell, theirs: &mut Cell) {
    if !ours.text.starts_with(' ') || theirs.text.is_empty() {
        return;
    }
    let [(our_places, our_words), (their_places, their_words)] = [&ours.text, &theirs.text].map(|text| words(text));
    for change in capture_diff_slices(Algorithm::Myers, &our_words, &their_words) {
        if change.tag() != DiffTag::Equal {
            ours.lit.extend_from_slice(&our_places[change.old_range()]);
            theirs.lit.extend_from_slice(&their_places[change.new_range()]);
        }
    }
}

fn words(text: &str) -> (Vec<Range<usize>>, Vec<&str>) {
    let mut start = 0;
    let pieces = text.split([' ', ',', '(', ')', '[', ']']).map(|word| {
        start += word.len() + 1;
        (start - word.len() - 1..start - 1, if word.starts_with('%') { "%" } else { word })
    });
    pieces.filter(|(_, word)| !word.is_empty()).unzip()
}
