//! The Origins screen: where in the source the repeated bytes come from.

mod draw;
mod input;
mod state;
mod totalling;

pub use state::Origins;
