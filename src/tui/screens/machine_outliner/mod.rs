//! The machine outliner's groups, on the Candidates tab: what `llc` outlined, and what it passed over.

mod draw;
mod input;
mod running;
mod state;
mod wording;

pub use state::MachineOutliner;
