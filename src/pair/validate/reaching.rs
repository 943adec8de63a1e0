//! Finds where the terms of a claim were last assigned, without a walk over all that lies between.
//!
//! Followed back edge by edge, each of a region's outputs would pass the store of every other. So a claim skips to the
//! nearest dominator that assigns one of its terms, if no other assignment can come between the two.

use cranelift_entity::SecondaryMap;

use super::product::{EdgeId, MatchId, Product};
use crate::analysis::{Cfg, Dominators, Loop, Loops};
use crate::ir::Block;

/// The product as a control-flow graph. Outside, a block goes by its head; here it has the number of its last edge.
pub(super) struct Reaching<'a> {
    product: &'a Product<'a>,
    order: Order,
}

impl<'a> Reaching<'a> {
    pub fn of(product: &'a Product<'a>) -> Self {
        let edges = product.edges.values().filter_map(|it| Some((block(product, it.from?), block(product, it.to))));
        let cfg = Cfg::of_edges(Some(block(product, MatchId::FIRST)), product.edges.len(), &edges.collect::<Vec<_>>());
        Self { product, order: Order::of(&cfg) }
    }

    /// The innermost loop that `edge` leads into or stays in.
    pub fn loop_around(&self, edge: EdgeId) -> Option<Loop> {
        self.order.loops.innermost(block(self.product, self.product.edges[edge].to))
    }

    /// The head of a block that every path to `head` passes, with none of the `assigning` matches in a block after it.
    /// That may be `head` itself.
    pub fn last_assignment(&self, head: MatchId, assigning: impl Iterator<Item = MatchId> + Clone) -> MatchId {
        let assigning = assigning.chain([MatchId::FIRST]).map(|id| block(self.product, id));
        let found = self.order.last_before(block(self.product, head), assigning);
        found.map_or(head, |found| self.product.edges[EdgeId::from_u32(found.as_u32())].to)
    }
}

/// The block that holds a match.
fn block(product: &Product, id: MatchId) -> Block {
    let last_edge = product.edges_into(product.matches[id].head).next();
    Block::from_u32(last_edge.expect("an edge leads to each block").as_u32())
}

/// Which blocks can run between which.
struct Order {
    dominators: Dominators,
    loops: Loops,
    /// Positions in reverse postorder.
    ranks: SecondaryMap<Block, u32>,
    /// The ascending ranks of the blocks at which a cycle closes that is no natural loop.
    irreducible: Vec<u32>,
}

impl Order {
    fn of(cfg: &Cfg) -> Self {
        let (blocks, dominators, mut ranks) = (cfg.reverse_postorder(), Dominators::of(cfg), SecondaryMap::new());
        blocks.iter().zip(0..).for_each(|(&block, rank)| ranks[block] = rank);
        let is_irreducible = |&&to: &&Block| {
            cfg.predecessors(to).iter().any(|&from| ranks[from] >= ranks[to] && !dominators.dominates(to, from))
        };
        let irreducible = blocks.iter().filter(is_irreducible).map(|&block| ranks[block]).collect();
        Self { loops: Loops::of(cfg, &dominators), dominators, ranks, irreducible }
    }

    /// The one of `blocks` that is the last of them on every path to `end`, if that is plain to see.
    fn last_before(&self, end: Block, mut blocks: impl Iterator<Item = Block> + Clone) -> Option<Block> {
        let above = blocks.clone().filter(|&block| self.dominators.dominates(block, end));
        let start = above.max_by_key(|&block| self.ranks[block])?;
        (start == end || !blocks.any(|block| self.may_lie_between(start, block, end))).then_some(start)
    }

    /// Whether a path might lead from `block` to `end` without passing `start`, which dominates `end`.
    ///
    /// Such a path has only blocks that `start` dominates. If it begins after `end` in reverse postorder, it goes back
    /// to its earliest block, which then heads a loop around `block`, or else closes an irreducible cycle.
    fn may_lie_between(&self, start: Block, block: Block, end: Block) -> bool {
        let is_below = |block| block != start && self.dominators.dominates(start, block);
        let irreducible_up_to = |block| self.irreducible.partition_point(|&rank| rank <= self.ranks[block]);
        is_below(block)
            && (self.ranks[block] <= self.ranks[end]
                || self.loops.innermost(block).is_some_and(|around| is_below(self.loops.header(around)))
                || irreducible_up_to(start) < irreducible_up_to(end))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use rustc_hash::FxHashSet;

    use super::*;

    /// Those of `blocks` that a walk back from `end` meets first.
    fn met_first(cfg: &Cfg, end: Block, blocks: &[Block]) -> FxHashSet<Block> {
        let (mut open, mut seen) = (vec![end], FxHashSet::default());
        while let Some(block) = open.pop() {
            if seen.insert(block) && !blocks.contains(&block) {
                open.extend(cfg.predecessors(block));
            }
        }
        seen.into_iter().filter(|block| blocks.contains(block)).collect()
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_assignment_is_skipped(parents in vec(1..4_u32, 9), others in vec((0..10_u32, 0..10_u32), 0..6), first in 0..10_u32) {
            let tree = (1..10_u32).zip(parents).map(|(to, above)| (to.saturating_sub(above), to));
            let edges: Vec<_> = others.into_iter().chain(tree).map(|(from, to)| (Block::from_u32(from), Block::from_u32(to))).collect();
            let cfg = Cfg::of_edges(Some(Block::from_u32(0)), 10, &edges);
            let order = Order::of(&cfg);
            for (second, end) in (0..100).map(|both| (both / 10, Block::from_u32(both % 10))) {
                let blocks = [0, first, second].map(Block::from_u32);
                if let Some(found) = order.last_before(end, blocks.into_iter()) {
                    prop_assert_eq!(met_first(&cfg, end, &blocks), FxHashSet::from_iter([found]));
                }
            }
        }
    }

    /// A store in block 1, an inner loop, and the end of the slot's life in block 5, all inside an outer loop.
    #[test]
    fn a_later_assignment_in_an_outer_loop_is_no_obstacle() {
        let edges = [(0, 1), (1, 2), (2, 3), (3, 2), (2, 4), (4, 5), (5, 0)];
        let edges = edges.map(|(from, to)| (Block::from_u32(from), Block::from_u32(to)));
        let order = Order::of(&Cfg::of_edges(Some(Block::from_u32(0)), 6, &edges));
        let found = order.last_before(Block::from_u32(4), [0, 1, 5].into_iter().map(Block::from_u32));
        assert_eq!(found, Some(Block::from_u32(1)));
    }
}
