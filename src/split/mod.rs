//! Hot/cold splitting: code that seldom runs moves to functions of its own, by the decisions of LLVM 22's `hotcoldsplit`.
//!
//! A [`Splitting`] is the plan for a module. `planning` finds each function's *cold blocks*, grows a *region* around each,
//! cuts that into *sub-regions* with one entry, and weighs those. The `findings` record every decision, `explain` puts
//! them in words, and `rewrite` carries them out with the [extractor](crate::extract).
//!
//! ```
//! use irx_tui::split::{Options, Scope, Splitting};
//! use irx_tui::transform::{self, Split};
//! use irx_tui::{outline::Progress, syntax::Document, trace::Trace};
//!
//! let document = Document::open(std::fs::read("examples/split.ll")?);
//! let splitting = Splitting::new(&document, &Options::default(), &Progress::default())?;
//! let applied = transform::run(&Split::new(&splitting, Scope::Module), &Progress::default(), &mut Trace::off())?;
//! assert_eq!(applied.interfaces[0].name, "push.cold.1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod explain;
mod findings;
mod options;
mod planning;
mod rewrite;
mod scope;
mod splitting;
pub(crate) mod suggest;

pub(crate) use explain::PHASES;
pub use explain::{CostLine, Explainer, Paragraph};
pub use findings::{Ancestor, Cause, ColdBlock, ColdBlockId, Direction, Growth, Limit, Outcome, Stop, Unextractable};
pub use findings::{BlockFate, FunctionFate, FunctionPlan, Marking, NearMiss, RegionStop, Skip, Visit, Weights};
pub use findings::{Cost, Fate, MinSize, Penalty, PenaltyItem, SubRegion, SubRegionId};
pub use options::{ColdCount, Joins, Options, Unlikely};
pub use scope::Scope;
pub use splitting::{Change, Children, Splitting};
