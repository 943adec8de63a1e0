//! A function's edges as tables.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use crate::ir::{Block, Function};

/// Successors and predecessors, once for each edge. An edge to a block that was removed is left out.
#[derive(Clone, Debug)]
pub struct Cfg {
    entry: Option<Block>,
    successors: Table,
    predecessors: Table,
}

/// The lists of all blocks, end to end.
#[derive(Clone, Debug)]
struct Table {
    starts: Vec<u32>,
    blocks: Vec<Block>,
}

impl Table {
    fn of(capacity: usize, pairs: impl DoubleEndedIterator<Item = (Block, Block)> + Clone) -> Self {
        let mut starts = vec![0_u32; capacity + 1];
        pairs.clone().for_each(|(key, _)| starts[key.index()] += 1);
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut blocks = vec![Block::new(0); starts[capacity] as usize];
        for (key, block) in pairs.rev() {
            starts[key.index()] -= 1;
            blocks[starts[key.index()] as usize] = block;
        }
        Self { starts, blocks }
    }

    fn get(&self, key: Block) -> &[Block] {
        &self.blocks[self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize]
    }
}

impl Cfg {
    /// The edges of `function`.
    pub fn of(function: &Function) -> Self {
        let mut edges = Vec::with_capacity(2 * function.block_capacity());
        for from in function.blocks() {
            for operand in function.terminator(from).map_or(&[][..], |branch| &function[branch].operands) {
                edges.extend(operand.block().filter(|&to| function.contains_block(to)).map(|to| (from, to)));
            }
        }
        Self::of_edges(function.entry(), function.block_capacity(), &edges)
    }

    /// A graph of these edges, among blocks whose ids are below `capacity`.
    pub(crate) fn of_edges(entry: Option<Block>, capacity: usize, edges: &[(Block, Block)]) -> Self {
        Self {
            entry,
            successors: Table::of(capacity, edges.iter().copied()),
            predecessors: Table::of(capacity, edges.iter().map(|&(from, to)| (to, from))),
        }
    }

    /// The first block.
    pub fn entry(&self) -> Option<Block> {
        self.entry
    }

    /// The size of a table by block.
    pub fn capacity(&self) -> usize {
        self.successors.starts.len() - 1
    }

    /// Where `block` branches to, in LLVM's order.
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.get(block)
    }

    /// What branches to `block`, in layout order.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.get(block)
    }

    /// Walks depth first from the entry. `enter` also gets the block that the walk came from.
    pub fn walk(&self, mut enter: impl FnMut(Block, Option<Block>), mut leave: impl FnMut(Block)) {
        let Some(entry) = self.entry else { return };
        let mut seen = vec![false; self.capacity()];
        seen[entry.index()] = true;
        enter(entry, None);
        let mut path = vec![(entry, self.successors(entry).iter())];
        while let Some((block, rest)) = path.last_mut() {
            let block = *block;
            if let Some(&next) = rest.find(|next| !std::mem::replace(&mut seen[next.index()], true)) {
                enter(next, Some(block));
                path.push((next, self.successors(next).iter()));
            } else {
                leave(block);
                path.pop();
            }
        }
    }

    /// The reachable blocks, each before its successors wherever no cycle forbids that.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let mut order = Vec::new();
        self.walk(|_, _| {}, |block| order.push(block));
        order.reverse();
        order
    }
}

/// `starts`, and all blocks that steps through `next` lead to.
pub(crate) fn reached<I: Iterator<Item = Block>>(
    starts: impl IntoIterator<Item = Block>,
    next: impl Fn(Block) -> I,
) -> FxHashSet<Block> {
    let mut open = Vec::from_iter(starts);
    let mut seen: FxHashSet<_> = open.iter().copied().collect();
    while let Some(block) = open.pop() {
        open.extend(next(block).filter(|&block| seen.insert(block)));
    }
    seen
}
