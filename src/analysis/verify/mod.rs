//! The verifier. It trusts no cache, gathers every problem, and ties each to an instruction or a block.
//!
//! It has two levels, since the outliner verifies every function before and after it changes it:
//!
//! - [`verify`] takes a function in any state, and has the rules that a rewrite relies on or could break. Those are
//!   terminators, phis and dominance ([`flow`]), and the types of each instruction ([`operations`], [`memory`],
//!   [`exceptions`], [`calls`]).
//! - [`verify_function`] and [`verify_module`] take text, and add the rules that look into the rest of the module
//!   ([`written`]). Those are [`headers`], [`attributes`], [`callees`] with [`intrinsics`], [`references`],
//!   [`attachments`] and [`debug`] info.
//!
//! The parser has already matched each operand with its definition, and each constant with its type. Where the
//! releases of LLVM differ, whatever one of them accepts is right.

mod attachments;
mod attributes;
mod callees;
mod calls;
mod debug;
mod exceptions;
mod flow;
mod function;
mod headers;
mod memory;
mod operations;
mod problem;
mod references;
mod written;

pub use self::function::verify;
pub(crate) use self::function::{is_valid, verify_flow};
pub use self::problem::{Problem, Site};
pub use self::written::{verify_function, verify_module, verify_parsed};
