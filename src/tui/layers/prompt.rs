//! A question in the bottom line.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::field::Field;
use crate::tui::context::{Context, Layer, Reply};
use crate::tui::input::Input;
use crate::tui::look::{Canvas, Rich, Role, row};

type OnChange = Box<dyn Fn(&mut Context, String)>;
type OnEnter = Box<dyn FnOnce(&mut Context, String)>;

/// Asks for a line of text.
pub struct Prompt {
    question: String,
    field: Field,
    on_change: Option<OnChange>,
    on_enter: Option<OnEnter>,
}

impl Prompt {
    /// A prompt with a suggested answer.
    pub fn new(
        question: impl Into<String>,
        answer: impl Into<String>,
        on_enter: impl FnOnce(&mut Context, String) + 'static,
    ) -> Self {
        let field = Field::new(answer.into());
        Self { question: question.into(), field, on_change: None, on_enter: Some(Box::new(on_enter)) }
    }

    /// The same prompt, which also reports each change, and Esc as a change to no text.
    pub fn live(self, on_change: impl Fn(&mut Context, String) + 'static) -> Self {
        Self { on_change: Some(Box::new(on_change)), ..self }
    }
}

impl Layer for Prompt {
    fn input(&mut self, cx: &mut Context, input: Input) -> Reply {
        if matches!(input, Input::Key(key) if key.code == KeyCode::Enter) {
            self.on_enter.take().into_iter().for_each(|on_enter| on_enter(cx, self.field.text().into()));
            return Reply::Close;
        }
        if let (true, Some(on_change)) = (self.field.input(input), &self.on_change) {
            on_change(cx, self.field.text().into());
        }
        Reply::Stay
    }

    fn dismiss(&mut self, cx: &mut Context) {
        self.on_change.iter().for_each(|on_change| on_change(cx, String::new()));
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let line = row(area, usize::from(area.height).saturating_sub(1));
        canvas.clear(line);
        let rest = canvas.line(line, &Rich::new(Role::Accent, format!(" {} ", self.question)));
        self.field.draw(canvas, rest);
    }
}
