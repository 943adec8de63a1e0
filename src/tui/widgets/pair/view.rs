//! The state of the view, and its keys.

use ratatui::layout::Position;

use super::graphs::Graphs;
use super::page::{Columns, Page};
use crate::graph::{self, Boxes};
use crate::pair::{Side, Sides};
use crate::tui::input::Action;
use crate::tui::widgets::code::matches;
use crate::tui::widgets::cursor::round_from;
use crate::workspace::names::readable_line;

/// How many cells a line scrolls sideways at a time.
const SIDEWAYS: usize = 20;

/// How many rows a notch of the wheel moves.
const WHEEL_ROWS: usize = 3;

/// Shows a [`Page`]. Its owner prints that aside, and lays out the [`Graphs`] while they are asked for.
#[derive(Default)]
pub struct PairView {
    pub page: Option<Page>,
    pub graphs: Graphs,
    pub as_graphs: bool,
    is_detailed: bool,
    /// How the IR is laid out, if the user has chosen; and how it was last drawn.
    pub(super) chosen_columns: Option<Columns>,
    pub(super) drawn_columns: Option<Columns>,
}

impl PairView {
    /// The sides that have a pane.
    pub fn sides(&self) -> &'static [Side] {
        if self.as_graphs { &Side::BOTH } else { &[Side::After] }
    }

    /// Lays out a new page as the last one was drawn.
    pub fn fit(&self, page: &mut Page) {
        page.set_columns(self.drawn_columns.unwrap_or(Columns::One));
    }

    /// How the graphs are to be drawn, given the choices that hold on every screen; unless they do not show.
    pub fn graph_options(&self, common: graph::Options) -> Option<graph::Options> {
        let boxes = if self.is_detailed { Boxes::Detailed } else { Boxes::Captioned };
        self.as_graphs.then_some(graph::Options { boxes, ..common })
    }

    /// Takes an action for the pane of one side, and says whether it means something here.
    pub fn act(&mut self, side: Side, action: Action) -> bool {
        match action {
            Action::DiffDetail => self.is_detailed = !self.is_detailed,
            Action::DiffColumns => {
                self.chosen_columns =
                    Some(if self.drawn_columns == Some(Columns::Two) { Columns::One } else { Columns::Two });
            }
            _ => return self.step(side, action),
        }
        true
    }

    fn step(&mut self, side: Side, action: Action) -> bool {
        let Some(page) = &mut self.page else { return false };
        match action {
            _ if self.as_graphs => {
                let Some((graph, global, from)) = self.graphs.in_view(page, side) else { return false };
                let Some(block) = graph.pane.step(action, from) else { return false };
                page.go_to_block(side, global, block);
            }
            Action::Left => page.left = page.left.saturating_sub(SIDEWAYS),
            Action::Right => page.left += SIDEWAYS,
            _ => return page.cursor.step(action, page.line_count()),
        }
        true
    }

    pub fn wheel(&mut self, side: Side, action: Action) {
        match &self.page {
            Some(page) if self.as_graphs => {
                self.graphs.in_view(page, side).into_iter().for_each(|(graph, ..)| graph.pane.wheel(action));
            }
            _ => (0..WHEEL_ROWS).for_each(|_| _ = self.step(side, action)),
        }
    }

    pub fn click(&mut self, side: Side, point: Position) {
        match &mut self.page {
            Some(page) if !self.as_graphs => page.cursor.click(point, page.line_count()),
            Some(page) if let Some((graph, global, _)) = self.graphs.in_view(page, side) => {
                graph.pane.click(point).into_iter().for_each(|block| page.go_to_block(side, global, block));
            }
            _ => {}
        }
    }

    pub fn drag(&mut self, side: Side, point: Position) {
        let shown = self.page.as_ref().filter(|_| self.as_graphs).and_then(|page| self.graphs.in_view(page, side));
        shown.into_iter().for_each(|(graph, ..)| graph.pane.drag(point));
    }

    /// Goes to the next run of changes, or the previous one, and says whether there is one.
    pub fn next_change(&mut self, action: Action) -> bool {
        let Some(page) = &mut self.page else { return false };
        // A graph's cursor cannot show a move within its block.
        let blocks = |page: &Page, row| Sides::new(|side| page.place_at(row, side).map(|it| (it.global, it.block)));
        let shows = |&row: &usize| !self.as_graphs || blocks(page, row) != blocks(page, page.row());
        page.runs_beyond(action).into_iter().find(shows).map(|row| page.go(row)).is_some()
    }

    /// Goes round to the next row that shows `search`, or the previous one, and says whether there is one.
    pub fn next_match(&mut self, search: &str, action: Action) -> bool {
        let Some(page) = &mut self.page else { return false };
        let shows = |&row: &usize| {
            let cells = Side::BOTH.into_iter().filter_map(|side| page.rows[row].cells[side].as_ref());
            let unified = page.rows[row].unified().map(|(_, cell)| cell);
            if self.drawn_columns == Some(Columns::One) { Vec::from_iter(unified) } else { cells.collect() }
                .into_iter()
                .any(|cell| {
                    [&cell.text, &readable_line(&cell.text)].iter().any(|text| !matches(text, search).is_empty())
                })
        };
        round_from(page.row(), page.rows.len(), action).find(shows).map(|row| page.go(row)).is_some()
    }

    /// The text under the cursor.
    pub fn line(&self) -> Option<String> {
        self.page.as_ref().and_then(Page::cell).map(|(_, cell)| cell.text.trim().to_owned())
    }
}
