//! The text in the editor. ratatui-textarea makes each edit, but sees only the lines around it: it measures all its
//! lines again after every key, which in a large function would take longer than a frame.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui_textarea::{CursorMove, TextArea};

use crate::tui::input::Key;

/// The most lines in a selection and characters in a line, since the text area counts both in 16 bits.
pub const REACH: usize = 60_000;

/// A line and a character in it, both from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct TextPosition {
    pub line: usize,
    pub column: usize,
}

/// Lines with a cursor, a selection and a history.
#[derive(Default)]
pub struct TextBuffer {
    /// Shared, so that a job gets a copy quickly.
    pub lines: Vec<Arc<str>>,
    pub cursor: TextPosition,
    anchor: Option<TextPosition>,
    yanked: String,
    undo: Vec<Splice>,
    redo: Vec<Splice>,
    /// Whether the last key typed a letter, which the next one is undone with.
    in_word: bool,
}

/// Puts `lines` in place of `count` lines from `start`.
struct Splice {
    start: usize,
    count: usize,
    lines: Vec<Arc<str>>,
    cursor: TextPosition,
}

impl TextBuffer {
    /// A buffer of these lines, of which there is at least one.
    pub fn new(lines: Vec<Arc<str>>) -> Self {
        Self { lines, ..Self::default() }
    }

    /// The start and the end of the selection.
    pub fn selection(&self) -> Option<(TextPosition, TextPosition)> {
        self.anchor.map(|anchor| (anchor.min(self.cursor), anchor.max(self.cursor)))
    }

    /// Moves as near to a point as there is text.
    pub fn move_to(&mut self, TextPosition { line, column }: TextPosition) {
        let line = line.min(self.lines.len() - 1);
        self.cursor = TextPosition { line, column: column.min(self.lines[line].chars().count()) };
        (self.anchor, self.in_word) = (None, false);
    }

    /// Handles a key, and says whether the text changed.
    pub fn key(&mut self, key: Key) -> bool {
        let indent: String =
            self.lines[self.cursor.line].chars().take(self.cursor.column).take_while(|&it| it == ' ').collect();
        let was_in_word = std::mem::replace(&mut self.in_word, key.character().is_some_and(char::is_alphanumeric));
        let continues = was_in_word && self.anchor.is_none();
        let changed = self.edit(|area| match key.code {
            KeyCode::Enter => _ = area.insert_str(format!("\n{indent}")),
            _ => _ = area.input(KeyEvent::from(key)),
        });
        if changed && continues && self.in_word {
            self.undo.pop();
        }
        changed
    }

    /// Inserts text, and says whether there was any.
    pub fn paste(&mut self, text: &str) -> bool {
        self.in_word = false;
        self.edit(|area| _ = area.insert_str(text.replace("\r\n", "\n").replace('\r', "\n")))
    }

    /// Takes back the last edit, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let inverse = self.undo.pop().map(|splice| self.apply(splice));
        inverse.map(|inverse| self.redo.push(inverse)).is_some()
    }

    /// Makes it again, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        let inverse = self.redo.pop().map(|splice| self.apply(splice));
        inverse.map(|inverse| self.undo.push(inverse)).is_some()
    }

    fn edit(&mut self, change: impl FnOnce(&mut TextArea)) -> bool {
        self.anchor.take_if(|anchor| anchor.line.abs_diff(self.cursor.line) > REACH);
        let (from, to) = self.selection().unwrap_or((self.cursor, self.cursor));
        let (start, end) = (from.line.saturating_sub(1), (to.line + 2).min(self.lines.len()));
        let mut area = TextArea::from(self.lines[start..end].iter().map(|line| &**line));
        let jump = |TextPosition { line, column }: TextPosition| {
            CursorMove::Jump((line - start) as u16, column.min(u16::MAX.into()) as u16)
        };
        if let Some(anchor) = self.anchor {
            area.move_cursor(jump(anchor));
            area.start_selection();
        }
        area.move_cursor(jump(self.cursor));
        area.set_tab_length(2);
        area.set_yank_text(std::mem::take(&mut self.yanked));
        change(&mut area);

        self.yanked = area.yank_text();
        let cursor = TextPosition { line: start + area.cursor().0, column: area.cursor().1 };
        let ends = area.selection_range().into_iter().flat_map(|(from, to)| [from, to]);
        let anchor = ends.map(|(line, column)| TextPosition { line: start + line, column }).find(|&end| end != cursor);
        let changed = !area.lines().iter().map(String::as_str).eq(self.lines[start..end].iter().map(|line| &**line));
        if changed {
            let lines = area.into_lines().into_iter().map(Arc::from).collect();
            let in_word = self.in_word;
            let inverse = self.apply(Splice { start, count: end - start, lines, cursor });
            self.undo.push(inverse);
            self.redo.clear();
            self.in_word = in_word;
        }
        (self.cursor, self.anchor) = (cursor, anchor);
        changed
    }

    fn apply(&mut self, Splice { start, count, lines, cursor }: Splice) -> Splice {
        let added = lines.len();
        let lines = self.lines.splice(start..start + count, lines).collect();
        let inverse = Splice { start, count: added, lines, cursor: self.cursor };
        self.move_to(cursor);
        inverse
    }
}
