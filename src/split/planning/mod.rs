//! The decisions, all of which are made on the function as it stands in the file.

mod coldness;
mod context;
mod cost;
mod functions;
mod region;
mod search;
mod summary;

pub(super) use coldness::Evidence;
pub(super) use context::{Context, Marks};
pub(super) use functions::with_cold_attributes;
pub(super) use search::plan;
pub(super) use summary::ProfileSummary;
