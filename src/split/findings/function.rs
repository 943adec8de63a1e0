//! What becomes of a whole function.

use super::cold_block::{Cause, ColdBlock};
use super::sub_region::{Fate, MinSize, SubRegion};
use crate::ir::Block;
use crate::syntax::Global;

/// All that was decided in one function. Its ids are those of the function as it stands in the file.
#[derive(Clone, Debug)]
pub struct FunctionPlan {
    /// The function.
    pub global: Global,
    /// What becomes of it as a whole.
    pub fate: FunctionFate,
    /// Its cold blocks, in the order of the search, which is reverse postorder.
    pub cold_blocks: Vec<ColdBlock>,
    /// What their regions were cut into, in that order.
    pub sub_regions: Vec<SubRegion>,
    pub(in crate::split) passed_over: Vec<PassedOver>,
}

/// A block that the search did not look at, because a sub-region had settled it.
#[derive(Clone, Copy, Debug)]
pub(in crate::split) struct PassedOver {
    pub block: Block,
    pub sub_region: usize,
}

/// A cold block, by its function and its index in [`FunctionPlan::cold_blocks`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[allow(missing_docs)]
pub struct ColdBlockId {
    pub function: Global,
    pub index: usize,
}

/// A sub-region, by its function and its index in [`FunctionPlan::sub_regions`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[allow(missing_docs)]
pub struct SubRegionId {
    pub function: Global,
    pub index: usize,
}

/// What becomes of a function as a whole.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum FunctionFate {
    /// It was searched for cold blocks.
    Searched,
    /// It is left alone.
    Skipped(Skip),
    /// It is cold as a whole, so it gets `cold` and is not split.
    Marked(Marking, MinSize),
    /// It does not parse, or it would be changed but does not verify.
    Broken,
    /// Its marking was not proved right, and was dropped. That is a fault of ours.
    FailedCheck,
}

/// Why a function is left alone.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Skip {
    /// It has this attribute.
    Attribute(&'static str),
    /// Its personality handles exceptions in funclets.
    Funclets,
}

/// Why a whole function is cold.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Marking {
    /// It has `cold` already.
    Attribute,
    /// It is `coldcc`.
    Convention,
    /// The profile saw it called only this often.
    EntryCount(u64),
    /// The region of its last cold block grew to a block without predecessors.
    Region,
}

impl FunctionPlan {
    pub(in crate::split) fn new(global: Global, fate: FunctionFate) -> Self {
        Self { global, fate, cold_blocks: Vec::new(), sub_regions: Vec::new(), passed_over: Vec::new() }
    }

    /// Its cold blocks and all in their regions, less what only LLVM takes for cold. A block may be listed twice.
    pub fn cold_code(&self) -> Vec<Block> {
        let cold = self.cold_blocks.iter().filter(|cold| !matches!(cold.cause, Cause::HotJoin(_)));
        cold.flat_map(|cold| cold.region().chain([cold.block])).collect()
    }

    /// The ids of its cold blocks.
    pub fn cold_block_ids(&self) -> impl Iterator<Item = ColdBlockId> + use<> {
        let function = self.global;
        (0..self.cold_blocks.len()).map(move |index| ColdBlockId { function, index })
    }

    /// The ids of its sub-regions.
    pub fn sub_region_ids(&self) -> impl Iterator<Item = SubRegionId> + use<> {
        let function = self.global;
        (0..self.sub_regions.len()).map(move |index| SubRegionId { function, index })
    }

    /// The sub-regions that become functions, in order.
    pub fn split(&self) -> impl Iterator<Item = SubRegionId> + '_ {
        self.sub_region_ids().filter(|id| self.sub_regions[id.index].fate == Fate::Split)
    }
}
