//! The plan for a whole module.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;

use super::findings::{BlockFate, Cause, ColdBlock, ColdBlockId, Fate, FunctionFate, FunctionPlan, Marking, Outcome};
use super::findings::{RegionStop, SubRegion, SubRegionId, Visit};
use super::options::Options;
use super::planning::{Context, Evidence, Marks, ProfileSummary, plan, with_cold_attributes};
use crate::analysis::Cfg;
use crate::extract::{Cold, Interface, Parent, Plan, Refusal, Siblings};
use crate::ir::{Attrs, Block, Function, escape};
use crate::legality::Legality;
use crate::progress::{Cancelled, Progress};
use crate::syntax::{Document, Global};

/// What hot/cold splitting makes of each function of a module, and why.
#[derive(Clone, Debug)]
pub struct Splitting {
    document: Document,
    options: Options,
    pub(super) summary: ProfileSummary,
    marks: Marks,
    functions: Vec<FunctionPlan>,
}

/// The interface of each function that a run has made.
pub type Children = BTreeMap<SubRegionId, Interface>;

/// One thing that splitting does to a module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Change {
    /// A function gains `cold` or `minsize`.
    Mark(Global),
    /// A sub-region becomes a function.
    Extract(SubRegionId),
}

impl Change {
    /// The function that changes.
    pub fn function(self) -> Global {
        match self {
            Self::Mark(function) | Self::Extract(SubRegionId { function, .. }) => function,
        }
    }

    /// The sub-region that it extracts.
    pub fn sub_region(self) -> Option<SubRegionId> {
        if let Self::Extract(id) = self { Some(id) } else { None }
    }
}

impl Splitting {
    /// Plans, and changes nothing. `document` must have no edits.
    ///
    /// LLVM takes the functions in module order, and one that it marks `cold` makes its later callers' blocks cold. Here
    /// all are planned at once, and then those callers once more, in order.
    pub fn new(document: &Document, options: &Options, progress: &Progress) -> Result<Self, Cancelled> {
        let (rules, summary) = (Legality::for_splitting(document), ProfileSummary::of(document, options.cold_count));
        let plan = |marks: &Marks, global| plan(Context { document, rules: &rules, options, summary, marks }, global);
        let mut marks = Marks::default();
        progress.begin("finding cold blocks", document.definitions().count())?;
        let planned = document.by_size(document.definitions()).map(|it| progress.advance(1).map(|()| plan(&marks, it)));
        let mut functions = planned.collect::<Result<Vec<_>, _>>()?;
        functions.sort_unstable_by_key(|function| function.global);
        for planned in &mut functions {
            let global = planned.global;
            let is_searched = matches!(planned.fate, FunctionFate::Searched | FunctionFate::Marked(Marking::Region, _));
            if is_searched && document.function(global).is_ok_and(|function| calls_any(function, &marks)) {
                *planned = plan(&marks, global);
            }
            if matches!(planned.fate, FunctionFate::Marked(marking, _) if marking != Marking::Attribute) {
                marks.insert(document.name(global), global);
            }
        }
        Ok(Self { document: document.clone(), options: options.clone(), summary, marks, functions })
    }

    /// The module that was planned on.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The settings.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Whether the module has a profile whose summary does not tell which counts are cold. LLVM stops at that.
    pub fn lacks_cold_count(&self) -> bool {
        self.summary.counts_blocks && self.summary.cold_count.is_none()
    }

    /// The plan of each definition, in module order.
    pub fn functions(&self) -> &[FunctionPlan] {
        &self.functions
    }

    /// The plan of a function, if it has a body.
    pub fn function(&self, global: Global) -> Option<&FunctionPlan> {
        self.position(global).map(|index| &self.functions[index])
    }

    fn position(&self, global: Global) -> Option<usize> {
        self.functions.binary_search_by_key(&global, |function| function.global).ok()
    }

