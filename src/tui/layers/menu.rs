//! A few choices, each with a key.

use std::any::Any;
use std::fmt::Display;

use crossterm::event::KeyCode;
use ratatui::layout::{Margin, Rect};

use crate::tui::context::{Callback, Context, Layer, Reply, on};
use crate::tui::input::{Action, Input};
use crate::tui::look::{Canvas, Rich, Role, centred};
use crate::tui::widgets::Cursor;

const WIDTH: usize = 68;

/// A question or a menu. Esc declines.
pub struct Menu {
    title: String,
    text: Option<Rich>,
    choices: Vec<Choice>,
    cursor: Cursor,
    shortcuts: bool,
}

struct Choice {
    key: char,
    label: String,
    run: Callback,
}

impl Menu {
    /// A menu without choices.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), text: None, choices: Vec::new(), cursor: Cursor::default(), shortcuts: true }
    }

    /// Offers to list all of `total` things, or only those with one of the `fates`, each of which comes with its count.
    pub fn of_fates<S: Any, F: Display + Copy + 'static>(
        total: usize,
        fates: impl Iterator<Item = (F, usize)>,
        filter: fn(&mut S, &mut Context, Option<F>),
    ) -> Self {
        let choose = |fate: Option<F>| move |cx: &mut Context| on(filter)(cx, fate);
        let all = Self::new("Fate").choice('0', format!("any ({total})"), choose(None));
        ('1'..)
            .zip(fates)
            .fold(all, |menu, (key, (fate, count))| menu.choice(key, format!("{fate} ({count})"), choose(Some(fate))))
    }

    /// The menu with a sentence above the choices.
    pub fn saying(self, text: impl Into<Rich>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    /// The same, where only the arrows and Enter choose.
    pub fn without_shortcuts(self) -> Self {
        Self { shortcuts: false, ..self }
    }

    /// The same with one more choice.
    pub fn choice(mut self, key: char, label: impl Into<String>, chosen: impl FnOnce(&mut Context) + 'static) -> Self {
        self.choices.push(Choice { key, label: label.into(), run: Box::new(chosen) });
        self
    }
}

impl Layer for Menu {
    fn input(&mut self, cx: &mut Context, input: Input) -> Reply {
        let count = self.choices.len();
        let chosen = match input {
            Input::Key(key) if key.code == KeyCode::Enter => Some(self.cursor.at),
            Input::Key(key) if key.character().is_some() && !self.shortcuts => None,
            Input::Key(key) => {
                match key.code {
                    KeyCode::Down | KeyCode::Char('j') => _ = self.cursor.step(Action::Down, count),
                    KeyCode::Up | KeyCode::Char('k') => _ = self.cursor.step(Action::Up, count),
                    _ => {}
                }
                self.choices.iter().position(|choice| Some(choice.key) == key.character())
            }
            Input::Click(point) => self.cursor.row_at(point),
            _ => None,
        };
        let Some(index) = chosen.filter(|&index| index < count) else { return Reply::Stay };
        (self.choices.remove(index).run)(cx);
        Reply::Close
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let width = WIDTH.min(area.width.into()).saturating_sub(4);
        let text: Vec<_> =
            self.text.iter().flat_map(|text| text.wrapped(width, 0).into_iter().chain([Rich::default()])).collect();
        let inside = canvas.popup(centred(area, WIDTH, text.len() + self.choices.len() + 2), &self.title);
        canvas.footnote(inside, Rich::default().dim(if self.shortcuts { "esc cancel" } else { "↑ ↓ enter" }));
        canvas.lines(inside.inner(Margin::new(1, 0)), &text);
        let above = (text.len() as u16).min(inside.height);
        let list = Rect { y: inside.y + above, height: inside.height - above, ..inside };
        self.cursor.draw(canvas, list, self.choices.len(), true, |index| {
            let Choice { key, label, .. } = &self.choices[index];
            Rich::new(Role::Accent, if self.shortcuts { format!("{key}  ") } else { " ".into() }).text(label).into()
        });
    }
}
