//! What lies above the panes. The top layer gets all input until it closes.

mod field;
mod menu;
mod picker;
mod prompt;
mod report;

use crossterm::event::{Event, MouseButton, MouseEventKind};
use ratatui::layout::{Position, Rect};

pub use menu::Menu;
pub use picker::{Item, Picker};
pub use prompt::Prompt;
pub use report::Report;

use super::app::App;
use super::input::{Action, Key};
use super::look::Canvas;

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

/// What a layer makes of an input.
pub enum Reply {
    Stay,
    Close,
    /// It closes, and then this happens.
    Then(Deed),
}

/// Something to do later.
pub type Deed = Box<dyn FnOnce(&mut App)>;

/// A picker, a prompt, a menu or a report.
pub trait Layer {
    /// Takes an input other than Esc, which closes any layer.
    fn input(&mut self, input: Input, app: &mut App) -> Reply;

    /// Whether it refers to places in the module, and so has to close when that changes.
    fn lists_places(&self) -> bool {
        false
    }

    /// Takes Esc.
    fn dismiss(&mut self) -> Reply {
        Reply::Close
    }

    /// Draws it over the screen, which fills `area`.
    fn draw(&mut self, canvas: &mut Canvas, area: Rect);
}
