//! The editor in the IR pane.

use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect};

use crate::syntax::{Document, Global};
use crate::tui::input::{Action, Input};
use crate::tui::look::{Canvas, Rich, Role, row};
use crate::tui::widgets::{Cursor, REACH, TextBuffer, TextPosition};
use crate::workspace::Draft;

/// A function's text while it is being typed in.
pub struct Editor {
    pub buffer: TextBuffer,
    /// The text at the start, or at the last save.
    original: Vec<Arc<str>>,
    newline: &'static str,
    /// The module at the start, in which the text stands for the function `global`.
    document: Document,
    global: Global,
    /// Those of the last draft that was checked.
    pub errors: Vec<DraftError>,
    scroll: Cursor,
    left: usize,
    text_area: Rect,
}

pub struct DraftError {
    /// From 0.
    pub line: usize,
    pub message: String,
}

impl Editor {
    pub fn open(document: &Document, global: Global, offset: u32) -> Result<Self, &'static str> {
        let span = document.span(global);
        let text = str::from_utf8(&document.text()[span.range()]).map_err(|_| "has bytes that are not UTF-8")?;
        let newline =
            if text.contains("\r\n") && !text.split("\r\n").any(|line| line.contains('\n')) { "\r\n" } else { "\n" };
        let original: Vec<Arc<str>> = text.split(newline).map(Arc::from).collect();
        if original.iter().any(|line| line.len() > REACH) {
            return Err("has a line that is too long");
        }
        let mut buffer = TextBuffer::new(original.clone());
        let before = &text[..text.floor_char_boundary(offset.saturating_sub(span.start) as usize)];
        let column = before.chars().rev().take_while(|&it| it != '\n').count();
        buffer.move_to(TextPosition { line: before.matches('\n').count(), column });
        let (errors, scroll, left, text_area) = Default::default();
        Ok(Self { buffer, original, newline, document: document.clone(), global, errors, scroll, left, text_area })
    }

    /// The text as it stands.
    pub fn draft(&self) -> Draft {
        Draft {
            lines: self.buffer.lines.clone(),
            newline: self.newline,
            document: self.document.clone(),
            global: self.global,
            is_changed: self.is_changed(),
        }
    }

    /// Whether the text is another than it was at the start, or at the last save.
    pub fn is_changed(&self) -> bool {
        self.buffer.lines != self.original
    }

    /// Notes that the text as it stands is in the module's history.
    pub fn mark_saved(&mut self) {
        self.original = self.buffer.lines.clone();
    }

    /// Takes a key, a paste or the mouse, and says whether the text changed.
    pub fn input(&mut self, input: Input) -> bool {
        let TextPosition { line, column } = self.buffer.cursor;
        let page = usize::from(self.text_area.height);
        let mut move_to = |line, column| {
            self.buffer.move_to(TextPosition { line, column });
            false
        };
        match input {
            Input::Key(key) if key.code == KeyCode::PageDown => move_to(line + page, column),
            Input::Key(key) if key.code == KeyCode::PageUp => move_to(line.saturating_sub(page), column),
            Input::Wheel(_, Action::Down) => move_to(line + 3, column),
            Input::Wheel(_, Action::Up) => move_to(line.saturating_sub(3), column),
            Input::Click(point) if let Some(line) = self.scroll.row_at(point) => {
                move_to(line, self.left + usize::from(point.x.saturating_sub(self.text_area.x)))
            }
            Input::Key(key) => self.buffer.key(key),
            Input::Paste(text) => self.buffer.paste(&text),
            _ => false,
        }
    }

    /// The byte of the draft at which the cursor's line ends.
    pub fn offset(&self) -> u32 {
        let lines = &self.buffer.lines[..=self.buffer.cursor.line];
        (lines.iter().map(|line| line.len() + self.newline.len()).sum::<usize>() - self.newline.len()) as u32
    }

    /// The cells that the first characters of a line take.
    fn cells(&self, TextPosition { line, column }: TextPosition) -> usize {
        Rich::from(self.buffer.lines[line].chars().take(column).collect::<String>()).width()
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (lines, gutter) = (&self.buffer.lines, area.width.min(2));
        self.text_area = Rect { x: area.x + gutter, width: area.width - gutter, ..area };
        self.scroll.at = self.buffer.cursor.line;
        let (window, caret) = (self.scroll.window(area, lines.len()), self.cells(self.buffer.cursor));
        let least = (caret + 2).saturating_sub(self.text_area.width.into()).min(caret);
        self.left = if least == 0 { 0 } else { self.left.clamp(least, caret) };
        let x =
            |cells: usize| self.text_area.x + cells.saturating_sub(self.left).min(self.text_area.width.into()) as u16;
        for (y, line) in window.clone().enumerate() {
            let rest = canvas.scrolled(row(self.text_area, y), &Rich::default().code(&*lines[line]), self.left);
            if let Some(DraftError { message, .. }) = self.errors.iter().find(|error| error.line == line) {
                canvas.line(row(area, y), &Rich::new(Role::Error, "✗"));
                canvas.line(rest, &Rich::new(Role::Error, format!("  ◂ {message}")));
                canvas.tint(row(area, y), Role::FaultyLine);
            }
            if let Some((from, to)) = self.buffer.selection().filter(|(from, to)| (from.line..=to.line).contains(&line))
            {
                let start = x(self.cells(from.max(TextPosition { line, column: 0 })));
                let end = x(self.cells(to.min(TextPosition { line, column: usize::MAX })));
                canvas.tint(Rect { x: start, width: end.saturating_sub(start), ..row(area, y) }, Role::Selection);
            }
        }
        let y = row(area, self.scroll.at - window.start).y;
        canvas.caret = Some(Position::new(x(caret), y)).filter(|&at| area.contains(at));
        canvas.scrollbar(area, window.start, lines.len());
    }
}
