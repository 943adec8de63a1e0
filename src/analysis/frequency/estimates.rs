//! Estimated weights: how seldom a block runs, judged by what it does or must lead to.
//!
//! A block that ends in `unreachable`, is a pad or makes a `cold` call has a low weight. So has a block that always
//! runs with it. A block whose successors all have weights gets the greatest of them, and a loop that of its exits.

use std::iter::successors;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::components::cycles;
use crate::analysis::{Cfg, Dominators, Loop, Loops, PostDominators, call_has_attr};
use crate::ir::{Block, Function, Inst, Op};
use crate::syntax::Document;

/// How often a block runs, compared with others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight(pub u32);

impl Weight {
    pub const UNREACHABLE: Self = Self(0);
    /// That of a pad, and of a call that never returns.
    const ONCE: Self = Self(1);
    const COLD: Self = Self(0xffff);
    pub const USUAL: Self = Self(0xf_ffff);

    /// A part of it, which is zero only if the whole is.
    pub fn divided(self, by: u32) -> Self {
        Self(self.0 / by).max(self.min(Self::ONCE))
    }
}

/// The innermost natural loop of a block, or else the index of the cycle with several entries that it is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cycle {
    Natural(Loop),
    Irreducible(usize),
}

/// The weights of those blocks and loops that have one.
pub struct Estimates<'a> {
    cfg: &'a Cfg,
    loops: &'a Loops,
    components: Vec<Vec<Block>>,
    component_of: SecondaryMap<Block, Option<usize>>,
    of_block: SecondaryMap<Block, Option<Weight>>,
    of_cycle: FxHashMap<Cycle, Weight>,
    /// What has a successor or an exit that has just got its weight.
    open_blocks: Vec<Block>,
    open_cycles: Vec<Cycle>,
}

impl<'a> Estimates<'a> {
    pub fn of(document: &Document, function: &Function, cfg: &'a Cfg, above: &Dominators, loops: &'a Loops) -> Self {
        let order = cfg.reverse_postorder();
        let components = cycles(&order, |block| cfg.predecessors(block));
        let (component_of, of_block, of_cycle, open_blocks, open_cycles) = Default::default();
        let mut this = Self { cfg, loops, components, component_of, of_block, of_cycle, open_blocks, open_cycles };
        for (index, component) in this.components.iter().enumerate() {
            component.iter().for_each(|&block| this.component_of[block] = Some(index));
        }
        let below = PostDominators::of(function, cfg);
        for &block in &order {
            own_weight(document, function, block).into_iter().for_each(|it| this.spread(block, it, above, &below));
        }
        // The edges that still wait for a weight. Each is dropped once it has one, so that none is looked at twice.
        let mut of_blocks = FxHashMap::<Block, Waiting>::default();
        let mut of_cycles = FxHashMap::<Cycle, Waiting>::default();
        while !(this.open_cycles.is_empty() && this.open_blocks.is_empty()) {
            while let Some(cycle) = this.open_cycles.pop() {
                if !this.of_cycle.contains_key(&cycle)
                    && let Some(weight) = of_cycles.entry(cycle).or_insert_with(|| this.exits(cycle)).greatest(&this)
                {
                    this.of_cycle.insert(cycle, weight.max(Weight::ONCE));
                    if let Cycle::Natural(natural) = cycle {
                        this.open_blocks.extend(cfg.predecessors(loops.header(natural)));
                    }
                }
            }
            while let Some(from) = this.open_blocks.pop() {
                let edges = || Waiting { from, targets: cfg.successors(from).to_vec(), greatest: None };
                if this.of_block[from].is_none()
                    && above.is_reachable(from)
                    && let Some(weight) = of_blocks.entry(from).or_insert_with(edges).greatest(&this)
                {
                    this.spread(from, weight, above, &below);
                }
            }
        }
        this
    }

