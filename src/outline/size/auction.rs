//! Settles who gets contested code. Groups bid in the order of their gain, and a later one takes a region from an
//! earlier one where it saves more there. So a short, common repeat does not spoil the long ones that hold it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::appraisal::{Appraiser, Outline, Output, Site};
use super::prices::{Prices, knob};
use super::search::Lead;
use super::strip::{Kind, Marks, Stretch, Strip};
use crate::outline::plan::{Convention, Merge, Occurrence, Saves, fewest_parameters};
use crate::outline::survey::{Search, Wishes};
use crate::outline::{Cancelled, Explained, Fate, Finding, Member};
use crate::similar::{Alignment, Candidate};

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
struct Bid {
    outline: Outline,
    sites: Vec<Site>,
    /// The members that it leaves out, by their first cells.
    dropped: Vec<(u32, Fate)>,
    gain: i32,
}

struct Auction<'a> {
    appraiser: Appraiser<'a>,
    leads: &'a [Lead],
    wishes: Vec<Wishes>,
    holdings: Vec<Option<Holding>>,
    /// By position: the index of its holding.
    owners: Vec<u32>,
}

const UNOWNED: u32 = u32::MAX;

/// A worth that no rival beats.
const PRICELESS: i32 = 1 << 24;

pub(super) fn run(
    search: Search,
    strip: &Strip,
    prices: &Prices,
    mut leads: Vec<Lead>,
) -> Result<Vec<Finding>, Cancelled> {
    leads.par_sort_unstable_by(|a, b| b.cmp(a));
    search.progress.begin("choosing groups", leads.len())?;
    let (appraiser, owners) = (Appraiser { search, strip, prices }, vec![UNOWNED; search.sequence.tokens().len()]);
    let mut auction = Auction { appraiser, leads: &leads, wishes: Vec::new(), holdings: Vec::new(), owners };
    if search.options.choices.count() > 0 {
        auction.wishes = (0..leads.len()).map(|lead| search.wishes(auction.candidates(lead))).collect();
    }
    let rank = |auction: &Auction, lead: usize, gain: i32| (auction.is_forced(lead), gain, Reverse(lead));
    let competes = |&lead: &usize| leads[lead].gain > 0 || auction.is_forced(lead);
    let mut queue: BinaryHeap<_> =
        (0..leads.len()).filter(competes).map(|lead| rank(&auction, lead, leads[lead].gain)).collect();
    let (mut turns, mut seen) = (Vec::new(), vec![false; leads.len()]);
    while let Some((is_forced, _, Reverse(lead))) = queue.pop() {
        let is_first_try = !std::mem::replace(&mut seen[lead], true);
        search.progress.advance(is_first_try.into())?;
        let Some(bid) =
            auction.may_pay(lead).then(|| auction.bid(lead)).flatten().filter(|bid| is_forced || bid.gain > 0)
        else {
            continue;
        };
        if queue.peek().is_some_and(|next| *next > rank(&auction, lead, bid.gain)) && is_first_try {
            queue.push(rank(&auction, lead, bid.gain));
        } else {
            auction.award(lead, &bid);
            turns.push(lead);
        }
    }
    if knob("STATS", 0.0) > 0.0 {
        eprintln!(
            "cells {} leads {} members {} turns {}",
            strip.cells.len(),
            leads.len(),
            leads.iter().map(|it| it.members.len()).sum::<usize>(),
            turns.len()
        );
    }
    Ok(auction.findings(turns))
}

