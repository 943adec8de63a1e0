//! Text whose parts have roles. It needs no theme, so a background job can build it.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::theme::Role;
use crate::ir::printable;

/// One line of text.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Rich(pub(super) Vec<(Role, String)>);

/// Text that is broken into lines to fit its pane.
#[derive(Clone)]
pub struct Paragraph {
    pub text: Rich,
    /// How many cells come before each line but the first.
    pub indent: usize,
}

impl Paragraph {
    pub fn new(text: impl Into<Rich>) -> Self {
        Self { text: text.into(), indent: 0 }
    }
}

impl Rich {
    /// A line of one part.
    pub fn new(role: Role, text: impl AsRef<str>) -> Self {
        Self::default().with(role, text)
    }

    /// The line with one more part.
    pub fn with(mut self, role: Role, text: impl AsRef<str>) -> Self {
        self.0.push((role, printable(text.as_ref().as_bytes()).replace('\t', "    ")));
        self
    }

    /// The line with plain text added.
    pub fn text(self, text: impl AsRef<str>) -> Self {
        self.with(Role::Text, text)
    }

    /// The line with faint text added.
    pub fn dim(self, text: impl AsRef<str>) -> Self {
        self.with(Role::Dim, text)
    }

    /// The line with IR added.
    pub fn code(self, text: impl AsRef<str>) -> Self {
        self.with(Role::Code, text)
    }

    /// This line, then the other.
    pub fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// A title with those of the notes that there are, as in `Groups · size policy`.
    pub fn with_notes(self, notes: impl IntoIterator<Item = Option<String>>) -> Self {
        notes.into_iter().flatten().fold(self, |title, note| title.dim(" · ").text(note))
    }

    /// A paragraph whose later lines are indented.
    pub fn hanging(self, indent: usize) -> Paragraph {
        Paragraph { text: self, indent }
    }

    /// Whether it is all IR.
    pub fn is_code(&self) -> bool {
        self.0.iter().all(|part| part.0 == Role::Code)
    }

    /// How many cells it takes.
    pub fn width(&self) -> usize {
        self.0.iter().map(|part| part.1.width()).sum()
    }

    /// The text without its roles.
    pub fn plain(&self) -> String {
        self.0.iter().map(|part| part.1.as_str()).collect()
    }

    /// The line broken to fit `width`, at spaces where it can be, with `indent` cells before each later line.
    pub fn wrapped(&self, width: usize, indent: usize) -> Vec<Self> {
        let indent = indent.min(width / 2);
        let (mut lines, mut line, mut used) = (Vec::new(), Self::default(), 0);
        let words = self.0.iter().flat_map(|(role, text)| text.split_inclusive(' ').map(|word| (*role, word)));
        for (role, word) in words.flat_map(|(role, word)| pieces(word, width - indent).map(move |piece| (role, piece)))
        {
            if used > indent && !word.trim_end().is_empty() && used + word.trim_end().width() > width {
                lines.push(std::mem::replace(&mut line, Self::new(Role::Text, " ".repeat(indent))));
                used = indent;
            }
            let word = if used + word.width() > width { word.trim_end() } else { word };
            used += word.width();
            match line.0.last_mut().filter(|last| last.0 == role) {
                Some(last) => last.1.push_str(word),
                None => line.0.push((role, word.to_owned())),
            }
        }
        lines.push(line);
        lines
    }
}

/// A word in parts of at most `width` cells, not counting a space at its end.
fn pieces(mut word: &str, width: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut used = 0;
        let overflows = |&(at, character): &(usize, char)| {
            used += character.width().unwrap_or(0);
            at > 0 && used > width && character != ' '
        };
        let piece;
        (piece, word) = word.split_at(word.char_indices().find(overflows).map_or(word.len(), |found| found.0));
        (!piece.is_empty()).then_some(piece)
    })
}

impl<T: AsRef<str>> From<T> for Rich {
    fn from(text: T) -> Self {
        Self::new(Role::Text, text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_nothing_and_overflows_nowhere() {
        let text = Rich::from("it was asked for ").dim("/a/very/long/path/漢字.ll").text(" today");
        for width in 4..50 {
            let lines = text.wrapped(width, 2);
            assert!(lines.iter().all(|line| line.width() <= width), "{lines:?}");
            assert_eq!(
                lines.iter().map(Rich::plain).collect::<String>().replace(' ', ""),
                text.plain().replace(' ', "")
            );
        }
    }
}
