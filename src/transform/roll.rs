//! Loop rolling as a transformation. Each run is a part.

use std::borrow::Borrow;
use std::ops::RangeInclusive;

use super::applied::Applied;
use super::command::{Command, Program};
use super::interface::Transform;
use crate::ir::Inst;
use crate::progress::{Cancelled, Progress};
use crate::rolling::{self, Fate, PlannedLoop, Rolling};
use crate::syntax::{Document, Global};
use crate::trace::{Phase, Trace};
use crate::wording::{Tense, effect};

/// Carries out a [`Rolling`], which `R` owns, shares or borrows.
#[derive(Clone, Debug)]
pub struct Roll<R> {
    rolling: R,
    /// The index of each part among the plan's runs.
    loops: Vec<usize>,
    /// The one function that was asked for.
    only: Option<Global>,
}

impl<R: Borrow<Rolling>> Roll<R> {
    /// All runs that have won.
    pub fn winners(rolling: R) -> Self {
        Self { loops: Vec::from_iter(0..rolling.borrow().winners().len()), rolling, only: None }
    }

    /// The winners in one function, or else its runs that do not pay; or why it has neither.
    pub fn function(rolling: R, function: Global) -> Result<Self, String> {
        let plan = rolling.borrow();
        let with_fate = |fate| Vec::from_iter(plan.loops_of(function).filter(|&it| plan.loops()[it].fate == fate));
        let loops = [Fate::Rolled, Fate::Unprofitable].map(with_fate).into_iter().find(|it| !it.is_empty());
        let first = plan.loops_of(function).next();
        match (loops, first) {
            (Some(loops), _) => Ok(Self { rolling, loops, only: Some(function) }),
            (None, Some(run)) => {
                Err(format!("{} are {}.", plan.headline(&plan.loops()[run]), plan.explain(&plan.loops()[run])))
            }
            (None, None) => Err(plan.outcome(function)),
        }
    }

    /// What each part rolls.
    pub fn loops(&self) -> impl Iterator<Item = &PlannedLoop> {
        self.loops.iter().map(|&index| &self.rolling.borrow().loops()[index])
    }
}

impl<R: Borrow<Rolling> + Send + Sync> Transform for Roll<R> {
    fn phases() -> Vec<Phase> {
        rolling::PHASES.to_vec()
    }

    fn title(&self) -> String {
        format!("roll the runs of {} into loops", self.only.map_or("the module".into(), |it| self.input().title(it)))
    }

    fn input(&self) -> &Document {
        self.rolling.borrow().document()
    }

    fn hosts_by_part(&self) -> Vec<Vec<Global>> {
        self.loops().map(|it| vec![it.function]).collect()
    }

    fn ranges(&self) -> Vec<(Global, RangeInclusive<Inst>)> {
        self.loops().map(|it| (it.function, it.run.insts[0]..=it.run.insts[it.run.insts.len() - 1])).collect()
    }

    fn apply(&self, parts: &[usize], _: &Progress, trace: &mut Trace) -> Result<Applied, Cancelled> {
        let loops = Vec::from_iter(parts.iter().map(|&part| self.loops[part]));
        Ok(Applied::new(self.rolling.borrow().rewrite(&loops, trace)))
    }

    /// The plan is made anew, as the command line would.
    fn on_slice(&self, slice: &Document, progress: &Progress) -> Result<Box<dyn Transform>, Cancelled> {
        Ok(Box::new(Roll::winners(Rolling::new(slice, self.rolling.borrow().options(), progress)?)))
    }

    fn estimate(&self) -> Option<String> {
        Some(effect(self.loops().map(|it| it.cost.gain()).sum(), "byte", Tense::Present))
    }

    fn command_line(&self) -> Option<Command> {
        let argument = |function| format!("--function={}", self.input().name_text("@", self.input().name(function)));
        let arguments = Vec::from_iter(self.only.map(argument));
        Some(Command { purpose: "Roll the loops", program: Program::Batch("roll"), arguments })
    }
}
