//! What the front ends know of a transformation, and the one driver that applies and validates any of them.
//!
//! Stepping, accepting, measuring, exporting and comparing with `opt` all work on a [`Transform`]. To add one, give it
//! a folder here that implements the trait, and put it in the list below.
//!
//! ```
//! use irx_tui::outline::{Options, Progress, Survey};
//! use irx_tui::transform::{self, Outline};
//! use irx_tui::{syntax::Document, trace::Trace};
//!
//! let document = Document::open(std::fs::read("examples/demo.ll")?);
//! let survey = Survey::new(&document, &Options::default(), &Progress::default())?;
//! let applied = transform::run(&Outline::winners(&survey), &Progress::default(), &mut Trace::off())?;
//! assert!(applied.dropped.is_empty());
//! applied.document.write(&mut std::io::sink())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod applied;
mod command;
mod driver;
mod interface;

pub use applied::{Applied, DropReason, Dropped};
pub use command::{Command, Program};
pub use driver::{Failure, result_of, run};
pub use interface::{Counterpart, FileOption, Transform};

// The transformations.
mod extract;
mod merge;
mod outline;
mod roll;
mod split;

pub use extract::Extract;
pub use merge::Merge;
pub use outline::Outline;
pub(crate) use outline::{Blame, blame, outliner_flags};
pub use roll::Roll;
pub use split::Split;
