//! What is known after one phase.

use std::fmt;

use super::severity::LlvmError;
use crate::analysis::{Problem, verify};
use crate::ir::{Block, Value};
use crate::syntax::{Document, Global};
use crate::wording::{counted, listed};

/// One stage of a transformation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Phase {
    /// What `--stop-after` calls it.
    pub name: &'static str,
    /// What a list of phases calls it.
    pub title: &'static str,
}

impl Phase {
    /// The first step of every transformation.
    pub const BEFORE: Self = Self { name: "before", title: "Before" };
    /// The last step of every transformation.
    pub const CHECK: Self = Self { name: "check", title: "Check" };
}

/// The module and the engine's state after a phase. Ids of blocks and instructions hold from step to step.
#[derive(Clone, Debug)]
pub struct Step {
    /// The phase that has just run.
    pub phase: Phase,
    /// 0, or 1 for a part of the last step above it with depth 0.
    pub depth: u8,
    /// Whether this input gave the phase nothing to do.
    pub idle: bool,
    /// What the phase did to this input, and why, in a sentence or two.
    pub note: String,
    /// What LLVM 22 would have got wrong here, the gravest first.
    pub llvm_errs: Vec<LlvmError>,
    /// The engine's live state.
    pub state: Vec<StateRow>,
    /// The whole module.
    pub document: Document,
    /// The functions to show: the caller, then the new function once there is one.
    pub functions: Vec<Global>,
    /// Where the region's blocks are now.
    pub blocks: Vec<(Global, Block)>,
    /// What is unfinished by design.
    pub loose_ends: Vec<LooseEnd>,
}

/// One part of the engine's state, such as the inputs.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct StateRow {
    pub label: String,
    pub entries: Vec<Entry>,
}

/// One item of a [`StateRow`].
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Entry {
    /// What to show.
    pub text: String,
    /// The value or block that it speaks of.
    pub subject: Option<(Global, Value)>,
}

/// A function that a later phase will make valid again.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct LooseEnd {
    /// The function, which is not verified meanwhile.
    pub function: Global,
    /// What is missing, as a clause: "the caller's edges are not yet rewired".
    pub what: &'static str,
}

/// Whether the functions of a step are valid IR.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Validity {
    Valid,
    /// All but these loose ends is valid.
    Unfinished(String),
    Broken(Vec<(Global, Problem)>),
}

impl Step {
    /// A busy step that shows nothing but its note.
    pub fn new(phase: Phase, document: &Document, note: String) -> Self {
        let (llvm_errs, state, functions, blocks, loose_ends) = Default::default();
        let document = document.clone();
        Self { phase, depth: 0, idle: false, note, llvm_errs, state, document, functions, blocks, loose_ends }
    }

    /// The loose ends as one clause, if there are any.
    pub fn unfinished(&self) -> Option<String> {
        (!self.loose_ends.is_empty()).then(|| listed(self.loose_ends.iter().map(|end| end.what.into())))
    }

    /// Verifies the functions that are shown.
    pub fn validity(&self) -> Validity {
        let finished =
            self.functions.iter().filter(|&&global| self.loose_ends.iter().all(|end| end.function != global));
        let of_function = |&global| {
            let problems = self.document.function(global).map(|function| verify(&self.document, function));
            problems.into_iter().flatten().map(move |problem| (global, problem))
        };
        let problems: Vec<_> = finished.flat_map(of_function).collect();
        match self.unfinished() {
            _ if !problems.is_empty() => Validity::Broken(problems),
            Some(what) => Validity::Unfinished(what),
            None => Validity::Valid,
        }
    }
}

impl StateRow {
    /// How many regions of a group the state shows.
    pub(crate) const MOST_REGIONS: usize = 8;

    /// A last row for those of `count` regions that it leaves out.
    pub(crate) fn other_regions(count: usize) -> Option<Self> {
        (count > Self::MOST_REGIONS)
            .then(|| Self::new("not shown", [counted(count - Self::MOST_REGIONS, "more region")]))
    }

    /// A row of these entries.
    pub fn new(label: impl Into<String>, entries: impl IntoIterator<Item = impl Into<Entry>>) -> Self {
        Self { label: label.into(), entries: entries.into_iter().map(Into::into).collect() }
    }
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self { text, subject: None }
    }
}

impl fmt::Display for Validity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Valid => write!(out, "valid"),
            Self::Unfinished(what) => write!(out, "not valid yet, as {what}"),
            Self::Broken(problems) => {
                let messages = problems.iter().map(|(_, problem)| problem.message.clone());
                write!(out, "broken: {}", listed(messages))
            }
        }
    }
}
