//! A listing with a cursor on a row, and on one of the names in it.

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use unicode_width::UnicodeWidthStr;

use super::cursor::Cursor;
use crate::ir::Block;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Rich, Role, row};
use crate::workspace::{Listing, RowKind, names};

/// The fewest cells that lie left of the text.
const GUTTER: u16 = 3;

/// The view of a [`Listing`].
#[derive(Default)]
pub struct CodePane {
    cursor: Cursor,
    /// Which of the row's names was chosen, if any.
    name: Option<usize>,
    left: usize,
    text_area: Rect,
}

/// What stands beside a row, and what tints it.
#[derive(Default)]
pub struct Gutter {
    /// The widest one in view decides where the text starts.
    pub sign: Rich,
    pub tint: Option<Role>,
}

/// What is lit in a pane.
#[derive(Clone, Copy)]
pub struct Lights<'a> {
    pub focused: bool,
    /// The names of the value that is followed.
    pub names: &'a [String],
    pub search: &'a str,
}

impl CodePane {
    /// The cursor's row.
    pub fn row(&self) -> usize {
        self.cursor.at
    }

    /// The cursor's block.
    pub fn block(&self, listing: &Listing) -> Option<Block> {
        listing.rows().get(self.row())?.block
    }

    /// Moves to a row.
    pub fn go(&mut self, row: usize) {
        (self.cursor.at, self.name, self.left) = (row, None, 0);
    }

    /// Moves to a row, and scrolls so that this many rows from it on show, as far as they fit.
    pub fn reveal(&mut self, rows: Range<usize>) {
        self.go(rows.start);
        self.cursor.reveal(rows.end);
    }

    /// Moves to a row of a new listing, and stays at the same height on screen.
    pub fn shift_to(&mut self, row: usize) {
        self.cursor.shift_to(row);
    }

    /// Moves, and says whether the action is one that does so.
    pub fn step(&mut self, action: Action, listing: &Listing) -> bool {
        let count = names::in_line(listing.line(self.row())).count();
        let is_label = |&row: &usize| listing.rows()[row].kind == RowKind::Label;
        match action {
            Action::Right => match self.name.map_or(0, |name| name + 1) {
                next if next < count => self.name = Some(next),
                _ => self.left += usize::from(self.text_area.width / 2),
            },
            Action::Left => (self.name, self.left) = (self.name.and_then(|name| name.checked_sub(1)), 0),
            Action::NextBlock => self.go((self.row() + 1..listing.rows().len()).find(is_label).unwrap_or(self.row())),
            Action::PreviousBlock => self.go((0..self.row()).rfind(is_label).unwrap_or(self.row())),
            _ if self.cursor.step(action, listing.rows().len()) => self.go(self.row()),
            _ => return false,
        }
        true
    }

    /// Moves to the next row with `text`, or the previous one, going round the end. Says whether there is any.
    pub fn find(&mut self, listing: &Listing, text: &str, from: usize, action: Action) -> bool {
        let count = listing.rows().len();
        let nth = |step| if action == Action::PreviousMatch { from + count - step } else { from + step } % count;
        let found = (1..=count).map(nth).find_map(|row| Some((row, matches(listing.line(row), text).first()?.clone())));
        let Some((row, at)) = found else { return false };
        self.go(row);
        self.name = names::in_line(listing.line(row)).position(|name| name.start < at.end && at.start < name.end);
        self.scroll_to(listing.line(row), at);
        true
    }

    /// The row that was drawn at a point.
    pub fn row_at(&self, point: Position, listing: &Listing) -> Option<usize> {
        self.cursor.row_at(point).filter(|&row| row < listing.rows().len())
    }

    /// Moves to the row and the name that were drawn at a point.
    pub fn click(&mut self, point: Position, listing: &Listing) {
        let Some(row) = self.row_at(point, listing) else { return };
        let (line, column) = (listing.line(row), self.left + usize::from(point.x.saturating_sub(self.text_area.x)));
        self.cursor.at = row;
        self.name =
            names::in_line(line).position(|at| (line[..at.start].width()..line[..at.end].width()).contains(&column));
    }

    /// The name that was chosen on the row.
    pub fn chosen(&self, listing: &Listing) -> Option<String> {
        let line = listing.line(self.row());
        Some(line[names::in_line(line).nth(self.name?)?].to_owned())
    }

    /// The chosen name, or else what the row defines or names first.
    pub fn value(&self, listing: &Listing) -> Option<String> {
        let line = listing.line(self.row());
        match listing.rows().get(self.row())? {
            row if row.kind == RowKind::Label => Some(format!("%{}", listing.label(row.block?))),
            _ => self.chosen(listing).or_else(|| Some(line[names::in_line(line).next()?].to_owned())),
        }
    }

    fn scroll_to(&mut self, line: &str, bytes: Range<usize>) {
        let end = line[..bytes.end].width() + 2;
        self.left = self
            .left
            .max(end.saturating_sub(self.text_area.width.max(20).into()))
            .min(line[..bytes.start].width().max(self.left));
    }

    /// Draws the rows in view inside a pane.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        listing: &Listing,
        lights: Lights,
        gutter: impl Fn(usize) -> Gutter,
    ) {
        let (window, line) = (self.cursor.window(area, listing.rows().len()), listing.line(self.row()));
        let gutters: Vec<_> = window.clone().map(gutter).collect();
        let width = gutters.iter().map(|it| it.sign.width() as u16 + 1).fold(GUTTER, u16::max).min(area.width);
        self.text_area = Rect { x: area.x + width, width: area.width - width, ..area };
        let chosen = self.name.and_then(|name| names::in_line(line).nth(name));
        chosen.iter().for_each(|at| self.scroll_to(line, at.clone()));
        self.left = self.left.min((line.width() + 2).saturating_sub(self.text_area.width.into()));
        for (y, (index, Gutter { sign, tint })) in window.clone().zip(gutters).enumerate() {
            let role = match listing.rows()[index].kind {
                RowKind::Error => Role::Error,
                RowKind::Removed => Role::Removed,
                _ => Role::Code,
            };
            let is_cursor = index == self.row();
            canvas.line(row(area, y), &Rich::new(Role::Accent, if is_cursor { "›" } else { " " }).then(sign));
            canvas.scrolled(row(self.text_area, y), &Rich::new(role, listing.line(index)), self.left);
            tint.inspect(|&tint| canvas.tint(row(area, y), tint));
            if is_cursor && (lights.focused || tint.is_none()) {
                canvas.cursor(row(area, y), lights.focused);
            }
        }
        canvas.light_names(self.text_area, lights.names);
        if let (Some(at), true) = (chosen, lights.focused) {
            let x = self.text_area.x.saturating_add(line[..at.start].width().saturating_sub(self.left) as u16);
            let name = Rect { x, width: line[at].width() as u16, ..row(area, self.row() - window.start) };
            canvas.tint(name.intersection(self.text_area), Role::Tab);
        }
        if !lights.search.is_empty() {
            canvas.light(self.text_area, Role::Match, |text| matches(text, lights.search));
        }
        canvas.scrollbar(area, window.start, listing.rows().len());
    }
}

/// Where `wanted` stands in a line. Case matters only if it has a capital letter.
pub fn matches(line: &str, wanted: &str) -> Vec<Range<usize>> {
    let exact = wanted.contains(|it: char| it.is_ascii_uppercase());
    let line: std::borrow::Cow<str> = if exact { line.into() } else { line.to_ascii_lowercase().into() };
    line.match_indices(wanted).filter(|_| !wanted.is_empty()).map(|(at, _)| at..at + wanted.len()).collect()
}
