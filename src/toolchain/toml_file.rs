//! Mistakes in TOML files, shown with their lines.

use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::paths::display_name;
use crate::ir::Span;
use crate::syntax::{Diagnostic, Document};

pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T, Diagnostic> {
    toml::from_str(text).map_err(|error| mistake_at(error.span().unwrap_or_default(), error.message().into()))
}

pub fn mistake_at(bytes: Range<usize>, message: String) -> Diagnostic {
    Diagnostic::new(Span::new(bytes.start, bytes.end), message)
}

/// `FILE:LINE:COLUMN`, the message, and the line with a caret.
pub fn located(mistake: &Diagnostic, text: &str, file: &Path) -> String {
    mistake.render(&Document::open(text.into()), &display_name(file), false)
}
