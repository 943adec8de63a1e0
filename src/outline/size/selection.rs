//! Decides which group gets the code that several want.
//!
//! Groups take turns, those that gain most first. In its turn a group makes a *proposal*: the regions that it wants,
//! and its gain with them. A region may be held by an earlier group already. The proposal takes it all the same if it
//! saves more there than the holder loses, and counts that loss against its own gain. So a short, common repeat does
//! not spoil the long ones that contain it:
//!
//! ```text
//! A saves 4 bytes in each of 50 places, less 40 for its function: it gains 160, and goes first.
//! B saves 60 bytes in each of 3 places, less 80. Each of them contains a place of A.
//! B takes those, and gains 3 × (60 − 4) − 80 = 88. A goes on with 47 places.
//! ```
//!
//! A holder never loses more than its whole gain, since without its regions it needs no function either. When all have
//! had their turn, each group is confirmed with the regions that it has kept, or dropped if it no longer pays.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::estimate::{CandidateGroup, CostedMember, Obstacle};
use super::history::{Contest, Rival, SelectionEvent};
use super::model::Model;
use super::outputs;
use crate::legality::Transfer;
use crate::outline::findings::Fate;
use crate::progress::Cancelled;
use crate::similar::Candidate;
use crate::targets::Bytes;

/// How many groups make their proposals at once, on all threads. It is fixed, so that the threads have no say in the
/// result.
const BATCH: usize = 64;

/// The groups, and who holds what. A group is known by its index in `groups`.
pub struct GroupSelection<'a> {
    pub model: Model<'a>,
    pub groups: Vec<CandidateGroup>,
    /// The groups that are outlined, best first, each with its last proposal.
    pub winners: Vec<Proposal>,
    /// The regions that were won, but break a rule of legality at their borders.
    pub illegal: FxHashMap<Candidate, Fate>,
    /// What happened to the `watched` group.
    pub events: Vec<SelectionEvent>,
    watched: Option<usize>,
    /// For each group.
    pub is_forced: Vec<bool>,
    /// For each group: its gain with the regions that it holds, and so the most that it can lose.
    held_gains: Vec<Bytes>,
    /// All claims in the order in which they were made. One that was displaced is `None`.
    claims: Vec<Option<Claim>>,
    /// For each instruction of the sequence: the index of the claim on it, or [`UNCLAIMED`].
    claim_at: Vec<u32>,
}

const UNCLAIMED: u32 = u32::MAX;

/// A region that a group holds.
#[derive(Clone, Copy)]
struct Claim {
    group: usize,
    member: CostedMember,
    region: Candidate,
}

/// What a group would do, given the claims of the moment.
#[derive(Default)]
pub struct Proposal {
    pub group: usize,
    /// Two or more, or none.
    pub members: Vec<CostedMember>,
    /// What it gains with them, and what the groups that hold their code would lose.
    pub gain: Bytes,
    loss: Bytes,
    /// How many claims had been made. A later one on its code makes it stale.
    known_claims: usize,
    /// Only for the watched group.
    contests: Vec<Contest>,
}

/// The order of turns: the greatest goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    is_forced: bool,
    gain: Bytes,
    group: Reverse<usize>,
}

impl<'a> GroupSelection<'a> {
    /// Selects among `groups`, which must be sorted by gain, and records the events of the `watched` one.
    pub fn run(model: Model<'a>, groups: Vec<CandidateGroup>, watched: Option<usize>) -> Result<Self, Cancelled> {
        let (context, count) = (model.context, groups.len());
        context.progress.begin("choosing groups", count)?;
        let mut this = Self {
            model,
            groups,
            winners: Vec::new(),
            illegal: FxHashMap::default(),
            events: Vec::new(),
            watched,
            is_forced: vec![false; count],
            held_gains: vec![Bytes::ZERO; count],
            claims: Vec::new(),
            claim_at: vec![UNCLAIMED; context.sequence.tokens().len()],
        };
        this.apply_overrides();
        let mut competitors: Vec<_> = (0..count).filter(|&it| this.pays(it, this.groups[it].gain)).collect();
        competitors.sort_by_key(|&group| !this.is_forced[group]);

        // Rivals lower a group's gain, so its proposal waits until no group that is still to come can beat it.
        let mut waiting = BTreeMap::new();
        for batch in competitors.chunks(BATCH) {
            let best_to_come = this.priority(batch[0], this.groups[batch[0]].gain);
            waiting.split_off(&best_to_come).into_values().rev().for_each(|proposal| this.take_turn(proposal));
            for mut proposal in batch.par_iter().map(|&group| this.propose(group)).collect::<Vec<_>>() {
                if this.is_acceptable(&mut proposal) {
                    waiting.insert(this.priority(proposal.group, proposal.gain - proposal.loss), proposal);
                }
            }
            context.progress.advance(batch.len())?;
        }
        waiting.into_values().rev().for_each(|proposal| this.take_turn(proposal));
        this.confirm();
        Ok(this)
    }