impl Auction<'_> {
    fn stretch(&self, lead: usize, start: u32) -> Stretch {
        Stretch { start, len: self.leads[lead].len }
    }

    fn candidate(&self, lead: usize, start: u32) -> Candidate {
        self.appraiser.strip.candidate(self.stretch(lead, start))
    }

    fn candidates(&self, lead: usize) -> impl Iterator<Item = Candidate> + Clone + '_ {
        self.leads[lead].members.iter().map(move |member| self.candidate(lead, member.0))
    }

    fn is_forced(&self, lead: usize) -> bool {
        self.wishes.get(lead).is_some_and(Wishes::is_forced)
    }

    /// The indices of the holdings that `candidate` overlaps.
    fn rivals(&self, candidate: Candidate) -> impl Iterator<Item = usize> + '_ {
        let owners = self.owners[candidate.range()].chunk_by(|a, b| a == b).map(|run| run[0]);
        owners.filter(|&owner| owner != UNOWNED).map(|owner| owner as usize)
    }

    /// What is lost by taking `candidate` from those who hold it.
    fn rent(&self, candidate: Candidate) -> i32 {
        self.rivals(candidate).filter_map(|index| self.holdings[index]).map(|it| it.worth).fold(0, i32::saturating_add)
    }

    /// A quick test by the search's own estimates.
    fn may_pay(&self, lead: usize) -> bool {
        let lost = |&(start, gain): &(u32, i32)| i64::from(self.rent(self.candidate(lead, start)).min(gain.max(0)));
        self.is_forced(lead) || self.leads[lead].members.iter().map(lost).sum::<i64>() < self.leads[lead].gain.into()
    }

    /// Why a member cannot be had at any price.
    fn obstacle(&self, lead: usize, start: u32) -> Option<Fate> {
        let (Appraiser { search, strip, .. }, stretch) = (&self.appraiser, self.stretch(lead, start));
        if self.wishes.get(lead).is_some_and(|wishes| wishes.excludes(self.candidate(lead, start))) {
            return Some(Fate::Excluded);
        }
        let is_barred = strip.cells[stretch.range()].iter().any(|cell| cell.marks.contains(Marks::BARRED));
        is_barred.then(|| strip.barrier(*search, stretch))
    }

    fn bid(&self, lead: usize) -> Option<Bid> {
        self.bid_with(lead, self.leads[lead].members.iter().map(|member| member.0), |it| self.rent(it)).ok()
    }

    /// Costs the best choice among `starts`, or tells why fewer than two are left.
    fn bid_with(
        &self,
        lead: usize,
        starts: impl Iterator<Item = u32> + Clone,
        rent: impl Fn(Candidate) -> i32 + Copy,
    ) -> Result<Bid, Vec<(u32, Fate)>> {
        let usual = self.bid_under(Saves::Caller, lead, starts.clone(), rent);
        // Around a call of its own, the shared function would have to save every register.
        let cells = &self.appraiser.strip.cells[self.stretch(lead, self.leads[lead].members[0].0).range()];
        let may_spare = self.appraiser.prices.may_spare && cells.iter().all(|cell| cell.kind != Kind::CallHead);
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
            let results = appraiser.prices.results - usize::from(outline.exit_count() > 1);
            let outputs = best_outputs(&sites, &gains, if is_forced { usize::MAX } else { results });
            let fits = |site: &Site| site.outputs.iter().all(|output| outputs.contains(output));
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
                return Ok(Bid { outline, sites, dropped, gain });
            }
            kept = sites.iter().map(|site| site.start).collect();
        }
        dropped.extend(kept.into_iter().map(|start| (start, Fate::Alone)));
        Err(dropped)
    }

    fn award(&mut self, lead: usize, bid: &Bid) {
        for site in &bid.sites {
            let candidate = self.candidate(lead, site.start);
            self.rivals(candidate).collect::<SmallVec<[_; 4]>>().into_iter().for_each(|index| self.release(index));
            let worth = if self.is_forced(lead) { PRICELESS } else { site.gain - self.appraiser.prices.margins.0 };
            self.owners[candidate.range()].fill(self.holdings.len() as u32);
            self.holdings.push(Some(Holding { lead, candidate, start: site.start, worth }));
        }
    }

    fn release(&mut self, index: usize) {
        if let Some(holding) = self.holdings[index].take() {
            self.owners[holding.candidate.range()].fill(UNOWNED);
        }
    }

    /// Costs each winner again with the regions that it has kept, and gives every member its fate.
    fn findings(mut self, turns: Vec<usize>) -> Vec<Finding> {
        let mut held = rustc_hash::FxHashMap::<usize, Vec<u32>>::default();
        self.holdings.iter().flatten().for_each(|holding| held.entry(holding.lead).or_default().push(holding.start));
        let again = |&lead: &usize| {
            let bid = self.bid_with(lead, held.get(&lead)?.iter().copied(), |_| 0).ok();
            Some((lead, bid.filter(|bid| bid.gain > 0 || self.is_forced(lead))?))
        };
        let winners: Vec<(usize, Bid)> = turns.par_iter().filter_map(again).collect();
        (0..self.holdings.len()).for_each(|index| self.release(index));
        winners.iter().for_each(|(lead, bid)| self.award(*lead, bid));

        let mut findings: Vec<_> =
            winners.par_iter().enumerate().map(|(turn, (lead, bid))| self.winner(*lead, bid, turn)).collect();
        if std::env::var("DUMP").is_ok() {
            self.dump(&winners);
        }
        if self.appraiser.search.options.explained == Explained::All {
            let has_won: rustc_hash::FxHashSet<_> = winners.iter().map(|winner| winner.0).collect();
            let losers = (0..self.leads.len()).into_par_iter().filter(|lead| !has_won.contains(lead));
            findings.par_extend(losers.map(|lead| self.loser(lead)));
        }
        findings
    }

    fn dump(&self, winners: &[(usize, Bid)]) {
        use std::fmt::Write;
        let Appraiser { search, .. } = self.appraiser;
        let mut out = String::new();
        let mut per_position = vec![Vec::new(); search.sequence.tokens().len()];
        for body in search.sequence.bodies() {
            let liveness = super::liveness::Liveness::new(body);
            let is_small = search.document.pool.has_attr(body.function.header.attrs, "minsize");
            let itemiser = super::items::Itemiser {
                module: search.document,
                function: &body.function,
                liveness: &liveness,
                is_small,
            };
            write!(out, "F\t{}\t", search.document.pool.spelling(body.function.header.name)).unwrap();
            for (index, &inst) in body.insts().iter().enumerate() {
                if !super::tokens::is_hint(&search.document.pool, &body.function, &body.function[inst]) {
                    itemiser.itemise(inst, &mut |item| {
                        write!(out, "{item:?}=1 ").unwrap();
                        per_position[body.start as usize + index].push(item)
                    });
                }
            }
            let most = self.appraiser.strip.pressures[body.start as usize].below;
            writeln!(
                out,
                "Function=1 Frame={} SharedSaved={}",
                u8::from(most.is_some()),
                most.unwrap_or(0).min(self.appraiser.prices.preserved)
            )
            .unwrap();
        }
        for (turn, (lead, bid)) in winners.iter().enumerate() {
            write!(out, "G\toutlined_ir_func_{turn}\t").unwrap();
            per_position[self.candidate(*lead, bid.sites[0].start).range()]
                .iter()
                .flatten()
                .for_each(|item| write!(out, "{item:?}=1 ").unwrap());
            self.appraiser
                .function(&bid.outline, bid.sites[0].start, &super::appraisal::union(&bid.sites))
                .iter()
                .for_each(|(item, n)| write!(out, "{item:?}={n} ").unwrap());
            out.push('\n');
            for site in &bid.sites {
                let candidate = self.candidate(*lead, site.start);
                write!(
                    out,
                    "S\t{}\t",
                    search.document.pool.spelling(search.sequence.window(candidate).function().header.name)
                )
                .unwrap();
                per_position[candidate.range()].iter().flatten().for_each(|item| write!(out, "{item:?}=-1 ").unwrap());
                site.items.iter().for_each(|(item, n)| write!(out, "{item:?}={n} ").unwrap());
                out.push('\n');
            }
        }
        std::fs::write(std::env::var("DUMP").unwrap(), out).unwrap();
    }

    /// The members of a lead, with the fates that `fate` gives or else the ones that they have now.
    fn members(&self, lead: usize, fate: impl Fn(u32) -> Fate) -> Vec<Member> {
        let member = |&(start, _): &(u32, i32)| Member { candidate: self.candidate(lead, start), fate: fate(start) };
        self.leads[lead].members.iter().map(member).collect()
    }

    fn taken(&self, lead: usize, start: u32) -> Option<Fate> {
        let rival = self.rivals(self.candidate(lead, start)).find_map(|index| self.holdings[index])?;
        Some(if rival.lead == lead { Fate::Overlap(rival.candidate) } else { Fate::Taken(rival.candidate) })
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
        // Where no two members would gain, the cost of all tells why.
        let whole = || {
            let starts = if free.len() > 1 { free.clone() } else { starts.clone().collect() };
            let outline = self.appraiser.outline(&starts, self.leads[lead].len, Saves::Caller);
            self.appraiser
                .cost(&outline, &starts.iter().map(|&start| self.appraiser.site(&outline, start)).collect::<Vec<_>>())
        };
        dropped.sort_by_key(|member| member.0);
        let fate = |start| {
            let dropped = dropped.binary_search_by_key(&start, |member| member.0).ok().map(|index| dropped[index].1);
            barred(start).or(dropped).unwrap_or(if lost_some && self.leads[lead].gain > 0 {
                Fate::NoLongerPays
            } else {
                Fate::Unprofitable
            })
        };
        Finding { members: self.members(lead, fate), cost: Some(bid.unwrap_or_else(whole)), ..Finding::default() }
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

/// At most `limit` outputs that serve the members which gain most.
fn best_outputs(sites: &[Site], gains: &[i32], limit: usize) -> SmallVec<[Output; 4]> {
    let mut wanted = Vec::<(&[Output], i64)>::new();
    for (site, &gain) in sites.iter().zip(gains).filter(|(site, _)| site.outputs.len() <= limit) {
        match wanted.iter_mut().find(|(outputs, _)| *outputs == site.outputs.as_slice()) {
            Some((_, sum)) => *sum += i64::from(gain),
            None => wanted.push((&site.outputs, gain.into())),
        }
    }
    wanted.sort_by_key(|&(_, gain)| Reverse(gain));
    let mut chosen = SmallVec::<[Output; 4]>::new();
    for (outputs, _) in wanted {
        let new: SmallVec<[Output; 4]> = outputs.iter().copied().filter(|output| !chosen.contains(output)).collect();
        if chosen.len() + new.len() <= limit {
            chosen.extend(new);
        }
    }
    chosen
}
