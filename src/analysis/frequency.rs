//! How often each block runs, by the branch weights of a profile.

use cranelift_entity::SecondaryMap;

use super::{Cfg, Dominators, Loops};
use crate::ir::{Attachments, Block, Field, Function};
use crate::syntax::Document;

/// What an endless loop is taken to repeat.
const MOST_TRIPS: f64 = 1e9;

/// How often the profile saw `function` called.
pub fn entry_count(document: &Document, function: &Function) -> Option<u64> {
    profile(document, function.header.attachments, "function_entry_count")?.first().copied()
}

/// The weight of each edge out of `block`, if its terminator has them.
pub fn branch_weights(document: &Document, function: &Function, block: Block) -> Option<Vec<u64>> {
    let weights = profile(document, function[function.terminator(block)?].attachments, "branch_weights");
    weights.filter(|weights| weights.len() == function.successors(block).count())
}

/// The numbers of a `!prof` attachment of this kind.
fn profile(document: &Document, attachments: Attachments, kind: &str) -> Option<Vec<u64>> {
    let node = document.node(document.pool.attachment(attachments, "prof")?)?;
    let number = |field: &(&str, Field)| match field.1 {
        Field::Const(constant) => {
            let bits = document.bits_of(document.pool[constant].ty).clamp(1, 64);
            Some(document.pool.uniform_int(constant)? as u64 & u64::MAX >> (64 - bits))
        }
        _ => None,
    };
    (node.string("")? == kind).then(|| node.fields.iter().filter_map(number).collect())
}

/// The runs of each block and edge, for one call of the function.
pub struct Frequencies {
    runs: SecondaryMap<Block, f64>,
    /// The chance of each successor.
    chances: SecondaryMap<Block, Vec<(Block, f64)>>,
}

impl Frequencies {
    /// Solves each loop from the inside out. Edges without weights are taken to be equally likely.
    pub fn of(document: &Document, function: &Function) -> Self {
        let cfg = Cfg::of(function);
        let loops = Loops::of(&cfg, &Dominators::of(&cfg));
        let order = cfg.reverse_postorder();
        let mut this = Self { runs: SecondaryMap::new(), chances: SecondaryMap::new() };
        let mut rank = SecondaryMap::<Block, usize>::new();
        for (index, &block) in order.iter().enumerate() {
            let targets = cfg.successors(block);
            let weights = function
                .terminator(block)
                .and_then(|inst| profile(document, function[inst].attachments, "branch_weights"));
            let weights =
                weights.filter(|weights| weights.len() == targets.len() && weights.iter().any(|&weight| weight > 0));
            let weights = weights.unwrap_or_else(|| vec![1; targets.len()]);
            let total: f64 = weights.iter().map(|&weight| weight as f64).sum();
            this.chances[block] =
                targets.iter().zip(weights).map(|(&to, weight)| (to, weight as f64 / total)).collect();
            rank[block] = index;
        }
        let mut trips = SecondaryMap::with_default(1.0);
        for each in loops.all() {
            let mut blocks = loops.blocks(each).to_vec();
            blocks.sort_by_key(|&block| rank[block]);
            let again = this.spread(&blocks, &rank, &trips);
            trips[loops.header(each)] = 1.0 / (1.0 - again).max(1.0 / MOST_TRIPS);
        }
        this.spread(&order, &rank, &trips);
        this
    }

    /// Sends one run into the first of `blocks`, and gives the share that comes back to it.
    fn spread(&mut self, blocks: &[Block], rank: &SecondaryMap<Block, usize>, trips: &SecondaryMap<Block, f64>) -> f64 {
        let mut again = 0.0;
        for (index, &block) in blocks.iter().enumerate() {
            self.runs[block] = f64::from(index == 0);
        }
        for &block in blocks {
            self.runs[block] *= trips[block];
            for &(to, chance) in &self.chances[block] {
                let flow = self.runs[block] * chance;
                if to == blocks[0] {
                    again += flow;
                } else if rank[to] > rank[block] {
                    self.runs[to] += flow;
                }
            }
        }
        again
    }

    /// How often `block` runs.
    pub fn runs(&self, block: Block) -> f64 {
        self.runs[block]
    }

    /// How often each edge out of `from` is taken.
    pub fn edges(&self, from: Block) -> impl Iterator<Item = (Block, f64)> + '_ {
        self.chances[from].iter().map(move |&(to, chance)| (to, self.runs[from] * chance))
    }
}
