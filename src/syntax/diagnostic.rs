//! Errors that know their place.

use crate::ir::Span;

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

impl Diagnostic {
    /// A fault without advice.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    /// The same fault with this advice, unless it has some already.
    pub fn with_help(self, help: Option<String>) -> Self {
        Self { help: self.help.or(help), ..self }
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
