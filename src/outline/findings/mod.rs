//! What a policy gives: for each group a [`Finding`], with its cost and the fate of each member.

mod cost;
mod fate;
mod finding;

pub use self::cost::{Cost, CostItem};
pub use self::fate::{Fate, Verdict};
pub use self::finding::{Finding, Member};
