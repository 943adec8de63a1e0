//! Settles who gets contested code. Groups bid in the order of their gain, and a later one takes a region from an
//! earlier one where it saves more there. So a short, common repeat does not spoil the long ones that hold it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::appraisal::{Appraiser, Outline, Output, Site};
use super::prices::BYTE;
use super::search::Lead;
use super::strip::{Kind, Marks, Stretch};
use crate::facts::targets::Registers;
use crate::legality::{HostRules, Reason, Transfer};
use crate::outline::findings::Fate;
use crate::outline::input::{Cancelled, Overrides};
use crate::outline::plan::Saves;
use crate::similar::Candidate;

/// A region that a group has won.
#[derive(Clone, Copy)]
struct Holding {
    lead: usize,
    candidate: Candidate,
    start: u32,
    /// What a rival must beat to take it.
    worth: i32,
}

/// What a group would do now.
pub(super) struct Bid {
    pub outline: Outline,
    pub sites: Vec<Site>,
    /// The members that it leaves out, by their first cells.
    pub dropped: Vec<(u32, Fate)>,
    /// What it saves, less the rent.
    gain: i32,
    /// What its rivals lose.
    rent: i32,
}

pub(super) struct Auction<'a> {
    pub appraiser: Appraiser<'a>,
    pub leads: Vec<Lead>,
    overrides: Vec<Overrides>,
    holdings: Vec<Option<Holding>>,
    /// By lead: what it saves with the regions that it holds, and so the most that it can lose.
    stakes: Vec<i32>,
    /// By position: the index of its holding.
    owners: Vec<u32>,
    /// The regions that were won, but break a rule at their borders.
    illegal: FxHashMap<Candidate, Fate>,
    /// Each one's lead and its last bid, in their turn.
    pub winners: Vec<(usize, Bid)>,
}

/// The greatest goes first: a forced lead, then by gain, then by index.
type Rank = (bool, i32, Reverse<usize>);

/// Bids that wait for their turn, each with the number of holdings that there were when it was made.
type Queue = BTreeMap<Rank, (usize, Bid)>;

/// How many groups bid at once, on all threads. It is fixed, so that their number has no say in the result.
const BATCH: usize = 64;

const UNOWNED: u32 = u32::MAX;

/// With fewer callers, saving their registers once is no cheaper than each doing so.
const FEWEST_SPARED: usize = 4;

/// How far below the exact estimate that of the search may lie: for a member, and for a group.
const DOUBT: (i32, i32) = (8 * BYTE, 24 * BYTE);

/// A worth that no rival beats.
const PRICELESS: i32 = 1 << 24;

pub(super) fn run(appraiser: Appraiser, mut leads: Vec<Lead>) -> Result<Auction, Cancelled> {
    let search = appraiser.search;
    leads.par_sort_unstable_by(|a, b| b.cmp(a));
    search.progress.begin("choosing groups", leads.len())?;
    let (owners, count) = (vec![UNOWNED; search.sequence.tokens().len()], leads.len());
    let (overrides, holdings, illegal, winners) = Default::default();
    let mut auction =
        Auction { appraiser, leads, overrides, holdings, stakes: vec![0; count], owners, illegal, winners };
    if search.options.choices.count() > 0 {
        auction.overrides = (0..count).map(|lead| search.overrides(auction.candidates(lead))).collect();
    }
    let competes = |&lead: &usize| auction.leads[lead].gain > 0 || auction.is_forced(lead);
    let mut contenders: Vec<_> = (0..count).filter(competes).collect();
    contenders.sort_by_key(|&lead| !auction.is_forced(lead));
    let (mut queue, mut turns) = (Queue::new(), Vec::new());
    for batch in contenders.chunks(BATCH) {
        let best_to_come = auction.rank(batch[0], auction.leads[batch[0]].gain);
        auction.award_all(queue.split_off(&best_to_come), &mut turns);
        let bids: Vec<_> = batch.par_iter().filter_map(|&lead| Some((lead, auction.bid(lead)?))).collect();
        queue.extend(bids.into_iter().map(|(lead, bid)| (auction.rank(lead, bid.gain), (auction.holdings.len(), bid))));
        search.progress.advance(batch.len())?;
    }
    auction.award_all(queue, &mut turns);
    auction.settle(&turns);
    Ok(auction)
}

