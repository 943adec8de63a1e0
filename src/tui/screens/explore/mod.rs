//! The Explore screen: the functions, and one of them as a graph and as IR, with a preview of extracting its marks.

mod blocks;
mod candidates;
mod cases;
mod draw;
mod editing;
mod editor;
mod focusing;
mod functions;
mod graph;
mod input;
mod jumps;
mod marking;
mod marks;
mod opening;
mod passage;
mod places;
mod preview;
mod problems;
mod references;
mod region;
mod reloading;
mod remark_files;
mod remark_state;
mod remarks;
mod resuming;
mod search;
mod sharing;
mod source;
mod source_pane;
mod starting;
mod state;

pub use passage::{Grain, Passage};
pub use state::Explore;
