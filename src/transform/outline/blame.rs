//! Tracing what is wrong in the result of LLVM's outliner back to a group, and to the bug that explains it.
//!
//! A fault lies in a new function, or shows in a caller that gets a wrong value back from one. That function's
//! [origin](super::provenance) is the group, and the bug is one of the group's hazards that leads to this kind of fault.

use rustc_hash::FxHashMap;

use super::provenance::{calls_of_new_functions, origins};
use crate::outline::{Hazard, Survey};
use crate::pair::{Cause, Discrepancy, Location, Pair, validate};
use crate::syntax::{Diagnostic, Global};
use crate::trace::Severity;

/// One fault in the result of LLVM's outliner.
#[derive(Clone, Debug)]
pub struct Blame {
    /// What kind of fault it is.
    pub cause: Cause,
    /// What is wrong and where, as in "@outlined_ir_func_3: a register cannot be part of a constant".
    pub message: String,
    /// The functions of the result that show it.
    pub functions: Vec<Global>,
    /// The index of the finding that it comes from, if that can be told.
    pub group: Option<usize>,
    /// The bug that explains it, if that is a known one. It names the phase.
    pub hazard: Option<Hazard>,
}

/// The faults in what LLVM made of the module of `survey`, which has the `llvm` policy: the gravest first, and one for
/// each group. `errors` are those that the verifier finds in the later module of `pair`.
pub fn blame(survey: &Survey, pair: &Pair, errors: &[Diagnostic]) -> Vec<Blame> {
    let (tracer, after) = (Tracer { survey, pair, origins: origins(survey, pair) }, pair.after());
    let invalid = errors.iter().map(|error| {
        let place = after.global_at(error.span.start).map(|global| Location { global, inst: None });
        let discrepancy =
            Discrepancy { cause: Cause::Invalid, message: error.message.clone(), before: None, after: place };
        tracer.blame(None, &discrepancy)
    });
    let validated = validate(pair);
    let unproved =
        validated.iter().filter(|it| it.after.is_some()).filter_map(|it| Some((it.after, it.outcome.discrepancy()?)));
    let wrong = unproved.filter(|(_, discrepancy)| discrepancy.cause != Cause::Invalid || errors.is_empty());
    let mut all: Vec<_> = invalid.chain(wrong.map(|(function, it)| tracer.blame(function, it))).collect();
    all.sort_by_key(|blame| (blame.cause, blame.group.is_none(), blame.group));
    let mut is_told = vec![false; survey.findings().len()];
    all.retain(|blame| blame.group.is_none_or(|group| !std::mem::replace(&mut is_told[group], true)));
    all
}

struct Tracer<'a> {
    survey: &'a Survey,
    pair: &'a Pair,
    origins: FxHashMap<Global, usize>,
}

impl Tracer<'_> {
    /// `validated` is the function of the result whose proof failed.
    fn blame(&self, validated: Option<Global>, discrepancy: &Discrepancy) -> Blame {
        let (after, cause) = (self.pair.after(), discrepancy.cause);
        let place = discrepancy.after.or(validated.map(|global| Location { global, inst: None }));
        let is_inside = place.is_some_and(|place| self.origins.contains_key(&place.global) && place.inst.is_some());
        let suspects = place.map(|place| self.suspects(place)).unwrap_or_default();
        let groups: Vec<_> = suspects.iter().filter_map(|function| self.origins.get(function).copied()).collect();
        let explained = groups.iter().find_map(|&group| {
            let mut hazards = self.survey.findings()[group].all_hazards().into_iter();
            Some((group, hazards.find(|&hazard| explains(hazard, cause, is_inside))?))
        });
        let (group, hazard) = explained.unzip();
        let group = group.or(groups.first().copied().filter(|_| suspects.len() == 1));

        let mut functions: Vec<_> = place.map(|place| place.global).into_iter().chain(validated).collect();
        functions.dedup();
        let name = functions.first().map(|&global| after.name_text("@", after.name(global)) + ": ");
        Blame { cause, message: name.unwrap_or_default() + &discrepancy.message, functions, group, hazard }
    }

    /// The new functions that a fault at this place may come from, the likeliest first: the one that it is in or
    /// calls, or else all that its function calls, going upwards from it.
    fn suspects(&self, Location { global, inst }: Location) -> Vec<Global> {
        if self.pair.predecessor(global).is_none() {
            return vec![global];
        }
        let Ok(function) = self.pair.after().function(global) else { return Vec::new() };
        let calls: Vec<_> = calls_of_new_functions(self.pair, function).collect();
        if let Some(&(_, callee)) = calls.iter().find(|(call, _)| Some(*call) == inst) {
            return vec![callee];
        }
        // A function that was just parsed has its ids in layout order.
        let (above, below) = calls.split_at(calls.partition_point(|&(call, _)| Some(call) < inst));
        let mut callees: Vec<_> = above.iter().rev().chain(below).map(|&(_, callee)| callee).collect();
        callees.dedup();
        callees
    }
}

/// Whether `hazard` leads to a fault of this kind, which is or is not at an instruction inside the new function.
fn explains(hazard: Hazard, cause: Cause, is_inside: bool) -> bool {
    use Hazard::*;
    match cause {
        Cause::Invalid => hazard.severity() == Severity::InvalidIr || hazard == Crossing,
        Cause::Behaviour => hazard.severity() == Severity::WrongResult,
        Cause::Attribute if is_inside => matches!(hazard, PoisonFlags | CallShape),
        Cause::Attribute => matches!(hazard, HostAttributes | HostClass | Recursion),
        Cause::Legality => matches!(
            hazard,
            ImmediateOperand
                | FixedOperand
                | Frame
                | PinnedCall
                | TailCall
                | Crossing
                | LocalConstant
                | Helper
                | Recursion
        ),
        Cause::Unmatched => hazard.severity() <= Severity::WrongResult || hazard == CallShape,
    }
}
