//! The findings in words, for `why`, the explorer, the trace, the report and the remarks.

mod answer;
mod llvm_errors;
mod narration;
mod remarks;
mod report;
mod sentences;

pub use answer::Paragraph;
pub(super) use narration::Narrator;
pub use narration::PHASES;
pub use sentences::{CostLine, Explainer};
