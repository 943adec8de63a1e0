//! Natural loops. A cycle with several entries is not one.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use super::{Cfg, Dominators};
use crate::ir::Block;

/// A loop of one function. An inner loop has a lower id than those around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

/// The loop forest.
#[derive(Clone, Debug)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
    /// The blocks that are in loops, so ordered that each loop is a slice that starts with its header.
    blocks: Vec<Block>,
    positions: SecondaryMap<Block, u32>,
}

#[derive(Clone, Debug)]
struct LoopData {
    header: Block,
    parent: Option<Loop>,
    depth: u32,
    start: u32,
    len: u32,
}

impl Loops {
    /// The loops of a function.
    pub fn of(cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut loops = PrimaryMap::<Loop, LoopData>::new();
        let mut innermost = SecondaryMap::<Block, Option<Loop>>::with_capacity(cfg.capacity());
        // A loop around each loop, and in the end the outermost found so far.
        let mut around = SecondaryMap::<Loop, Option<Loop>>::new();
        for &header in dominators.preorder().iter().rev() {
            let reachable =
                |block| cfg.predecessors(block).iter().copied().filter(|&from| dominators.is_reachable(from));
            let mut open: Vec<_> = reachable(header).filter(|&from| dominators.dominates(header, from)).collect();
            if open.is_empty() {
                continue;
            }
            let this = loops.push(LoopData { header, parent: None, depth: 1, start: 0, len: 1 });
            innermost[header] = Some(this);
            while let Some(block) = open.pop() {
                let Some(mut inner) = innermost[block] else {
                    innermost[block] = Some(this);
                    loops[this].len += 1;
                    open.extend(reachable(block));
                    continue;
                };
                while let Some(outer) = around[inner] {
                    around[inner] = Some(this);
                    inner = outer;
                }
                if inner != this {
                    (around[inner], loops[inner].parent) = (Some(this), Some(this));
                    loops[this].len += loops[inner].len;
                    open.extend(reachable(loops[inner].header));
                }
            }
        }
        let mut forest = Self { loops, innermost, blocks: Vec::new(), positions: SecondaryMap::new() };
        forest.lay_out(dominators);
        forest
    }

    fn lay_out(&mut self, dominators: &Dominators) {
        let mut next_free = SecondaryMap::<Loop, u32>::new();
        for &block in dominators.preorder() {
            let Some(this) = self.innermost[block] else { continue };
            if self.loops[this].header == block {
                let len = self.loops[this].len;
                if let Some(parent) = self.loops[this].parent {
                    (self.loops[this].start, self.loops[this].depth) =
                        (next_free[parent], self.loops[parent].depth + 1);
                    next_free[parent] += len;
                } else {
                    self.loops[this].start = self.blocks.len() as u32;
                    self.blocks.resize(self.blocks.len() + len as usize, block);
                }
                next_free[this] = self.loops[this].start;
            }
            self.positions[block] = next_free[this];
            self.blocks[next_free[this] as usize] = block;
            next_free[this] += 1;
        }
    }

    /// All loops, inner ones first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    /// The smallest loop that holds `block`.
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    /// The loop that `block` is the header of.
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&this| self.header(this) == block)
    }

    /// The block that a loop is entered by.
    pub fn header(&self, this: Loop) -> Block {
        self.loops[this].header
    }

    /// The loop right around this one.
    pub fn parent(&self, this: Loop) -> Option<Loop> {
        self.loops[this].parent
    }

    /// How many loops hold `block`.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |this| self.loops[this].depth)
    }

    /// A loop's blocks, those of inner loops too, header first.
    pub fn blocks(&self, this: Loop) -> &[Block] {
        &self.blocks[self.loops[this].start as usize..][..self.loops[this].len as usize]
    }

    /// Whether `block` is in the loop.
    pub fn contains(&self, this: Loop, block: Block) -> bool {
        self.innermost[block].is_some()
            && self.positions[block].wrapping_sub(self.loops[this].start) < self.loops[this].len
    }
}
