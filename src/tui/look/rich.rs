//! Text whose parts have roles. It needs no theme, so a background job can build it.

use unicode_width::UnicodeWidthStr;

use super::Role;
use crate::ir::printable;

/// One line of text.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Rich(pub(super) Vec<(Role, String)>);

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

    /// How many cells it takes.
    pub fn width(&self) -> usize {
        self.0.iter().map(|part| part.1.width()).sum()
    }

    /// The text without its roles.
    pub fn plain(&self) -> String {
        self.0.iter().map(|part| part.1.as_str()).collect()
    }

    /// The line broken at spaces to fit `width`, with `indent` cells before each later line.
    pub fn wrapped(&self, width: usize, indent: usize) -> Vec<Self> {
        let (mut lines, mut line, mut used) = (Vec::new(), Self::default(), 0);
        for (role, word) in self.0.iter().flat_map(|(role, text)| text.split_inclusive(' ').map(|word| (*role, word))) {
            if used > indent && used + word.trim_end().width() > width {
                lines.push(std::mem::replace(&mut line, Self::new(Role::Text, " ".repeat(indent))));
                used = indent;
            }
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

impl<T: AsRef<str>> From<T> for Rich {
    fn from(text: T) -> Self {
        Self::new(Role::Text, text)
    }
}
