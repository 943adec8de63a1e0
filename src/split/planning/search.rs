//! The search of one function: each block in reverse postorder, and for each cold one its region and sub-regions.

use cranelift_entity::SecondaryMap;

use super::coldness::Evidence;
use super::context::Context;
use super::cost::estimate;
use super::functions::{fate_by_header, marked, min_size};
use super::region::Flow;
use crate::analysis::{Cfg, is_valid};
use crate::extract::{Parent, Region};
use crate::ir::{Block, Function};
use crate::split::findings::{Cause, ColdBlock, Fate, FunctionFate, FunctionPlan, Growth, Marking, MinSize};
use crate::split::findings::{Outcome, PassedOver, SubRegion, Weights};
use crate::split::options::Joins;
use crate::syntax::Global;

/// Regions that are dropped may overlap, so there can be a square of them. A function's regions may cover it this many
/// times over, or else [`LEAST_EFFORT`] instructions.
const MOST_COVERINGS: usize = 64;
const LEAST_EFFORT: usize = 1 << 18;

/// Decides all about one definition.
pub fn plan(context: Context, global: Global) -> FunctionPlan {
    let bare = |fate| FunctionPlan::new(global, fate);
    let Ok(function) = context.document.function(global) else { return bare(FunctionFate::Broken) };
    let evidence = Evidence::new(context, global, function);
    let may_be_cold = |block| evidence.own_cause(block).is_some() || evidence.unlikely_edges(block).next().is_some();
    let plan = match fate_by_header(context, function) {
        Some(fate) => bare(fate),
        None if !function.blocks().any(may_be_cold) => bare(FunctionFate::Searched),
        None => {
            let cfg = Cfg::of(function);
            let search = Search {
                context,
                function,
                flow: Flow::of(context.document, global, function, &cfg),
                parent: Parent::new(context.rules, global),
                plan: bare(FunctionFate::Searched),
                accepted: SecondaryMap::new(),
                dropped: SecondaryMap::new(),
                accepted_count: 0,
                effort_left: LEAST_EFFORT.max(MOST_COVERINGS * function.inst_capacity()),
            };
            search.run(&cfg, &evidence)
        }
    };
    // Most functions are left as they are, and need no verifying.
    let changes = matches!(plan.fate, FunctionFate::Marked(..)) || plan.split().next().is_some();
    if changes && !is_valid(context.document, global) { bare(FunctionFate::Broken) } else { plan }
}

struct Search<'a> {
    context: Context<'a>,
    function: &'a Function,
    flow: Flow<'a>,
    parent: Parent<'a>,
    plan: FunctionPlan,
    /// For each block, the accepted sub-region that holds it.
    accepted: SecondaryMap<Block, Option<usize>>,
    /// For each block, a dropped sub-region that it would only grow again.
    dropped: SecondaryMap<Block, Option<usize>>,
    accepted_count: u32,
    effort_left: usize,
}

impl Search<'_> {
    fn run(mut self, cfg: &Cfg, evidence: &Evidence) -> FunctionPlan {
        let mut unlikely = SecondaryMap::<Block, Option<Weights>>::new();
        for block in cfg.reverse_postorder() {
            if let Some(sub_region) = self.accepted[block].or(self.dropped[block]) {
                self.plan.passed_over.push(PassedOver { block, sub_region });
                continue;
            }
            evidence.unlikely_edges(block).for_each(|(to, weights)| _ = unlikely[to].get_or_insert(weights));
            let by_edge = || Some(evidence.edge_cause(cfg, block, unlikely[block]?));
            let Some(cause) = evidence.own_cause(block).or_else(by_edge) else { continue };
            if let Outcome::ColdFunction(_) = self.add_cold_block(block, cause) {
                self.plan.fate = marked(self.context, self.function, Marking::Region);
                for sub_region in self.plan.sub_regions.iter_mut().filter(|it| it.number.is_some()) {
                    (sub_region.fate, sub_region.number, sub_region.extraction) = (Fate::ColdFunction, None, None);
                }
                break;
            }
        }
        self.plan
    }

    fn add_cold_block(&mut self, block: Block, cause: Cause) -> Outcome {
        let is_hot = matches!(cause, Cause::HotJoin(_)) && self.context.options.joins == Joins::Kept;
        let grown = (self.effort_left > 0).then(|| self.flow.grow(block));
        let (growth, outcome) = match grown.unwrap_or((Growth::default(), Outcome::TooManyRegions)) {
            (growth, Outcome::ColdFunction(start)) if is_hot => (growth, Outcome::HotFunction(start)),
            grown => grown,
        };
        let first = self.plan.sub_regions.len();
        if outcome == Outcome::Cut {
            self.flow.cut(block, &growth).into_iter().for_each(|blocks| self.add_sub_region(block, blocks, is_hot));
        }
        let cold = ColdBlock { block, cause, growth, outcome, sub_regions: first..self.plan.sub_regions.len() };
        let effort = cold.growth.stops.len() + cold.region().flat_map(|it| self.function.insts(it)).count();
        self.effort_left = self.effort_left.saturating_sub(effort);
        self.plan.cold_blocks.push(cold);
        outcome
    }

    fn add_sub_region(&mut self, cold: Block, blocks: Vec<Block>, is_hot: bool) {
        let index = self.plan.sub_regions.len();
        let mut sub_region = SubRegion {
            cold_block: self.plan.cold_blocks.len(),
            blocks,
            cost: None,
            fate: Fate::Unreachable,
            number: None,
            min_size: MinSize::Added,
            extraction: None,
        };
        if self.flow.is_reachable(sub_region.blocks[0]) {
            sub_region.fate = self.judge(&mut sub_region, is_hot).err().unwrap_or(Fate::Split);
        }
        for &block in &sub_region.blocks {
            if sub_region.number.is_some() {
                self.accepted[block] = Some(index);
            } else if sub_region.fate != Fate::Hot && self.flow.are_control_equivalent(cold, block) {
                self.dropped[block] = Some(index);
            }
        }
        self.plan.sub_regions.push(sub_region);
    }

    /// Fills in a sub-region as far as it gets. LLVM's reasons come first, so ours are named only where it would go on.
    fn judge(&mut self, sub_region: &mut SubRegion, is_hot: bool) -> Result<(), Fate> {
        let all = Region::new(sub_region.blocks.iter().copied());
        let reachable = Region::new(all.blocks.iter().copied().filter(|&block| self.flow.is_reachable(block)));
        self.parent.llvm_accepts(&reachable).map_err(Fate::Ineligible)?;
        let (cost, refusal) = estimate(self.context, self.function, &all, &reachable);
        sub_region.cost = Some(cost);
        sub_region.min_size = min_size(self.context.rules, self.function, reachable.insts(self.function));
        let overlap = || all.blocks.iter().find_map(|&block| self.accepted[block]).map(Fate::Overlap);
        refusal.or_else(overlap).or(is_hot.then_some(Fate::Hot)).map_or(Ok(()), Err)?;
        // One that may not move still gets its number and its blocks, so that the rest of the plan stays LLVM's.
        self.accepted_count += 1;
        sub_region.number = Some(self.accepted_count);
        // The extractor takes only valid IR. The plan of any other function is thrown away.
        if is_valid(self.context.document, self.plan.global) {
            sub_region.extraction = Some(self.parent.plan(reachable.blocks).map_err(Fate::Unsound)?.into());
        }
        Ok(())
    }
}
