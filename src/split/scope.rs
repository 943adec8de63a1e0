//! Limiting a run to a part of the plan.

use super::findings::{ColdBlockId, Fate, FunctionPlan, Outcome, SubRegionId};
use super::splitting::{Change, Splitting};
use crate::syntax::Global;

/// How much of a plan is carried out.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Scope {
    /// All of it.
    Module,
    /// What it does to this definition.
    Function(Global),
    /// What comes of this cold block.
    ColdBlock(ColdBlockId),
    /// This sub-region, even if it does not pay.
    SubRegion(SubRegionId),
}

/// What a trace tells of: a function, one of its cold blocks, and one of the sub-regions of that.
#[derive(Clone, Copy)]
pub(super) struct Focus<'a> {
    pub plan: &'a FunctionPlan,
    pub cold_block: Option<usize>,
    pub sub_region: Option<usize>,
}

impl Scope {
    /// The one function that it lies in.
    pub fn function(self) -> Option<Global> {
        match self {
            Self::Module => None,
            Self::Function(function)
            | Self::ColdBlock(ColdBlockId { function, .. })
            | Self::SubRegion(SubRegionId { function, .. }) => Some(function),
        }
    }
}

impl Splitting {
    /// What is done within `scope`, in module order.
    pub fn changes_in(&self, scope: Scope) -> Vec<Change> {
        match scope {
            Scope::Module => self.functions().iter().flat_map(|plan| self.changes(plan)).collect(),
            Scope::Function(global) => self.changes(&self[global]).collect(),
            Scope::ColdBlock(id) => {
                let is_its = |change: &Change| match *change {
                    Change::Mark(_) => matches!(self[id].outcome, Outcome::ColdFunction(_)),
                    Change::Extract(sub_region) => self[sub_region].cold_block == id.index,
                };
                self.changes(&self[id.function]).filter(is_its).collect()
            }
            Scope::SubRegion(id) => vec![Change::Extract(id)],
        }
    }

    /// The first of `changes` that extracts. Failing that, the first place in `scope` with something to tell.
    pub(super) fn focus(&self, scope: Scope, changes: &[Change]) -> Option<Focus<'_>> {
        if let Some(id) = changes.iter().find_map(|change| change.sub_region()) {
            let (cold_block, sub_region) = (Some(self[id].cold_block), Some(id.index));
            return Some(Focus { plan: &self[id.function], cold_block, sub_region });
        }
        let with_cold_block = || self.functions().iter().find(|plan| !plan.cold_blocks.is_empty());
        let named = scope.function().or(changes.first().map(|change| change.function()));
        let plan = named.map(|global| &self[global]).or_else(with_cold_block).or(self.functions().first())?;
        let decisive = plan.cold_blocks.iter().position(|cold| matches!(cold.outcome, Outcome::ColdFunction(_)));
        let cold_block = match scope {
            Scope::ColdBlock(id) => Some(id.index),
            _ => decisive.or((!plan.cold_blocks.is_empty()).then_some(0)),
        };
        let sub_regions = cold_block.map_or(0..0, |index| plan.cold_blocks[index].sub_regions.clone());
        let sub_region = sub_regions.min_by_key(|&index| plan.sub_regions[index].fate != Fate::Split);
        Some(Focus { plan, cold_block, sub_region })
    }
}
