//! Reads LLVM IR, extracts and outlines code, and explains each step.

// Some of the engine serves only a front end.
#![cfg_attr(not(feature = "explorer"), allow(dead_code, unused_imports))]

pub mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod export;
pub mod extract;
mod facts;
pub mod graph;
pub mod ir;
mod legality;
pub mod outline;
pub mod pair;
mod parallel;
pub mod similar;
pub mod syntax;
#[cfg(feature = "cli")]
pub mod toolchain;
pub mod trace;
pub mod transform;
#[cfg(feature = "explorer")]
#[doc(hidden)]
pub mod tui;
mod wording;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod workspace;
