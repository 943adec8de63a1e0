//! The auction's outcome as findings: a merge for each winner, and a fate for every member.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::appraisal::{Appraiser, Site};
use super::auction::{Auction, Bid};
use super::strip::Marks;
use crate::outline::findings::{Fate, Finding, Member};
use crate::outline::input::Explained;
use crate::outline::plan::{Convention, Merge, Occurrence, Saves, fewest_parameters};
use crate::similar::Alignment;

impl Auction<'_> {
    pub(super) fn findings(&self) -> Vec<Finding> {
        let winner = |(turn, (lead, bid)): (usize, &(usize, Bid))| self.winner(*lead, bid, turn);
        let mut findings: Vec<_> = self.winners.par_iter().enumerate().map(winner).collect();
        if self.appraiser.search.options.explained == Explained::All {
            let has_won: FxHashSet<_> = self.winners.iter().map(|winner| winner.0).collect();
            let losers = (0..self.leads.len()).into_par_iter().filter(|lead| !has_won.contains(lead));
            findings.par_extend(losers.map(|lead| self.loser(lead)));
        }
        findings
    }

    /// The members of a lead, with the fates that `fate` gives.
    fn members(&self, lead: usize, fate: impl Fn(u32) -> Fate) -> Vec<Member> {
        let member = |&(start, _): &(u32, i32)| Member { candidate: self.candidate(lead, start), fate: fate(start) };
        self.leads[lead].members.iter().map(member).collect()
    }

    fn winner(&self, lead: usize, bid: &Bid, turn: usize) -> Finding {
        let fate = |start: u32| {
            if bid.sites.binary_search_by_key(&start, |site| site.start).is_ok() {
                return Fate::Outlined;
            }
            let is_costly = || self.appraiser.site(&bid.outline, start).gain <= self.appraiser.prices.margins.0;
            let otherwise = || if is_costly() { Fate::Costly } else { Fate::OtherOutputs };
            self.obstacle(lead, start).or_else(|| self.taken(lead, start)).unwrap_or_else(otherwise)
        };
        let (cost, merge) = (self.appraiser.cost(&bid.outline, &bid.sites), self.merge(lead, bid));
        Finding {
            members: self.members(lead, fate),
            cost: Some(cost),
            turn: Some(turn),
            merge: Some(merge.into()),
            ..Finding::default()
        }
    }

    fn loser(&self, lead: usize) -> Finding {
        let starts = self.leads[lead].members.iter().map(|member| member.0);
        let barred = |start| self.obstacle(lead, start).or_else(|| self.taken(lead, start));
        let free: Vec<_> = starts.clone().filter(|&start| barred(start).is_none()).collect();
        let lost_some = free.len() < starts.len();
        let (bid, mut dropped) = match self.bid_with(lead, free.iter().copied(), |_| 0) {
            Ok(mut bid) => (Some(self.appraiser.cost(&bid.outline, &bid.sites)), std::mem::take(&mut bid.dropped)),
            Err(dropped) => (None, dropped),
        };
        dropped.sort_by_key(|member| member.0);
        let fate_of = |start| Some(dropped[dropped.binary_search_by_key(&start, |member| member.0).ok()?].1);
        // Where no two members would gain, the cost of all that could go together tells why.
        let whole = || {
            let mut starts = if free.len() > 1 { free.clone() } else { starts.clone().collect() };
            starts.retain(|&start| fate_of(start) != Some(Fate::OtherOutputs));
            starts.dedup_by(|later, kept| self.candidate(lead, *later).overlaps(self.candidate(lead, *kept)));
            starts.get(1)?;
            let outline = self.appraiser.outline(&starts, self.leads[lead].len, Saves::Caller);
            let sites: Vec<_> = starts.iter().map(|&start| self.appraiser.site(&outline, start)).collect();
            Some(self.appraiser.cost(&outline, &sites))
        };
        let cost = bid.or_else(whole);
        let pays = cost.as_ref().is_some_and(|cost| cost.gain() > 0);
        let otherwise = match self.leads[lead].gain {
            ..=0 if pays => Fate::Overlooked,
            _ if pays => Fate::Outbid,
            1.. if lost_some => Fate::NoLongerPays,
            _ => Fate::Unprofitable,
        };
        let fate = |start| barred(start).or(fate_of(start)).unwrap_or(otherwise);
        Finding { members: self.members(lead, fate), cost, ..Finding::default() }
    }

    fn merge(&self, lead: usize, Bid { sites, outline, .. }: &Bid) -> Merge {
        let Appraiser { search, strip, .. } = self.appraiser;
        let occurrence = |site: &Site| {
            let (stretch, window) =
                (self.stretch(lead, site.start), search.sequence.window(self.candidate(lead, site.start)));
            let heads = stretch.range().filter(|&cell| strip.cells[cell].is_head());
            let swapped =
                (0..).zip(heads.clone()).filter(|&(_, cell)| strip.cells[cell].marks.contains(Marks::SWAPPED));
            let alignment = Alignment { swapped: swapped.map(|(offset, _)| offset).collect() };
            let insts = heads.map(|cell| self.appraiser.inst(window, cell as u32)).collect();
            (window.function(), Occurrence { host: window.body.global, insts, alignment })
        };
        let members: Vec<_> = sites.iter().map(occurrence).collect();
        let parameters = fewest_parameters(&members.iter().map(|(host, member)| (*host, member)).collect::<Vec<_>>());
        let members = members.into_iter().map(|(_, member)| member).collect();
        Merge { members, parameters, convention: Convention::Registers(outline.saves) }
    }
}
