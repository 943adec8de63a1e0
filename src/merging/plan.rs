//! The plan for a whole module.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::Aligner;
use super::blocks;
use super::callers::{self, Calls};
use super::estimate::{self, Entrance, FlagTests};
use super::fate::{Fate, Refusal};
use super::listing::SIDES;
use super::listing::{Listing, Token};
use super::merged::Merged;
use super::signature::Signature;
use super::{eligibility, operands, ranking};
use crate::ir::Name;
use crate::legality::{Legality, Summaries};
use crate::outline::findings::Cost;
use crate::outline::input::Context;
use crate::outline::{Costs, Explained, Options, hot_functions, with_whole_functions};

use crate::progress::{Cancelled, Progress};
use crate::syntax::{Document, Global};
use crate::targets::{Bytes, Registers, TargetCosts};

/// What function merging makes of each function of a module, and why.
#[derive(Debug)]
pub struct Merging {
    document: Document,
    options: Options,
    summaries: Arc<Summaries>,
    pub(super) refusals: BTreeMap<Global, Refusal>,
    /// Those that are merged come first, and within both parts those that gain most.
    pairs: Vec<FunctionPair>,
}

/// Two functions that were aligned.
#[derive(Debug)]
pub struct FunctionPair {
    /// In module order.
    pub functions: [Global; 2],
    /// What became of the pair.
    pub fate: Fate,
    /// The estimate, in bytes.
    pub cost: Cost,
    /// How many instructions become one.
    pub matched: usize,
    /// How many others each function has.
    pub unmatched: [usize; 2],
    pub(super) tests: FlagTests,
    pub(super) signature: Signature,
    pub(super) entrances: [Entrance; 2],
    /// Kept for a pair that pays, and for each if all are to be explained.
    pub(super) merged: Option<Merged>,
}

impl Merging {
    /// Plans, and changes nothing. `document` must have no edits.
    ///
    /// Of the `options`, the policy and the choices of groups are not used.
    pub fn new(document: &Document, options: &Options, progress: &Progress) -> Result<Self, Cancelled> {
        progress.begin("reading functions", 0)?;
        with_whole_functions(document, options, progress, Self::plan)
    }

    fn plan(
        context @ Context { document, options, rules, sequence, progress, .. }: Context,
    ) -> Result<Self, Cancelled> {
        let costs = &rules.target.costs();

        let listing = |(body, is_hot)| match eligibility::judge(context, body, is_hot) {
            Ok(()) => rayon::iter::Either::Left(Listing::new(context, costs, body)),
            Err(refusal) => rayon::iter::Either::Right((body.global, refusal)),
        };
        let (listings, refusals): (Vec<_>, _) =
            sequence.bodies().par_iter().zip(hot_functions(context)).partition_map(listing);
        let likely = ranking::likely_pairs(&listings);
        let removable = if likely.is_empty() { FxHashMap::default() } else { callers::removable(context) };
        progress.begin("aligning functions", likely.len())?;
        let planner = Planner { context, costs, removable: &removable };
        let plan = |pair: &[usize; 2]| progress.advance(1).map(|()| planner.pair(pair.map(|index| &listings[index])));
        let pairs: Vec<_> = likely.par_iter().with_max_len(1).map(plan).collect::<Result<_, _>>()?;
        let mut pairs: Vec<_> = pairs.into_iter().flatten().collect();
        select(&mut pairs);
        Ok(Self { document: document.clone(), options: options.clone(), summaries: rules.summaries(), refusals, pairs })
    }

    /// The module that was planned on.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The settings.
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub(super) fn rules(&self) -> Legality<'_> {
        Legality::resume_outlining(&self.document, self.summaries.clone())
    }

    /// All pairs that have enough in common to be estimated.
    pub fn pairs(&self) -> &[FunctionPair] {
        &self.pairs
    }

    /// The pairs that are merged.
    pub fn winners(&self) -> &[FunctionPair] {
        &self.pairs[..self.pairs.partition_point(|pair| pair.fate == Fate::Merged)]
    }

    /// The indices of the pairs that a function is in, the best first.
    pub fn pairs_of(&self, function: Global) -> impl Iterator<Item = usize> + '_ {
        (0..self.pairs.len()).filter(move |&index| self.pairs[index].functions.contains(&function))
    }

    /// Gives the winners at these indices another fate.
    pub fn withdraw(&mut self, winners: &[usize], fate: Fate) {
        winners.iter().for_each(|&index| self.pairs[index].fate = fate);
        self.pairs.sort_by_key(|pair| pair.fate != Fate::Merged);
    }
}

