//! The selection as findings: a merge for each winner, and a fate for every member.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::encoder::why_pinned;
use super::encoding::Tags;
use super::estimate::{CostedMember, Obstacle};
use super::model::Model;
use super::selection::{GroupSelection, Proposal};
use crate::legality::Goal;
use crate::legality::Reason;
use crate::outline::findings::{self, Fate, Finding};
use crate::outline::input::Explained;
use crate::outline::plan::{Convention, Merge, Occurrence, fewest_parameters};
use crate::similar::Alignment;
use crate::targets::Bytes;

impl GroupSelection<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let winners = self.winners.par_iter().zip(self.names()).enumerate();
        let mut findings: Vec<_> = winners.map(|(turn, (it, name))| self.winner(it, turn, name)).collect();
        if self.model.context.options.explained == Explained::All {
            let has_won: FxHashSet<_> = self.winners.iter().map(|winner| winner.group).collect();
            let losers = (0..self.groups.len()).into_par_iter().filter(|group| !has_won.contains(group));
            findings.par_extend(losers.map(|group| self.loser(group)));
        }
        findings
    }

    /// A group whose members have the fates that `fate` gives.
    fn finding(&self, group: usize, fate: impl Fn(&CostedMember) -> Fate) -> Finding {
        let member = |member| findings::Member { candidate: self.region(group, member), fate: fate(member) };
        Finding { id: group, members: self.groups[group].members.iter().map(member).collect(), ..Finding::default() }
    }

    /// Why a member was not to be had, whatever it saves.
    fn unavailable(&self, group: usize, member: &CostedMember) -> Option<Fate> {
        let (Model { context, encoding, .. }, region) = (self.model, self.region(group, member));
        let window = || context.sequence.window(region);
        let first_with = |tags: Tags| {
            let mut elements = encoding.instructions_in(member.start, self.groups[group].shape.len);
            Some(self.model.inst(window(), member.start + elements.find(|(_, element)| element.is(tags))?.0))
        };
        match member.obstacle {
            Some(Obstacle::Excluded) => Some(Fate::Excluded),
            Some(Obstacle::Pinned) => Some(why_pinned(context, window())),
            Some(Obstacle::Hot) => {
                let inst = first_with(Tags::HOT).or_else(|| first_with(Tags::LIKELY_HOT));
                Some(Fate::Hot(window().function().block_of(inst.unwrap_or(window().first()))))
            }
            obstacle => self.illegal.get(&region).copied().or_else(|| self.taken(group, region)).or_else(|| {
                if obstacle? == Obstacle::TooManyOutputs {
                    return Some(Fate::OtherOutputs);
                }
                Some(Fate::Illegal(first_with(Tags::TAIL_CALL)?, Reason::TailCall))
            }),
        }
    }

    fn winner(&self, proposal @ &Proposal { group, ref members, .. }: &Proposal, turn: usize, name: String) -> Finding {
        let fate = |member: &CostedMember| match members.binary_search(member) {
            Ok(_) => Fate::Outlined,
            Err(_) if let Some(fate) = self.unavailable(group, member) => fate,
            Err(_) if member.saving <= Bytes::ZERO => Fate::Costly,
            Err(_) if self.is_served_beside(proposal, member) => Fate::Outranked,
            Err(_) => Fate::OtherOutputs,
        };
        let (cost, merge) = (self.model.cost(&self.groups[group], members), self.merge(proposal, name));
        Finding { cost: Some(cost), turn: Some(turn), merge: Some(merge.into()), ..self.finding(group, fate) }
    }

    /// Whether the results of `winner` would have served `member` too.
    fn is_served_beside(&self, winner: &Proposal, member: &CostedMember) -> bool {
        let pair = [winner.members[0], *member];
        super::outputs::served(self.model, &self.groups[winner.group].shape, &pair, &pair.map(|it| it.saving))
            == [true; 2]
    }

    fn loser(&self, index: usize) -> Finding {
        let group = &self.groups[index];
        let unavailable = |member: &CostedMember| Some((member.start, self.unavailable(index, member)?));
        let mut fates: BTreeMap<_, _> = group.members.iter().filter_map(unavailable).collect();
        let free: Vec<_> = group.members.iter().copied().filter(|member| !fates.contains_key(&member.start)).collect();
        let proposal =
            self.choose(index, &free, |_| Some(Bytes::ZERO), |member, fate| _ = fates.insert(member.start, fate));
        let mut costed = proposal.members;
        if costed.is_empty() {
            // No two members would gain, and the cost of all that could go together tells why.
            costed = if free.len() > 1 { free.clone() } else { group.members.clone() };
            costed.retain(|member| fates.get(&member.start) != Some(&Fate::OtherOutputs));
            costed.dedup_by(|later, kept| self.region(index, later).overlaps(self.region(index, kept)));
        }
        let otherwise = if proposal.gain > Bytes::ZERO {
            Fate::Outranked
        } else if group.gain > Bytes::ZERO && free.len() < group.members.len() {
            Fate::NoLongerPays
        } else {
            Fate::Unprofitable
        };
        let cost = (costed.len() > 1).then(|| self.model.cost(group, &costed));
        Finding { cost, ..self.finding(index, |member| fates.get(&member.start).copied().unwrap_or(otherwise)) }
    }

    fn merge(&self, winner: &Proposal, name: String) -> Merge {
        let (model, group) = (self.model, &self.groups[winner.group]);
        let occurrence = |member: &CostedMember| {
            let (window, instructions) = (
                model.window(member.start, group.shape.len),
                model.encoding.instructions_in(member.start, group.shape.len),
            );
            let swapped = (0..).zip(instructions.clone()).filter(|(_, (_, element))| element.is(Tags::SWAPPED));
            let alignment = Alignment { swapped: swapped.map(|(index, _)| index).collect() };
            let insts = instructions.map(|(offset, _)| model.inst(window, member.start + offset)).collect();
            (window.function(), Occurrence { host: window.body.global, insts, alignment })
        };
        let members: Vec<_> = winner.members.iter().map(occurrence).collect();
        let instructions = model.encoding.instructions_in(winner.members[0].start, group.shape.len);
        let addresses = (0..).zip(instructions).filter(|(_, (_, element))| element.is(Tags::RECOMPUTED));
        let recomputed = Vec::from_iter(addresses.map(|(offset, _)| offset));
        let hosted = Vec::from_iter(members.iter().map(|(host, member)| (*host, member)));
        let parameters = fewest_parameters(&hosted, &recomputed);
        let members = members.into_iter().map(|(_, member)| member).collect();
        let is_hot = |member: &CostedMember| {
            model.encoding.instructions_in(member.start, group.shape.len).any(|(_, it)| it.is(Tags::LIKELY_HOT))
        };
        let goal = if winner.members.iter().any(is_hot) { Goal::Speed } else { Goal::Size };
        let convention = Convention::Registers(group.function.saves);
        Merge { name: Some(name), members, recomputed, parameters, convention, goal }
    }
}
