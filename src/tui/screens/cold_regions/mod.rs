//! The Candidates tab under the split policy: the module's cold regions, and what hot/cold splitting makes of them.

mod draw;
mod input;
mod page;
mod planning;
mod rows;
mod state;
mod why;

pub use state::ColdRegions;
