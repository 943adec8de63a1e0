//! A list that typing narrows.

use crossterm::event::KeyCode;
use frizbee::Matcher;
use ratatui::layout::{Constraint, Layout, Rect};

use super::field::Field;
use crate::tui::context::{Context, Layer, Reply};
use crate::tui::input::{Action, Input};
use crate::tui::look::{Canvas, Rich, Role, centred};
use crate::tui::widgets::{Cursor, ListRow};

/// How many bytes of an item are matched.
const LONGEST: usize = 400;

/// One of a picker's choices.
pub struct Item<T> {
    label: Rich,
    detail: Rich,
    key: String,
    value: T,
}

impl<T> Item<T> {
    /// An item that is found by its label.
    pub fn new(label: impl Into<Rich>, detail: impl AsRef<str>, value: T) -> Self {
        let label = label.into();
        let mut key = label.plain();
        key.truncate(key.floor_char_boundary(LONGEST));
        Self { label, detail: Rich::new(Role::Dim, detail), key, value }
    }

    /// The same item, found by this text too.
    pub fn also_found_by(self, more: &str) -> Self {
        Self { key: self.key + more, ..self }
    }

    /// The same item, found by this text instead.
    pub fn found_by(self, key: impl Into<String>) -> Self {
        let mut key: String = key.into();
        key.truncate(key.floor_char_boundary(LONGEST));
        Self { key, ..self }
    }
}

type Listener<T> = Box<dyn FnOnce(&mut Context, T)>;

/// Picks one item.
pub struct Picker<T> {
    title: String,
    items: Vec<Item<T>>,
    shown: Vec<usize>,
    field: Field,
    cursor: Cursor,
    on_pick: Option<Listener<T>>,
    /// Makes a choice of the typed text itself, if it can be one.
    literal: fn(&str) -> Option<Item<T>>,
    typed: Option<Item<T>>,
}

impl<T: Clone + 'static> Picker<T> {
    /// A picker that shows all its items, in this order.
    pub fn new(title: impl Into<String>, items: Vec<Item<T>>, on_pick: impl FnOnce(&mut Context, T) + 'static) -> Self {
        let (shown, on_pick) = ((0..items.len()).collect(), Some(Box::new(on_pick) as Listener<T>));
        let (field, cursor) = Default::default();
        Self { title: title.into(), items, shown, field, cursor, on_pick, literal: |_| None, typed: None }
    }

    /// The same picker, which offers what `literal` makes of the typed text in place of the list.
    pub fn or_literal(self, literal: fn(&str) -> Option<Item<T>>) -> Self {
        Self { literal, ..self }
    }

    fn narrow(&mut self) {
        let query = self.field.text().trim();
        self.cursor = Cursor::default();
        self.typed = (self.literal)(query);
        self.shown = (0..self.items.len()).collect();
        if !query.is_empty() {
            let keys: Vec<_> = self.items.iter().map(|item| item.key.as_str()).collect();
            let query = &query[..query.floor_char_boundary(LONGEST)];
            let mut found = Matcher::from_query(query, &frizbee::Config::default()).match_list(&keys);
            found.sort_by_cached_key(|found| {
                let key = keys[found.index as usize];
                let as_word = key.split(' ').position(|word| word == query).unwrap_or(usize::MAX);
                (!found.exact, as_word, !key.contains(query), std::cmp::Reverse(found.score), key.len())
            });
            self.shown = found.iter().map(|found| found.index as usize).collect();
        }
    }

    fn count(&self) -> usize {
        if self.typed.is_some() { 1 } else { self.shown.len() }
    }

    fn pick(&mut self, cx: &mut Context, index: usize) -> Reply {
        let Some(item) = self.typed.as_ref().or_else(|| Some(&self.items[*self.shown.get(index)?])) else {
            return Reply::Stay;
        };
        self.on_pick.take().into_iter().for_each(|on_pick| on_pick(cx, item.value.clone()));
        Reply::Close
    }
}

impl<T: Clone + 'static> Layer for Picker<T> {
    fn input(&mut self, cx: &mut Context, input: Input) -> Reply {
        let action = match input {
            Input::Key(key) if key.code == KeyCode::Enter => return self.pick(cx, self.cursor.at),
            Input::Click(point) => return self.cursor.row_at(point).map_or(Reply::Stay, |index| self.pick(cx, index)),
            _ if let Some(action) = list_move(&input) => action,
            input => {
                if self.field.input(input) {
                    self.narrow();
                }
                return Reply::Stay;
            }
        };
        self.cursor.step(action, self.count());
        Reply::Stay
    }

    fn lists_places(&self) -> bool {
        true
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let height = (self.items.len() + 3).clamp(5, usize::from(area.height).saturating_sub(4).clamp(5, 28));
        let inside =
            canvas.popup(centred(area, usize::from(area.width).saturating_sub(2).min(116), height), &self.title);
        let [query, list] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
        let rest = canvas.line(query, &Rich::new(Role::Accent, " › "));
        self.field.draw(canvas, rest);
        let count = self.count();
        canvas.footnote(inside, Rich::default().dim(format!("{count} of {}", self.items.len())));
        self.cursor.draw(canvas, list, count, true, |index| {
            let item = self.typed.as_ref().unwrap_or_else(|| &self.items[self.shown[index]]);
            ListRow { left: item.label.clone(), right: item.detail.clone().text(" ") }
        });
    }
}

/// The move that an input stands for in a list below a line of text, where letters are typed.
pub(super) fn list_move(input: &Input) -> Option<Action> {
    Some(match *input {
        Input::Key(key) if matches!(key.code, KeyCode::Down | KeyCode::Tab) || key.is_control('n') => Action::Down,
        Input::Key(key) if matches!(key.code, KeyCode::Up | KeyCode::BackTab) || key.is_control('p') => Action::Up,
        Input::Key(key) if key.code == KeyCode::PageDown => Action::PageDown,
        Input::Key(key) if key.code == KeyCode::PageUp => Action::PageUp,
        Input::Wheel(_, action) => action,
        _ => return None,
    })
}
