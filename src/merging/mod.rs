//! Function merging by sequence alignment: two functions that are much alike become one, which takes a flag.
//!
//! ```text
//! define @upper(%s) {          define @lower(%s) {          define @merged(%s, i1 %is_first) {
//!   %c = load i8, %s             %c = load i8, %s             %c = load i8, %s
//!   %u = call @toupper(%c)       %l = call @tolower(%c)       br %is_first, ...
//!   store %u, %s                 store %l, %s                   %u = call @toupper(%c)  |  %l = call @tolower(%c)
//!   ret 1                        ret 2                        store (phi %u, %l), %s
//! }                            }                              ret (select %is_first, 1, 2)
//! ```
//!
//! Unlike outlining, this shares code with gaps in it, and with its `invoke`s, its clean-ups and its frame. The method
//! is that of SalSSA (Rocha et al., PLDI 2020). A [`Merging`] is the plan for a module:
//!
//! | Step | File |
//! |---|---|
//! | Which functions may be merged at all | `eligibility` |
//! | Each one as a list of labels and instructions | `listing` |
//! | The few that each is most like | `ranking` |
//! | Which instructions of a pair become one | `alignment` |
//! | Which parameters and locals do | `signature`, `locals` |
//! | The merged function | `blocks`, `lifetimes`, `operands`, `ssa` |
//! | Whether each original becomes a thunk or goes away | `callers` |
//! | What that saves, and which pairs win | `estimate`, `plan` |
//!
//! `rewrite` carries the plan out, and `explain` puts it in words.
//!
//! ```
//! use irx_tui::merging::Merging;
//! use irx_tui::outline::{Options, Progress};
//! use irx_tui::transform::{self, Merge};
//! use irx_tui::{syntax::Document, trace::Trace};
//!
//! let document = Document::open(std::fs::read("examples/merge.ll")?);
//! let merging = Merging::new(&document, &Options::default(), &Progress::default())?;
//! let applied = transform::run(&Merge::winners(&merging), &Progress::default(), &mut Trace::off())?;
//! assert!(merging.winners().len() == 1 && applied.dropped.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alignment;
mod blocks;
mod callers;
mod eligibility;
mod estimate;
mod explain;
mod fate;
mod lifetimes;
mod listing;
mod locals;
mod matches;
mod merged;
mod narration;
mod operands;
mod plan;
mod ranking;
mod rewrite;
mod signature;
mod ssa;

pub use self::fate::{Fate, Refusal};
pub(crate) use self::narration::PHASES;
pub use self::plan::{FunctionPair, Merging};
