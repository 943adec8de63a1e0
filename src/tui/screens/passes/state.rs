//! The state of the Passes screen: the chosen function and step.

use std::sync::Arc;

use super::contents::Contents;
use super::pages::Pages;
use crate::pair::Side;
use crate::passes::{Effect, FunctionId, History, Verified};
use crate::toolchain::LogFile;
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::widgets::pair::PairView;
use crate::tui::widgets::{Cursor, Panes};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pane {
    Functions,
    Passes,
    Side(Side),
}

impl Default for Pane {
    fn default() -> Self {
        Self::Side(Side::After)
    }
}

/// The state of the screen.
#[derive(Default)]
pub struct Passes {
    pub(super) contents: Option<Arc<Contents>>,
    pub(super) followed: Derived<ByAddress<LogFile>>,
    pub(super) functions: Cursor,
    /// The last function's stays in view until that of the chosen one is made.
    pub(super) walk: Option<Walk>,
    pub(super) asked: Derived<(ByAddress<LogFile>, FunctionId, usize)>,
    /// Where the next walk starts, if not at its first step.
    pub(super) start: Option<Start>,
    /// On one of the listed steps.
    pub(super) steps: Cursor,
    pub(super) shows_idle: bool,
    pub(super) pages: Pages,
    pub(super) view: PairView,
    pub(super) panes: Panes<Pane>,
    /// Whether the user has chosen a function, so that the screen does not choose another.
    pub(super) is_steered: bool,
}

/// The steps of one function.
pub struct Walk {
    pub history: Arc<History>,
    /// The index of the function among those of the log.
    pub function: usize,
    /// What the verifier says after each step, once that is known.
    pub verified: Option<Vec<Verified>>,
    /// The indices of the steps that show in the list.
    pub listed: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum Start {
    Step(usize),
    End,
}

impl Passes {
    /// The index of the chosen step.
    pub(super) fn step(&self) -> Option<usize> {
        self.walk.as_ref()?.listed.get(self.steps.at).copied()
    }

    /// Chooses the step with this index, or the last one before it that is listed.
    pub(super) fn go_to_step(&mut self, step: usize) {
        let listed = self.walk.as_ref().map_or(&[][..], |walk| &walk.listed);
        self.steps.at = listed.partition_point(|&other| other <= step).saturating_sub(1);
    }

    pub(super) fn choose_function(&mut self, index: usize) {
        (self.functions.at, self.is_steered) = (index, true);
    }

    /// Lists the steps anew, and stays at the chosen one.
    pub(super) fn list_steps(&mut self, step: usize) {
        if let Some(Walk { history, listed, .. }) = &mut self.walk {
            let is_listed = |&index: &usize| self.shows_idle || history.steps[index].effect != Effect::Idle;
            *listed = (0..history.steps.len()).filter(is_listed).collect();
        }
        self.go_to_step(step);
    }
}

impl Walk {
    /// What the verifier says after a step, if that is known.
    pub fn verified(&self, step: usize) -> Option<&Verified> {
        self.verified.as_ref()?.get(step)
    }

    /// The index of the first step whose result is invalid.
    pub fn first_broken(&self) -> Option<usize> {
        self.verified.as_ref()?.iter().position(Verified::is_broken)
    }
}
