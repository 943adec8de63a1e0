//! A cold block: why it is cold, and the region that grew from it.

use std::ops::Range;

use crate::ir::{Block, Inst};

/// A block that the search found cold.
#[derive(Clone, Debug)]
pub struct ColdBlock {
    /// The block.
    pub block: Block,
    /// Why it is cold.
    pub cause: Cause,
    /// The region around it.
    pub growth: Growth,
    /// What came of that region.
    pub outcome: Outcome,
    /// The indices of its sub-regions among those of the function.
    pub sub_regions: Range<usize>,
}

/// Why a block is cold. Of several causes, the first in this list is given.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Cause {
    /// It is an exception pad.
    Pad,
    /// It ends in `resume`.
    Resume,
    /// This call, or its callee, is `cold`.
    ColdCall(Inst),
    /// The callee was marked `cold` earlier in this run.
    MarkedCallee(Inst),
    /// It ends in `unreachable`.
    Unreachable,
    /// The profile counts no more runs than the limit.
    Count { count: u64, limit: u64 },
    /// An unlikely edge leads to it.
    UnlikelyEdge(Weights),
    /// An unlikely edge leads to it, but other paths make it run nearly as often as that edge's branch, or more.
    HotJoin(Weights),
}

/// The branch weights of an edge.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Weights {
    /// The block that the edge leaves.
    pub from: Block,
    /// The weight of the edge.
    pub weight: u64,
    /// That of all edges from there.
    pub total: u64,
}

/// The blocks that run only if a cold block does.
#[derive(Clone, Debug, Default)]
pub struct Growth {
    /// The blocks before it that it post-dominates, in the order of the walk.
    pub ancestors: Vec<Ancestor>,
    /// Why the cold block itself cannot move, if so. Its ancestors and its descendants are then two regions.
    pub unextractable: Option<Unextractable>,
    /// The blocks after it that it dominates, in the order of the walk.
    pub descendants: Vec<Block>,
    /// The blocks at which the walks ended.
    pub stops: Vec<Stop>,
}

/// A block that always leads to the cold block.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Ancestor {
    /// The block.
    pub block: Block,
    /// How many edges the walk went back to reach it. The farthest block heads the first sub-region.
    pub distance: u32,
}

/// A block next to a region that does not join it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Stop {
    pub block: Block,
    pub direction: Direction,
    pub limit: Limit,
}

/// Which way a region grows from its cold block.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::Display, serde::Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Direction {
    Backwards,
    Forwards,
}

/// Why a region does not grow into a block.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Limit {
    /// A path from it avoids the cold block.
    NotPostDominated,
    /// A path to it avoids the cold block.
    NotDominated,
    /// It may be in no region.
    #[strum(transparent)]
    Unextractable(Unextractable),
}

/// Why a block may be in no region.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Unextractable {
    AddressTaken,
    Pad,
    Invoke,
    Resume,
    Token,
}

/// What came of a cold block's region.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    /// It was cut into sub-regions, each with a fate of its own.
    Cut,
    /// It is empty: neither the cold block nor any block next to it can move.
    Empty,
    /// It reached this block, which has no predecessors, so the function is marked `cold`.
    ColdFunction(Block),
    /// The same, but the cold block is a [hot join](Cause::HotJoin), so only LLVM marks the function.
    HotFunction(Block),
    /// It reached this block, which has no predecessors, while it was still empty. LLVM then gives up the cold block.
    Abandoned(Block),
    /// None was grown, since the earlier regions of the function have covered it too many times over.
    TooManyRegions,
}

impl ColdBlock {
    /// The blocks of its region, in LLVM's order.
    pub fn region(&self) -> impl Iterator<Item = Block> + '_ {
        let Growth { ancestors, unextractable, descendants, .. } = &self.growth;
        let own = unextractable.is_none().then_some(self.block);
        ancestors.iter().map(|ancestor| ancestor.block).chain(own).chain(descendants.iter().copied())
    }
}
