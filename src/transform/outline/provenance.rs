//! Which group each new function in the result of LLVM's outliner comes from.
//!
//! The `llvm` policy makes LLVM's choices but leaves out what is unsound, so its functions may have other numbers. A new
//! function is therefore known by its callers: it comes from the group that has its members in just those functions.
//! Where several have the same callers, their first calls are in the order of the groups' first members.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::ir::{Function, Inst};
use crate::outline::{Costs, Fate, Finding, Member, Survey};
use crate::pair::Pair;
use crate::similar::Candidate;
use crate::syntax::{Global, GlobalKind};

/// For the new functions in the later module of `pair`, the index of the finding, where that can be told.
pub(super) fn origins(survey: &Survey, pair: &Pair) -> FxHashMap<Global, usize> {
    let mut groups = chosen_by_llvm(survey);
    groups.sort_by_key(|(_, regions)| Reverse(regions[0].start));
    let mut by_hosts = FxHashMap::<Vec<Global>, Vec<usize>>::default();
    for (group, regions) in groups {
        by_hosts.entry(regions.iter().map(|&it| survey.window(it).body.global).collect()).or_default().push(group);
    }

    let after = pair.after();
    after.read_ahead(after.definitions());
    let (mut by_first_call, mut callers) = (Vec::new(), FxHashMap::<Global, Vec<Global>>::default());
    for global in after.definitions() {
        let (Some(host), Ok(function)) = (pair.predecessor(global), after.function(global)) else { continue };
        for (_, callee) in calls_of_new_functions(pair, function) {
            by_first_call.extend((!callers.contains_key(&callee)).then_some(callee));
            callers.entry(callee).or_default().push(host);
        }
    }
    by_first_call.into_iter().filter_map(|new| Some((new, by_hosts.get_mut(&callers[&new])?.pop()?))).collect()
}

/// The calls in a function of the later module whose callee is a new function, in layout order.
pub(super) fn calls_of_new_functions(pair: &Pair, function: &Function) -> impl Iterator<Item = (Inst, Global)> {
    let after = pair.after();
    let call = |inst: Inst| Some((inst, after.lookup(function[inst].callee_name(&after.pool)?)?));
    let is_new = |callee| after.kind(callee) == GlobalKind::Definition && pair.predecessor(callee).is_none();
    function.all_insts().filter_map(call).filter(move |&(_, callee)| is_new(callee))
}

/// The groups that LLVM outlines, each with its regions.
///
/// A group is only found unsound when its turn has come. So LLVM takes its code, and what we made of that code later,
/// often a shorter tail of the same repeat, does not happen.
fn chosen_by_llvm(survey: &Survey) -> Vec<(usize, Vec<Candidate>)> {
    let is_unsound = |it: &Finding| it.members.iter().any(|member| matches!(member.fate, Fate::Unsound { .. }));
    let (mut unsound, sound): (Vec<_>, Vec<_>) =
        survey.findings().iter().enumerate().partition(|(_, it)| is_unsound(it));
    unsound.sort_by_key(|(_, finding)| {
        let gain = finding.gain().filter(|_| survey.options().costs == Costs::Counted);
        Reverse((gain, finding.length() as usize * finding.members.len()))
    });
    let mut taken = BTreeMap::<u32, Candidate>::new();
    let take = |(index, finding): (usize, &Finding)| {
        let is_wanted = |member: &&Member| match member.fate {
            Fate::Outlined | Fate::Unsound { .. } => true,
            Fate::Alone | Fate::NoLongerPays => is_unsound(finding),
            _ => false,
        };
        let is_free =
            |it: &Candidate| taken.range(..it.end()).next_back().is_none_or(|(_, rival)| !rival.overlaps(*it));
        let regions: Vec<_> = finding.members.iter().filter(is_wanted).map(|it| it.candidate).filter(is_free).collect();
        (regions.len() >= 2).then(|| {
            taken.extend(regions.iter().map(|&region| (region.start, region)));
            (index, regions)
        })
    };
    unsound.into_iter().chain(sound).filter_map(take).collect()
}
