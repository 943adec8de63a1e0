//! Fitting text into cells.

use unicode_width::UnicodeWidthChar;

use super::Charset;
use crate::syntax::abbreviate;

/// How many cells a character takes.
pub(super) fn cells(character: char) -> i32 {
    character.width().unwrap_or(0) as i32
}

/// How many cells `text` takes.
pub(super) fn width(text: &str) -> i32 {
    if text.is_ascii() { text.len() as i32 } else { text.chars().map(cells).sum() }
}

/// Fits a name into `limit` cells. One of C++ or Rust is abbreviated by its structure. What is still too long loses its
/// middle, since the suffix tells it from its siblings.
pub fn shorten(name: &str, limit: usize, charset: Charset) -> String {
    let short = abbreviate(name, limit);
    let short = if charset == Charset::Ascii { short.replace('…', "~") } else { short };
    cut(&short, limit, limit * 3 / 5, charset)
}

/// Cuts text down to `limit` cells by dropping its end.
pub(super) fn truncate(text: &str, limit: usize, charset: Charset) -> String {
    cut(text, limit, 0, charset)
}

fn cut(text: &str, limit: usize, suffix: usize, charset: Charset) -> String {
    if width(text) as usize <= limit {
        return text.into();
    }
    let Some(room) = limit.checked_sub(1) else { return String::new() };
    let ellipsis = if charset == Charset::Ascii { '~' } else { '…' };
    let head = bytes_that_fit(text.chars(), room - suffix);
    let tail = bytes_that_fit(text.chars().rev(), suffix);
    format!("{}{ellipsis}{}", &text[..head], &text[text.len() - tail..])
}

fn bytes_that_fit(characters: impl Iterator<Item = char>, room: usize) -> usize {
    let mut left = room as i32;
    let fits = |&character: &char| {
        left -= cells(character);
        left >= 0
    };
    characters.take_while(fits).map(char::len_utf8).sum()
}

/// Case values as a short list in which neighbours form ranges: `1,4..9`.
pub(super) fn ranges(mut values: Vec<i128>) -> impl Iterator<Item = String> {
    values.sort_unstable();
    let runs = values.chunk_by(|low, high| low.checked_add(1) == Some(*high)).map(|run| match run {
        [only] => only.to_string(),
        [first, second] => format!("{first},{second}"),
        _ => format!("{}..{}", run[0], run[run.len() - 1]),
    });
    runs.collect::<Vec<_>>().into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_its_suffix() {
        assert_eq!(shorten("for.cond.cleanup.loopexit17", 12, Charset::Unicode), "for.…pexit17");
        assert_eq!(shorten("入口入口入口入口", 8, Charset::Ascii), "入~入口");
        assert_eq!(shorten("short", 5, Charset::Unicode), "short");
        assert_eq!(shorten("short", 1, Charset::Unicode), "…");
        assert_eq!(shorten("short", 0, Charset::Unicode), "");
    }

    #[test]
    fn neighbouring_cases_form_ranges() {
        assert_eq!(ranges(vec![9, 1, 7, 8, 3, 4, -2]).collect::<Vec<_>>(), ["-2", "1", "3,4", "7..9"]);
    }
}
