//! Replacing repeated code by calls of shared functions.
//!
//! A policy, `size` or `llvm`, turns its `input` into `findings`: the groups, with the fate of every candidate and a
//! `plan` for each group that wins. A [`Survey`] runs the policy and explains the findings, and `merge` carries
//! the plans out.

mod essentials;
mod findings;
mod hazard;
mod input;
mod llvm;
pub mod merge;
pub mod plan;
mod size;
mod survey;

pub use findings::{Cost, CostItem, Fate, Finding, Member, Verdict};
pub use hazard::Hazard;
pub use input::{Cancelled, Choice, Choices, Costs, Explained, GroupKey, MemberKey, Options, Policy, Progress};
#[doc(hidden)]
pub use size::Tally;
pub use survey::{AlignedRow, Comparison, CompiledSize, Measure, Survey, phases};

pub use crate::legality::Barrier;
