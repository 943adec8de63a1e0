//! The few strokes that every pane is drawn with.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::colouring::Colouring;
use super::rich::Rich;
use super::theme::{Role, Theme};
use crate::workspace::{FittedLine, names};

/// A frame being drawn.
pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    theme: Arc<Theme>,
    colouring: &'a mut Colouring,
    /// Where the terminal's own cursor shows, if text is being typed.
    pub caret: Option<Position>,
}

/// Row `index` of an area, which is empty past the area's end.
pub fn row(area: Rect, index: usize) -> Rect {
    let index = index.min(area.height.into()) as u16;
    Rect { y: area.y + index, height: u16::from(index < area.height), ..area }
}

/// The middle of an area, at most this large.
pub fn centred(area: Rect, width: usize, height: usize) -> Rect {
    let length = |wanted: usize, most: u16| Constraint::Length(wanted.min(most.into()) as u16);
    area.centered(length(width, area.width), length(height, area.height))
}

impl<'a> Canvas<'a> {
    /// A blank canvas.
    pub fn new(buffer: &'a mut Buffer, theme: Arc<Theme>, colouring: &'a mut Colouring) -> Self {
        buffer.set_style(buffer.area, theme.style(Role::Text));
        Self { buffer, theme, colouring, caret: None }
    }

    /// Draws a border with a title, and gives the inside.
    pub fn pane(&mut self, area: Rect, title: impl Into<Rich>, focused: bool) -> Rect {
        let style = self.theme.style(if focused { Role::FocusedBorder } else { Role::Border });
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(style);
        let inside = block.inner(area);
        block.render(area, self.buffer);
        let title = Rich::from(if focused { "▸ " } else { " " }).then(title.into()).text(" ");
        let top = Rect { y: area.y, height: area.height.min(1), ..inside };
        self.line(top, &title);
        if focused {
            self.tint(Rect { width: title.width().min(top.width.into()) as u16, ..top }, Role::Accent);
        }
        inside
    }

    /// A pane above all else, which fades.
    pub fn popup(&mut self, area: Rect, title: impl Into<Rich>) -> Rect {
        self.tint(self.buffer.area, Role::Dim);
        self.clear(area.outer(Margin::new(1, 0)).intersection(self.buffer.area));
        self.caret = None;
        self.pane(area, title, true)
    }

    /// Writes paragraphs at the top of an area and at its bottom, which gets at least `least` lines. Gives what lies between.
    pub fn between(&mut self, area: Rect, above: &[Rich], below: &[Rich], least: u16) -> Rect {
        let [above, below] = [above, below].map(|paragraphs| {
            let lines = paragraphs.iter().flat_map(|text| text.wrapped(area.width.saturating_sub(2).into(), 2));
            Vec::from_iter(lines.take(usize::from(area.height / 3)))
        });
        let heights = [
            Constraint::Length(above.len() as u16),
            Constraint::Fill(1),
            Constraint::Length(least.max(below.len() as u16)),
        ];
        let [top, middle, bottom] = Layout::vertical(heights).areas(area);
        self.lines(top.inner(Margin::new(1, 0)), &above);
        self.lines(bottom.inner(Margin::new(1, 0)), &below);
        middle
    }

