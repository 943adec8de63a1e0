//! What involves the world outside: measuring with `llc`, comparing with `opt`, and exporting.

mod compare;
mod export;
mod measure;

pub use compare::compare_with_opt;
pub use export::{Export, open_exports};
pub use measure::{Measurement, measure, saving_role};
