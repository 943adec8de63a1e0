//! Paragraphs that scroll.

use ratatui::layout::{Margin, Rect};

use super::cursor::distance;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Paragraph, Rich};

/// The scroll position of a pane of text.
#[derive(Default)]
pub struct TextPane {
    top: usize,
    height: u16,
}

impl TextPane {
    /// Scrolls, and says whether the action is one that does so.
    pub fn step(&mut self, action: Action) -> bool {
        distance(action, self.height).map(|rows| self.top = self.top.saturating_add_signed(rows)).is_some()
    }

    /// Breaks paragraphs to fit a pane that is `width` wide with its border.
    pub fn wrap(paragraphs: &[Paragraph], width: u16) -> Vec<Rich> {
        paragraphs
            .iter()
            .flat_map(|Paragraph { text, indent }| text.wrapped(width.saturating_sub(4).into(), *indent))
            .collect()
    }

    /// Draws paragraphs inside a pane.
    pub fn show(&mut self, canvas: &mut Canvas, inside: Rect, paragraphs: &[Paragraph]) {
        self.draw(canvas, inside, &Self::wrap(paragraphs, inside.width + 2));
    }

    /// Draws lines inside a pane.
    pub fn draw(&mut self, canvas: &mut Canvas, inside: Rect, lines: &[Rich]) {
        self.height = inside.height;
        self.top = self.top.min(lines.len().saturating_sub(inside.height.into()));
        canvas.lines(inside.inner(Margin::new(1, 0)), &lines[self.top..]);
        canvas.scrollbar(inside, self.top, lines.len());
    }
}
