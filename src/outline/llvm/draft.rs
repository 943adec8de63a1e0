//! LLVM's first round: one group, planned and costed on the untouched module.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::planner::Planner;
use super::region::{Boundary, Output, inner_edges, require_split};
use super::size::Sizes;
use crate::analysis::is_valid;
use crate::ir::{Op, Value};
use crate::legality::Barrier;
use crate::outline::findings::{Cost, Fate, Member};
use crate::outline::input::{Choice, Overrides};
use crate::similar::{Candidate, Matcher, Numbers, Window};

/// A group with the regions that passed, and the signature that they were given.
pub struct Draft {
    pub regions: Vec<Drafted>,
    /// The first region that passed. It orders the parameters even if it is dropped later.
    pub leader: Candidate,
    /// By local number: whether LLVM sees a register there, or constants that differ.
    pub varies: Vec<bool>,
    inputs: usize,
    /// How many pointers the outputs take.
    pub pointers: usize,
    /// For each set of outputs, the cost of storing it.
    schemes: Vec<u32>,
}

impl Draft {
    /// Whether the regions need different outputs.
    pub fn has_selector(&self) -> bool {
        self.schemes.len() > 1
    }
}

/// A region of a [`Draft`].
pub struct Drafted {
    /// Its index among the group's members.
    pub member: usize,
    pub candidate: Candidate,
    pub region: Boundary,
    /// The index of its set of outputs.
    pub scheme: usize,
    size: u32,
}

/// An output in terms that all regions of a group share.
#[derive(Clone, PartialEq, Eq, Hash)]
enum CanonicalOutput {
    Result(usize),
    /// The index of the pointer, then the canonical numbers of the exit and of each edge's value and block.
    Merged(usize, Vec<Option<usize>>),
}

