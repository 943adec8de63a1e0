//! What is known about LLVM's attributes, intrinsics and calling conventions, in one table each.
//!
//! A table holds facts and no decisions. Whatever it does not list is unknown, and the rules of
//! [legality](crate::legality) then take the worst for granted.

pub mod attributes;
pub mod conventions;
pub mod intrinsics;
pub mod library;
pub mod module_flags;
mod names;
pub mod signatures;
