//! The post-dominator tree, with LLVM's choice of roots for endless loops.

use cranelift_entity::EntityRef;

use super::{Cfg, Dominators};
use crate::ir::{Block, Function};

/// Which blocks lie on every path from which to the function's end.
#[derive(Clone, Debug)]
pub struct PostDominators(Dominators);

impl PostDominators {
    /// The dominators of the reversed graph, which is entered through a new block before all roots.
    pub fn of(function: &Function, cfg: &Cfg) -> Self {
        let end = Block::new(cfg.capacity());
        let reversed = function.blocks().flat_map(|from| cfg.successors(from).iter().map(move |&to| (to, from)));
        let edges: Vec<_> = roots(function, cfg).into_iter().map(|root| (end, root)).chain(reversed).collect();
        Self(Dominators::of(&Cfg::of_edges(Some(end), cfg.capacity() + 1, &edges)))
    }

    /// Whether each path from `above` to the end passes `below`.
    pub fn post_dominates(&self, below: Block, above: Block) -> bool {
        self.0.dominates(below, above)
    }
}

/// The blocks without successors, and one block of each endless loop.
fn roots(function: &Function, cfg: &Cfg) -> Vec<Block> {
    let mut roots: Vec<_> = function.blocks().filter(|&block| cfg.successors(block).is_empty()).collect();
    let mut has_root = vec![false; cfg.capacity()];
    roots.iter().for_each(|&root| _ = mark_ancestors(cfg, root, &mut has_root));

    let mut rank = vec![0; cfg.capacity()];
    function.blocks().enumerate().for_each(|(index, block)| rank[block.index()] = index);
    let (mut stand_ins, mut seen_from) = (Vec::new(), vec![None; cfg.capacity()]);
    for start in function.blocks() {
        if has_root[start.index()] {
            continue;
        }
        let (mut open, mut last) = (vec![start], start);
        while let Some(block) = open.pop() {
            if !has_root[block.index()] && seen_from[block.index()].replace(start) != Some(start) {
                let first = open.len();
                open.extend(cfg.successors(block));
                open[first..].sort_by_key(|next| rank[next.index()]);
                last = block;
            }
        }
        mark_ancestors(cfg, last, &mut has_root);
        stand_ins.push(last);
    }

    // One that leads to another is not needed. It can lead only to those that were found after it.
    let mut leads_to_later = vec![false; cfg.capacity()];
    roots.extend(stand_ins.into_iter().rev().filter(|&root| mark_ancestors(cfg, root, &mut leads_to_later)));
    roots
}

/// Marks `block` and all that leads to it, and says whether it was unmarked.
fn mark_ancestors(cfg: &Cfg, block: Block, marks: &mut [bool]) -> bool {
    let (was_unmarked, mut open) = (!marks[block.index()], vec![block]);
    while let Some(block) = open.pop() {
        if !std::mem::replace(&mut marks[block.index()], true) {
            open.extend(cfg.predecessors(block));
        }
    }
    was_unmarked
}
