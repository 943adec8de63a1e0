//! Validating the edits of a document, and wording what is not proved.

use crate::pair::{Location, Pair, Validated, validate};
use crate::syntax::{Diagnostic, Document, Global};

/// A function whose rewrite is not proved right.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Unproved {
    /// The function, unless it is new.
    pub function: Option<Global>,
    /// What is wrong, at its place in the file.
    pub diagnostic: Diagnostic,
}

/// The functions that fail, of which there is at least one.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{}", .0[0].diagnostic.message)]
pub struct CheckError(pub Vec<Unproved>);

/// Proves that the edits of `document` leave valid IR that does what the file does.
pub fn check(document: &Document) -> Result<(), CheckError> {
    let pair = Pair::of_edits(document);
    let unproved = |Validated { before, after, outcome }| {
        let discrepancy = outcome.discrepancy()?;
        let name = match before {
            Some(global) => pair.before().name(global),
            None => pair.after().name(after?),
        };
        let place = discrepancy.before.or(before.map(|global| Location { global, inst: None }));
        let span = place.map(|place| place.span(pair.before())).unwrap_or_default();
        let message = format!("the rewrite of {} fails its check: {discrepancy}", document.name_text("@", name));
        Some(Unproved { function: before, diagnostic: Diagnostic::new(span, message) })
    };
    let unproved: Vec<_> = validate(&pair).into_iter().filter_map(unproved).collect();
    if unproved.is_empty() { Ok(()) } else { Err(CheckError(unproved)) }
}
