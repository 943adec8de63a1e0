//! Lines of IR with their changes marked.

use std::ops::Range;

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use crate::pair::diff::{Cell, Change, Size};
use crate::tui::look::{Canvas, Rich, Role};
use crate::tui::widgets::graph::role_of_change;

/// How many bytes of a line are shown.
const LONGEST: usize = 4_000;

/// How many bytes stay of the start of a line that is cut short so that its first difference shows.
const HEAD: usize = 18;

/// How many bytes stay in front of that difference.
const LEAD: usize = 12;

pub fn sign(change: Change) -> Rich {
    Rich::new(role_of_change(change), change.sign().to_string())
}

/// What tints a line with this change.
pub fn tint_of(change: Change) -> Option<Role> {
    match change {
        Change::Added => Some(Role::AddedLine),
        Change::Removed => Some(Role::RemovedLine),
        Change::Edited => Some(Role::ChangedLine),
        Change::Moved => None,
    }
}

/// `+2 ~1`.
pub fn counts(size: Size) -> Rich {
    let count = |text: Rich, (change, count): (Change, _)| {
        text.with(role_of_change(change), format!(" {}{count}", change.sign()))
    };
    size.counts().fold(Rich::default(), count)
}

/// Draws a line of IR, below `depth` followed calls and without its first `left` cells.
pub fn draw_cell(canvas: &mut Canvas, area: Rect, cell: &Cell, depth: usize, left: usize, change: Option<Change>) {
    change.and_then(tint_of).inspect(|&tint| canvas.tint(area, tint));
    let gutter = change.map_or(Rich::from(" "), sign).text(" ");
    let area = canvas.line(area, &gutter.with(role_of_change(Change::Moved), "┃ ".repeat(depth)));
    let cut = if left == 0 { cut(cell, area.width.into()) } else { 0..0 };
    let rest = &cell.text[cut.end..];
    let (head, rest) = (&cell.text[..cut.start], &rest[..rest.floor_char_boundary(LONGEST)]);
    let ellipsis = if cut.is_empty() { "" } else { " … " };
    canvas.scrolled(area, &Rich::new(Role::Code, head).dim(ellipsis).code(rest), left);
}

/// Lights the words of that line that differ.
pub fn light_words(canvas: &mut Canvas, area: Rect, cell: &Cell, depth: usize, left: usize) {
    let indent = (2 + 2 * depth as u16).min(area.width);
    let area = Rect { x: area.x + indent, width: area.width - indent, ..area };
    let cut = if left == 0 { cut(cell, area.width.into()) } else { 0..0 };
    let start = if cut.is_empty() { 0 } else { cell.text[..cut.start].width() + " … ".width() };
    let column =
        |byte: usize| (start + cell.text[cut.end..byte].width()).saturating_sub(left).min(area.width.into()) as u16;
    for words in cell.differing.iter().take_while(|words| column(words.start) < area.width) {
        let (start, end) = (column(words.start), column(words.end));
        canvas.tint(Rect { x: area.x + start, width: end - start, ..area }, Role::ChangedWord);
    }
}

/// The bytes to leave out of a line whose first difference lies beyond `width`.
fn cut(cell: &Cell, width: usize) -> Range<usize> {
    let (text, Some(first)) = (&cell.text, cell.differing.first()) else { return 0..0 };
    let word_before = |byte: usize| text[..text.floor_char_boundary(byte)].rfind(' ').unwrap_or(0);
    // No more is left out than it takes to show the end of the line.
    let end = first.start.saturating_sub(LEAD).min((text.len() + HEAD + LEAD).saturating_sub(width));
    let cut = word_before(HEAD)..word_before(end) + 1;
    if first.end >= width && cut.len() > " … ".len() { cut } else { 0..0 }
}
