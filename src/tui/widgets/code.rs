//! A listing with a cursor on a row, and on one of the names in it.

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use unicode_width::UnicodeWidthStr;

use super::cursor::{Cursor, round_from};
use crate::ir::Block;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Rich, Role, row};
use crate::workspace::{ComparedLine, Listing, RowKind, names};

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
    /// The only rows that show, in ascending order. The cursor is then an index of this.
    only: Option<Vec<usize>>,
}

/// What stands beside a row, and what tints it.
#[derive(Default)]
pub struct Gutter<'a> {
    /// The widest one in view decides where the text starts.
    pub sign: Rich,
    pub tint: Option<Role>,
    /// The row with its differences from another, which are then kept in view and lit.
    pub compared: Option<&'a ComparedLine>,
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
        self.row_with_index(self.cursor.at)
    }

    fn row_with_index(&self, index: usize) -> usize {
        self.only.as_ref().map_or(index, |rows| rows[index.min(rows.len() - 1)])
    }

    fn count(&self, listing: &Listing) -> usize {
        self.only.as_ref().map_or(listing.rows().len(), Vec::len)
    }

    /// Shows only these rows, until the cursor is sent to another. With none, it shows all.
    pub fn narrow(&mut self, rows: Vec<usize>) {
        let row = self.row();
        self.cursor.shift_to(if rows.is_empty() { row } else { rows.binary_search(&row).unwrap_or(0) });
        self.only = Some(rows).filter(|rows| !rows.is_empty());
    }

    pub fn is_narrowed(&self) -> bool {
        self.only.is_some()
    }

    /// The cursor's block.
    pub fn block(&self, listing: &Listing) -> Option<Block> {
        listing.rows().get(self.row())?.block
    }

    /// Moves to a row.
    pub fn go(&mut self, row: usize) {
        let index = self.only.as_ref().and_then(|rows| rows.binary_search(&row).ok());
        self.only.take_if(|_| index.is_none());
        (self.cursor.at, self.name, self.left) = (index.unwrap_or(row), None, 0);
    }

    /// Moves to a row, and scrolls so that this many rows from it on show, as far as they fit.
    pub fn reveal(&mut self, rows: Range<usize>) {
        self.go(rows.start);
        self.cursor.reveal(self.cursor.at + rows.len());
    }

    /// Moves to a row of a new listing, and stays at the same height on screen.
    pub fn shift_to(&mut self, row: usize) {
        self.cursor.shift_to(row);
    }

    /// Moves, and says whether the action is one that does so.
    pub fn step(&mut self, action: Action, listing: &Listing) -> bool {
        let count = names::in_line(listing.line(self.row())).count();
        let label =
            |index: usize| Some(self.row_with_index(index)).filter(|&row| listing.rows()[row].kind == RowKind::Label);
        let (at, rows) = (self.cursor.at, self.count(listing));
        match action {
            Action::Right => match self.name.map_or(0, |name| name + 1) {
                next if next < count => self.name = Some(next),
                _ => self.left += usize::from(self.text_area.width / 2),
            },
            Action::Left => (self.name, self.left) = (self.name.and_then(|name| name.checked_sub(1)), 0),
            Action::NextBlock => self.go((at + 1..rows).find_map(label).unwrap_or(self.row())),
            Action::PreviousBlock => self.go((0..at).rev().find_map(label).unwrap_or(self.row())),
            _ if self.cursor.step(action, rows) => self.go(self.row()),
            _ => return false,
        }
        true
    }

    /// Moves to the next row with `text`, or the previous one, going round the end. Says whether there is any.
    pub fn find(&mut self, listing: &Listing, text: &str, from: usize, action: Action) -> bool {
        let count = listing.rows().len();

        let place = |line: &str| matches(line, text).first().cloned();
        // A symbol is found by its mangled name too.
        let line_with_match =
            |row| [listing.shown(row), listing.line(row)].into_iter().find(|line| place(line).is_some());
        let Some((row, line)) = round_from(from, count, action).find_map(|row| Some((row, line_with_match(row)?)))
        else {
            return false;
        };
        let at = place(line).unwrap_or_default();
        self.go(row);
        self.name = names::in_line(line).position(|name| name.start < at.end && at.start < name.end);
        if line == listing.shown(row) {
            self.scroll_to(line, at);
        }
        true
    }

    /// The row that was drawn at a point.
    pub fn row_at(&self, point: Position, listing: &Listing) -> Option<usize> {
        self.cursor.row_at(point).filter(|&index| index < self.count(listing)).map(|index| self.row_with_index(index))
    }

    /// Moves to the row and the name that were drawn at a point.
    pub fn click(&mut self, point: Position, listing: &Listing) {
        let Some(row) = self.row_at(point, listing) else { return };
        let (line, column) = (listing.shown(row), self.left + usize::from(point.x.saturating_sub(self.text_area.x)));
        self.cursor.click(point, self.count(listing));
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
    pub fn draw<'a>(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        listing: &Listing,
        lights: Lights,
        gutter: impl Fn(usize) -> Gutter<'a>,
    ) {
        let (window, line) = (self.cursor.window(area, self.count(listing)), listing.shown(self.row()));
        let rows: Vec<_> = window.clone().map(|index| self.row_with_index(index)).collect();
        let gutters: Vec<_> = rows.iter().copied().map(gutter).collect();
        let width = gutters.iter().map(|it| it.sign.width() as u16 + 1).fold(GUTTER, u16::max).min(area.width);
        self.text_area = Rect { x: area.x + width, width: area.width - width, ..area };
        let chosen = self.name.and_then(|name| names::in_line(line).nth(name));
        chosen.iter().for_each(|at| self.scroll_to(line, at.clone()));
        self.left = self.left.min((line.width() + 2).saturating_sub(self.text_area.width.into()));
        for (y, (index, Gutter { sign, tint, compared })) in rows.into_iter().zip(gutters).enumerate() {
            let role = match listing.rows()[index].kind {
                RowKind::Error => Role::Error,
                RowKind::Removed | RowKind::OldText => Role::Removed,
                _ => Role::Code,
            };
            let is_cursor = index == self.row();
            canvas.line(row(area, y), &Rich::new(Role::Accent, if is_cursor { "›" } else { " " }).then(sign));
            let is_whole = self.left > 0 || is_cursor && chosen.is_some() || !listing.demangles();
            let fitted = compared.filter(|_| !is_whole).map(|line| line.fit(self.text_area.width.into()));
            let text = fitted.as_ref().map_or(listing.shown(index), |line| &line.text);
            canvas.scrolled(row(self.text_area, y), &Rich::new(role, text), self.left);
            tint.inspect(|&tint| canvas.tint(row(area, y), tint));
            if is_cursor && (lights.focused || tint.is_none()) {
                canvas.cursor(row(area, y), lights.focused);
            }
            fitted.inspect(|line| canvas.light_differences(row(self.text_area, y), line, 0, Role::ChangedWord));
        }
        let lit: Vec<_> = lights.names.iter().flat_map(|name| [name.clone(), names::readable_line(name)]).collect();
        canvas.light_names(self.text_area, &lit);
        if let (Some(at), true) = (chosen, lights.focused) {
            let x = self.text_area.x.saturating_add(line[..at.start].width().saturating_sub(self.left) as u16);
            let name = Rect { x, width: line[at].width() as u16, ..row(area, self.cursor.at - window.start) };
            canvas.tint(name.intersection(self.text_area), Role::Tab);
        }
        if !lights.search.is_empty() {
            canvas.light(self.text_area, Role::Match, |text| matches(text, lights.search));
        }
        canvas.scrollbar(area, window.start, self.count(listing));
    }
}

/// Where `wanted` stands in a line. Case matters only if it has a capital letter.
pub fn matches(line: &str, wanted: &str) -> Vec<Range<usize>> {
    let exact = wanted.contains(|it: char| it.is_ascii_uppercase());
    let line: std::borrow::Cow<str> = if exact { line.into() } else { line.to_ascii_lowercase().into() };
    line.match_indices(wanted).filter(|_| !wanted.is_empty()).map(|(at, _)| at..at + wanted.len()).collect()
}
