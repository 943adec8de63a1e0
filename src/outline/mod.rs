//! Replacing repeated code by calls of shared functions.

mod options;

pub use options::{Options, Policy};
