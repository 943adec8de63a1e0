//! What the verifier says of a dump. It sees one function, and none of the declarations and the metadata that this names.

use std::sync::Arc;

use rayon::prelude::*;

use super::history::History;
use super::step::Effect;
use super::version::{Extent, Version};
use crate::analysis::{Problem, Site, verify, verify_flow, verify_parsed};
use crate::ir::{Block, Function, Inst, Op, printable};
use crate::syntax::{Diagnostic, Document, Parsed};

/// What the verifier says of the version after a step.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Verified {
    /// It finds no fault.
    Valid,
    /// It finds this one first.
    Broken {
        /// What is wrong.
        message: String,
        /// The line that has the fault.
        code: String,
        /// Its instruction, if the function parses and has one there.
        inst: Option<Inst>,
    },
    /// It cannot tell, for this reason.
    Unchecked(&'static str),
}

impl Verified {
    /// Whether there is a fault.
    pub fn is_broken(&self) -> bool {
        matches!(self, Self::Broken { .. })
    }
}

impl std::fmt::Display for Verified {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Valid => write!(out, "valid"),
            Self::Broken { message, code, .. } => write!(out, "invalid: {message}, in `{code}`"),
            Self::Unchecked(reason) => write!(out, "not verified: {reason}"),
        }
    }
}

impl History {
    /// What the verifier says after each step. Each version is verified once.
    pub fn verify(&self) -> Vec<Verified> {
        let of_step = |index: usize| match (self.steps[index].effect, &self.steps[index].versions.after) {
            (Effect::Idle, _) => None,
            (Effect::NotPrinted, _) | (_, None) => Some(Verified::Unchecked("there is no dump")),
            (_, Some(version)) => Some(self.verify_version(version)),
        };
        let fresh: Vec<_> = (0..self.steps.len()).into_par_iter().map(of_step).collect();
        let inherited = |index: usize| self.steps[index].base.and_then(|base| fresh[base].clone());
        (0..fresh.len())
            .map(|index| fresh[index].clone().or_else(|| inherited(index)).unwrap_or(Verified::Valid))
            .collect()
    }

    fn verify_version(&self, version: &Version) -> Verified {
        if version.extent == Extent::Machine {
            return Verified::Unchecked("it is machine IR");
        }
        let document = version.open(&self.types, Arc::default());
        let Some(global) = document.definitions().next() else { return Verified::Unchecked("it does not parse") };
        let function = document.function(global);
        let faults = match function {
            Ok(function) if let Some(fault) = terminator_within(function) => {
                return broken(&document, Some(function), fault);
            }
            Ok(function) => faults(&document, function, &version.extent),
            Err(errors) => errors.into(),
        };
        // Without the definition of a struct, its fields and its size are not known.
        let faults = match function {
            _ if faults.is_empty() || !document.lacks_types(global) => faults,
            Ok(function) => placed(function, verify_flow(function), &version.extent),
            Err(_) => return Verified::Unchecked("no dump of the module defines its types"),
        };
        faults
            .into_iter()
            .next()
            .map_or(Verified::Valid, |fault| broken(&document, function.ok().map(|it| &**it), fault))
    }
}

fn broken(document: &Document, function: Option<&Function>, Diagnostic { span, message, .. }: Diagnostic) -> Verified {
    let line = document.line_span(document.line_of(span.start)).unwrap_or(span);
    let at = |function: &Function| function.all_insts().find(|&inst| function[inst].origin.span() == Some(span));
    let code = printable(document.text()[line.range()].trim_ascii()).into_owned();
    Verified::Broken { message, code, inst: function.and_then(at) }
}

/// The parser starts a new block after each terminator, but a dump has a label wherever one really starts.
fn terminator_within(function: &Function) -> Option<Diagnostic> {
    let lacks_label = |&block: &Block| function[block].origin.span().is_some_and(|span| span.start == span.end);
    let terminator = function.terminator(function.previous_block(function.blocks().skip(1).find(lacks_label)?)?)?;
    Some(Site::Inst(terminator).diagnostic(function, "this terminator is in the middle of its block"))
}

fn faults(document: &Document, function: &Function, extent: &Extent) -> Vec<Diagnostic> {
    if *extent != Extent::Function {
        return placed(function, verify(document, function), extent);
    }
    let mut parsed = Parsed { function: Some(function.clone()), errors: Vec::new() };
    verify_parsed(document, &mut parsed);
    parsed.errors
}

/// The problems that are not owed to what a loop's dump leaves out.
fn placed(function: &Function, mut problems: Vec<Problem>, extent: &Extent) -> Vec<Diagnostic> {
    if let Extent::Loop { complete, .. } = extent {
        problems.retain(|Problem { site, .. }| {
            let label = function.local_text(site.block(function));
            complete.iter().any(|it| *it == label[1..])
                && site.inst(function).is_none_or(|it| function[it].op != Op::Ret)
        });
    }
    problems.into_iter().map(|problem| problem.site.diagnostic(function, problem.message)).collect()
}
