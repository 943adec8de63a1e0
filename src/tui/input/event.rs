//! A key, a paste or a move of the mouse.

use crossterm::event::{Event, MouseButton, MouseEventKind};
use ratatui::layout::Position;

use super::action::Action;
use super::key::Key;

/// What the user did.
pub enum Input {
    Key(Key),
    Paste(String),
    Click(Position),
    RightClick(Position),
    Drag(Position),
    /// A notch of the wheel, as the move that it stands for.
    Wheel(Position, Action),
}

impl Input {
    /// What a terminal's event means, if anything.
    pub fn of(event: Event) -> Option<Self> {
        let mouse = match event {
            Event::Key(key) if !key.is_release() => return Some(Self::Key(key.into())),
            Event::Paste(text) => return Some(Self::Paste(text)),
            Event::Mouse(mouse) => mouse,
            _ => return None,
        };
        let point = Position::new(mouse.column, mouse.row);
        Some(match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Self::Click(point),
            MouseEventKind::Down(MouseButton::Right) => Self::RightClick(point),
            MouseEventKind::Drag(MouseButton::Left) => Self::Drag(point),
            MouseEventKind::ScrollDown => Self::Wheel(point, Action::Down),
            MouseEventKind::ScrollUp => Self::Wheel(point, Action::Up),
            MouseEventKind::ScrollLeft => Self::Wheel(point, Action::Left),
            MouseEventKind::ScrollRight => Self::Wheel(point, Action::Right),
            _ => return None,
        })
    }
}
