//! Validation of a document's edits.

use crate::pair::{Pair, validate};
use crate::syntax::{Diagnostic, Document};

/// A difference between a function in the file and its rewritten form.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Mismatch(pub Diagnostic);

/// Confirms that the edits of `document` leave valid IR that does what the file does.
pub fn check(document: &Document) -> Result<(), Mismatch> {
    let results = validate(&Pair::of_edits(document));
    let Some((global, found)) = results.iter().find_map(|it| Some((it.after?, it.outcome.discrepancy()?))) else {
        return Ok(());
    };
    let span = found.after.map(|it| it.span(document)).unwrap_or_default();
    let name = document.name_text("@", document.name(global));
    Err(Mismatch(Diagnostic::new(span, format!("the rewrite of {name} fails its check: {found}"))))
}
