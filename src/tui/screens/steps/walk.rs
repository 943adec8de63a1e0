//! A transformation that was recorded.

use std::ops::RangeInclusive;

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::ir::{Block, Inst};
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

    /// The indices of the later steps that do something, the nearest first.
    pub fn busy_after(&self, index: usize) -> impl Iterator<Item = usize> {
        (index + 1..self.steps.len()).filter(|&index| self.is_busy(index))
    }

    /// The same for the earlier ones.
    pub fn busy_before(&self, index: usize) -> impl Iterator<Item = usize> {
        (0..index).rev().filter(|&index| self.is_busy(index))
    }

    fn is_busy(&self, index: usize) -> bool {
        !self.steps[index].idle || !self.steps[index].llvm_errs.is_empty() || index + 1 == self.steps.len()
    }

    /// The blocks of a function that the region branched to when it was last there, up to the step at `index`.
    pub fn exits_before(&self, index: usize, global: Global) -> Vec<Block> {
        let exits = |step: &Step| {
            let (function, blocks) =
                (step.document.function(global).ok()?, step.blocks.iter().filter(|it| it.0 == global));
            let region: FxHashSet<_> = blocks.map(|&(_, block)| block).collect();
            let successors = region.iter().flat_map(|&block| function.successors(block));
            (!region.is_empty()).then(|| successors.filter(|block| !region.contains(block)).collect())
        };
        self.steps[..=index].iter().rev().find_map(exits).unwrap_or_default()
    }
}