    /// What is done to a function, in order.
    pub fn changes<'a>(&self, plan: &'a FunctionPlan) -> impl Iterator<Item = Change> + use<'a> {
        let gains_attributes = match (plan.fate, self.document.header(plan.global)) {
            (FunctionFate::Marked(_, min_size), Some(header)) => {
                with_cold_attributes(&self.document.pool, header.attrs, min_size) != header.attrs
            }
            _ => false,
        };
        gains_attributes.then_some(Change::Mark(plan.global)).into_iter().chain(plan.split().map(Change::Extract))
    }

    /// Records that a change has failed its check.
    pub fn withdraw(&mut self, change: Change) {
        let Some(plan) = self.position(change.function()).map(|index| &mut self.functions[index]) else { return };
        match change {
            Change::Mark(_) => plan.fate = FunctionFate::FailedCheck,
            Change::Extract(id) => plan.sub_regions[id.index].fate = Fate::FailedCheck,
        }
    }

    /// The part that each block of a function has in its plan.
    pub fn block_fates(&self, global: Global) -> SecondaryMap<Block, BlockFate> {
        let mut fates = SecondaryMap::<Block, BlockFate>::new();
        let (Some(plan), Ok(function)) = (self.function(global), self.document.function(global)) else { return fates };
        let last = plan.cold_blocks.last().filter(|cold| matches!(cold.outcome, Outcome::ColdFunction(_)));
        let mut is_searching = plan.fate == FunctionFate::Searched || last.is_some();
        for block in Cfg::of(function).reverse_postorder() {
            fates[block].visit = if is_searching { Visit::NotCold } else { Visit::NotSearched };
            is_searching &= last.is_none_or(|last| last.block != block);
        }
        plan.passed_over.iter().for_each(|it| fates[it.block].visit = Visit::PassedOver(it.sub_region));
        for (index, cold) in plan.cold_blocks.iter().enumerate() {
            fates[cold.block].visit = Visit::Cold(index);
            cold.growth
                .stops
                .iter()
                .for_each(|&stop| fates[stop.block].stops.push(RegionStop { cold_block: index, stop }));
        }
        for (index, sub_region) in plan.sub_regions.iter().enumerate() {
            sub_region.blocks.iter().for_each(|&block| fates[block].sub_regions.push(index));
        }
        fates
    }

    /// What the name of a sub-region's function ends in. One that the plan has dropped gets a number that is still free.
    pub(super) fn suffix(&self, id: SubRegionId) -> String {
        let free = || self[id.function].sub_regions.iter().filter_map(|it| it.number).max().unwrap_or(0) + 1;
        format!("cold.{}", self[id].number.unwrap_or_else(free))
    }

    /// The extraction of a sub-region, whether or not it pays.
    pub(super) fn extraction(&self, id: SubRegionId, siblings: Arc<Siblings>) -> Result<Plan, Refusal> {
        let (sub_region, pool) = (&self[id], &self.document.pool);
        let plan = match &sub_region.extraction {
            Some(plan) => Plan::clone(plan),
            None => {
                Parent::new(&Legality::for_splitting(&self.document), id.function).plan(sub_region.blocks.clone())?
            }
        };
        Ok(plan.of_cold_code(Cold {
            suffix: self.suffix(id),
            attrs: with_cold_attributes(pool, Attrs::NONE, sub_region.min_size),
            section: self.options.cold_section.as_ref().map(|name| pool.intern(&*escape(name.as_bytes()))),
            entry_count: self.summary.counts_blocks.then_some(0),
            siblings,
        }))
    }

    /// Runs `read` on the signs of cold code in a function.
    pub(super) fn with_evidence<R>(&self, global: Global, function: &Function, read: impl FnOnce(&Evidence) -> R) -> R {
        let Self { document, options, summary, marks, .. } = self;
        let context =
            Context { document, rules: &Legality::for_extraction(document), options, summary: *summary, marks };
        read(&Evidence::new(context, global, function))
    }
}

/// Why each block of a function is cold under the default options, even if the function is one that is never split.
pub(super) fn cold_causes(
    document: &Document,
    global: Global,
    function: &Function,
) -> SecondaryMap<Block, Option<Cause>> {
    let (options, marks, rules) = (&Options::default(), &Marks::default(), &Legality::for_extraction(document));
    let summary = ProfileSummary::of(document, options.cold_count);
    Evidence::new(Context { document, rules, options, summary, marks }, global, function).causes()
}

fn calls_any(function: &Function, marks: &Marks) -> bool {
    let mut callees = function.all_insts().filter_map(|inst| function[inst].callee_name(function.pool()));
    !marks.is_empty() && callees.any(|name| marks.contains_key(&name))
}

impl Index<Global> for Splitting {
    type Output = FunctionPlan;
    fn index(&self, global: Global) -> &FunctionPlan {
        self.function(global).expect("each definition has a plan")
    }
}

impl Index<ColdBlockId> for Splitting {
    type Output = ColdBlock;
    fn index(&self, id: ColdBlockId) -> &ColdBlock {
        &self[id.function].cold_blocks[id.index]
    }
}

impl Index<SubRegionId> for Splitting {
    type Output = SubRegion;
    fn index(&self, id: SubRegionId) -> &SubRegion {
        &self[id.function].sub_regions[id.index]
    }
}
