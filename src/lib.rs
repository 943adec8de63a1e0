//! Reads LLVM IR, extracts and outlines code, and explains each step.

pub mod analysis;
#[doc(hidden)]
pub mod cli;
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
pub mod toolchain;
pub mod trace;
pub mod transform;
#[cfg(feature = "explorer")]
#[doc(hidden)]
pub mod tui;
#[doc(hidden)]
pub mod workspace;
