//! Tracing what is wrong in the result of LLVM's outliner back to a group, and to the bug that explains it.
//!
//! The `llvm` policy makes LLVM's choices, but leaves out what is unsound, so its functions may have other numbers.
//! A fault is therefore traced by its place in the input if it has one. A broken new function has none, and is known
//! by its callers: it comes from the group that has its members in just those functions.

use rustc_hash::FxHashMap;

use crate::outline::{Fate, Finding, Hazard, Member, Survey};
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
    let (tracer, after) = (Tracer::new(survey, pair), pair.after());
    let invalid = errors.iter().map(|error| {
        let place = after.global_at(error.span.start).map(|global| Location { global, inst: None });
        let discrepancy =
            Discrepancy { cause: Cause::Invalid, message: error.message.clone(), before: None, after: place };
        tracer.blame(None, &discrepancy)
    });
    let validated = validate(pair);
    let unproved = validated.iter().filter_map(|it| Some((it.after, it.outcome.discrepancy()?)));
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
    /// The new functions in their order, each with the function of the input that each of its calls stands in.
    callers: Vec<(Global, Vec<Global>)>,
}

impl<'a> Tracer<'a> {
    fn new(survey: &'a Survey, pair: &'a Pair) -> Self {
        let after = pair.after();
        let mut callers = FxHashMap::<Global, Vec<Global>>::default();
        after.read_ahead(after.definitions());
        for (global, host) in after.definitions().filter_map(|global| Some((global, pair.predecessor(global)?))) {
            let Ok(function) = after.function(global) else { continue };
            let callees =
                function.all_insts().filter_map(|inst| after.lookup(function[inst].callee_name(&after.pool)?));
            callees
                .filter(|&callee| pair.predecessor(callee).is_none())
                .for_each(|callee| callers.entry(callee).or_default().push(host));
        }
        let callers = after.definitions().filter_map(|global| Some((global, callers.remove(&global)?))).collect();
        Self { survey, pair, callers }
    }

    /// `function` is the one of the result that was validated.
    fn blame(&self, function: Option<Global>, discrepancy: &Discrepancy) -> Blame {
        let (after, place) = (self.pair.after(), discrepancy.after.map(|place| place.global));
        let group = place.and_then(|global| self.group_of(global)).or_else(|| self.group_at(discrepancy.before?));
        let mut functions: Vec<_> = place.into_iter().chain(function).collect();
        functions.dedup();
        let name = functions.first().map(|&global| after.name_text("@", after.name(global)) + ": ");
        let hazards = group.iter().flat_map(|&group| self.survey.findings()[group].all_hazards());
        let hazard = hazards.into_iter().find(|&hazard| explains(hazard, discrepancy.cause));
        Blame {
            cause: discrepancy.cause,
            message: name.unwrap_or_default() + &discrepancy.message,
            functions,
            group,
            hazard,
        }
    }

    /// The group that a new function comes from. Where several have the same callers, they come in the same order.
    fn group_of(&self, function: Global) -> Option<usize> {
        let position = self.callers.iter().position(|(global, _)| *global == function)?;
        let hosts = &self.callers[position].1;
        let earlier = self.callers[..position].iter().filter(|(_, others)| others == hosts).count();
        let host = |member: &Member| self.survey.window(member.candidate).body.global;
        let has_hosts = |(_, finding): &(usize, &Finding)| taken_by_llvm(finding).map(host).eq(hosts.iter().copied());
        Some(self.survey.findings().iter().enumerate().filter(has_hosts).nth(earlier)?.0)
    }

    /// The group that takes this instruction of the input.
    fn group_at(&self, Location { global, inst }: Location) -> Option<usize> {
        let body = self.survey.sequence().body_of(global)?;
        let index = body.index_of(inst?)?;
        let mut members = self.survey.overlapping(body.window(index..index + 1).into());
        let is_taken =
            |&(group, member): &(usize, Member)| taken_by_llvm(&self.survey.findings()[group]).any(|it| *it == member);
        Some(members.find(is_taken)?.0)
    }
}

/// The members that LLVM outlines: those that we do, those that are unsound, and any that these leave behind.
fn taken_by_llvm(finding: &Finding) -> impl Iterator<Item = &Member> {
    let has_unsound = finding.members.iter().any(|member| matches!(member.fate, Fate::Unsound { .. }));
    finding.members.iter().filter(move |member| match member.fate {
        Fate::Outlined | Fate::Unsound { .. } => true,
        Fate::Alone | Fate::NoLongerPays => has_unsound,
        _ => false,
    })
}

/// Whether a fault of this kind is what `hazard` leads to.
fn explains(hazard: Hazard, cause: Cause) -> bool {
    let is_about_attributes = matches!(hazard, Hazard::PoisonFlags | Hazard::HostAttributes | Hazard::Recursion);
    match cause {
        Cause::Invalid => hazard.severity() == Severity::InvalidIr || hazard == Hazard::Crossing,
        Cause::Behaviour => hazard.severity() == Severity::WrongResult,
        Cause::Attribute => is_about_attributes || matches!(hazard, Hazard::HostClass | Hazard::CallShape),
        Cause::Legality => hazard == Hazard::Frame || hazard.severity() == Severity::Risk && !is_about_attributes,
        Cause::Unmatched => hazard.severity() <= Severity::WrongResult || hazard == Hazard::CallShape,
    }
}
