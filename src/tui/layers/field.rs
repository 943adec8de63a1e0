//! One line of typed text.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use ratatui_textarea::{CursorMove, TextArea};

use crate::tui::input::Input;
use crate::tui::look::{Canvas, Rich};

#[derive(Default)]
pub struct Field(TextArea<'static>);

impl Field {
    pub fn new(text: String) -> Self {
        let mut area = TextArea::new(vec![text]);
        area.move_cursor(CursorMove::End);
        Self(area)
    }

    pub fn text(&self) -> &str {
        &self.0.lines()[0]
    }

    /// Says whether the text changed.
    pub fn input(&mut self, input: Input) -> bool {
        match input {
            Input::Key(key) if key.is_control('u') => self.0.delete_line_by_head(),
            Input::Key(key) if matches!(key.code, KeyCode::Enter | KeyCode::Tab) || key.is_control('m') => false,
            Input::Key(key) if key.code.as_char().is_some_and(char::is_control) => false,
            Input::Key(key) => self.0.input(KeyEvent::from(key)),
            Input::Paste(text) => self.0.insert_str(text.trim().replace(char::is_control, " ")),
            _ => false,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let column = Rich::from(self.text().chars().take(self.0.cursor().1).collect::<String>()).width();
        let skip = (column + 2).saturating_sub(area.width.into()).min(column);
        canvas.scrolled(area, &self.text().into(), skip);
        canvas.caret = Some(Position::new(area.x + (column - skip) as u16, area.y)).filter(|&at| area.contains(at));
    }
}