    /// The weight of what an edge leads to.
    pub fn edge(&self, from: Block, to: Block) -> Option<Weight> {
        if self.leaves_loop(to, from) { self.of_cycle.get(&self.cycle(to)?).copied() } else { self.of_block[to] }
    }

    /// Whether `to` is outside the innermost loop of `from`.
    pub fn leaves_loop(&self, from: Block, to: Block) -> bool {
        match self.cycle(from) {
            Some(Cycle::Natural(this)) => !self.loops.contains(this, to),
            Some(cycle) => self.cycle(to) != Some(cycle),
            None => false,
        }
    }

    fn cycle(&self, block: Block) -> Option<Cycle> {
        self.loops.innermost(block).map(Cycle::Natural).or(self.component_of[block].map(Cycle::Irreducible))
    }

    fn exits(&self, cycle: Cycle) -> Waiting {
        let (blocks, from) = match cycle {
            Cycle::Natural(this) => (self.loops.blocks(this), self.loops.header(this)),
            Cycle::Irreducible(index) => {
                let blocks = &self.components[index][..];
                (blocks, blocks.iter().copied().find(|&block| self.cycle(block) == Some(cycle)).unwrap_or(blocks[0]))
            }
        };
        let is_outside = |&to: &Block| match cycle {
            Cycle::Natural(this) => !self.loops.contains(this, to),
            Cycle::Irreducible(index) => self.component_of[to] != Some(index),
        };
        let targets = blocks.iter().flat_map(|&block| self.cfg.successors(block)).copied().filter(is_outside);
        Waiting { from, targets: targets.collect(), greatest: None }
    }

    /// Gives `weight` to `start`, and to the blocks before it in the same loop that always run with it.
    fn spread(&mut self, start: Block, weight: Weight, above: &Dominators, below: &PostDominators) {
        let line = successors(Some(start), |&block| above.parent(block));
        let (loops, own_loop) = (self.loops, self.loops.innermost(start));
        let is_in_loop = |block| own_loop.is_none_or(|this| loops.contains(this, block));
        for block in line.take_while(|&block| is_in_loop(block) && below.post_dominates(start, block)) {
            if self.leaves_loop(block, start) {
                self.open_cycles.extend(self.cycle(block));
            } else if !self.leaves_loop(start, block) {
                if self.of_block[block].is_some() {
                    return;
                }
                self.of_block[block] = Some(weight);
                for &from in self.cfg.predecessors(block).iter().rev() {
                    match self.leaves_loop(from, block) {
                        true => self.open_cycles.extend(self.cycle(from)),
                        false => self.open_blocks.push(from),
                    }
                }
            }
        }
    }
}

/// The edges out of a block or a loop that have no weight yet, and the greatest weight of the others.
struct Waiting {
    from: Block,
    targets: Vec<Block>,
    greatest: Option<Weight>,
}

impl Waiting {
    /// The greatest weight, once all edges have one.
    fn greatest(&mut self, estimates: &Estimates) -> Option<Weight> {
        while let Some(&to) = self.targets.last() {
            self.greatest = self.greatest.max(Some(estimates.edge(self.from, to)?));
            self.targets.pop();
        }
        self.greatest
    }
}

fn own_weight(document: &Document, function: &Function, block: Block) -> Option<Weight> {
    let calls = || function.insts(block).filter(|&inst| matches!(function[inst].op, Op::Call(_)));
    let has_call = |keyword| calls().any(|inst| call_has_attr(document, &function[inst], keyword));
    let deoptimizes = |inst: Inst| {
        function[inst].intrinsic(&document.pool).is_some_and(|it| it.starts_with("experimental.deoptimize"))
    };
    if function[function.terminator(block)?].op == Op::Unreachable || calls().last().is_some_and(deoptimizes) {
        Some(if has_call("noreturn") { Weight::ONCE } else { Weight::UNREACHABLE })
    } else if function.pad(block).is_some() {
        Some(Weight::ONCE)
    } else {
        has_call("cold").then_some(Weight::COLD)
    }
}
