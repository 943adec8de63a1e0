//! Finds the groups: grows all repeats at once, element by element, and keeps each at its best length.
//!
//! All places that start with the same token form a first repeat. It grows for as long as its members match. Where they
//! differ it splits, and each part with two members or more goes on alone. So the search walks a trie of the module's
//! suffixes without ever building it. After each instruction it asks the cost model for the gain, and of each *stage*,
//! the run between two splits, it keeps the length that gains most.
//!
//! Where only constants differ, the repeat *forks*. It goes on once for each constant, and once as a whole, with the
//! constant lifted to a parameter. Which of them is better is left to selection:
//!
//! ```text
//! f(%p, 1) in 5 places                  ┌─ 1 ────────── 5 places
//! f(%p, 2) in 3 places   call ─ f ─ %p ─┼─ 2 ────────── 3 places
//! f(%p, 7) in 1 place                   └─ parameter ── 9 places
//! ```
//!
//! Followed to the end, this would take exponential time. The constants below cut it short.

use rayon::prelude::*;

use super::counts::{GroupShape, Prefix};
use super::encoding::{Element, Kind, Position, Tags};
use super::estimate::{CandidateGroup, CostedMember};
use super::history::{GrowthStage, StageEnd, StageStart};
use super::model::Model;
use crate::outline::input::{Costs, Explained};
use crate::outline::plan::Saves;
use crate::parallel::largest_first;
use crate::progress::Cancelled;
use crate::targets::{Bytes, Item};

/// Every suffix of a repeat is a repeat too, so following all of them would be quadratic. One is followed for this many
/// elements.
const LONGEST_SUFFIX: u32 = 32;

/// The same for a suffix that starts a block, since the longer repeat may well have a second way in there.
const LONGEST_SUFFIX_AT_LABEL: u32 = 1024;

/// A member is given up once its call would be this much larger than its code. Few recover, but a long region may well
/// name several addresses before it has saved anything.
const GREATEST_LOSS: Bytes = Bytes::new(32.0);

/// How many arguments any group may pass on the stack.
const STACK_ARGUMENTS: usize = 2;

/// A group may pass one more for each this much of its code.
const CODE_PER_EXTRA_ARGUMENT: Bytes = Bytes::new(8.0);

/// But no more than this many.
const MOST_EXTRA_ARGUMENTS: usize = 12;

/// At how many forks a repeat may lift the constant.
const MOST_FORKS: usize = 2;

const MOST_EXITS: u32 = 1024;

/// With fewer callers, saving their registers once is no cheaper than each doing so.
const FEWEST_CALLERS_FOR_PRESERVE_MOST: usize = 4;

/// All groups, those that gain most first. If all are to be explained, repeats that do not pay are among them.
pub fn groups(model: Model) -> Result<Vec<CandidateGroup>, Cancelled> {
    let (roots, progress) = (roots(model), model.context.progress);
    progress.begin("growing repeats", roots.iter().map(Vec::len).sum())?;
    let grow =
        |starts: &Vec<Position>| progress.advance(starts.len()).map(|()| Search::run(model, starts, None).groups);
    let groups: Vec<_> = largest_first(&roots, |starts| starts.len()).map(grow).collect::<Result<_, _>>()?;
    let mut groups: Vec<_> = groups.into_iter().flatten().collect();
    groups.par_sort_by(|a, b| (b.gain, b.shape.len, &b.members).cmp(&(a.gain, a.shape.len, &a.members)));
    Ok(groups)
}

/// Grows the repeat that `group` came from once more, and records the stages that led to it.
pub fn stages(model: Model, group: &CandidateGroup) -> Vec<GrowthStage> {
    let root = roots(model).into_iter().find(|starts| starts.binary_search(&group.members[0].start).is_ok());
    root.map(|starts| Search::run(model, &starts, Some(group)).stages).unwrap_or_default()
}

/// For each token that occurs twice or more, the places where a region may start with it.
fn roots(model: Model) -> Vec<Vec<Position>> {
    let (elements, mut roots) = (&model.encoding.elements, Vec::<Vec<Position>>::new());
    for (start, element) in elements.iter().enumerate().filter(|(_, element)| element.is(Tags::MAY_START)) {
        // A label has no token, so it goes by that of its first phi.
        let token = elements[start + usize::from(element.kind == Kind::Label)].key as usize;
        roots.resize_with(roots.len().max(token + 1), Vec::new);
        roots[token].push(Position(start as u32));
    }
    roots.retain(|starts| starts.len() > 1);
    roots
}

