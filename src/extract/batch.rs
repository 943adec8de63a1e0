//! Planning many extractions from one function, with a single walk over all of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::phases::{Allocas, declares_scopes};
use super::region::reached;
use super::{Passing, Plan, Refusal, Selection};
use crate::ir::{Block, Function};
use crate::legality::{HostFacts, Legality};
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

/// What extraction needs to know of a whole function. It stays true while regions leave that function.
pub(super) struct ParentFacts {
    pub host: HostFacts,
    pub allocas: Allocas,
    pub may_declare_scopes: bool,
    /// Blocks that are known to be reachable. A call that branches to the exits of dead code can make more so.
    pub reachable: FxHashSet<Block>,
}

impl ParentFacts {
    fn of(document: &Document, parent: &Function) -> Self {
        Self {
            host: Legality::for_extraction(document).facts_of(parent),
            allocas: Allocas::of(parent),
            may_declare_scopes: parent.all_insts().any(|inst| declares_scopes(parent, inst)),
            reachable: reached(parent.entry(), |block| parent.successors(block)),
        }
    }
}