    /// Blanks an area.
    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
        self.tint(area, Role::Text);
    }

    /// Writes at the right end of a pane's lower border.
    pub fn footnote(&mut self, inside: Rect, note: impl Into<Rich>) {
        let note = Rich::from(" ").then(note.into()).text(" ");
        self.right(Rect { y: inside.bottom(), height: inside.height.min(1), ..inside }, &note);
    }

    /// Writes a line, cut with an ellipsis, and gives the room that is left of it.
    pub fn line(&mut self, area: Rect, text: &Rich) -> Rect {
        self.scrolled(area, text, 0)
    }

    /// Writes a line at the right, and gives the room that is left of it.
    pub fn right(&mut self, area: Rect, text: &Rich) -> Rect {
        let width = area.width - text.width().min(area.width.into()) as u16;
        self.line(Rect { x: area.x + width, width: area.width - width, ..area }, text);
        Rect { width, ..area }
    }

    /// Writes lines downward, as many as fit.
    pub fn lines<'t>(&mut self, area: Rect, lines: impl IntoIterator<Item = &'t Rich>) {
        for (index, line) in lines.into_iter().take(area.height.into()).enumerate() {
            self.line(row(area, index), line);
        }
    }

    /// Writes a line without its first `skip` cells.
    pub fn scrolled(&mut self, area: Rect, text: &Rich, mut skip: usize) -> Rect {
        let mut rest = area.intersection(self.buffer.area);
        if rest.is_empty() {
            return rest;
        }
        let plain = self.theme.style(Role::Text).fg.map_or(Style::new(), |colour| Style::new().fg(colour));
        for span in self.spans(text) {
            for grapheme in span.styled_graphemes(plain) {
                let width = grapheme.symbol.width();
                if skip > 0 {
                    skip = skip.saturating_sub(width);
                } else if width > rest.width.into() {
                    self.put(Position::new(area.right() - 1, area.y), '…', Role::Dim);
                    return Rect { width: 0, ..rest };
                } else if width > 0 {
                    self.buffer[rest.as_position()].set_symbol(grapheme.symbol).set_style(grapheme.style);
                    rest = Rect { x: rest.x + width as u16, width: rest.width - width as u16, ..rest };
                }
            }
        }
        rest
    }

    fn spans<'t>(&mut self, text: &'t Rich) -> Vec<Span<'t>> {
        let mut spans = Vec::new();
        for (role, text) in &text.0 {
            let mut end = 0;
            if let Some(language) = role.language() {
                for (range, style) in self.colouring.of(language, text, &self.theme) {
                    spans.extend([Span::raw(&text[end..range.start]), Span::styled(&text[range.clone()], style)]);
                    end = range.end;
                }
            }
            spans.push(Span::styled(
                &text[end..],
                if *role == Role::Text { Style::new() } else { self.theme.style(*role) },
            ));
        }
        spans
    }

    /// Sets one cell.
    pub fn put(&mut self, at: Position, character: char, role: Role) {
        if let Some(cell) = self.buffer.cell_mut(at) {
            cell.set_char(character).set_style(self.theme.style(role));
        }
    }

    /// Lays a role's style over an area.
    pub fn tint(&mut self, area: Rect, role: Role) {
        self.buffer.set_style(area, self.theme.style(role));
    }

    /// Shows the cursor on a row.
    pub fn cursor(&mut self, area: Rect, focused: bool) {
        self.tint(area, if focused { Role::Cursor } else { Role::IdleCursor });
    }

    /// Lights the differences of a line that was written there without its first `skip` cells.
    pub fn light_differences(&mut self, area: Rect, line: &FittedLine, skip: usize, role: Role) {
        let column = |byte: usize| line.text[..byte].width().saturating_sub(skip).min(area.width.into()) as u16;
        for range in &line.differing {
            let (start, end) = (column(range.start), column(range.end));
            self.tint(Rect { x: area.x + start, width: end - start, ..area }, role);
        }
    }

    /// Lights each whole occurrence of these names.
    pub fn light_names(&mut self, area: Rect, wanted: &[String]) {
        if !wanted.is_empty() {
            let wanted = |name: &str| wanted.iter().any(|wanted| wanted == name);
            self.light(area, Role::Value, |text| names::in_line(text).filter(|at| wanted(&text[at.clone()])).collect());
        }
    }

    /// Lights the byte ranges that `find` picks from the text of each row.
    pub fn light(&mut self, area: Rect, role: Role, find: impl Fn(&str) -> Vec<std::ops::Range<usize>>) {
        for line in area.intersection(self.buffer.area).rows() {
            let (mut text, mut columns, mut x) = (String::new(), Vec::new(), line.x);
            while x < line.right() {
                let symbol = self.buffer[(x, line.y)].symbol();
                text.push_str(symbol);
                columns.resize(text.len(), x);
                x = x.saturating_add(symbol.width().max(1) as u16);
            }
            columns.push(line.right());
            for range in find(&text) {
                self.tint(
                    Rect { x: columns[range.start], width: columns[range.end] - columns[range.start], ..line },
                    role,
                );
            }
        }
    }

    /// Shows on a pane's right border which part of `total` rows is in view.
    pub fn scrollbar(&mut self, inside: Rect, top: usize, total: usize) {
        for y in thumb(inside.height, top, total).filter(|_| !inside.is_empty()) {
            self.put(Position::new(inside.right(), inside.y + y), '┃', Role::Dim);
        }
    }

    /// Shows on its lower border which part of `total` columns is in view.
    pub fn crossbar(&mut self, inside: Rect, left: usize, total: usize) {
        for x in thumb(inside.width, left, total).filter(|_| !inside.is_empty()) {
            self.put(Position::new(inside.x + x, inside.bottom()), '━', Role::Dim);
        }
    }
}

/// The cells of a scroll bar that stand for what is in view; none if all is.
fn thumb(room: u16, first: usize, total: usize) -> std::ops::Range<u16> {
    let room = usize::from(room);
    if total <= room || room == 0 {
        return 0..0;
    }
    let length = (room * room / total).max(1);
    let start = (first * (room - length)).div_ceil(total - room).min(room - length);
    start as u16..(start + length) as u16
}
