//! Outlining a whole program inside the user's own build.
//!
//! The build runs once as it is, and leaves the module that its code generator was given. That module is outlined, and
//! the program is linked again with it. The outlined binary is installed only if it passes the [`checks`] against the
//! plain one, and otherwise the plain one is.
//!
//! [`program`] does what all builds have in common. [`clang`] and [`rustc`] know how to get at the module, and how to
//! link again.

mod binary;
mod checks;
pub mod clang;
mod frames;
mod link_map;
mod outcome;
mod plan;
mod program;
pub mod rustc;
mod scratch;

pub use self::outcome::{BuildFailed, Outcome, Outlined, StackGrowth, WhyPlain};
pub use self::scratch::Scratch;
