//! Replacing repeated code by calls of shared functions.
//!
//! A [`Survey`] finds the groups, lets the policy decide on each, and knows the fate of every candidate.

mod llvm;
pub mod merge;
mod options;
pub mod plan;
mod size;
mod soundness;
mod survey;

pub use options::{Costs, Explained, Options, Policy};
pub use soundness::{Barrier, Hazard};
pub use survey::{
    AlignedRow, Cancelled, Choice, Choices, Comparison, Cost, CostItem, Fate, Finding, GroupKey, Member, MemberKey,
    Progress, RehearsalError, Survey, Verdict, phases,
};
