//! The verifier. It trusts no cache, gathers every problem, and ties each to an instruction or a block.
//!
//! It has two levels, since the outliner verifies every function before and after it changes it:
//!
//! - [`verify`] takes a function in any state, and has the rules that a rewrite relies on or could break. Those are
//!   terminators, phis and dominance ([`flow`]), and the types of each instruction ([`operations`], [`memory`],
//!   [`exceptions`], [`calls`]).
//! - [`verify_function`] and [`verify_module`] take text, and add the rules that look into the rest of the module
//!   ([`written`]). Those are [`headers`], [`attributes`], [`callees`] with [`intrinsics`], [`references`],
//!   [`attachments`] and [`debug`] info.
//!
//! The parser has already matched each operand with its definition, and each constant with its type. Where the
//! releases of LLVM differ, whatever one of them accepts is right.

mod attachments;
mod attributes;
mod callees;
mod calls;
mod debug;
mod exceptions;
mod flow;
mod headers;
mod memory;
mod operations;
mod references;
mod written;

pub use self::written::{verify_function, verify_module, verify_parsed};
use crate::ir::{Block, Function, Inst};
use crate::syntax::{Diagnostic, Document};

/// Nothing, or what is wrong.
type Outcome = Result<(), String>;

#[inline]
fn require(holds: bool, message: &str) -> Outcome {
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

/// All that is wrong with the control flow and the types of `function`.
pub fn verify(document: &Document, function: &Function) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut report = |site, message| problems.push(Problem { site, message });
    flow::verify(function, &mut report);
    for inst in function.all_insts() {
        if let Err(message) = operations::verify(document, function, inst) {
            report(Site::Inst(inst), message);
        }
    }
    problems
}
