//! A window on a drawing, which follows the cursor.

use ratatui::layout::{Position, Rect};

use super::cursor::distance;
use crate::graph::{self, Direction, Drawing, Highlights, Point, Run, Size, View};
use crate::ir::Block;
use crate::pair::diff::Change;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Rich, Role};

/// How many cells stay in view around the cursor's box.
const MARGIN: Size = Size { width: 8, height: 4 };

/// The view of a [`Drawing`].
#[derive(Default)]
pub struct GraphPane {
    drawing: Option<Drawing>,
    /// Whether the whole drawing shows, small.
    pub overview: bool,
    origin: Point,
    area: Rect,
    /// The block that was last scrolled into view. Until the cursor leaves it, the user may pan.
    followed: Option<Block>,
    grabbed: Option<Position>,
    /// Whether the origin stays as it is, even with empty room around the drawing, until the user moves.
    held: bool,
}

impl GraphPane {
    /// What it shows.
    pub fn drawing(&self) -> Option<&Drawing> {
        self.drawing.as_ref()
    }

    /// Shows another drawing, where block `new` takes the place on screen that block `old` had.
    pub fn set(&mut self, drawing: Option<Drawing>, old: Option<Block>, new: Option<Block>) {
        let rect = |drawing: &Option<Drawing>, block: Option<Block>| drawing.as_ref()?.rect(block?);
        self.origin = match (rect(&self.drawing, old), rect(&drawing, new)) {
            (Some(old), Some(new)) => Point {
                x: self.origin.x + (new.x + new.width / 2) - (old.x + old.width / 2),
                y: self.origin.y + new.y - old.y,
            },
            _ => Point { x: i32::MIN / 2, y: i32::MIN / 2 },
        };
        (self.drawing, self.followed, self.held) = (drawing, None, false);
    }

    /// Shows the next phase's drawing, in which `block` stays exactly where it was.
    pub fn advance(&mut self, drawing: Drawing, block: Option<Block>) {
        let has = |drawing: &Drawing| block.and_then(|block| drawing.rect(block)).is_some();
        let stays = has(&drawing) && self.drawing.as_ref().is_some_and(has) && self.followed == block;
        self.set(Some(drawing), block, block);
        (self.followed, self.held) = (block.filter(|_| stays), stays);
    }

    /// Whether the name of a block was in view, or will be after [`advance`](Self::advance).
    pub fn shows(&self, block: Block) -> bool {
        let rect = self.drawing.as_ref().and_then(|drawing| drawing.rect(block));
        rect.is_some_and(|rect| self.viewport().contains(Point { x: rect.x + rect.width / 2, y: rect.y + 1 }))
    }

    /// The block that an action leads to from `from`, if the action is a move.
    pub fn step(&mut self, action: Action, from: Block) -> Option<Block> {
        let drawing = self.drawing.as_ref()?;
        let height = if self.overview { drawing.size().height / 5 } else { self.area.height.into() };
        let (direction, cells) = match (action, distance(action, height.clamp(0, u16::MAX.into()) as u16)) {
            (Action::Left, _) => (Direction::Left, 0),
            (Action::Right, _) => (Direction::Right, 0),
            (_, rows) => (if rows? > 0 { Direction::Down } else { Direction::Up }, rows?.unsigned_abs()),
        };
        let y = |block| drawing.rect(block).map_or(0, |rect| rect.y);
        let mut at = drawing.neighbour(from, direction).unwrap_or(from);
        while (y(at).abs_diff(y(from)) as usize) < cells
            && let Some(next) =
                drawing.neighbour(at, direction).filter(|&next| y(next).abs_diff(y(from)) > y(at).abs_diff(y(from)))
        {
            at = next;
        }
        self.followed = None;
        Some(at)
    }

    /// Pans by a notch of the wheel.
    pub fn wheel(&mut self, action: Action) {
        self.held = false;
        match action {
            Action::Left => self.origin.x -= 8,
            Action::Right => self.origin.x += 8,
            Action::Up => self.origin.y -= 3,
            _ => self.origin.y += 3,
        }
    }

    /// The block that was drawn at a point. In the overview, a click goes to that part of the drawing.
    pub fn click(&mut self, at: Position) -> Option<Block> {
        let drawing = self.drawing.as_ref().filter(|_| self.area.contains(at))?;
        let (viewport, x, y) = (self.viewport(), i32::from(at.x - self.area.x), i32::from(at.y - self.area.y));
        self.grabbed = Some(at);
        if std::mem::take(&mut self.overview) {
            let middle =
                drawing.overview_point(Size { width: viewport.width, height: viewport.height }, Point { x, y });
            self.origin = Point { x: middle.x - viewport.width / 2, y: middle.y - viewport.height / 2 };
            return drawing.block_at(middle);
        }
        drawing.block_at(Point { x: viewport.x + x, y: viewport.y + y })
    }

