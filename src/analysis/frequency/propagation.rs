//! From the chances of edges to the frequencies of blocks.
//!
//! Loops are solved from the inside out. One run is sent into the header and followed in reverse postorder. If a
//! quarter of it leaves the loop and the rest comes back, the loop makes four trips each time it is entered. The loop
//! then counts as one block, its header, whose edges are the loop's exits. A last pass from the outside in multiplies
//! each block's share by the trips of the loops around it.
//!
//! A cycle with several entries is approximated as in LLVM: it gets several headers, which start with equal shares.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::components::cycles;
use super::probability::Chances;
use crate::analysis::{Cfg, Loop, Loops};
use crate::ir::Block;

/// The runs of each block for one call. A loop with no way out makes `endless_trips`.
pub fn runs(cfg: &Cfg, loops: &Loops, chances: &Chances, endless_trips: f64) -> SecondaryMap<Block, f64> {
    let (order, mut rank) = (cfg.reverse_postorder(), SecondaryMap::new());
    let (mut outermost, mut within) = (Vec::new(), SecondaryMap::<Loop, Vec<Block>>::new());
    for (index, &block) in order.iter().enumerate() {
        rank[block] = index;
        let headed = loops.headed_by(block);
        headed.into_iter().for_each(|this| within[this].push(block));
        match headed.map_or(loops.innermost(block), |this| loops.parent(this)) {
            Some(around) => within[around].push(block),
            None => outermost.push(block),
        }
    }
    let (merged_into, solved) = Default::default();
    let mut solver = Solver { edges: chances.clone(), rank, merged_into, solved, endless_trips };
    loops.all().for_each(|this| solver.solve_body(std::mem::take(&mut within[this])));

    let mut runs = SecondaryMap::new();
    let Some(&entry) = order.first() else { return runs };
    solver.solve_body(outermost);
    runs[entry] = 1.0;
    for shares in solver.solved.iter().rev() {
        let entries = runs[shares[0].0];
        shares.iter().for_each(|&(block, share)| runs[block] = entries * share);
    }
    runs
}

struct Solver {
    /// The header of a solved loop has that loop's exits.
    edges: Chances,
    /// The place of each block in reverse postorder.
    rank: SecondaryMap<Block, usize>,
    /// For a block of a solved loop, the header that stands for it.
    merged_into: SecondaryMap<Block, Option<Block>>,
    /// The blocks of each solved loop, header first, with their runs for each entry into it.
    solved: Vec<Vec<(Block, f64)>>,
    endless_trips: f64,
}

impl Solver {
    /// The header of the outermost solved loop around `block`, or else `block`.
    fn stand_in(&mut self, mut block: Block) -> Block {
        while let Some(header) = self.merged_into[block] {
            self.merged_into[block] = self.merged_into[header].or(Some(header));
            block = header;
        }
        block
    }

    /// Solves a natural loop or the function, whose inner natural loops are solved. `blocks` are in reverse postorder.
    fn solve_body(&mut self, mut blocks: Vec<Block>) {
        let mut sources = FxHashMap::<Block, Vec<Block>>::default();
        for &from in &blocks {
            for index in 0..self.edges[from].len() {
                let to = self.stand_in(self.edges[from][index].0);
                sources.entry(to).or_default().push(from);
            }
        }
        sources.remove(&blocks[0]);
        let sources_of = |block| sources.get(&block).map_or(&[][..], Vec::as_slice);
        for mut cycle in cycles(&blocks, sources_of) {
            let inside: FxHashSet<_> = cycle.iter().copied().collect();
            let is_entry = |&block: &Block| sources_of(block).iter().any(|from| !inside.contains(from));
            let entries: FxHashSet<_> = cycle.iter().copied().filter(is_entry).collect();
            let is_header = |block: Block| {
                let goes_back = |from: &Block| self.rank[*from] >= self.rank[block] && !entries.contains(from);
                entries.contains(&block) || sources_of(block).iter().any(goes_back)
            };
            cycle.sort_by_cached_key(|&block| (!is_header(block), self.rank[block]));
            let headers = cycle.partition_point(|&block| is_header(block));
            self.solve(&cycle, headers);
        }
        blocks.retain(|&block| self.merged_into[block].is_none());
        self.solve(&blocks, 1);
    }

    /// Sends one run into the first `headers` of `blocks`, and merges all into the first.
    fn solve(&mut self, blocks: &[Block], headers: usize) {
        let positions: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let (mut shares, mut returns) = (vec![0.0; blocks.len()], vec![0.0; headers]);
        let (mut exits, mut ending) = (BTreeMap::<Block, f64>::new(), 0.0);
        shares[..headers].fill(1.0 / headers as f64);
        for (index, &block) in blocks.iter().enumerate() {
            let edges = std::mem::take(&mut self.edges[block]);
            if edges.is_empty() {
                ending += shares[index];
            }
            for (to, chance) in edges {
                let flow = shares[index] * chance;
                match positions.get(&self.stand_in(to)) {
                    Some(&position) if position < headers => returns[position] += flow,
                    Some(&position) => shares[position] += flow,
                    None => *exits.entry(to).or_default() += flow,
                }
            }
        }
        let (returning, exiting): (f64, f64) = (returns.iter().sum(), exits.values().sum());
        if returning > 0.0 {
            shares.iter_mut().zip(returns).for_each(|(share, flow)| *share = flow / returning);
        }
        let trips = match exiting + ending {
            _ if returning == 0.0 => 1.0,
            leaving if leaving > 0.0 => 1.0 / leaving,
            _ => self.endless_trips,
        };
        self.solved.push(blocks.iter().zip(shares).map(|(&block, share)| (block, share * trips)).collect());
        blocks[1..].iter().for_each(|&block| self.merged_into[block] = Some(blocks[0]));
        let taken = exits.into_iter().filter(|&(_, flow)| flow > 0.0);
        self.edges[blocks[0]] = taken.map(|(to, flow)| (to, flow / exiting)).collect();
    }
}
