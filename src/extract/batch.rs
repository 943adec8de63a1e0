//! Planning many extractions from one function, with a single walk over all of it.

use rustc_hash::FxHashMap;

use super::extraction::Passing;
use super::parent::ParentFacts;
use super::plan::{Plan, Selection};
use super::refusal::Refusal;
use crate::syntax::{Document, Global};

/// Plans one extraction after another, each in time that depends on its region, not on its function.
///
/// Between two plans, the document may change only by [`Plan::apply`], and no selection may hold an earlier one's call.
#[derive(Default)]
pub struct Batch(FxHashMap<Global, ParentFacts>);

impl Batch {
    /// Like [`Plan::new`].
    pub fn plan(
        &mut self,
        document: &Document,
        function: Global,
        selection: Selection,
        passing: Passing,
    ) -> Result<Plan, Refusal> {
        let parent = document.function(function).expect("only a function that parses has blocks to select");
        let facts = self.0.entry(function).or_insert_with(|| ParentFacts::of(document, parent));
        Plan::judge(document, (function, parent), facts, selection, passing)
    }
}
