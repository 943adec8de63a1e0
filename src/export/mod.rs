//! Taking a transformation away: as commands for a shell, or as a test for `lit`.

mod commands;
mod reproducer;

pub use commands::commands;
pub use reproducer::reproducer;