impl Auction<'_> {
    pub fn stretch(&self, lead: usize, start: u32) -> Stretch {
        Stretch { start, len: self.leads[lead].len }
    }

    pub fn candidate(&self, lead: usize, start: u32) -> Candidate {
        self.appraiser.strip.candidate(self.stretch(lead, start))
    }

    fn candidates(&self, lead: usize) -> impl Iterator<Item = Candidate> + Clone + '_ {
        self.leads[lead].members.iter().map(move |member| self.candidate(lead, member.0))
    }

    fn host(&self, candidate: Candidate) -> HostRules<'_> {
        let search = self.appraiser.search;
        search.rules.host(search.sequence.window(candidate).function())
    }

    fn is_forced(&self, lead: usize) -> bool {
        self.overrides.get(lead).is_some_and(Overrides::is_forced)
    }

    fn rank(&self, lead: usize, gain: i32) -> Rank {
        (self.is_forced(lead), gain, Reverse(lead))
    }

    /// The indices of the holdings that `candidate` overlaps.
    fn rivals(&self, candidate: Candidate) -> impl Iterator<Item = usize> + '_ {
        let owners = self.owners[candidate.range()].chunk_by(|a, b| a == b).map(|run| run[0]);
        owners.filter(|&owner| owner != UNOWNED).map(|owner| owner as usize)
    }

    /// What is lost by taking each of `candidates` from those who hold it. A group that loses more than it saves needs
    /// no function any more, so its regions come cheaper.
    fn rents(&self, candidates: impl Iterator<Item = Candidate>) -> impl Fn(Candidate) -> i32 {
        let held = |candidate| self.rivals(candidate).filter_map(|index| self.holdings[index]);
        let mut wanted = FxHashMap::<usize, i64>::default();
        candidates.flat_map(held).for_each(|it| *wanted.entry(it.lead).or_default() += i64::from(it.worth));
        move |candidate| {
            let rent = |Holding { lead, worth, .. }| match (wanted[&lead], i64::from(self.stakes[lead].max(0))) {
                (all, stake) if all > stake && worth < PRICELESS => (i64::from(worth) * stake / all) as i32,
                _ => worth,
            };
            held(candidate).map(rent).fold(0, i32::saturating_add)
        }
    }

    /// The members that are worth costing, by the search's own estimates. A group that is forced keeps all.
    fn hopefuls(&self, lead: usize, rent: impl Fn(Candidate) -> i32) -> Option<Vec<u32>> {
        let (Lead { gain, members, .. }, is_forced) = (&self.leads[lead], self.is_forced(lead));
        let (mut starts, mut left) = (Vec::new(), i64::from(*gain));
        for &(start, gain) in members {
            let rent = if is_forced { 0 } else { rent(self.candidate(lead, start)) };
            left -= i64::from(rent.min(gain.max(0)));
            starts.extend((rent == 0 || rent - DOUBT.0 < gain).then_some(start));
        }
        (is_forced || left > -i64::from(DOUBT.1)).then_some(starts)
    }

    /// Why a member cannot be had at any price.
    pub fn obstacle(&self, lead: usize, start: u32) -> Option<Fate> {
        let (Appraiser { search, strip, .. }, stretch) = (&self.appraiser, self.stretch(lead, start));
        if self.overrides.get(lead).is_some_and(|overrides| overrides.excludes(self.candidate(lead, start))) {
            return Some(Fate::Excluded);
        }
        let is_barred = strip.cells[stretch.range()].iter().any(|cell| cell.marks.contains(Marks::BARRED));
        is_barred
            .then(|| strip.barrier(*search, stretch))
            .or_else(|| self.illegal.get(&self.candidate(lead, start)).copied())
    }

    /// What a group would do now, if that pays or is forced.
    fn bid(&self, lead: usize) -> Option<Bid> {
        let rent = self.rents(self.candidates(lead));
        let bid = self.bid_with(lead, self.hopefuls(lead, &rent)?.iter().copied(), &rent).ok()?;
        // With fewer members than hoped for, a rival may live on, and lose more for each.
        let taken = bid.sites.iter().map(|site| self.candidate(lead, site.start));
        let rent = taken.clone().map(self.rents(taken)).fold(0, i32::saturating_add);
        Some(Bid { gain: bid.gain - (rent - bid.rent), rent, ..bid }).filter(|bid| bid.gain > 0 || self.is_forced(lead))
    }

    /// Costs the best choice among `starts`, or tells why fewer than two are left.
    pub fn bid_with(
        &self,
        lead: usize,
        starts: impl Iterator<Item = u32> + Clone,
        rent: impl Fn(Candidate) -> i32 + Copy,
    ) -> Result<Bid, Vec<(u32, Fate)>> {
        let usual = self.bid_under(Saves::Caller, lead, starts.clone(), rent);
        // Around a call of its own, the shared function would have to save every register.
        let cells = &self.appraiser.strip.cells[self.stretch(lead, self.leads[lead].members[0].0).range()];
        let may_spare = self.appraiser.prices.may_spare
            && starts.clone().nth(FEWEST_SPARED - 1).is_some()
            && cells.iter().all(|cell| cell.kind != Kind::CallHead)
            && self.host(self.candidate(lead, self.leads[lead].members[0].0)).allows_preserve_most();
        let sparing = may_spare.then(|| self.bid_under(Saves::Callee, lead, starts, rent).ok()).flatten();
        sparing.filter(|sparing| sparing.gain > usual.as_ref().map_or(0, |usual| usual.gain)).map_or(usual, Ok)
    }

    fn bid_under(
        &self,
        saves: Saves,
        lead: usize,
        starts: impl Iterator<Item = u32>,
        rent: impl Fn(Candidate) -> i32,
    ) -> Result<Bid, Vec<(u32, Fate)>> {
        let (appraiser, len, is_forced) = (&self.appraiser, self.leads[lead].len, self.is_forced(lead));
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        for start in starts {
            match self.obstacle(lead, start) {
                Some(fate) => dropped.push((start, fate)),
                None => kept.push(start),
            }
        }
        // Each member that goes may leave a constant that the others agree on, which only makes them cheaper.
        while kept.len() > 1 {
            let outline = appraiser.outline(&kept, len, saves);
            let (mut sites, mut gains) = (Vec::<Site>::with_capacity(kept.len()), Vec::with_capacity(kept.len()));
            for &start in &kept {
                let (site, candidate) = (appraiser.site(&outline, start), self.candidate(lead, start));
                let (rent, own) = (rent(candidate), site.gain - appraiser.prices.margins.0);
                let before =
                    sites.last().map(|before| self.candidate(lead, before.start)).filter(|it| it.overlaps(candidate));
                let taken = || {
                    self.rivals(candidate).find_map(|index| self.holdings[index]).map(|it| Fate::Taken(it.candidate))
                };
                let fate = match before {
                    Some(before) => Some(Fate::Overlap(before)),
                    None if rent >= PRICELESS || rent > 0 && rent >= own && !is_forced => taken(),
                    None if let Some(call) = site.tail_call.filter(|_| !appraiser.may_tail_call(&outline, start)) => {
                        Some(Fate::Illegal(call, Reason::TailCall))
                    }
                    None => (own <= 0 && !is_forced).then_some(Fate::Costly),
                };
                match fate {
                    Some(fate) => dropped.push((start, fate)),
                    None => {
                        gains.push(own - rent);
                        sites.push(site);
                    }
                }
            }
            let outputs = best_outputs(&sites, &gains, |outputs| self.can_return(&outline, outputs));
            // After a tail call, the shared function can return nothing but its result.
            let fits = |site: &Site| {
                site.outputs.iter().all(|output| outputs.contains(output))
                    && outputs.iter().all(|output| !output.names_symbol || site.outputs.contains(output))
                    && (site.tail_call.is_none() || site.outputs.len() == outputs.len())
            };
            dropped.extend(sites.iter().filter(|site| !fits(site)).map(|site| (site.start, Fate::OtherOutputs)));
            let gain = sites
                .iter()
                .zip(gains)
                .filter(|(site, _)| fits(site))
                .map(|(_, gain)| gain)
                .fold(0, i32::saturating_add);
            sites.retain(|site| fits(site));
            if sites.len() == kept.len() {
                let gain = gain - appraiser.function_price(&outline, &sites) - appraiser.prices.margins.1;
                let rent = kept.iter().map(|&start| rent(self.candidate(lead, start))).fold(0, i32::saturating_add);
                return Ok(Bid { outline, sites, dropped, gain, rent });
            }
            kept = sites.iter().map(|site| site.start).collect();
        }
        dropped.extend(kept.into_iter().map(|start| (start, Fate::Alone)));
        Err(dropped)
    }

    /// Whether the registers for results hold `outputs` and the exit code.
    fn can_return(&self, outline: &Outline, outputs: &[Output]) -> bool {
        let code = (outline.exit_count() > 1).then_some(Registers::ONE);
        let registers = outputs.iter().map(|output| output.registers).chain(code);
        registers.clone().count() <= self.appraiser.prices.results
            && registers.sum::<Registers>().fit(self.appraiser.search.rules.target.results)
    }

    /// The fate of a member whose code some group holds.
    pub fn taken(&self, lead: usize, start: u32) -> Option<Fate> {
        let rival = self.rivals(self.candidate(lead, start)).find_map(|index| self.holdings[index])?;
        Some(if rival.lead == lead { Fate::Overlap(rival.candidate) } else { Fate::Taken(rival.candidate) })
    }

    /// Awards the bids from the best down. One that wants what was won since it was made is made again.
    fn award_all(&mut self, bids: Queue, turns: &mut Vec<usize>) {
        for ((.., Reverse(lead)), (known, bid)) in bids.into_iter().rev() {
            let is_stale = |site: &Site| self.rivals(self.candidate(lead, site.start)).any(|index| index >= known);
            if let Some(bid) = if bid.sites.iter().any(is_stale) { self.bid(lead) } else { Some(bid) } {
                self.award(lead, &bid);
                turns.push(lead);
            }
        }
    }

    fn award(&mut self, lead: usize, bid: &Bid) {
        for site in &bid.sites {
            let candidate = self.candidate(lead, site.start);
            self.rivals(candidate).collect::<SmallVec<[_; 4]>>().into_iter().for_each(|index| self.release(index));
            let worth = if self.is_forced(lead) { PRICELESS } else { site.gain - self.appraiser.prices.margins.0 };
            self.owners[candidate.range()].fill(self.holdings.len() as u32);
            self.holdings.push(Some(Holding { lead, candidate, start: site.start, worth }));
        }
        self.stakes[lead] = bid.gain + bid.rent;
    }

    fn release(&mut self, index: usize) {
        if let Some(holding) = self.holdings[index].take() {
            self.owners[holding.candidate.range()].fill(UNOWNED);
            self.stakes[holding.lead] = self.stakes[holding.lead].saturating_sub(holding.worth);
        }
    }

    /// Judges each region that was won, and costs each winner again with those that it keeps.
    fn settle(&mut self, turns: &[usize]) {
        let judge = |&Holding { candidate, .. }: &Holding| {
            let window = self.appraiser.search.sequence.window(candidate);
            let violation = self.host(candidate).judge(&window, Transfer::Registers).err()?;
            Some((candidate, Fate::of_violation(violation, window.first())))
        };
        self.illegal = self.holdings.par_iter().flatten().filter_map(judge).collect();
        let mut held = FxHashMap::<usize, Vec<u32>>::default();
        self.holdings.iter().flatten().for_each(|holding| held.entry(holding.lead).or_default().push(holding.start));
        let again = |&lead: &usize| {
            let bid = self.bid_with(lead, held.get(&lead)?.iter().copied(), |_| 0).ok();
            Some((lead, bid.filter(|bid| bid.gain > 0 || self.is_forced(lead))?))
        };
        let mut winners: Vec<(usize, Bid)> = turns.par_iter().filter_map(again).collect();
        winners.sort_by_key(|(lead, bid)| Reverse((self.is_forced(*lead), bid.gain)));
        (0..self.holdings.len()).for_each(|index| self.release(index));
        winners.iter().for_each(|(lead, bid)| self.award(*lead, bid));
        self.winners = winners;
    }
}

/// The outputs that `fit` and serve the members which gain most.
fn best_outputs(sites: &[Site], gains: &[i32], fit: impl Fn(&[Output]) -> bool) -> SmallVec<[Output; 4]> {
    let mut wanted = Vec::<(&[Output], i64)>::new();
    for (site, &gain) in sites.iter().zip(gains).filter(|(site, _)| fit(&site.outputs)) {
        match wanted.iter_mut().find(|(outputs, _)| *outputs == site.outputs.as_slice()) {
            Some((_, sum)) => *sum += i64::from(gain),
            None => wanted.push((&site.outputs, gain.into())),
        }
    }
    wanted.sort_by_key(|&(_, gain)| Reverse(gain));
    let mut chosen = SmallVec::<[Output; 4]>::new();
    for (rank, (outputs, _)) in wanted.into_iter().enumerate() {
        let new = outputs.iter().filter(|output| !chosen.contains(output));
        let more: SmallVec<[Output; 4]> = chosen.iter().chain(new).copied().collect();
        if fit(&more) && (rank == 0 || !more[chosen.len()..].iter().any(|output| output.names_symbol)) {
            chosen = more;
        }
    }
    chosen
}
