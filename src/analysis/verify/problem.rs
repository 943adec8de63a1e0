//! A broken rule, and its place.

use crate::ir::{Block, Function, Inst};
use crate::syntax::Diagnostic;

/// Nothing, or what is wrong.
pub(super) type Outcome = Result<(), String>;

#[inline]
pub(super) fn require(holds: bool, message: &str) -> Outcome {
    if holds { Ok(()) } else { Err(message.into()) }
}

/// A broken rule.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Problem {
    pub site: Site,
    pub message: String,
}

/// What something is said of.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Site {
    Inst(Inst),
    Block(Block),
    Edge(Block, Block),
}

impl Site {
    /// The block that it is in, or that the edge leaves.
    pub fn block(self, function: &Function) -> Block {
        match self {
            Self::Inst(inst) => function.block_of(inst),
            Self::Block(block) | Self::Edge(block, _) => block,
        }
    }

    /// The instruction, or the branch that makes the edge.
    pub fn inst(self, function: &Function) -> Option<Inst> {
        match self {
            Self::Inst(inst) => Some(inst),
            Self::Edge(from, _) => function.terminator(from),
            Self::Block(_) => None,
        }
    }

    /// `message`, placed where this stands in the file.
    pub fn diagnostic(self, function: &Function, message: impl Into<String>) -> Diagnostic {
        let origin =
            self.inst(function).map_or_else(|| function[self.block(function)].origin, |inst| function[inst].origin);
        Diagnostic::new(origin.span().or(function.header.origin.span()).unwrap_or_default(), message)
    }
}
