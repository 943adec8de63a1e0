//! The verifier. It trusts no cache, gathers every problem, and ties each to an instruction or a block.
//!
//! The rules: terminators, phis against predecessors, dominance and pads ([`flow`]); operand and return types,
//! `immarg` and block addresses ([`types`]). The parser has already matched each operand with its definition.

mod flow;
mod types;

use rayon::prelude::*;

use crate::ir::{Block, Function, Inst};
use crate::syntax::{Diagnostic, Document, Global};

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

/// All that is wrong with `function`.
pub fn verify(document: &Document, function: &Function) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut report = |site, message| problems.push(Problem { site, message });
    flow::verify(function, &mut report);
    for inst in function.all_insts() {
        if let Err(message) = types::verify(document, function, &function[inst]) {
            report(Site::Inst(inst), message);
        }
    }
    problems
}

/// All that is wrong with the text of one function in the file.
pub fn verify_function(document: &Document, global: Global) -> Vec<Diagnostic> {
    let mut parsed = document.parse(global);
    if let Some(function) = &parsed.function {
        let problems = verify(document, function).into_iter();
        parsed.errors.extend(problems.map(|problem| problem.site.diagnostic(function, problem.message)));
    }
    parsed.errors
}

/// All that is wrong with a module's text, in file order.
pub fn verify_module(document: &Document) -> Vec<Diagnostic> {
    let of_function = |global| verify_function(document, global);
    let definitions = document.by_size(document.definitions());
    let (mut errors, others): (Vec<_>, _) =
        rayon::join(|| definitions.flat_map_iter(of_function).collect(), || document.check_items());
    errors.extend(others);
    errors.sort_by_key(|error| error.span);
    errors
}
