//! What a transformation gives: a module, and the parts that are not in it.

use crate::extract::{Interface, Refusal};
use crate::syntax::{Diagnostic, Document, Global};

/// The result of a transformation.
#[derive(Clone, Debug)]
pub struct Applied {
    /// The module, with all parts applied that were not dropped.
    pub document: Document,
    /// The interface of each new function that has one caller, in the order of the parts.
    pub interfaces: Vec<Interface>,
    /// The parts that were left out, in their order.
    pub dropped: Vec<Dropped>,
}

/// A part that was left out.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Dropped {
    pub part: usize,
    pub reason: DropReason,
}

/// Why a part was left out.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum DropReason {
    /// Its code, in the function of this name, may not move.
    #[error("the region is not eligible: {refusal}")]
    Refused { function: String, refusal: Refusal, diagnostic: Diagnostic },
    /// It cannot be done, for a reason that has no one place.
    #[error("{0}")]
    Impossible(String),
    /// Its result was not proved right. That is a fault of ours.
    #[error("{}", .0.message)]
    FailedCheck(Diagnostic),
}

impl DropReason {
    /// A refusal of a region of the function `global`, as that stands in `document`.
    pub(super) fn refused(document: &Document, global: Global, refusal: Refusal) -> Self {
        Self::Refused {
            function: document.pool.spelling(document.name(global)).into(),
            diagnostic: refusal.diagnostic(document.function(global).expect("it was just planned on")),
            refusal,
        }
    }
}

impl Applied {
    /// A result with nothing to report.
    pub fn new(document: Document) -> Self {
        Self { document, interfaces: Vec::new(), dropped: Vec::new() }
    }
}
