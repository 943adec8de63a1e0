//! Growing a region from a cold block, and cutting it into sub-regions with one entry each.
//!
//! A block is as cold as the cold block if it always leads there, or is reached only from there. So the region takes
//! the ancestors that the cold block post-dominates and the descendants that it dominates. It may have several ways in:
//!
//! ```text
//!   a   b       The region of `cold` is a, b, cold, after.
//!    \ /        Neither a nor b dominates `cold`, so it is cut into three sub-regions:
//!    cold       {a}, {b} and {cold, after}.
//!     |
//!   after
//! ```
//!
//! The farthest ancestor heads the first sub-region and takes all that it dominates, and so on with what is left.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use crate::analysis::{Cfg, Dominators, PostDominators};
use crate::ir::{Block, Function, Op, Type};
use crate::split::findings::{Ancestor, Direction, Growth, Limit, Outcome, Stop, Unextractable};
use crate::syntax::{Document, Global};

/// A function's control flow, as regions need it.
pub struct Flow<'a> {
    cfg: &'a Cfg,
    dominators: Dominators,
    post_dominators: PostDominators,
    /// Where each reachable block stands in the preorder of the dominator tree.
    positions: SecondaryMap<Block, Option<usize>>,
    unextractable: SecondaryMap<Block, Option<Unextractable>>,
}

impl<'a> Flow<'a> {
    pub fn of(document: &Document, global: Global, function: &Function, cfg: &'a Cfg) -> Self {
        let (dominators, taken) = (Dominators::of(cfg), FxHashSet::from_iter(document.address_taken(global)));
        let obstacle = |block| match function.terminator(block).map(|end| function[end].op) {
            _ if taken.contains(&function[block].name) => Some(Unextractable::AddressTaken),
            _ if function.pad(block).is_some() => Some(Unextractable::Pad),
            Some(Op::Invoke(_)) => Some(Unextractable::Invoke),
            Some(Op::Resume) => Some(Unextractable::Resume),
            _ => function.insts(block).any(|inst| function[inst].ty == Type::TOKEN).then_some(Unextractable::Token),
        };
        Self {
            cfg,
            post_dominators: PostDominators::of(function, cfg),
            positions: dominators.preorder().iter().enumerate().map(|(index, &block)| (block, Some(index))).collect(),
            unextractable: function.blocks().map(|block| (block, obstacle(block))).collect(),
            dominators,
        }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.dominators.is_reachable(block)
    }

    /// Whether each of the two runs exactly if the other does.
    pub fn are_control_equivalent(&self, first: Block, second: Block) -> bool {
        let encloses =
            |above, below| self.dominators.dominates(above, below) && self.post_dominators.post_dominates(below, above);
        encloses(first, second) || encloses(second, first)
    }

    /// The region of the block `cold`, and what comes of it.
    pub fn grow(&self, cold: Block) -> (Growth, Outcome) {
        let mut growth = Growth { unextractable: self.unextractable[cold], ..Growth::default() };
        let is_empty = |growth: &Growth| growth.unextractable.is_some() && growth.ancestors.is_empty();
        let outcome = match self.grow_backwards(cold, &mut growth) {
            Some(start) if is_empty(&growth) => Outcome::Abandoned(start),
            Some(start) => Outcome::ColdFunction(start),
            None if growth.unextractable.is_none() && self.cfg.entry() == Some(cold) => Outcome::ColdFunction(cold),
            None => {
                self.grow_forwards(cold, &mut growth);
                if is_empty(&growth) && growth.descendants.is_empty() { Outcome::Empty } else { Outcome::Cut }
            }
        };
        (growth, outcome)
    }

