//! Verifying a function in any state.

use super::problem::{Problem, Site};
use super::{flow, operations};
use crate::ir::Function;
use crate::syntax::{Document, Global};

/// All that is wrong with the control flow and the types of `function`.
pub fn verify(document: &Document, function: &Function) -> Vec<Problem> {
    let mut problems = verify_flow(function);
    for inst in function.all_insts() {
        if let Err(message) = operations::verify(document, function, inst) {
            problems.push(Problem { site: Site::Inst(inst), message });
        }
    }
    problems
}

/// All that is wrong with its terminators, its phis and its dominance.
pub(crate) fn verify_flow(function: &Function) -> Vec<Problem> {
    let mut problems = Vec::new();
    flow::verify(function, &mut |site, message| problems.push(Problem { site, message }));
    problems
}

/// Whether a function parses and [`verify`] finds nothing in it. One that has not been edited is verified only once.
pub(crate) fn is_valid(document: &Document, global: Global) -> bool {
    let judge = || document.function(global).is_ok_and(|function| verify(document, function).is_empty());
    document.validity(global).map_or_else(judge, |known| *known.get_or_init(judge))
}
