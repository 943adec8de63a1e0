//! All that a policy found and decided, before anything is rewritten, and the ways to tell of it.

mod explain;
mod groups;
mod history;
mod measuring;
mod narration;
mod remarks;
mod report;
mod rewrite;
mod warnings;
mod why;

pub use self::groups::Survey;
pub use self::measuring::{CompiledSize, Measure};
pub use self::narration::phases;
pub use self::why::Comparison;
pub(crate) use report::OutlinedTotals;
