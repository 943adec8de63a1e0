//! Function merging as a transformation. Each pair is a part.

use std::borrow::Borrow;

use super::applied::Applied;
use super::command::{Command, Program};
use super::interface::Transform;
use crate::merging::{self, FunctionPair, Merging};
use crate::progress::{Cancelled, Progress};
use crate::syntax::{Document, Global};
use crate::trace::{Phase, Trace};
use crate::wording::{Tense, effect};

/// Carries out a [`Merging`], which `M` owns, shares or borrows.
#[derive(Clone, Debug)]
pub struct Merge<M> {
    merging: M,
    /// The index of the one pair that was asked for, or else all winners are merged.
    only: Option<usize>,
}

impl<M: Borrow<Merging>> Merge<M> {
    /// All pairs that have won.
    pub fn winners(merging: M) -> Self {
        Self { merging, only: None }
    }

    /// The best pair of one function, even if it does not pay; or why there is none.
    pub fn function(merging: M, function: Global) -> Result<Self, String> {
        let plan = merging.borrow();
        let pair = plan.pairs_of(function).find(|&index| plan.pairs()[index].may_be_forced());
        pair.ok_or_else(|| plan.outcome(function)).map(|pair| Self { merging, only: Some(pair) })
    }

    /// What each part merges.
    pub fn pairs(&self) -> &[FunctionPair] {
        let merging = self.merging.borrow();
        self.only.map_or(merging.winners(), |index| &merging.pairs()[index..=index])
    }
}

impl<M: Borrow<Merging> + Send + Sync> Transform for Merge<M> {
    fn phases() -> Vec<Phase> {
        merging::PHASES.to_vec()
    }

    fn title(&self) -> String {
        match self
            .only
            .map(|_| self.pairs()[0].functions.map(|function| self.merging.borrow().document().title(function)))
        {
            Some([first, second]) => format!("merge {first} and {second}"),
            None => "merge the module's similar functions".into(),
        }
    }

    fn input(&self) -> &Document {
        self.merging.borrow().document()
    }

    fn hosts_by_part(&self) -> Vec<Vec<Global>> {
        self.pairs().iter().map(|pair| pair.functions.into_iter().chain(pair.callers()).collect()).collect()
    }

    fn apply(&self, parts: &[usize], _: &Progress, trace: &mut Trace) -> Result<Applied, Cancelled> {
        let pairs: Vec<_> = parts.iter().map(|part| part + self.only.unwrap_or(0)).collect();
        Ok(Applied::new(self.merging.borrow().rewrite(&pairs, trace)))
    }

    /// The plan is made anew, as the command line would.
    fn on_slice(&self, slice: &Document, progress: &Progress) -> Result<Box<dyn Transform>, Cancelled> {
        Ok(Box::new(Merge::winners(Merging::new(slice, self.merging.borrow().options(), progress)?)))
    }

    fn estimate(&self) -> Option<String> {
        Some(effect(self.pairs().iter().map(|pair| pair.cost.gain()).sum(), "byte", Tense::Present))
    }

    fn command_line(&self) -> Option<Command> {
        let name = |_| self.input().name_text("@", self.input().name(self.pairs()[0].functions[0]));
        let arguments = self.only.map(name).map(|name| format!("--function={name}")).into_iter().collect();
        Some(Command { purpose: "Merge the functions", program: Program::Batch("merge"), arguments })
    }
}
