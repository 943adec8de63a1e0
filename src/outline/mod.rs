//! Replacing repeated code by calls of shared functions.
//!
//! A policy, `size` or `llvm`, turns its `input` into `findings`: the groups, with the fate of every candidate and a
//! `plan` for each group that wins. A [`Survey`] runs the policy and explains the findings, and `rewrite` carries
//! the plans out.

mod essentials;
pub(crate) mod findings;
mod hazard;
pub(crate) mod input;
mod llvm;
pub(crate) mod plan;
pub(crate) mod rewrite;
mod size;
pub(crate) mod survey;

pub(crate) use findings::Verdict;
pub use findings::{Fate, Finding, Member};
pub use hazard::Hazard;
pub(crate) use input::{Choice, Choices, Exclusion, ExclusionKind, Explained, GroupChoice, GroupKey, MemberKey};
pub use input::{Costs, Options, Policy, Slowdown};
pub(crate) use llvm::size::Sizes as CodeSizes;
pub(crate) use size::{Tally, host_barrier, hot_functions, source_words, with_whole_functions};
pub use survey::Survey;
pub(crate) use survey::{Comparison, CompiledSize, Measure, OutlinedTotals, phases};

pub use crate::progress::{Cancelled, Progress};