/// What members must agree on at one element: the distance to the last mention within the region, and the element's
/// key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MatchKey(u64);

impl MatchKey {
    const REGISTER_FROM_OUTSIDE: Self = Self(0);

    /// None for an element that no region can hold at this offset: a barrier, or a label with an edge from above.
    #[inline]
    fn of(element: &Element, offset: u32) -> Option<Self> {
        let is_side_entry = element.kind == Kind::Label && offset > 0 && element.first > offset;
        let distance = if element.previous <= offset { element.previous } else { 0 };
        (element.kind != Kind::Barrier && !is_side_entry)
            .then(|| Self(u64::from(distance) << 32 | u64::from(element.key)))
    }

    /// Whether the region has not mentioned the value before. Such keys sort first.
    fn is_new(self) -> bool {
        self.0 >> 32 == 0
    }
}

/// A repeat between two splits, without its members.
#[derive(Clone, Default)]
struct Repeat {
    shape: GroupShape,
    /// The best mean saving of a member in any group that it has grown from. With fewer members it must do better.
    saving_to_beat: Bytes,
}

/// A repeat that waits for its turn to grow.
struct Waiting {
    repeat: Repeat,
    /// An index into `Search::waiting_members`.
    first_member: usize,
}

/// The depth-first search from one root.
struct Search<'a> {
    model: Model<'a>,
    may_preserve_most: bool,
    waiting: Vec<Waiting>,
    waiting_members: Vec<Prefix>,
    groups: Vec<CandidateGroup>,
    /// The group whose stages are recorded.
    watched: Option<&'a CandidateGroup>,
    stages: Vec<GrowthStage>,
    /// Buffers that are kept for their memory.
    estimated: Vec<CostedMember>,
    keys: Vec<(MatchKey, u32)>,
}

impl<'a> Search<'a> {
    fn run(model: Model<'a>, starts: &[Position], watched: Option<&'a CandidateGroup>) -> Self {
        // A token includes the class of its function, so one function can speak for all.
        let host = model.context.rules.host(model.window(starts[0], 1).function());
        let mut search = Self {
            model,
            may_preserve_most: model.context.options.costs == Costs::Counted
                && host.allows_preserve_most(model.context.options.llvm_release),
            waiting: vec![Waiting { repeat: Repeat::default(), first_member: 0 }],
            waiting_members: starts.iter().copied().map(Prefix::at).collect(),
            groups: Vec::new(),
            watched,
            stages: Vec::new(),
            estimated: Vec::new(),
            keys: Vec::new(),
        };
        let mut members = Vec::new();
        while let Some(Waiting { repeat, first_member }) = search.waiting.pop() {
            members.clear();
            members.extend(search.waiting_members.drain(first_member..));
            search.grow(repeat, &mut members);
        }
        search
    }

    /// One stage: grows a repeat until its members differ, keeps its best length, and splits it.
    fn grow(&mut self, mut repeat: Repeat, members: &mut Vec<Prefix>) {
        let Model { encoding, costs, context } = self.model;
        let stage = self.watched.and_then(|group| self.stage_towards(group, &repeat.shape, members));
        // A choice may be for a group that does not pay.
        let wants_all = context.options.explained == Explained::All || !context.options.choices.groups.is_empty();
        let explains = wants_all && repeat.saving_to_beat == Bytes::ZERO;
        let least_balance = costs[Item::NewCall] + costs.call_margin - GREATEST_LOSS;
        let mut best = None::<CandidateGroup>;
        let ending = loop {
            let (shape, offset) = (&repeat.shape, repeat.shape.len);
            if offset > 0 && encoding[members[0].start + (offset - 1)].is(Tags::ENDS_INSTRUCTION) {
                self.improve(&mut best, shape, members, explains);
                members.retain(|member| member.size - member.transfers > least_balance);
            }
            if offset >= LONGEST_SUFFIX && offset.is_power_of_two() && self.thin_out(members, offset) {
                break StageEnd::Suffix;
            }
            let [leader, others @ ..] = &members[..] else { break StageEnd::TooFew };
            let extra = leader.size.count(CODE_PER_EXTRA_ARGUMENT).min(MOST_EXTRA_ARGUMENTS);
            if others.is_empty() {
                break StageEnd::TooFew;
            } else if shape.parameters.len() > costs.argument_registers + STACK_ARGUMENTS + extra
                || shape.exits() > MOST_EXITS
            {
                break StageEnd::TooWide;
            }
            let key = |member: &Prefix| MatchKey::of(&encoding[member.start + offset], offset);
            let common = key(leader);
            if common.is_none() || others.iter().any(|member| key(member) != common) {
                break StageEnd::Split;
            }
            self.model.extend(&mut repeat.shape, members, false, |_, _| {});
        };
        if let Some(stage) = stage {
            let best = best.as_ref().filter(|best| best.gain > Bytes::ZERO);
            let (instructions, gain) = (repeat.shape.instructions, best.map(|best| best.gain.whole()));
            self.stages.push(GrowthStage { instructions, gain, ending, ..stage });
        }
        self.groups.extend(best.filter(|group| is_worth_keeping(self.model, group, &mut repeat.saving_to_beat)));
        if ending == StageEnd::Split {
            self.split(&repeat, members);
        }
    }

