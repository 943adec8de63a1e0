//! A transformation that was recorded.

use std::ops::RangeInclusive;

use anyhow::Result;

use crate::ir::Inst;
use crate::syntax::Global;
use crate::trace::{Step, Trace};
use crate::tui::jobs::Control;
use crate::tui::subject::{Subject, Transformed};

/// The phases of a subject, and what they come to.
pub struct Walk {
    pub subject: Subject,
    /// There is at least one.
    pub steps: Vec<Step>,
    /// The instructions that it starts from, unless it takes whole blocks.
    pub ranges: Vec<(Global, RangeInclusive<Inst>)>,
    /// Whether it takes code from more than one function.
    pub has_several_hosts: bool,
    /// The module that it gives, or why that is not to be used.
    pub result: Result<Transformed, String>,
}

impl Walk {
    /// Applies the subject. That is an error only if it fails before its first phase.
    pub fn record(subject: Subject, control: &Control) -> Result<Self> {
        let mut trace = Trace::recording();
        let (result, steps) = (subject.apply(control, &mut trace), trace.into_steps());
        if steps.is_empty() {
            return result.and_then(|_| anyhow::bail!("There is nothing to step through"));
        }
        let (ranges, has_several_hosts) = (subject.transform.ranges(), subject.transform.hosts().len() > 1);
        Ok(Self { subject, steps, ranges, has_several_hosts, result: result.map_err(|error| error.to_string()) })
    }
}
