//! A question in the bottom line.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::field::Field;
use super::{Input, Layer, Reply};
use crate::tui::app::App;
use crate::tui::look::{Canvas, Rich, Role, row};

type Listener = std::rc::Rc<dyn Fn(&mut App, &str)>;

/// Asks for a line of text.
pub struct Prompt {
    question: String,
    field: Field,
    on_change: Option<Listener>,
    on_enter: Listener,
}

impl Prompt {
    /// A prompt with a suggested answer.
    pub fn new(
        question: impl Into<String>,
        answer: impl Into<String>,
        on_enter: impl Fn(&mut App, &str) + 'static,
    ) -> Self {
        let field = Field::new(answer.into());
        Self { question: question.into(), field, on_change: None, on_enter: std::rc::Rc::new(on_enter) }
    }

    /// The same prompt, which also reports each change, and Esc as a change to no text.
    pub fn live(self, on_change: impl Fn(&mut App, &str) + 'static) -> Self {
        Self { on_change: Some(std::rc::Rc::new(on_change)), ..self }
    }
}

impl Layer for Prompt {
    fn input(&mut self, input: Input, app: &mut App) -> Reply {
        if matches!(input, Input::Key(key) if key.code == KeyCode::Enter) {
            let (on_enter, answer) = (self.on_enter.clone(), self.field.text().to_owned());
            return Reply::Then(Box::new(move |app| on_enter(app, &answer)));
        }
        if let (true, Some(on_change)) = (self.field.input(input), &self.on_change) {
            on_change(app, self.field.text());
        }
        Reply::Stay
    }

    fn dismiss(&mut self) -> Reply {
        self.on_change.take().map_or(Reply::Close, |on_change| Reply::Then(Box::new(move |app| on_change(app, ""))))
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let line = row(area, usize::from(area.height).saturating_sub(1));
        canvas.clear(line);
        let rest = canvas.line(line, &Rich::new(Role::Accent, format!(" {} ", self.question)));
        self.field.draw(canvas, rest);
    }
}
