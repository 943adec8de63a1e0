//! What makes a block cold: its own instructions, the weights of an edge to it, or its count in a profile.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;

use super::context::Context;
use crate::analysis::{Cfg, Frequencies, branch_weights, call_has_attr, entry_count};
use crate::ir::{Block, Function, Inst, Op};
use crate::split::findings::{Cause, NearMiss, Visit, Weights};
use crate::syntax::Global;

/// A block that runs this often for each run of a branch is on a likely path. One branch without weights gives less.
const HOT_SHARE: f64 = 0.75;

/// The signs of cold code in one function.
pub struct Evidence<'a> {
    context: Context<'a>,
    global: Global,
    function: &'a Function,
    frequencies: OnceCell<Frequencies>,
}

impl<'a> Evidence<'a> {
    pub fn new(context: Context<'a>, global: Global, function: &'a Function) -> Self {
        Self { context, global, function, frequencies: OnceCell::new() }
    }

    /// Why `block` is cold, whatever leads to it.
    pub(super) fn own_cause(&self, block: Block) -> Option<Cause> {
        let by_rule = self.context.options.static_analysis.then(|| self.static_cause(block)).flatten();
        by_rule.or_else(|| {
            let (count, limit) = self.count(block).zip(self.context.summary.cold_count)?;
            (count <= limit).then_some(Cause::Count { count, limit })
        })
    }

    /// Why each block is cold, with no regard to the order of the search or to what is done to the function.
    pub fn causes(&self) -> SecondaryMap<Block, Option<Cause>> {
        let (cfg, mut causes) = (Cfg::of(self.function), SecondaryMap::new());
        self.function.blocks().for_each(|block| causes[block] = self.own_cause(block));
        for (block, weights) in self.function.blocks().flat_map(|from| self.unlikely_edges(from)) {
            causes[block] = causes[block].or_else(|| Some(self.edge_cause(&cfg, block, weights)));
        }
        causes
    }

    /// The edges out of `from` that make their targets cold.
    pub(super) fn unlikely_edges(&self, from: Block) -> impl Iterator<Item = (Block, Weights)> {
        let is_read = !self.context.summary.counts_blocks && self.ends_in(from, Op::Br);
        is_read.then(|| self.weighted_edges(from)).into_iter().flatten().filter(|edge| self.is_unlikely(edge.1))
    }

    /// What it means that the unlikely edge with these `weights` leads to `block`.
    pub(super) fn edge_cause(&self, cfg: &Cfg, block: Block, weights: Weights) -> Cause {
        if cfg.predecessors(block).len() == 1 {
            return Cause::UnlikelyEdge(weights);
        }
        const CALLS: f64 = 1e9;
        let runs = self.frequencies().runs(block);
        let is_rare = self.context.options.unlikely.covers((runs * CALLS) as u64, CALLS as u64);
        let is_hot = !is_rare && runs >= HOT_SHARE * self.frequencies().runs(weights.from);
        if is_hot { Cause::HotJoin(weights) } else { Cause::UnlikelyEdge(weights) }
    }

    /// All that nearly makes `block` cold. `visit` says what the search made of any block.
    pub fn near_misses(&self, block: Block, visit: impl Fn(Block) -> Visit) -> Vec<NearMiss> {
        let (Context { document, summary, .. }, function) = (self.context, self.function);
        let of_call = |inst: Inst| {
            let convention = document.pool[function[inst].op.call()?].convention;
            match self.marked_callee(inst) {
                _ if self.cold_call(inst).is_some() => self.is_sanitizers(inst).then_some(NearMiss::NoSanitize(inst)),
                Some(_) => Some(NearMiss::CalleeMarkedLater(inst)),
                None => convention.filter(|&it| &document.pool[it] == "coldcc").map(|_| NearMiss::ColdConvention(inst)),
            }
        };
        let of_edge = |weights: Weights| match visit(weights.from) {
            _ if !self.is_unlikely(weights) => (!summary.counts_blocks).then_some(NearMiss::LikelyEdge(weights)),
            _ if summary.counts_blocks => Some(NearMiss::EdgeUnderProfile(weights)),
            _ if !self.ends_in(weights.from, Op::Br) => Some(NearMiss::SwitchEdge(weights)),
            Visit::PassedOver(_) | Visit::Unreachable => Some(NearMiss::UnreadEdge(weights)),
            _ => Some(NearMiss::BackEdge(weights)),
        };
        let mut sources: Vec<_> = function.predecessors(block).collect();
        sources.dedup();
        let edges = sources.into_iter().flat_map(|from| self.weighted_edges(from)).filter(|edge| edge.0 == block);
        let of_profile = match self.count(block) {
            Some(count) => summary.cold_count.map(|limit| NearMiss::Count { count, limit }),
            None => summary.counts_blocks.then_some(NearMiss::NoEntryCount),
        };
        (self.static_cause(block).map(NearMiss::NoStaticAnalysis).into_iter())
            .chain(self.no_return_at_end(block).map(NearMiss::AfterNoReturn))
            .chain(function.insts(block).filter_map(of_call))
            .chain(edges.filter_map(|(_, weights)| of_edge(weights)))
            .chain(of_profile)
            .collect()
    }

