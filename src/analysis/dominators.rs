//! The dominator tree, by the semi-NCA algorithm.

use cranelift_entity::SecondaryMap;

use super::Cfg;
use crate::ir::Block;

/// Which blocks lie on every path to which.
#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    /// The reachable blocks in preorder of the tree, so that each subtree is a slice.
    preorder: Vec<Block>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: Option<Block>,
    position: u32,
    /// How many blocks the subtree has; 0 for an unreachable block.
    size: u32,
}

impl Dominators {
    /// The dominators of the blocks that the entry reaches.
    pub fn of(cfg: &Cfg) -> Self {
        let (blocks, parents) = immediate_dominators(cfg);
        let mut nodes = SecondaryMap::<Block, Node>::with_capacity(cfg.capacity());
        for (index, &block) in blocks.iter().enumerate().rev() {
            nodes[block].size += 1;
            if index > 0 {
                nodes[block].parent = Some(blocks[parents[index]]);
                nodes[blocks[parents[index]]].size += nodes[block].size;
            }
        }
        let mut preorder = blocks.clone();
        let mut next_free = vec![1; blocks.len()];
        for (index, &block) in blocks.iter().enumerate().skip(1) {
            let position = next_free[parents[index]];
            next_free[parents[index]] += nodes[block].size;
            next_free[index] = position + 1;
            nodes[block].position = position;
            preorder[position as usize] = block;
        }
        Self { nodes, preorder }
    }

    /// Whether the entry reaches `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].size > 0
    }

    /// Whether each path to `below` passes `above`, which holds of any unreachable `below`.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (above, below) = (self.nodes[above], self.nodes[below]);
        below.size == 0 || below.position.wrapping_sub(above.position) < above.size
    }

    /// The nearest other block that dominates `block`.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The nearest block that dominates both, if both are reachable.
    pub fn common(&self, first: Block, second: Block) -> Option<Block> {
        let mut above = std::iter::successors(Some(first), |&block| self.parent(block));
        above
            .find(|&block| self.dominates(block, second))
            .filter(|_| self.is_reachable(first) && self.is_reachable(second))
    }

    /// `block` and all that it dominates, each block before those that it dominates.
    pub fn subtree(&self, block: Block) -> &[Block] {
        &self.preorder[self.nodes[block].position as usize..][..self.nodes[block].size as usize]
    }

    /// The reachable blocks, each before those that it dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }
}

/// The blocks in depth-first order, and for each the index of its immediate dominator.
fn immediate_dominators(cfg: &Cfg) -> (Vec<Block>, Vec<usize>) {
    let mut number = SecondaryMap::<Block, Option<u32>>::with_capacity(cfg.capacity());
    let (mut blocks, mut parents) = (Vec::new(), Vec::new());
    let enter = |block, from: Option<Block>| {
        parents.push(from.and_then(|from| number[from]).unwrap_or(0) as usize);
        number[block] = Some(blocks.len() as u32);
        blocks.push(block);
    };
    cfg.walk(enter, |_| {});

    let mut semi: Vec<usize> = (0..blocks.len()).collect();
    let (mut least, mut ancestor, mut path) = (semi.clone(), parents.clone(), Vec::new());
    for index in (1..blocks.len()).rev() {
        for from in cfg.predecessors(blocks[index]).iter().filter_map(|&from| number[from]) {
            let mut top = from as usize;
            while top > index && ancestor[top] > index {
                path.push(top);
                top = ancestor[top];
            }
            while let Some(below) = path.pop() {
                least[below] = least[below].min(least[top]);
                ancestor[below] = ancestor[top];
                top = below;
            }
            semi[index] = semi[index].min(least[top]);
        }
        least[index] = semi[index];
    }
    for index in 1..blocks.len() {
        while parents[index] > semi[index] {
            parents[index] = parents[parents[index]];
        }
    }
    (blocks, parents)
}
