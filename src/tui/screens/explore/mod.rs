//! The Explore screen: the functions, and one of them as a graph and as IR, with a preview of extracting its marks.

mod reloading;
mod starting;
mod functions;
mod jumps;
mod marks;
mod blocks;
mod cases;
mod candidates;
mod draw;
mod editing;
mod editor;
mod focusing;
mod graph;
mod input;
mod marking;
mod references;
mod opening;
mod passage;
mod places;
mod preview;
mod problems;
mod region;
mod remark_files;
mod remark_state;
mod remarks;
mod resuming;
mod search;
mod sharing;
mod source;
mod source_pane;
mod state;

pub use passage::{Grain, Passage};
pub use state::Explore;
