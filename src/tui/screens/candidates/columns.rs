//! A group's members side by side, with the words in which they differ.

use std::ops::Range;

use crate::outline::Survey;
use crate::similar::Window;
use crate::syntax::{Detail, Document, Numbering, Printer};
use crate::workspace::names::readable_line;
use crate::workspace::{ComparedLine, LocalNames, title};

/// How many members are printed beside the first.
const PAGE: usize = 3;

/// Which members of which group are printed, and how.
#[derive(Clone, PartialEq, Eq)]
pub struct Page {
    pub group: usize,
    /// The members that are printed beside the group's first.
    others: Range<usize>,
    detail: Detail,
}

impl Page {
    /// The page that has `member`.
    pub fn around(survey: &Survey, group: usize, member: usize, detail: Detail) -> Self {
        let count = survey.findings()[group].members.len();
        let end = (member.saturating_sub(1) / PAGE * PAGE + 1 + PAGE).min(count);
        Self { group, others: end.saturating_sub(PAGE).max(1)..end, detail }
    }
}

/// One line of one member.
#[derive(Clone, Default)]
pub struct Cell {
    pub line: ComparedLine,
    /// Whether this instruction decided the member's fate.
    pub is_culprit: bool,
}

pub struct Column {
    pub member: usize,
    pub place: String,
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
            let mut starts_block = true;
            for row in survey.align([members[0].candidate, member.candidate], &*tokens) {
                let [Some(ours), inst] = row.insts else { continue };
                if std::mem::replace(&mut starts_block, first[ours].op.is_terminator()) {
                    let label =
                        inst.map(|inst| readable_line(&(printer.label(window.function().block_of(inst)) + ":")));
                    cells.push(Cell { line: ComparedLine::new(&label.unwrap_or_default()), ..Cell::default() });
                }
                let text = inst.map(|inst| format!("  {}", printer.inst(inst))).unwrap_or_default();
                cells.push(Cell { line: ComparedLine::new(&text), is_culprit: inst.is_some() && inst == culprit });
            }
            let place = survey.whereabouts(member.candidate).best_place();
            Column { member: index, place, host: title(survey.document(), window.body.global), cells }
        };
        let mut columns: Vec<_> = std::iter::once(0).chain(page.others.clone()).map(column).collect();
        if let Some((first, others)) = columns.split_first_mut() {
            for other in others {
                let rows = first
                    .cells
                    .iter_mut()
                    .zip(&mut other.cells)
                    .map(|(ours, theirs)| (&mut ours.line, &mut theirs.line));
                let code = rows.filter(|(ours, theirs)| ours.text.starts_with(' ') && !theirs.text.is_empty());
                code.for_each(|(ours, theirs)| ours.compare(theirs, LocalNames::Ignored));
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
