//! The plan in words: as steps, as answers and as a report.

use serde::Serialize;

use super::plan::{Fate, PlannedLoop, Rolling};
use super::runs::{Induction, Variable};
use crate::outline::findings::Cost;
use crate::syntax::{Document, Global};
use crate::trace::{Phase, StateRow, Step};
use crate::wording::{Tense, counted, effect};

/// The version of the report's format.
const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Before,
    Find,
    Split,
    Loop,
}

/// The phases of rolling, in order.
pub const PHASES: [Phase; 5] = [
    Phase::BEFORE,
    Phase { name: "find", title: "Find the iterations" },
    Phase { name: "split", title: "Split the block" },
    Phase { name: "loop", title: "Make the loop" },
    Phase::CHECK,
];

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    runs: Vec<RunReport<'a>>,
}

#[derive(Serialize)]
struct RunReport<'a> {
    function: String,
    line: usize,
    iterations: usize,
    /// Those of one iteration.
    instructions: usize,
    fate: &'static str,
    why: String,
    gain: i64,
    cost: &'a Cost,
}

impl Rolling {
    fn line(&self, planned: &PlannedLoop) -> usize {
        let span =
            self.document().function(planned.function).ok().and_then(|it| it[planned.run.insts[0]].origin.span());
        span.map_or(0, |span| self.document().line_of(span.start))
    }

    /// One line on a run: its size and its place.
    pub fn headline(&self, planned @ PlannedLoop { run, function, .. }: &PlannedLoop) -> String {
        let (instructions, title) = (counted(run.period, "instruction"), self.document().title(*function));
        format!("{} iterations of {instructions} in {title}, from line {}", run.iterations(), self.line(planned))
    }

    /// A run's fate, as a clause.
    pub fn explain(&self, planned: &PlannedLoop) -> String {
        let effect = effect(planned.cost.gain(), "byte", Tense::Present);
        match planned.fate {
            Fate::Rolled => format!("rolled into a loop, which {effect}"),
            Fate::Unprofitable => format!("not rolled, as that {effect}"),
            Fate::Excluded => "not rolled, as some of its code is excluded".into(),
            Fate::Host(barrier) => format!("not rolled, as its function {}", barrier.predicate()),
            Fate::Hot => {
                "not rolled, as its function is compiled for speed, or is hot (--slowdown 100 allows it)".into()
            }
            Fate::Spared => "not rolled, as the link showed a swollen stack frame".into(),
            Fate::FailedCheck => "not rolled, as the result was not proved right".into(),
        }
    }

    /// What became of a function, as a sentence.
    pub fn outcome(&self, function: Global) -> String {
        let (title, fates) = (self.document().title(function), self.loops_of(function).map(|it| self.loops()[it].fate));
        let fates = Vec::from_iter(fates);
        match fates.iter().filter(|&&fate| fate == Fate::Rolled).count() {
            _ if fates.is_empty() => format!(
                "{title} has no run: no code that stands three times in a row, and differs only in integers that grow evenly."
            ),
            rolled => format!("{title} has {}, and gets {}.", counted(fates.len(), "run"), counted(rolled, "loop")),
        }
    }

    /// The whole plan, for JSON.
    pub fn report(&self) -> impl Serialize + '_ {
        let of_run = |planned| {
            let PlannedLoop { function, fate, cost, run } = planned as &PlannedLoop;
            RunReport {
                function: self.document().pool.spelling(self.document().name(*function)).into(),
                line: self.line(planned),
                iterations: run.iterations(),
                instructions: run.period,
                fate: fate.into(),
                why: self.explain(planned),
                gain: cost.gain(),
                cost,
            }
        };
        Report { version: VERSION, runs: self.loops().iter().map(of_run).collect() }
    }

    pub(super) fn step(&self, planned: &PlannedLoop, document: &Document, stage: Stage) -> Step {
        let (run, global) = (&planned.run, planned.function);
        let note = match stage {
            Stage::Before => format!("There are {}.", self.headline(planned)),
            Stage::Find => format!(
                "Each operand stays the same, comes from the same iteration or the one before, or is an integer that grows evenly. The estimate is that a loop {}.",
                effect(planned.cost.gain(), "byte", Tense::Present)
            ),
            Stage::Split => "The run gets a block of its own.".into(),
            Stage::Loop => format!(
                "The last iteration stays as the loop's body, with {} for what changes. It keeps only the flags and the metadata that all had.",
                counted(run.variables().len(), "phi")
            ),
        };
        let body = document.function(global).ok().filter(|_| matches!(stage, Stage::Split | Stage::Loop));
        let blocks = Vec::from_iter(body.map(|function| (global, function.block_of(run.last_iteration()[0]))));
        let state = if stage == Stage::Before { Vec::new() } else { self.state(planned) };
        Step { functions: vec![global], blocks, state, ..Step::new(PHASES[stage as usize], document, note) }
    }

    fn state(&self, PlannedLoop { function, cost, run, .. }: &PlannedLoop) -> Vec<StateRow> {
        let Ok(function) = self.document().function(*function) else { return Vec::new() };
        let variable = |variable| match variable {
            Variable::Induction(Induction { start, step, .. }) => format!("from {start} in steps of {step}"),
            Variable::Carried { offset, .. } => format!("{} is carried", function.local_text(run.insts[offset])),
        };
        let bytes = cost.items.iter().map(|item| format!("{:+} {}", item.gain, item.what));
        vec![StateRow::new("variables", run.variables().into_iter().map(variable)), StateRow::new("bytes", bytes)]
    }
}
