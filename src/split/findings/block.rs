//! What the plan of a function means for one of its blocks.

use super::cold_block::{Cause, Stop, Weights};
use crate::ir::Inst;

/// The part that a block has in the plan of its function. Indices are into the lists of that plan.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct BlockFate {
    /// What the search made of it.
    pub visit: Visit,
    /// The sub-regions that hold it.
    pub sub_regions: Vec<usize>,
    /// The regions that ended just before it.
    pub stops: Vec<RegionStop>,
}

/// The end of the region of one cold block.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RegionStop {
    /// The index of the cold block that the region grew from.
    pub cold_block: usize,
    /// Where and why it ended.
    pub stop: Stop,
}

/// What the search for cold blocks made of a block.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Visit {
    /// The fate of its function was settled before its turn.
    NotSearched,
    /// The function's entry does not reach it.
    #[default]
    Unreachable,
    /// It is the cold block with this index.
    Cold(usize),
    /// No rule makes it cold. It can still be in the region of a block that is.
    NotCold,
    /// It was not looked at: the sub-region with this index was accepted with it, or was dropped, and it runs exactly
    /// when the cold block of that does.
    PassedOver(usize),
}

/// Something that looks as if it should make a block cold, and does not.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum NearMiss {
    /// Its `unreachable` follows this `noreturn` call.
    AfterNoReturn(Inst),
    /// This `cold` call has `!nosanitize`.
    NoSanitize(Inst),
    /// This call is `coldcc`, but not `cold`.
    ColdConvention(Inst),
    /// This call's callee is marked `cold` only after the caller has had its turn.
    CalleeMarkedLater(Inst),
    /// A static rule applies, but those are turned off.
    NoStaticAnalysis(Cause),
    /// This edge to it is not unlikely enough.
    LikelyEdge(Weights),
    /// This unlikely edge is not of a `br`.
    SwitchEdge(Weights),
    /// This unlikely edge leaves a block that was passed over, so its weights were not read.
    UnreadEdge(Weights),
    /// This unlikely edge was met only after the block had had its turn.
    BackEdge(Weights),
    /// This edge is unlikely, but in a module with a profile only counts matter.
    EdgeUnderProfile(Weights),
    /// The profile counts more runs than the limit.
    Count { count: u64, limit: u64 },
    /// The module has a profile, but this function has no entry count.
    NoEntryCount,
}