impl Planner<'_> {
    /// Gives a fate to each member that is dropped. Those that pass are left as they are.
    pub(super) fn draft(&self, matcher: &mut Matcher, members: &mut [Member], overrides: &Overrides) -> Option<Draft> {
        let mut kept = self.prune(members, overrides);
        // In a broken function, matching members need not have equally many values.
        kept.retain(|&index| {
            let member = &mut members[index];
            let is_valid = is_valid(self.context.document, self.window(member.candidate).body.global);
            member.fate = if is_valid { member.fate } else { Fate::BrokenHost };
            is_valid
        });
        if kept.len() < 2 {
            return None;
        }
        // Each tail that starts among a block's phis is a group, and this finds it out without a walk over its code.
        let unsplit = kept.iter().map(|&index| require_split(self.window(members[index].candidate)).err());
        if let Some(fates) = unsplit.collect::<Option<Vec<_>>>() {
            kept.into_iter().zip(fates).for_each(|(index, fate)| members[index].fate = fate);
            return None;
        }
        let (mut regions, mut leader, mut schemes, mut pointers) = (Vec::new(), None, Vec::new(), 0);
        let mut constants = Vec::<Option<Value>>::new();
        let mut known = rustc_hash::FxHashMap::default();
        for member in kept {
            let candidate = members[member].candidate;
            let (window, tables) = (self.window(candidate), self.tables(candidate));
            let numbers = Numbers::local(window);
            if constants.is_empty() {
                constants.extend(numbers.values.iter().map(|value| value.constant().map(Value::from)));
            }
            let differing = constants.iter_mut().zip(&numbers.values).filter(|(seen, value)| **seen != Some(**value));
            differing.for_each(|(seen, _)| *seen = None);
            let Ok(region) = Boundary::plan(window, tables, &numbers).map_err(|fate| members[member].fate = fate)
            else {
                continue;
            };
            // By the time LLVM finds a stray output, the region has left its mark on the signature.
            let stray = region.stray_output(window, &numbers);
            let (first, _) = leader.get_or_insert((window, numbers));
            pointers = pointers.max(stray.map_or(region.outputs.len(), |stray| stray.0 + 1));
            if let Some((_, fate)) = stray {
                members[member].fate = fate;
                continue;
            }
            let scheme = *known.entry(canonical_outputs(matcher, *first, window, &region)).or_insert_with(|| {
                schemes.push(self.cost_of_outputs(window, &region));
                schemes.len() - 1
            });
            regions.push(Drafted { member, candidate, region, scheme, size: tables.size(window) });
        }
        let (first, numbers) = leader.filter(|_| !regions.is_empty())?;
        let varies: Vec<_> = constants.iter().map(Option::is_none).collect();
        let inputs = numbers.values.iter().zip(&varies).filter(|&(&value, &varies)| varies && is_passed(first, value));
        Some(Draft { regions, leader: first.into(), inputs: inputs.count(), varies, pointers, schemes })
    }

    /// The indices of the members that LLVM goes on with.
    fn prune(&self, members: &mut [Member], overrides: &Overrides) -> Vec<usize> {
        let first = self.window(members[0].candidate);
        let is_call_and_branch =
            first.insts().len() == 2 && first.data(0).op.call().is_some() && first.data(1).op == Op::Br;
        let forced = |candidate| overrides.members.iter().filter(move |it| it.1 == Choice::Force && it.0 != candidate);
        let (mut kept, mut last) = (Vec::new(), None::<Candidate>);
        for (index, member) in members.iter_mut().enumerate() {
            let candidate = member.candidate;
            let (window, tables) = (self.window(candidate), self.tables(candidate));
            let later_forced = forced(candidate).map(|it| it.0).filter(|it| it.start > candidate.start);
            let rival = last.into_iter().chain(later_forced).find(|rival| rival.overlaps(candidate));
            // LLVM knows nothing of the other barriers, so they are applied with the rules of legality.
            let barrier =
                tables.barrier.filter(|it| matches!(it, Barrier::OptNone | Barrier::NoOutline | Barrier::LinkonceOdr));
            let is_excluded = overrides.excludes(candidate) || self.context.excluded.within(candidate).is_some();
            let fate = (is_excluded.then_some(Fate::Excluded))
                .or(is_call_and_branch.then_some(Fate::CallAndBranch))
                .or_else(|| tables.address_taken(window).map(Fate::AddressTaken))
                .or(barrier.map(Fate::Host))
                .or(rival.map(Fate::Overlap))
                .or_else(|| tables.pruned(window));
            match fate {
                Some(fate) => member.fate = fate,
                None => {
                    kept.push(index);
                    last = Some(candidate);
                }
            }
        }
        kept
    }

    fn cost_of_outputs(&self, window: Window, region: &Boundary) -> u32 {
        let sizes = Sizes::new(self.context.document);
        region.outputs.iter().map(|output| sizes.access(output.ty(window))).sum()
    }

    /// LLVM's estimate for the regions that are left. The signature stays that of the whole draft.
    pub(super) fn cost(&self, draft: &Draft) -> Cost {
        let count = draft.regions.len() as i64;
        let removed: i64 = draft.regions.iter().map(|drafted| i64::from(drafted.size)).sum();
        let reloads: i64 = draft.regions.iter().map(|drafted| i64::from(draft.schemes[drafted.scheme])).sum();
        let exits = supposed_exits(self.window(draft.regions[0].candidate));
        let stores: i64 = draft.schemes.iter().map(|&stores| i64::from(stores) + 1).sum();
        let cases = if draft.has_selector() { draft.schemes.len() as i64 } else { 0 };
        let parameters = (draft.inputs + draft.pointers + usize::from(draft.has_selector())) as i64;
        Cost::new(
            removed - removed / count,
            [
                ("code removed from the regions", removed),
                ("the shared body", -(removed / count)),
                ("its parameters", -parameters),
                ("arguments at the calls", -2 * parameters * count),
                ("reloads of outputs", -reloads),
                ("stores and branches at the exits", -exits * stores),
                ("the switch on the selector", -exits * cases),
            ],
        )
    }
}

/// Whether `value` comes from outside `window`, and could be an argument.
pub fn is_passed(window: Window, value: Value) -> bool {
    value.constant().is_some() || value.is_register() && window.offset_of(value).is_none()
}

/// What LLVM takes for the number of exits: it counts the conditions of branches too.
fn supposed_exits(window: Window) -> i64 {
    let branches = (0..window.insts().len()).map(|offset| window.data(offset)).filter(|data| data.op == Op::Br);
    let operands = branches.flat_map(|data| &data.operands);
    operands.filter(|it| it.block().is_none_or(|block| !window.touches(block))).collect::<FxHashSet<_>>().len() as i64
}

fn canonical_outputs(
    matcher: &mut Matcher,
    leader: Window,
    window: Window,
    region: &Boundary,
) -> SmallVec<[CanonicalOutput; 2]> {
    let mut canonical = None;
    let share = |(pointer, &output): (usize, &Output)| match output {
        Output::Result(offset) => CanonicalOutput::Result(offset),
        Output::Merged(phi) => {
            let numbers = canonical.get_or_insert_with(|| {
                Numbers::canonical(leader, window, &matcher.align(leader, window).unwrap_or_default())
            });
            let edges = inner_edges(window, phi).flat_map(|(value, from)| [value, from.into()]);
            let exit = Value::from(window.function().block_of(phi));
            CanonicalOutput::Merged(
                pointer,
                std::iter::once(exit).chain(edges).map(|value| numbers.of(value)).collect(),
            )
        }
    };
    region.outputs.iter().enumerate().map(share).collect()
}
