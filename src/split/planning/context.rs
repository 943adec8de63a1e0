//! What the planning of each function reads.

use rustc_hash::FxHashMap;

use super::summary::ProfileSummary;
use crate::ir::Name;
use crate::legality::Legality;
use crate::split::options::Options;
use crate::syntax::{Document, Global};

/// The functions that this run marks `cold` and that were not so before.
pub type Marks = FxHashMap<Name, Global>;

/// The module and its settings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub document: &'a Document,
    pub rules: &'a Legality<'a>,
    pub options: &'a Options,
    pub summary: ProfileSummary,
    pub marks: &'a Marks,
}