    /// The instructions of a member of `group`.
    #[inline]
    pub fn region(&self, group: usize, member: &CostedMember) -> Candidate {
        self.model.encoding.candidate(member.start, self.groups[group].shape.len)
    }

    fn apply_overrides(&mut self) {
        let Model { context, encoding, .. } = self.model;
        let overrides = context.overrides(&self.groups, |group| {
            group.members.iter().map(|member| encoding.candidate(member.start, group.shape.len))
        });
        for ((group, overrides), is_forced) in self.groups.iter_mut().zip(overrides).zip(&mut self.is_forced) {
            *is_forced = overrides.is_forced();
            let is_overridden = |member: &&mut CostedMember| *is_forced && member.obstacle == Some(Obstacle::Hot);
            group.members.iter_mut().filter(is_overridden).for_each(|member| member.obstacle = None);
            let is_excluded =
                |member: &&mut CostedMember| overrides.excludes(encoding.candidate(member.start, group.shape.len));
            group.members.iter_mut().filter(is_excluded).for_each(|member| member.obstacle = Some(Obstacle::Excluded));
        }
    }

    fn pays(&self, group: usize, gain: Bytes) -> bool {
        gain > Bytes::ZERO || self.is_forced[group]
    }

    fn priority(&self, group: usize, gain: Bytes) -> Priority {
        Priority { is_forced: self.is_forced[group], gain, group: Reverse(group) }
    }

