//! Lines of IR with their changes marked.

use ratatui::layout::Rect;

use crate::pair::Side;
use crate::pair::diff::{Change, Row, Size, words};
use crate::tui::look::{Canvas, Rich, Role};
use crate::tui::widgets::graph::role_of_change;
use crate::workspace::{ComparedLine, FittedLine};

pub fn sign(change: Change) -> Rich {
    Rich::new(role_of_change(change), change.sign().to_string())
}

/// What tints a line with this change.
pub fn tint_of(change: Change) -> Option<Role> {
    match change {
        Change::Added => Some(Role::AddedLine),
        Change::Removed => Some(Role::RemovedLine),
        Change::Edited => Some(Role::ChangedLine),
        Change::Moved => None,
    }
}

/// `+2 ~1`.
pub fn counts(size: Size) -> Rich {
    let count = |text: Rich, (change, count): (Change, _)| {
        text.with(role_of_change(change), format!(" {}{count}", change.sign()))
    };
    size.counts().fold(Rich::default(), count)
}

/// A line of IR at its place on screen.
pub struct PlacedLine {
    area: Rect,
    /// How many followed calls it is below.
    depth: usize,
    change: Option<Change>,
    line: FittedLine,
    /// How many cells of it are scrolled out.
    left: usize,
}

impl PlacedLine {
    /// One side of a row. It is shortened only if a difference would be out of view otherwise.
    pub fn of(row: &Row, side: Side, area: Rect, depth: usize, change: Option<Change>, left: usize) -> Option<Self> {
        let (cell, other) = (row.cells[side].as_ref()?, &row.cells[side.other()]);
        let differences = other.iter().flat_map(|other| other.differing.iter().map(|at| &other.text[at.clone()]));
        let instead = differences.flat_map(|text| words(text).map(|word| text[word].to_owned())).collect();
        let line = ComparedLine { text: cell.text.clone(), differing: cell.differing.clone(), instead };
        let room = if left > 0 || cell.differing.is_empty() { usize::MAX } else { area.width.into() };
        Some(Self { area, depth, change, line: line.fit(room.saturating_sub(2 + 2 * depth)), left })
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.change.and_then(tint_of).inspect(|&tint| canvas.tint(self.area, tint));
        let gutter = self.change.map_or(Rich::from(" "), sign).text(" ");
        let area = canvas.line(self.area, &gutter.with(role_of_change(Change::Moved), "┃ ".repeat(self.depth)));
        canvas.scrolled(area, &Rich::new(Role::Code, &self.line.text), self.left);
    }

    /// Lights the words that differ.
    pub fn light(&self, canvas: &mut Canvas) {
        let indent = (2 + 2 * self.depth as u16).min(self.area.width);
        let area = Rect { x: self.area.x + indent, width: self.area.width - indent, ..self.area };
        canvas.light_differences(area, &self.line, self.left, Role::ChangedWord);
    }
}
