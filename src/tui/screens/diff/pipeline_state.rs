//! What is kept of a run of `opt` while its result is in view.

use std::sync::Arc;

use crate::remarks::Remark;
use crate::syntax::Document;
use crate::tui::context::RevisionId;
use crate::workspace::remarks::{RemarkId, Selection};

pub struct ShownRun {
    /// The passes and options, as the user typed them.
    pub pipeline: String,
    /// What `opt` was given, and which revision that is.
    pub module: Document,
    pub revision: RevisionId,
    /// Whether the result passes LLVM's verifier and ours.
    pub is_valid: bool,
    pub is_accepted: bool,
    pub remarks: Arc<[Arc<Remark>]>,
    /// The remarks as they are placed in `module`, with the user's filter.
    pub selection: Arc<Selection>,
    pub picked: Option<RemarkId>,
}
