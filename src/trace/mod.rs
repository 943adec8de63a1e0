//! Phases and their snapshots. A transformation reports to a [`Trace`], which in a batch run records nothing.

mod check;
mod severity;
pub(crate) mod step;

pub(crate) use check::Unproved;
pub use check::{CheckError, check};
pub(crate) use severity::{LlvmError, Severity};
pub(crate) use step::{Entry, LooseEnd, StateRow, Validity};
pub use step::{Phase, Step};

use crate::syntax::Document;

/// The observer of a transformation.
#[derive(Clone, Debug)]
pub struct Trace {
    steps: Option<Vec<Step>>,
    depth: u8,
}

impl Trace {
    /// Records nothing, and costs nothing.
    pub fn off() -> Self {
        Self { steps: None, depth: 0 }
    }

    /// Records every step.
    pub fn recording() -> Self {
        Self { steps: Some(Vec::new()), depth: 0 }
    }

    /// Whether steps are recorded.
    pub fn is_recording(&self) -> bool {
        self.steps.is_some()
    }

    /// Records the step that `describe` gives. If nothing is recorded, that is not called.
    pub fn record(&mut self, describe: impl FnOnce() -> Step) {
        if let Some(steps) = &mut self.steps {
            steps.push(Step { depth: self.depth, ..describe() });
        }
    }

    /// The step that was recorded last.
    pub fn last(&self) -> Option<&Step> {
        self.steps.as_ref()?.last()
    }

    /// Runs `phases` as parts of the step that was recorded last.
    pub fn nested<R>(&mut self, phases: impl FnOnce(&mut Self) -> R) -> R {
        self.depth += 1;
        let result = phases(self);
        self.depth -= 1;
        result
    }

    /// Validates all edits of `document`, as the last step.
    pub fn check(&mut self, document: &Document) -> Result<(), CheckError> {
        let outcome = check(document);
        let last = self.last().cloned();
        let note = match &outcome {
            Ok(()) if last.is_none() => "Nothing was changed, so there is nothing to check.".into(),
            Ok(()) => "The result was printed, read again and followed through each new call: the same operations \
                       meet the same values and reach the same blocks as before."
                .into(),
            Err(error) => format!("The result is wrong, and will not be written: {error}."),
        };
        let step = Step::new(Phase::CHECK, document, note);
        self.record(|| match last {
            Some(last) => Step { functions: last.functions, blocks: last.blocks, state: last.state, ..step },
            None => step,
        });
        outcome
    }

    /// The steps, in order.
    pub fn into_steps(self) -> Vec<Step> {
        self.steps.unwrap_or_default()
    }
}
