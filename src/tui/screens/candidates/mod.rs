//! The Candidates screen: the groups of similar code, and what the outliner makes of them.

mod blame;
mod choosing;
mod columns;
mod draw;
mod group_rows;
mod input;
mod list;
mod measuring;
mod naming;
mod order;
mod results;
mod search;
mod state;
mod why;
mod wording;

pub use state::Candidates;
pub use why::add_mismatch;