    /// The indices of the claims that overlap `region`.
    fn claim_indices(&self, region: Candidate) -> impl Iterator<Item = usize> + '_ {
        let runs = self.claim_at[region.range()].chunk_by(|a, b| a == b);
        runs.filter(|run| run[0] != UNCLAIMED).map(|run| run[0] as usize)
    }

    fn claims_on(&self, region: Candidate) -> impl Iterator<Item = &Claim> {
        self.claim_indices(region).filter_map(|index| self.claims[index].as_ref())
    }

    /// The fate of a member of `group` whose code some group holds.
    pub fn taken(&self, group: usize, region: Candidate) -> Option<Fate> {
        let claim = self.claims_on(region).next()?;
        Some(if claim.group == group { Fate::Overlap(claim.region) } else { Fate::Taken(claim.region) })
    }

    /// For each of `members`, what the groups that hold its code would lose by it. None if one of them is forced.
    fn losses(&self, group: usize, members: &[CostedMember]) -> Vec<Option<Bytes>> {
        let claims = |member| self.claims_on(self.region(group, member));
        let mut at_risk = FxHashMap::<usize, Bytes>::default();
        for claim in members.iter().flat_map(claims) {
            let sum = at_risk.entry(claim.group).or_default();
            *sum = sum.saturating_add(claim.member.saving);
        }
        let loss = |claim: &Claim| {
            let (saving, all, most) =
                (claim.member.saving, at_risk[&claim.group], self.held_gains[claim.group].max(Bytes::ZERO));
            (!self.is_forced[claim.group]).then(|| if all > most { saving.scaled(most, all) } else { saving })
        };
        members.iter().map(|member| claims(member).map(loss).sum()).collect()
    }

    fn propose(&self, group: usize) -> Proposal {
        let members = &self.groups[group].members;
        let free: Vec<_> = members.iter().copied().filter(|member| member.obstacle.is_none()).collect();
        let losses = self.losses(group, &free);
        // Most groups come too late, and need no closer look.
        let best_case =
            free.iter().zip(&losses).filter_map(|(member, &loss)| Some((member.saving - loss?).max(Bytes::ZERO)));
        let mut proposal = Proposal { group, ..Proposal::default() };
        if self.pays(group, best_case.sum::<Bytes>() - self.fixed_cost(group)) {
            proposal = self.choose(group, &free, |index| losses[index], |_, _| {});
            // With fewer members than hoped for, a holder may live on, and then loses more by each.
            proposal.loss = self.losses(group, &proposal.members).into_iter().flatten().sum();
        }
        if self.watched == Some(group) {
            let contest = |(member, loss): (&CostedMember, Option<Bytes>)| {
                let region = self.region(group, member);
                let holder = self.rival(self.claims_on(region).max_by_key(|claim| claim.member.saving)?.group);
                let (saving, is_won) = (member.saving.whole(), proposal.members.contains(member));
                Some(Contest { region, holder, saving, loss: loss.map(Bytes::whole), is_won })
            };
            proposal.contests = free.iter().zip(losses).filter_map(contest).collect();
        }
        proposal
    }

    fn fixed_cost(&self, group: usize) -> Bytes {
        self.model.fixed_cost(&self.groups[group].shape, &self.groups[group].function)
    }

    /// The best proposal with some of `members`, given the `loss` that the one at each index would cause. Those that it
    /// does without are told to `left_out`.
    pub fn choose(
        &self,
        group: usize,
        members: &[CostedMember],
        loss: impl Fn(usize) -> Option<Bytes>,
        mut left_out: impl FnMut(&CostedMember, Fate),
    ) -> Proposal {
        let (mut wanted, mut gains, mut last) = (Vec::new(), Vec::new(), None::<Candidate>);
        for (index, member) in members.iter().enumerate() {
            let region = self.region(group, member);
            let gain = loss(index).map(|loss| member.saving - loss).filter(|&gain| self.pays(group, gain));
            match (last.filter(|last| last.overlaps(region)), gain) {
                (Some(last), _) => left_out(member, Fate::Overlap(last)),
                (None, None) => left_out(member, Fate::Costly),
                (None, Some(gain)) => {
                    wanted.push(*member);
                    gains.push(gain);
                    last = Some(region);
                }
            }
        }
        if wanted.len() > 1 {
            let mut served = outputs::served(self.model, &self.groups[group].shape, &wanted, &gains).into_iter();
            wanted.extract_if(.., |_| served.next() == Some(false)).for_each(|it| left_out(&it, Fate::OtherOutputs));
        }
        if let [only] = &wanted[..] {
            left_out(only, Fate::Alone);
            wanted.clear();
        }
        let gain = wanted.iter().map(|member| member.saving).sum::<Bytes>() - self.fixed_cost(group);
        Proposal { group, members: wanted, gain, known_claims: self.claims.len(), ..Proposal::default() }
    }

    fn is_acceptable(&mut self, proposal: &mut Proposal) -> bool {
        let (regions, gain) = (proposal.members.len(), proposal.gain - proposal.loss);
        let contests = std::mem::take(&mut proposal.contests);
        self.record(proposal.group, |_| SelectionEvent::Proposed { regions, gain: gain.whole(), contests });
        regions > 0 && self.pays(proposal.group, gain)
    }

    /// Accepts a proposal. If some of its code has been claimed since it was made, it is made again first.
    fn take_turn(&mut self, mut proposal: Proposal) {
        let (group, known) = (proposal.group, proposal.known_claims);
        if proposal.members.iter().any(|it| self.claim_indices(self.region(group, it)).any(|index| index >= known)) {
            proposal = self.propose(group);
            if !self.is_acceptable(&mut proposal) {
                return;
            }
        }
        self.record(group, |_| SelectionEvent::Accepted { regions: proposal.members.len() });
        self.claim(&proposal);
    }

    fn claim(&mut self, proposal: &Proposal) {
        let group = proposal.group;
        for &member in &proposal.members {
            let region = self.region(group, &member);
            for index in self.claim_indices(region).collect::<SmallVec<[_; 4]>>() {
                let Some(lost) = self.claims[index].take() else { continue };
                self.claim_at[lost.region.range()].fill(UNCLAIMED);
                self.held_gains[lost.group] -= lost.member.saving;
                let saving = lost.member.saving.whole();
                self.record(lost.group, |this| SelectionEvent::Displaced {
                    region: lost.region,
                    saving,
                    by: this.rival(group),
                });
            }
            self.claim_at[region.range()].fill(self.claims.len() as u32);
            self.claims.push(Some(Claim { group, member, region }));
        }
        self.held_gains[group] = proposal.gain;
    }

    /// Judges each region that was won, which is too slow to do for all, and keeps the groups that still pay.
    fn confirm(&mut self) {
        let context = self.model.context;
        let judge = |claim: &Claim| {
            let window = context.sequence.window(claim.region);
            let violation = context.rules.host(window.function()).judge(&window, Transfer::Registers).err()?;
            Some((claim.region, Fate::of_violation(violation, window.first())))
        };
        self.illegal = self.claims.par_iter().flatten().filter_map(judge).collect();
        let mut kept: Vec<_> = self.claims.drain(..).flatten().collect();
        kept.retain(|claim| !self.illegal.contains_key(&claim.region));
        self.claim_at.fill(UNCLAIMED);

        let propose_again = |claims: &[Claim]| {
            let members: Vec<_> = claims.iter().map(|claim| claim.member).collect();
            let proposal = self.choose(claims[0].group, &members, |_| Some(Bytes::ZERO), |_, _| {});
            (!proposal.members.is_empty() && self.pays(proposal.group, proposal.gain)).then_some(proposal)
        };
        let mut winners: Vec<_> = kept.par_chunk_by(|a, b| a.group == b.group).filter_map(propose_again).collect();
        winners.sort_by_key(|winner| Reverse(self.priority(winner.group, winner.gain)));
        for winner in &winners {
            self.record(winner.group, |_| SelectionEvent::Confirmed {
                regions: winner.members.len(),
                gain: winner.gain.whole(),
            });
            self.claim(winner);
        }
        self.winners = winners;
    }

    fn rival(&self, id: usize) -> Rival {
        Rival { id, instructions: self.groups[id].shape.instructions, places: self.groups[id].members.len() }
    }

    fn record(&mut self, group: usize, event: impl FnOnce(&Self) -> SelectionEvent) {
        if self.watched == Some(group) {
            let event = event(self);
            self.events.push(event);
        }
    }
}
