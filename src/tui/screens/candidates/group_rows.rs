//! The list of groups, drawn.

use ratatui::layout::{Constraint, Layout, Rect};

use super::list::ListedGroup;
use super::order::{Order, SortColumn};
use super::results::Results;
use super::state::Candidates;
use super::wording::{badge, sign};
use crate::graph::{Charset, shorten};
use crate::tui::look::{Canvas, Rich, Role, severity_sign};
use crate::tui::tools::saving_role;
use crate::tui::widgets::ListRow;
use crate::wording::Tense;
use crate::workspace::title;

/// In a narrower pane, a fate is only its sign, to leave room for the origin.
const ROOMY: u16 = 70;

/// Which columns there are.
#[derive(Clone, Copy)]
struct Columns {
    is_roomy: bool,
    has_measured: bool,
}

impl Candidates {
    pub(super) fn draw_groups(&mut self, canvas: &mut Canvas, inside: Rect, focused: bool) {
        let Some(results) = &self.results else { return };
        let (survey, mut cursor, rows) = (&results.survey, self.list.cursor.clone(), self.list.rows());
        let has_measured = self.measured_count > 0 || self.list.order.column == SortColumn::Measured;
        let columns = Columns { is_roomy: inside.width >= ROOMY, has_measured };
        let [heading, list] = inside.layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]));
        canvas.line(heading, &columns.heading(self.list.order));
        cursor.draw(canvas, list, rows.len(), focused, |index| {
            let (ListedGroup { group, head }, figures) = (rows[index], columns.figures(results, rows[index].group));
            let fold = if self.list.is_unfolded(group) { '▾' } else { '▸' };
            let shorter = match results.shorter[group].len() {
                0 => String::new(),
                count if inside.width < ROOMY + 30 => format!("{fold}{count}"),
                count => format!("{fold} {count} shorter "),
            };
            let room = usize::from(inside.width).saturating_sub(figures.width() + shorter.chars().count() + 2);
            let name = match results.origins[group].get() {
                _ if head != group => Rich::default().dim("↳ a shorter part of it"),
                Some(origin) => origin.title(room).into(),
                None => {
                    let host = survey.window(survey.findings()[group].members[0].candidate).body.global;
                    Rich::default().dim(shorten(&title(survey.document(), host), room, Charset::Unicode))
                }
            };
            ListRow { left: figures.then(name), right: Rich::new(Role::Dim, shorter) }
        });
        let (winners, gain) = (survey.winners().len(), survey.effect(results.gain, Tense::Present));
        canvas.footnote(inside, Rich::new(Role::Dim, format!("{winners} of {} outlined, {gain}", results.head_count)));
        self.list.cursor = cursor;
    }
}

impl Columns {
    /// The column that the list is sorted by stands out.
    fn heading(self, order: Order) -> Rich {
        let head = |column: SortColumn, text: &str| {
            Rich::new(if order.column == column && order != Order::default() { Role::Accent } else { Role::Dim }, text)
        };
        let (fate, length, places) = match self.is_roomy {
            true => ("   fate         ", "  length", " × places "),
            false => ("   ", "  len", " × n   "),
        };
        head(SortColumn::Fate, fate)
            .then(head(SortColumn::Gain, "  gain"))
            .then(head(SortColumn::Measured, if self.has_measured { " measured" } else { "" }))
            .then(head(SortColumn::Length, length))
            .then(head(SortColumn::Places, places))
            .then(head(SortColumn::Origin, "origin"))
    }

    fn figures(self, results: &Results, group: usize) -> Rich {
        let finding = &results.survey.findings()[group];
        let (signed, (sign, role)) =
            (|it: Option<i64>| it.map(|it| format!("{it:+}")).unwrap_or_default(), sign(finding.verdict()));
        let fate = if self.is_roomy { badge(finding.verdict()) } else { Rich::new(role, format!("{sign} ")) };
        let mut row = fate.text(format!("{:>6}", signed(finding.gain())));
        if self.has_measured {
            let saved = results.saved[group].get().copied();
            row = row.with(saving_role(saved.unwrap_or(0)), format!("{:>9}", signed(saved)));
        }
        let (length, places) = if self.is_roomy { (8, 5) } else { (5, 2) };
        let size = format!("{:>length$} × {:<places$}", finding.length(), finding.members.len());
        let gravest = finding.all_hazards().pop_first().map(|hazard| severity_sign(hazard.severity()));
        row.text(size).then(gravest.unwrap_or(" ".into())).text(" ")
    }
}
