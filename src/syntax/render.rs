//! Showing a diagnostic with its line of the file.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::{Diagnostic, Document};
use crate::ir::printable;

impl Diagnostic {
    /// `FILE:LINE:COLUMN`, the message, and the line with a caret.
    pub fn render(&self, document: &Document, file_name: &str, colour: bool) -> String {
        let (line, column) = document.line_column(self.span.start);
        let whole = document.line_span(line).unwrap_or_default().range();
        let start = self.span.range().start.clamp(whole.start, whole.end);
        let shown = whole.start.max(start.saturating_sub(CONTEXT))..whole.end.min(start + CONTEXT);
        let end = self.span.range().end.clamp(start, shown.end);
        let [before, marked, after] =
            [shown.start..start, start..end, end..shown.end].map(|range| printable(&document.text()[range]));
        let source = [&*before, &marked, &after].concat();
        let caret = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        let place = format!("{}:{line}:{column}: error", printable(file_name.as_bytes()));
        let report = Level::ERROR
            .with_name(place)
            .primary_title(printable(self.message.as_bytes()))
            .element(Snippet::source(&source).line_start(line).annotation(caret))
            .elements(self.help.iter().map(|help| Level::HELP.message(printable(help.as_bytes()))));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[report])
    }
}

/// How many bytes of a line are shown on either side of a fault's start.
const CONTEXT: usize = 400;
