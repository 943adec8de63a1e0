//! What involves the world outside: measuring with `llc`, comparing with `opt`, and exporting.

mod export;
mod measure;

pub use export::{Export, open_exports};
pub use measure::{Measurement, measure, saving_role};
