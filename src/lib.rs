//! Reads LLVM IR, extracts and outlines code, and explains each step.
//!
//! Open a [`Document`](syntax::Document). Change it with a [`Transform`](transform::Transform), or compare it with another
//! as a [`Pair`](pair::Pair). Nothing here touches a file or a process, and none of it needs a feature.

// Some of the engine serves only a front end.
#![cfg_attr(not(feature = "explorer"), allow(dead_code, unused_imports))]

pub mod analysis;
#[cfg(feature = "cli")]
mod cli;
mod cost;
#[cfg(feature = "cli")]
mod export;
pub mod extract;
mod facts;
pub mod graph;
#[doc(hidden)]
pub mod internals;
pub mod ir;
mod legality;
#[cfg(feature = "cli")]
mod linking;
mod machine;
pub mod merging;
mod origins;
pub mod outline;
pub mod pair;
mod parallel;
pub mod passes;
mod progress;
pub mod remarks;
pub mod rolling;
pub mod similar;
pub mod split;
pub mod syntax;
mod targets;
#[cfg(feature = "cli")]
mod toolchain;
pub mod trace;
pub mod transform;
#[cfg(feature = "explorer")]
mod tui;
mod wording;
#[cfg(feature = "cli")]
mod workspace;
