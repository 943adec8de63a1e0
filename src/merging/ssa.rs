//! Restores SSA form. A definition dominated its uses in its own function, but the merged one has paths that neither
//! function ever takes, such as through one's gap and then through the other's:
//!
//! ```text
//! first:   %a = ...                                  the first gap
//! both:    %a1 = phi [%a, %first], [poison, %second]
//!          br %is_first, %first1, %second1
//! first1:  use %a1                                   the next gap
//! ```
//!
//! The value at a use is looked up backwards, with a phi at each join, as by Braun et al. Each edge is taken by one
//! function or by both, and the search on an edge of one function forgets the other's value. So every search ends at a
//! definition, and two values from the two sides of a gap meet in one phi, with no `select`.

use rustc_hash::FxHashMap;

use super::listing::SIDES;
use super::merged::Merged;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Function, Inst, InstData, Op, Position, Value};

/// The value that is wanted where each function runs. Where it has none, any will do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable(pub [Option<Value>; 2]);

pub struct Repair {
    pub cfg: Cfg,
    pub dominators: Dominators,
    /// The same for the edges that each function takes.
    own_dominators: [Dominators; 2],
    /// For each block that ends in a branch on the flag, where each function goes.
    forks: FxHashMap<Block, [Block; 2]>,
    known: FxHashMap<(Variable, Block), Value>,
    /// The phis that were added, the first of which have their edges.
    phis: Vec<(Inst, Variable)>,
}

impl Repair {
    pub fn new(merged @ Merged { function, .. }: &Merged) -> Self {
        let (cfg, forks) =
            (Cfg::of(function), function.blocks().filter_map(|it| Some((it, merged.fork(it)?))).collect());
        let own_dominators = SIDES.map(|side| {
            let edges =
                function.blocks().flat_map(|from| merged.successors(side, from).into_iter().map(move |to| (from, to)));
            Dominators::of(&Cfg::of_edges(function.entry(), function.block_capacity(), &Vec::from_iter(edges)))
        });
        Self {
            dominators: Dominators::of(&cfg),
            cfg,
            own_dominators,
            forks,
            known: FxHashMap::default(),
            phis: Vec::new(),
        }
    }

    /// Whether the function of this `side` ever takes an edge.
    pub fn takes(&self, side: usize, from: Block, to: Block) -> bool {
        self.own_dominators[side].is_reachable(from) && self.forks.get(&from).is_none_or(|ways| ways[side] == to)
    }

    /// Whether two values can meet in a phi: one is made in a gap, and the other in a gap too or before all code.
    pub fn may_join(&self, function: &Function, values: [Value; 2]) -> bool {
        let home = |side: usize| values[side].inst().map(|inst| function.block_of(inst));
        let is_in_gap =
            |side: usize| home(side).is_some_and(|block| !self.own_dominators[1 - side].is_reachable(block));
        let is_early =
            |side: usize| values[side].inst().is_none_or(|inst| matches!(function[inst].op, Op::Alloca { .. }));
        SIDES.into_iter().any(is_in_gap) && SIDES.into_iter().all(|side| is_in_gap(side) || is_early(side))
    }

    /// The value of `variable` for a use in `block`, or on an edge from it.
    /// The phis that this adds get their edges from [`finish`](Self::finish).
    pub fn value(&mut self, function: &mut Function, mut variable: Variable, mut block: Block) -> Value {
        let mut passed = Vec::new();
        let value = loop {
            let wanted = match variable.0 {
                [Some(first), Some(second)] if first != second => None,
                [first, second] => first.or(second),
            };
            if let Some(value) = wanted.filter(|&value| self.is_available(function, value, block)) {
                break value;
            } else if let Some(&known) = self.known.get(&(variable, block)) {
                break known;
            }
            passed.push((variable, block));
            let ty = function.type_of(variable.0[0].or(variable.0[1]).expect("a variable has a value"));
            match *self.cfg.predecessors(block) {
                [] => break function.poison(ty),
                [from] => match self.on_edge(variable, from, block) {
                    Some(narrowed) => (variable, block) = (narrowed, from),
                    None => break function.poison(ty),
                },
                _ if let Some(above) =
                    self.dominators.parent(block).filter(|&it| self.is_settled(function, variable, it)) =>
                {
                    block = above
                }
                _ => {
                    self.phis.push((function.insert(Position::Start(block), InstData::phi(ty, [])), variable));
                    break self.phis[self.phis.len() - 1].0.into();
                }
            }
        };
        self.known.extend(passed.into_iter().map(|key| (key, value)));
        value
    }

    /// Whether `value` has been computed on every path to a use in `block`. Within one block, it comes before its uses.
    fn is_available(&self, function: &Function, value: Value, block: Block) -> bool {
        let Some(inst) = value.inst() else { return true };
        let (data, home) = (&function[inst], function.block_of(inst));
        // The result of an `invoke` is there only after its normal edge.
        match data.targets().next().filter(|_| matches!(data.op, Op::Invoke(_))) {
            Some(normal) if home != block => {
                self.cfg.predecessors(normal).len() == 1 && self.dominators.dominates(normal, block)
            }
            _ => self.dominators.dominates(home, block),
        }
    }

    /// Whether each function has computed its value by the end of `block`. Then no path from there to a block that it
    /// dominates computes it again without coming back, so joins on the way need no phi.
    fn is_settled(&self, function: &Function, variable: Variable, block: Block) -> bool {
        SIDES.into_iter().filter_map(|side| Some((side, variable.0[side]?.inst()?))).all(|(side, inst)| {
            let home = function.block_of(inst);
            self.own_dominators[side].dominates(home, block) && (home != block || !function[inst].op.is_terminator())
        })
    }

    /// What is left of `variable` for the functions that take an edge.
    fn on_edge(&self, variable: Variable, from: Block, to: Block) -> Option<Variable> {
        let values = SIDES.map(|side| variable.0[side].filter(|_| self.takes(side, from, to)));
        (values != [None; 2]).then_some(Variable(values))
    }

    /// Gives the new phis their edges, and removes each phi that has only one value.
    pub fn finish(mut self, function: &mut Function) {
        let mut done = 0;
        while let Some(&(phi, variable)) = self.phis.get(done) {
            let (block, ty) = (function.block_of(phi), function[phi].ty);
            for from in self.cfg.predecessors(block).to_vec() {
                let value = self.on_edge(variable, from, block).map(|it| self.value(function, it, from));
                let value = value.unwrap_or_else(|| function.poison(ty));
                function.edit(phi, |data| data.operands.extend([value, from.into()]));
            }
            done += 1;
        }
        let mut open: Vec<_> = self.phis.iter().map(|&(phi, _)| phi).collect();
        let added: rustc_hash::FxHashSet<_> = open.iter().copied().collect();
        while let Some(phi) = open.pop() {
            let mut others = function[phi].incoming().map(|edge| edge.0).filter(|&value| value != phi.into());
            let Some(only) = others.next().filter(|&first| function.contains(phi) && others.all(|it| it == first))
            else {
                continue;
            };
            drop(others);
            open.extend(function.users(phi).filter(|user| added.contains(user)));
            function.replace_uses(phi, only, |_, _| true);
            function.remove(phi);
        }
    }
}