    /// The start of a stage's record, if the repeat of this `shape` is on the way to `group`.
    fn stage_towards(&self, group: &CandidateGroup, shape: &GroupShape, members: &[Prefix]) -> Option<GrowthStage> {
        let (encoding, start, split) = (self.model.encoding, group.members[0].start, shape.len.saturating_sub(1));
        let is_on_the_way = shape.len <= group.shape.len
            && members.iter().any(|member| member.start == start)
            && group.shape.forks.iter().take_while(|&&fork| fork < shape.len).eq(&shape.forks);
        let element = &encoding[start + split];
        let origin = match element.kind {
            Kind::Instruction | Kind::Label => StageStart::SameOperation,
            _ if members.iter().any(|member| encoding[member.start + split].key != element.key) => {
                StageStart::LiftedConstant
            }
            _ if element.key != 0 => StageStart::SameConstant,
            _ => StageStart::SameDataFlow,
        };
        let (at, places) = (encoding.candidate(start + split, 1), members.len());
        is_on_the_way.then_some(GrowthStage {
            origin,
            at,
            places,
            instructions: 0,
            gain: None,
            ending: StageEnd::Split,
        })
    }

    /// Makes the group of this length the `best`, if it gains more. If the repeat `explains` itself, its longest group
    /// stands in until one pays.
    fn improve(&mut self, best: &mut Option<CandidateGroup>, shape: &GroupShape, members: &[Prefix], explains: bool) {
        // Around a call of its own, a `preserve_mostcc` function would have to save every register.
        let may_preserve =
            self.may_preserve_most && !shape.has_call() && members.len() >= FEWEST_CALLERS_FOR_PRESERVE_MOST;
        for saves in [Saves::Caller, Saves::Callee].into_iter().take(1 + usize::from(may_preserve)) {
            let to_beat = best.as_ref().map_or(Bytes::ZERO, |best| best.gain.max(Bytes::ZERO));
            let stands_in = explains && to_beat == Bytes::ZERO && saves == Saves::Caller && shape.instructions > 1;
            if !stands_in && !self.model.may_beat(shape, members, to_beat) {
                return;
            }
            let Some((function, gain)) = self.model.estimate(shape, members, saves, &mut self.estimated) else {
                return;
            };
            if gain > to_beat || stands_in {
                let mut members = best.take().map(|best| best.members).unwrap_or_default();
                members.clone_from(&self.estimated);
                *best = Some(CandidateGroup { shape: shape.clone(), members, function, gain });
            }
        }
    }

    /// Drops members that overlap the one before, which keeps periodic code from being quadratic. Gives whether the
    /// rest is a suffix that has been followed far enough.
    fn thin_out(&self, members: &mut Vec<Prefix>, len: u32) -> bool {
        members.dedup_by(|later, kept| later.start < kept.start + len);
        let Some(start) = members.first().map(|member| member.start.0 as usize) else { return false };
        let elements = &self.model.encoding.elements[start.saturating_sub(1)..=start];
        let starts_block = elements.iter().any(|element| element.kind == Kind::Label);
        (!starts_block || len >= LONGEST_SUFFIX_AT_LABEL)
            && is_suffix(self.model, members.iter().map(|member| member.start))
    }

