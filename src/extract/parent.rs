//! What is found by one walk over the function that regions leave.

use rustc_hash::FxHashSet;

use super::phases::Allocas;
use crate::analysis::declares_scopes;
use crate::analysis::reached;
use crate::ir::{Block, Function};
use crate::legality::{HostFacts, Legality};

/// What extraction needs to know of a whole function. It stays true while regions leave that function.
pub(super) struct ParentFacts {
    pub host: HostFacts,
    pub allocas: Allocas,
    pub may_declare_scopes: bool,
    /// Blocks that are known to be reachable. A call that branches to the exits of dead code can make more so.
    pub reachable: FxHashSet<Block>,
}

impl ParentFacts {
    pub fn of(rules: &Legality, parent: &Function) -> Self {
        Self {
            host: rules.facts_of(parent),
            allocas: Allocas::of(parent),
            may_declare_scopes: parent.all_insts().any(|inst| declares_scopes(parent, inst)),
            reachable: reached(parent.entry(), |block| parent.successors(block)),
        }
    }
}
