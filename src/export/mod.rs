//! Taking a transformation away: as commands for a shell, or as a test for `lit` of ours or of LLVM's result.

mod bug_report;
mod commands;
mod lit;
mod reproducer;

pub use bug_report::bug_report;
pub use commands::commands;
pub use reproducer::reproducer;
