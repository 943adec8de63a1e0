//! Replacing repeated code by calls of shared functions.
//!
//! A [`Survey`] finds the groups, lets the policy decide on each, and knows the fate of every candidate.

mod essentials;
mod hazard;
mod llvm;
pub mod merge;
mod options;
pub mod plan;
mod size;
mod survey;

pub use hazard::Hazard;
pub use options::{Costs, Explained, Options, Policy};
#[doc(hidden)]
pub use size::Tally;
pub use survey::{
    AlignedRow, Bytes, Cancelled, Choice, Choices, Comparison, Cost, CostItem, DryRunError, Fate, Finding, GroupKey,
    Measure, Member, MemberKey, Progress, Survey, Verdict, phases,
};

pub use crate::legality::Barrier;