    /// Pans with the pointer.
    pub fn drag(&mut self, to: Position) {
        if let Some(from) = self.grabbed.replace(to) {
            self.origin.x += i32::from(from.x) - i32::from(to.x);
            self.origin.y += i32::from(from.y) - i32::from(to.y);
        }
    }

    fn viewport(&self) -> graph::Rect {
        graph::Rect {
            x: self.origin.x,
            y: self.origin.y,
            width: self.area.width.into(),
            height: self.area.height.into(),
        }
    }

    /// Draws the part in view inside a pane.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, highlights: &Highlights, focused: bool) {
        let Some(drawing) = self.drawing.as_ref().filter(|_| !area.is_empty()) else { return };
        let (size, width, height) = (drawing.size(), i32::from(area.width), i32::from(area.height));
        let has_moved = self.followed != highlights.cursor || self.area != area;
        if let Some(rect) = highlights.cursor.filter(|_| has_moved).and_then(|block| drawing.rect(block)) {
            self.origin.x = match drawing.view() {
                // The arrows in the gutter matter more than the ends of the lines.
                View::Listing => 0,
                _ => follow(self.origin.x, width, rect.x, rect.width, MARGIN.width),
            };
            self.origin.y = follow(self.origin.y, height, rect.y, rect.height, MARGIN.height);
        }
        (self.followed, self.area) = (highlights.cursor, area);
        self.held &= !has_moved;
        if !self.held {
            let spare = width - size.width;
            self.origin.x = if spare >= 0 { -spare / 2 } else { self.origin.x.clamp(-1, 1 - spare) };
            self.origin.y = self.origin.y.clamp(0, (size.height - height).max(0));
        }

        let painted = match self.overview {
            true => drawing.overview(Size { width, height }, self.viewport(), highlights),
            false => drawing.paint(self.viewport(), highlights),
        };
        for run in painted.runs() {
            let at = Rect { x: area.x + run.x as u16, y: area.y + run.y as u16, width: area.width, height: 1 };
            let (at, text) = (at.intersection(area), Rich::new(role(&run), &run.text));
            canvas.line(at, &text);
            let tint = match run.role {
                graph::Role::Viewport => Role::Selection,
                graph::Role::Title if run.emphasis.cursor && focused => Role::Tab,
                graph::Role::Title | graph::Role::Code if run.emphasis.cursor => Role::Cursor,
                _ => continue,
            };
            canvas.tint(Rect { width: at.width.min(text.width() as u16), ..at }, tint);
        }
        if !self.overview {
            canvas.scrollbar(area, self.origin.y.max(0) as usize, size.height as usize);
            canvas.crossbar(area, self.origin.x.max(0) as usize, size.width as usize);
        }
    }
}

/// The origin on one axis that shows a box: the old one moved as little as needed, or centred after a leap.
fn follow(origin: i32, room: i32, start: i32, length: i32, margin: i32) -> i32 {
    let margin = margin.min((room - length) / 2).max(0);
    let nearest = origin.max(start + length + margin - room).min(start - margin);
    if (nearest - origin).abs() > room / 2 { start - (room - length).max(0) / 2 } else { nearest }
}

/// The colour of a change's sign.
pub fn role_of_change(change: Change) -> Role {
    match change {
        Change::Added => Role::Good,
        Change::Removed => Role::Error,
        Change::Edited => Role::Warning,
        Change::Moved => Role::Candidate,
    }
}

fn role(Run { role, emphasis, .. }: &Run) -> Role {
    match role {
        graph::Role::Code => Role::Code,
        graph::Role::Note => Role::Dim,
        graph::Role::Viewport => Role::Text,
        graph::Role::Title if emphasis.marked => Role::Mark,
        _ if emphasis.faulty => Role::Error,
        _ if emphasis.cursor => Role::GraphCursor,
        _ if emphasis.marked => Role::Mark,
        _ if let Some(change) = emphasis.change => role_of_change(change),
        _ if emphasis.changed => Role::Candidate,
        graph::Role::Title => Role::Text,
        graph::Role::Border => Role::Box,
        graph::Role::Edge => Role::Edge,
        graph::Role::TrueEdge => Role::TrueEdge,
        graph::Role::FalseEdge => Role::FalseEdge,
        graph::Role::BackEdge => Role::BackEdge,
        graph::Role::UnwindEdge => Role::UnwindEdge,
    }
}
