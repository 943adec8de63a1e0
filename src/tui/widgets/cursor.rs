//! A cursor in a list of rows, and the scrolling that follows it.

use std::ops::Range;

use ratatui::layout::{Position, Rect};

use crate::tui::input::Action;
use crate::tui::look::{Canvas, Rich, row};

/// How many rows stay in view around the cursor.
const MARGIN: usize = 3;

/// The chosen row of a list.
#[derive(Clone, Default)]
pub struct Cursor {
    /// The index of the row.
    pub at: usize,
    top: usize,
    reach: Option<usize>,
    area: Rect,
}

/// A row of a list. The left part is cut where the right one needs the room.
#[derive(Default)]
pub struct ListRow {
    pub left: Rich,
    pub right: Rich,
}

impl From<Rich> for ListRow {
    fn from(left: Rich) -> Self {
        Self { left, right: Rich::default() }
    }
}

impl Cursor {
    /// Moves among `count` rows, and says whether the action is one that does so.
    pub fn step(&mut self, action: Action, count: usize) -> bool {
        let Some(rows) = distance(action, self.area.height) else { return false };
        self.at = self.at.saturating_add_signed(rows).min(count.saturating_sub(1));
        if rows.unsigned_abs() > 1 {
            self.top = self.top.saturating_add_signed(rows);
        }
        true
    }

    /// Moves to the next or the previous of `count` rows that `is_match`, and says whether there is one.
    pub fn find(&mut self, action: Action, count: usize, is_match: impl Fn(usize) -> bool) -> bool {
        round_from(self.at, count, action).find(|&row| is_match(row)).map(|row| self.at = row).is_some()
    }

    /// Moves to a row and keeps the cursor at its height on screen.
    pub fn shift_to(&mut self, at: usize) {
        self.top = (self.top + at).saturating_sub(self.at);
        self.at = at;
    }

    /// Asks the next frame to show the rows up to `end` too, as far as the cursor stays in view.
    pub fn reveal(&mut self, end: usize) {
        self.reach = Some(end);
    }

    /// The row that was last drawn at a point.
    pub fn row_at(&self, point: Position) -> Option<usize> {
        self.area.contains(point).then(|| self.top + usize::from(point.y - self.area.y))
    }

    /// Moves to the row that was drawn at a point, if there is one.
    pub fn click(&mut self, point: Position, count: usize) {
        self.at = self.row_at(point).filter(|&at| at < count).unwrap_or(self.at);
    }

    /// Scrolls the cursor into `area`, and gives the rows that show there.
    pub fn window(&mut self, area: Rect, count: usize) -> Range<usize> {
        let height = usize::from(area.height).max(1);
        let margin = MARGIN.min((height - 1) / 3);
        self.area = area;
        self.at = self.at.min(count.saturating_sub(1));
        if self.at + margin < self.top || self.at > self.top.saturating_add(height + margin) {
            self.top = self.at.saturating_sub(height / 3);
        }
        self.top = self.top.max(self.reach.take().map_or(0, |end| (end + 1).saturating_sub(height)));
        self.top = self.top.clamp((self.at + margin + 1).saturating_sub(height), self.at.saturating_sub(margin));
        self.top = self.top.min(count.saturating_sub(height));
        self.top..count.min(self.top + height)
    }

    /// Draws the rows of a list that are in view.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        count: usize,
        focused: bool,
        mut parts: impl FnMut(usize) -> ListRow,
    ) {
        for (line, index) in self.window(area, count).enumerate() {
            let (line, ListRow { left, right }) = (row(area, line), parts(index));
            let room = canvas.right(line, &Rich::from(" ").then(right));
            canvas.line(room, &Rich::from(if index == self.at { "›" } else { " " }).then(left));
            if index == self.at {
                canvas.cursor(line, focused);
            }
        }
        canvas.scrollbar(area, self.top, count);
    }
}

/// How many rows an action moves by in a pane of this height.
pub fn distance(action: Action, height: u16) -> Option<isize> {
    let page = (height as isize).max(2);
    Some(match action {
        Action::Down => 1,
        Action::Up => -1,
        Action::HalfPageDown => page / 2,
        Action::HalfPageUp => -page / 2,
        Action::PageDown => page,
        Action::PageUp => -page,
        Action::Bottom => isize::MAX / 2,
        Action::Top => isize::MIN / 2,
        _ => return None,
    })
}

/// The rows of a list in the order that a search from one of them takes: round the end, and that one last.
pub fn round_from(from: usize, count: usize, action: Action) -> impl Iterator<Item = usize> {
    (1..=count).map(move |step| if action == Action::PreviousMatch { from + count - step } else { from + step } % count)
}
