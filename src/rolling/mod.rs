//! Loop rolling: a run of near-equal code in one block becomes a loop, as it was before someone unrolled it.
//!
//! ```text
//! %s1 = call @put(%s, 0)            loop:
//! %s2 = call @put(%s1, 4)             %carried = phi [%s, %entry], [%s4, %loop]
//! %s3 = call @put(%s2, 8)             %i = phi [0, %entry], [%i.next, %loop]
//! %s4 = call @put(%s3, 12)            %s4 = call @put(%carried, %i)
//!                                     %i.next = add %i, 4
//!                                     br (icmp ne %i, 12), %loop, %after
//! ```
//!
//! `runs` finds them, `estimate` prices them, and a [`Rolling`] is the plan for a module. `rewrite` carries it out, and
//! `explain` puts it in words.
//!
//! ```
//! use irx_tui::outline::{Options, Progress};
//! use irx_tui::rolling::Rolling;
//! use irx_tui::transform::{self, Roll};
//! use irx_tui::{syntax::Document, trace::Trace};
//!
//! let document = Document::open(std::fs::read("examples/roll.ll")?);
//! let rolling = Rolling::new(&document, &Options::default(), &Progress::default())?;
//! let applied = transform::run(&Roll::winners(&rolling), &Progress::default(), &mut Trace::off())?;
//! assert!(rolling.winners().len() == 1 && applied.dropped.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod estimate;
mod explain;
mod plan;
mod rewrite;
mod runs;

pub(crate) use self::explain::PHASES;
pub use self::plan::{Fate, PlannedLoop, Rolling};
