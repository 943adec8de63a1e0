//! Planning many extractions from one function, with a single walk over all of it.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::eligibility::judge_as_llvm;
use super::extraction::Passing;
use super::parent::ParentFacts;
use super::plan::{Plan, Selection};
use super::refusal::Refusal;
use super::region::Region;
use crate::ir::{Block, Function};
use crate::legality::{HostRules, Legality};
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
        let rules = Legality::for_extraction(document);
        let facts = self.0.entry(function).or_insert_with(|| ParentFacts::of(&rules, parent));
        Plan::judge(&rules, (function, parent), facts, selection, passing)
    }
}

/// Plans extractions from one function as it stands. Those of disjoint regions can then be
/// [applied together](super::extract_all).
pub(crate) struct Parent<'a> {
    rules: &'a Legality<'a>,
    global: Global,
    function: &'a Arc<Function>,
    facts: OnceCell<ParentFacts>,
}

impl<'a> Parent<'a> {
    pub fn new(rules: &'a Legality<'a>, global: Global) -> Self {
        let function = rules.document.function(global).expect("only a function that parses has blocks to select");
        Self { rules, global, function, facts: OnceCell::new() }
    }

    fn rules(&self) -> HostRules<'_> {
        self.rules.host_with(self.function, &self.facts().host)
    }

    /// Whether LLVM's extractor would take a region that has no part in exception handling.
    pub fn llvm_accepts(&self, region: &Region) -> Result<(), Refusal> {
        judge_as_llvm(self.rules.document, self.function, || self.rules(), region)
            .map_err(|it| Refusal::new(self.function, it))
    }

    /// Like [`Plan::new`].
    pub fn plan(&self, blocks: Vec<Block>) -> Result<Plan, Refusal> {
        let function = (self.global, self.function);
        Plan::judge(self.rules, function, self.facts(), Selection::Blocks(blocks), Passing::Pointers)
    }

    fn facts(&self) -> &ParentFacts {
        self.facts.get_or_init(|| ParentFacts::of(self.rules, self.function))
    }
}