    /// This ends at an ancestor without predecessors, and gives it.
    fn grow_backwards(&self, cold: Block, growth: &mut Growth) -> Option<Block> {
        let mut start = None;
        // LLVM lists predecessors by their uses of the block, the latest first.
        let predecessors = |block| self.cfg.predecessors(block).iter().rev();
        depth_first(cold, predecessors, |block, distance| {
            let limit = match self.post_dominators.post_dominates(cold, block) {
                _ if start.is_some() => return false,
                false => Some(Limit::NotPostDominated),
                true if self.cfg.predecessors(block).is_empty() => {
                    start = Some(block);
                    return false;
                }
                true => self.unextractable[block].map(Limit::Unextractable),
            };
            match limit {
                Some(limit) => growth.stops.push(Stop { block, direction: Direction::Backwards, limit }),
                None => growth.ancestors.push(Ancestor { block, distance }),
            }
            limit.is_none()
        });
        start
    }

    fn grow_forwards(&self, cold: Block, growth: &mut Growth) {
        let ancestors: FxHashSet<_> = growth.ancestors.iter().map(|ancestor| ancestor.block).collect();
        let successors = |block| self.cfg.successors(block).iter();
        depth_first(cold, successors, |block, _| {
            let limit = match self.dominators.dominates(cold, block) {
                _ if ancestors.contains(&block) => return false,
                false => Some(Limit::NotDominated),
                true => self.unextractable[block].map(Limit::Unextractable),
            };
            match limit {
                Some(limit) => growth.stops.push(Stop { block, direction: Direction::Forwards, limit }),
                None => growth.descendants.push(block),
            }
            limit.is_none()
        });
    }

    /// The blocks of each sub-region, the header first.
    pub fn cut(&self, cold: Block, growth: &Growth) -> Vec<Vec<Block>> {
        let near = |&block: &Block| Ancestor { block, distance: 0 };
        let (ancestors, descendants) = (growth.ancestors.iter().copied(), growth.descendants.iter().map(near));
        if growth.unextractable.is_some() {
            return [self.cut_region(ancestors.collect()), self.cut_region(descendants.collect())].concat();
        }
        self.cut_region(ancestors.chain([near(&cold)]).chain(descendants).collect())
    }

    fn cut_region(&self, region: Vec<Ancestor>) -> Vec<Vec<Block>> {
        let position = |index: usize| self.positions[region[index].block];
        let mut headers = Vec::from_iter(0..region.len());
        // Every block dominates the unreachable ones, so those go with the first header.
        let mut unreachable: Vec<_> = headers.iter().copied().filter(|&index| position(index).is_none()).collect();
        let mut left: BTreeMap<_, _> = headers.iter().filter_map(|&index| Some((position(index)?, index))).collect();
        headers.sort_by_key(|&index| Reverse(region[index].distance));
        let mut sub_regions = Vec::new();
        for header in headers {
            let subtree = match position(header) {
                Some(start) if left.contains_key(&start) => {
                    start..start + self.dominators.subtree(region[header].block).len()
                }
                None if !unreachable.is_empty() => 0..0,
                _ => continue,
            };
            let mut members = std::mem::take(&mut unreachable);
            members.extend(left.extract_if(subtree, |_, _| true).map(|(_, index)| index));
            members.sort_unstable_by_key(|&index| (index != header, index));
            sub_regions.push(members.into_iter().map(|index| region[index].block).collect());
        }
        sub_regions
    }
}

/// Shows `enter` each block that the walk meets after `start`, once, with its depth. It says whether to go on from there.
fn depth_first<'a, I: Iterator<Item = &'a Block>>(
    start: Block,
    neighbours: impl Fn(Block) -> I,
    mut enter: impl FnMut(Block, u32) -> bool,
) {
    let (mut seen, mut path) = (FxHashSet::from_iter([start]), vec![neighbours(start)]);
    while let Some(rest) = path.last_mut() {
        match rest.find(|&&block| seen.insert(block)) {
            Some(&block) if enter(block, path.len() as u32) => path.push(neighbours(block)),
            Some(_) => {}
            None => _ = path.pop(),
        }
    }
}
