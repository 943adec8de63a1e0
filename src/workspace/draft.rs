//! A function's text while it is being typed in.

use std::sync::Arc;

use crate::syntax::{Document, Global};

/// The editor's text at one moment, for any thread.
#[derive(Clone)]
pub struct Draft {
    /// The lines, without their endings.
    pub lines: Vec<Arc<str>>,
    /// What ends a line.
    pub newline: &'static str,
    /// The module in which the text stands for the function `global`.
    pub document: Document,
    /// The function that is being edited.
    pub global: Global,
    /// Whether the text is another than it was at the start, or at the last save.
    pub is_changed: bool,
}

impl Draft {
    /// The text of the function.
    pub fn function(&self) -> Vec<u8> {
        self.lines.join(self.newline).into_bytes()
    }

    /// The text of the whole module with the edits.
    pub fn module(&self) -> Vec<u8> {
        let (text, span) = (self.document.text(), self.document.span(self.global).range());
        [&text[..span.start], &self.function(), &text[span.end..]].concat()
    }
}
