//! Errors that know their place.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Document;
use crate::ir::{Span, printable};

/// A fault in the text.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic {
    /// Where it is.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

/// How many bytes of a line are shown on either side of a fault's start.
const CONTEXT: usize = 400;

impl Diagnostic {
    /// A fault without advice.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    /// The same fault with this advice, unless it has some already.
    pub fn with_help(self, help: Option<String>) -> Self {
        Self { help: self.help.or(help), ..self }
    }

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

/// The candidate that `wrong` is most likely a misspelling of.
pub fn likely_meant<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let tolerance = (wrong.len() / 3).clamp(1, 4);
    let worth_comparing = |candidate: &str| wrong.len() < 256 && candidate.len().abs_diff(wrong.len()) <= tolerance;
    candidates
        .into_iter()
        .filter(|candidate| worth_comparing(candidate.as_ref()))
        .map(|candidate| (strsim::osa_distance(wrong, candidate.as_ref()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < wrong.len())
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}