    fn static_cause(&self, block: Block) -> Option<Cause> {
        let function = self.function;
        let of_call = |inst| self.cold_call(inst).filter(|_| !self.is_sanitizers(inst));
        if function.pad(block).is_some() {
            Some(Cause::Pad)
        } else if self.ends_in(block, Op::Resume) {
            Some(Cause::Resume)
        } else {
            let is_dead_end = self.ends_in(block, Op::Unreachable) && self.no_return_at_end(block).is_none();
            function.insts(block).find_map(of_call).or(is_dead_end.then_some(Cause::Unreachable))
        }
    }

    fn cold_call(&self, inst: Inst) -> Option<Cause> {
        self.function[inst].op.call()?;
        if call_has_attr(self.context.document, &self.function[inst], "cold") {
            return Some(Cause::ColdCall(inst));
        }
        // Functions take their turns in module order.
        self.marked_callee(inst).filter(|&callee| callee < self.global).map(|_| Cause::MarkedCallee(inst))
    }

    fn marked_callee(&self, inst: Inst) -> Option<Global> {
        self.context.marks.get(&self.function[inst].callee_name(self.function.pool())?).copied()
    }

    fn is_sanitizers(&self, inst: Inst) -> bool {
        self.function.pool().attachment(self.function[inst].attachments, "nosanitize").is_some()
    }

    /// The `noreturn` call right before a block's `unreachable`. It may be a warm one, such as `longjmp` or `exit`.
    fn no_return_at_end(&self, block: Block) -> Option<Inst> {
        let function = self.function;
        let end = function.terminator(block).filter(|&end| function[end].op == Op::Unreachable)?;
        let last = function.previous(function.with_records_above(end))?;
        call_has_attr(self.context.document, &function[last], "noreturn").then_some(last)
    }

    fn ends_in(&self, block: Block, op: Op) -> bool {
        self.function.terminator(block).is_some_and(|end| self.function[end].op == op)
    }

    fn weighted_edges(&self, from: Block) -> impl Iterator<Item = (Block, Weights)> + use<'a> {
        let weights = branch_weights(self.context.document, self.function, from).unwrap_or_default();
        let total = weights.iter().fold(0_u64, |sum, &weight| sum.saturating_add(weight));
        self.function.successors(from).zip(weights).map(move |(to, weight)| (to, Weights { from, weight, total }))
    }

    fn is_unlikely(&self, Weights { weight, total, .. }: Weights) -> bool {
        self.context.options.unlikely.covers(weight, total)
    }

    /// How often the profile saw `block` run, if counts matter.
    fn count(&self, block: Block) -> Option<u64> {
        let calls = self.context.summary.counts_blocks.then(|| entry_count(self.context.document, self.function))??;
        Some(self.frequencies().count(block, calls))
    }

    /// Counts must be LLVM's own. Without them, frequencies only find hot joins, and no guess should overrule a weight.
    fn frequencies(&self) -> &Frequencies {
        let estimate = if self.context.summary.counts_blocks { Frequencies::of } else { Frequencies::by_weights };
        self.frequencies.get_or_init(|| estimate(self.context.document, self.function))
    }
}
