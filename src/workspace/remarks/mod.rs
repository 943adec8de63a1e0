//! Optimization remarks beside a module: each with its place, and those that the user has chosen to see.

mod list;
mod query;
mod selection;

pub use list::{ListedRemark, RemarkId, RemarkList, RemarkSite};
pub use selection::Selection;
