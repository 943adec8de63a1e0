//! The parts of a large function that can be read on their own.

use std::collections::BTreeSet;

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::analysis::{Cfg, Dominators};
use crate::ir::Block;

/// Code that more cases than this reach is common to the whole switch.
const MOST_SHARING_CASES: usize = 4;
/// How many edges away from a block its neighbourhood ends.
const RADIUS: usize = 2;
/// More edges than this into or out of a block are not followed, since they would bring in half the function.
const MOST_EDGES: usize = 4;

/// The code of the case that starts at `target`: what only it reaches, and what it shares with a few other cases.
pub fn blocks_of_case(cfg: &Cfg, switch: Block, target: Block) -> BTreeSet<Block> {
    let (dominators, targets) = (Dominators::of(cfg), BTreeSet::from_iter(cfg.successors(switch).iter().copied()));
    let most = MOST_SHARING_CASES.min(targets.len() / 2);
    let mut cases = SecondaryMap::<Block, usize>::new();
    let reached_from = |start: Block, cases: &SecondaryMap<Block, usize>| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(block) = open.pop() {
            if cases[block] <= most && !dominators.dominates(block, switch) && reached.insert(block) {
                open.extend(cfg.successors(block));
            }
        }
        reached
    };
    for &start in &targets {
        reached_from(start, &cases).into_iter().for_each(|block| cases[block] += 1);
    }
    let own = dominators.subtree(target).iter().filter(|_| !dominators.dominates(target, switch));
    reached_from(target, &cases).into_iter().chain(own.copied()).chain([target]).collect()
}

/// The blocks that lead to `centre` in a step or two, and those that it leads to.
pub fn neighbourhood(cfg: &Cfg, centre: Block) -> BTreeSet<Block> {
    let mut blocks = BTreeSet::from([centre]);
    for neighbours in [Cfg::successors, Cfg::predecessors] {
        let (mut ring, mut seen) = (vec![centre], EntitySet::new());
        for _ in 0..RADIUS {
            let next = ring.iter().map(|&block| neighbours(cfg, block)).filter(|all| all.len() <= MOST_EDGES).flatten();
            ring = next
                .copied()
                .filter(|&block| cfg.successors(block).len() <= MOST_EDGES && seen.insert(block))
                .collect();
            blocks.extend(&ring);
        }
    }
    blocks
}

/// The blocks outside that those `inside` branch to, and those from which they are entered, unless those are many.
pub(super) fn border(cfg: &Cfg, inside: &BTreeSet<Block>) -> BTreeSet<Block> {
    let dominators = Dominators::of(cfg);
    let around = |&block: &Block| {
        let sources = BTreeSet::from_iter(cfg.predecessors(block).iter().copied());
        let is_start = sources.iter().all(|&it| !inside.contains(&it) || dominators.dominates(block, it));
        let sources = if is_start && sources.len() <= MOST_EDGES { sources } else { BTreeSet::new() };
        cfg.successors(block).iter().copied().chain(sources)
    };
    inside.iter().flat_map(around).filter(|block| !inside.contains(block)).collect()
}
