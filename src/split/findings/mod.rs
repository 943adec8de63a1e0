//! What planning finds: a fate for each function, cold block and sub-region.

mod block;
mod cold_block;
mod function;
mod sub_region;

pub use block::{BlockFate, NearMiss, RegionStop, Visit};
pub use cold_block::{Ancestor, Cause, ColdBlock, Direction, Growth, Limit, Outcome, Stop, Unextractable, Weights};
pub(super) use function::PassedOver;
pub use function::{ColdBlockId, FunctionFate, FunctionPlan, Marking, Skip, SubRegionId};
pub use sub_region::{Cost, Fate, MinSize, Penalty, PenaltyItem, SubRegion};
