//! Taking work away: as a test for `lit`, as a blocks file, or as commands.

mod commands;
mod reproducer;

pub use commands::{blocks_file, commands};
pub use reproducer::reproducer;

use crate::extract::{Passing, Selection};
use crate::outline::Options;
use crate::syntax::Global;

/// What is exported. It refers to a document without edits.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Task {
    /// The extraction of a region, eligible or not, from a function that verifies.
    Extract { function: Global, selection: Selection, passing: Passing },
    /// What the outliner makes of a group, whose members are in `hosts` and whose first member is on `lines`.
    Outline { hosts: Vec<Global>, lines: [usize; 2], options: Options },
}