    /// Queues a repeat for each key at the next element, and one in which the constants there become a parameter.
    fn split(&mut self, repeat: &Repeat, members: &[Prefix]) {
        let (encoding, offset) = (self.model.encoding, repeat.shape.len);
        let key = |member: &Prefix| MatchKey::of(&encoding[member.start + offset], offset);
        let mut keys = std::mem::take(&mut self.keys);
        keys.clear();
        keys.extend(members.iter().zip(0..).filter_map(|(member, index)| Some((key(member)?, index))));
        // As one number, two pairs compare without a branch.
        keys.sort_unstable_by_key(|&(key, index)| u128::from(key.0) << 32 | u128::from(index));
        let parts = || keys.chunk_by(|a, b| a.0 == b.0).map(|part| (part[0].0, part));

        let is_operand = encoding[members[0].start + offset].kind == Kind::Operand;
        let inputs = || parts().take_while(|(key, _)| is_operand && key.is_new());
        let is_fork = inputs().any(|(key, part)| part.len() > 1 && key != MatchKey::REGISTER_FROM_OUTSIDE);
        let lifts = inputs().nth(1).is_some() && (!is_fork || repeat.shape.forks.len() < MOST_FORKS);
        if lifts {
            let mut lifted = repeat.clone();
            lifted.shape.forks.extend(is_fork.then_some(offset));
            self.queue(lifted, members.iter().filter(|member| key(member).is_some_and(MatchKey::is_new)), true);
        }
        for (key, part) in parts().filter(|(_, part)| part.len() > 1) {
            // Members with a register there lose nothing by going with the lifted constants.
            if !(lifts && key == MatchKey::REGISTER_FROM_OUTSIDE) {
                self.queue(repeat.clone(), part.iter().map(|&(_, index)| &members[index as usize]), false);
            }
        }
        self.keys = keys;
    }

    /// Takes the next element into a part of a split, and lets the part wait for its turn.
    fn queue<'m>(&mut self, mut repeat: Repeat, members: impl Iterator<Item = &'m Prefix>, lifts: bool) {
        let (encoding, first) = (self.model.encoding, self.waiting_members.len());
        self.waiting_members.extend(members);
        let members = &mut self.waiting_members[first..];
        let constant = |member: &Prefix, offset: u32| Some(encoding[member.start + offset].key).filter(|&key| key != 0);
        let agrees = |&fork: &u32| {
            constant(&members[0], fork).is_some_and(|ours| members.iter().all(|it| constant(it, fork) == Some(ours)))
        };
        // If all that are left agree on a lifted constant, the same repeat grows on the other side of that fork.
        if repeat.shape.forks.iter().any(agrees) {
            return self.waiting_members.truncate(first);
        }
        let offset = repeat.shape.len;
        let serves_again = |&parameter: &u32| {
            members.iter().all(|it| constant(it, offset).is_some_and(|ours| constant(it, parameter) == Some(ours)))
        };
        let needs_parameter = lifts && !repeat.shape.parameters.iter().any(serves_again);
        self.model.extend(&mut repeat.shape, members, needs_parameter, |_, _| {});
        self.waiting.push(Waiting { repeat, first_member: first });
    }
}

/// A group that pays is kept if its members save more each than those of the groups that it grew from. One that does
/// not pay is kept to be explained, unless a longer one explains it.
fn is_worth_keeping(model: Model, group: &CandidateGroup, saving_to_beat: &mut Bytes) -> bool {
    if group.gain <= Bytes::ZERO {
        return !is_suffix(model, group.members.iter().map(|member| member.start));
    }
    let savings = group.members.iter().filter(|it| it.obstacle.is_none()).map(|it| it.saving.max(Bytes::ZERO));
    let mean = savings.sum::<Bytes>().divided_by(group.members.len());
    let is_better = mean > *saving_to_beat;
    *saving_to_beat = mean.max(*saving_to_beat);
    is_better
}

/// Whether the same instruction stands before all these `starts`, so that they are part of a longer repeat.
fn is_suffix(model: Model, starts: impl Iterator<Item = Position>) -> bool {
    let token_before = |start: Position| {
        let earlier = &model.encoding.elements[..start.0 as usize];
        let element = earlier.iter().rfind(|element| matches!(element.kind, Kind::Instruction | Kind::Barrier))?;
        (element.kind == Kind::Instruction).then_some(element.key)
    };
    let mut tokens = starts.map(token_before);
    tokens.next().flatten().is_some_and(|first| tokens.all(|token| token == Some(first)))
}
