//! Replacing repeated code by calls of shared functions.

mod options;
pub mod plan;

pub use options::{Options, Policy};