impl FunctionPair {
    /// The function of each call that goes straight to the merged function.
    pub fn callers(&self) -> impl Iterator<Item = Global> + '_ {
        let calls =
            self.entrances.iter().filter_map(|it| if let Entrance::Direct(calls) = it { Some(calls) } else { None });
        calls.flat_map(|calls| calls.callers.iter().copied())
    }

    /// Whether it can be merged on request, even if it has lost.
    pub fn may_be_forced(&self) -> bool {
        self.merged.is_some()
    }
}

/// Lets the pairs take their functions, those that gain most first.
fn select(pairs: &mut [FunctionPair]) {
    pairs.sort_by_key(|pair| Reverse(pair.cost.gain()));
    let mut taken = FxHashSet::default();
    for pair in pairs.iter_mut().filter(|pair| pair.fate == Fate::Merged) {
        match pair.functions.into_iter().find(|function| taken.contains(function)) {
            Some(function) => pair.fate = Fate::Taken(function),
            None => taken.extend(pair.functions),
        }
    }
    pairs.sort_by_key(|pair| pair.fate != Fate::Merged);
}

#[derive(Clone, Copy)]
struct Planner<'a> {
    context: Context<'a>,
    costs: &'a TargetCosts,
    removable: &'a FxHashMap<Name, Calls>,
}

impl Planner<'_> {
    /// The plan for two functions as if there were no others, unless they have too little in common.
    fn pair(self, listings: [&Listing; 2]) -> Option<FunctionPair> {
        let Self { context: context @ Context { document, rules, options, .. }, costs, .. } = self;
        let functions = listings.map(Listing::function);
        if SIDES.into_iter().any(|side| eligibility::names_local_of(document, functions[side], functions[1 - side])) {
            return None;
        }
        let signature = Signature::of(functions);
        let is_free = options.costs == Costs::Ignored;
        let least_score = Bytes::new(if is_free { -1e5 } else { 0.0 });
        let (alignment, locals) = Aligner { listings, signature: &signature, costs }.align(least_score)?;
        let header = Signature::header(rules, functions);
        let mut merged = blocks::build(document, header, listings, &signature, &alignment, &locals);
        operands::fill_in(&mut merged, listings, &signature);

        let hosts = functions.map(|function| rules.host(function));
        let is_one_register = signature.merged.iter().map(|param| hosts[0].registers(param.ty) == Some(Registers::ONE));
        let may_jump = rules.fit_tail_call(is_one_register) && hosts.iter().all(|host| !host.facts.exposes_frame);
        let [first, second] = functions.map(|function| {
            let calls = self.removable.get(&function.header.name).filter(|calls| may_jump || !calls.has_tail_call);
            Entrance::cheapest(costs, calls, signature.merged.len())
        });
        let cost = estimate::cost(context, costs, listings, &merged, first.1 + second.1);
        let has_tail_call = listings.iter().flat_map(|it| &it.entries).any(|it| matches!(it.token, Token::TailCall(_)));
        let fate = match () {
            () if has_tail_call && !may_jump => Fate::TailCall,
            () if !locals.fit_frames(document, listings) => Fate::Frame,
            () if cost.gain() <= 0 && !is_free => Fate::Unprofitable,
            () => Fate::Merged,
        };
        let insts =
            |side: usize| (0..listings[side].entries.len()).filter(move |&it| listings[side].data(it).is_some());
        let matched = insts(0).filter(|&entry| alignment.partners[0][entry].is_some()).count();
        let is_wanted = fate == Fate::Merged || fate == Fate::Unprofitable && options.explained == Explained::All;
        Some(FunctionPair {
            functions: listings.map(|listing| listing.body.global),
            fate,
            cost,
            matched,
            unmatched: SIDES.map(|side| insts(side).count() - matched),
            tests: FlagTests::of(&merged),
            signature,
            entrances: [first.0, second.0],
            merged: is_wanted.then_some(merged),
        })
    }
}
