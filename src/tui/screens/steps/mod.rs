//! The Steps screen: a transformation, phase by phase.

mod draw;
mod input;
mod phases;
mod scene;
mod state;
mod walk;

pub use phases::Arrival;
pub use state::Steps;
