//! The intervals of one function's blocks.
//!
//! A loop's header runs once in each trip, so its interval is the instructions of a trip. Any other block runs in a
//! share of the runs of its dominator, and its interval is that much longer.

use cranelift_entity::SecondaryMap;

use crate::analysis::{Cfg, Dominators, Frequencies, Loops, is_valid};
use crate::ir::{Block, Function};
use crate::similar::Body;
use crate::syntax::Document;

/// A branch with this many targets may be an interpreter's dispatch. Any one of them could take all the time.
const DISPATCH_TARGETS: usize = 8;

/// A smaller share than this is no guess: the block throws, aborts or was marked as unlikely.
const RARE: f64 = 1e-3;

#[derive(Default)]
pub struct FunctionIntervals {
    blocks: SecondaryMap<Block, BlockInterval>,
    /// The instructions that one call executes, with one trip of each loop and without its callees.
    pub instructions: f32,
}

#[derive(Clone, Copy)]
struct BlockInterval {
    /// Its interval by the loops of its own function.
    in_loops: f32,
    /// The share of the function's calls in which it runs.
    share: f32,
}

impl Default for BlockInterval {
    fn default() -> Self {
        Self { in_loops: f32::INFINITY, share: 0.0 }
    }
}

impl FunctionIntervals {
    pub fn of(document: &Document, body: &Body) -> Self {
        let function = &*body.function;
        let Some(entry) = function.entry().filter(|_| is_valid(document, body.global)) else { return Self::default() };
        let cfg = Cfg::of(function);
        let dominators = Dominators::of(&cfg);
        let loops = Loops::of(&cfg, &dominators);
        let frequencies = Frequencies::given(document, function, &cfg, &dominators, &loops);
        let (lengths, targets) = (lengths(function), distinct_targets(function, &cfg));
        let instructions = |blocks: &[Block], first: Block| -> f32 {
            let share = |block: Block| (frequencies.runs(block) / frequencies.runs(first)).min(1.0) as f32;
            blocks.iter().map(|&block| lengths[block] * share(block)).sum()
        };

        let mut blocks = SecondaryMap::<Block, BlockInterval>::with_capacity(cfg.capacity());
        blocks[entry].share = 1.0;
        for &block in dominators.preorder() {
            // After a loop, a block goes by what came before that loop.
            let mut above = dominators.parent(block);
            while let Some(left) = above.and_then(|it| loops.innermost(it)).filter(|&it| !loops.contains(it, block)) {
                above = dominators.parent(loops.header(left));
            }
            let Some(above) = above else { continue };
            let ways = if targets[above] >= DISPATCH_TARGETS { targets[above] as f64 } else { 1.0 };
            let share = (ways * frequencies.runs(block) / frequencies.runs(above)).min(1.0);
            // A guessed branch is as often wrong as right, so the share errs on the high side.
            let share = if share > RARE { share.sqrt() } else { share } as f32;
            let trip = loops.headed_by(block).map_or(f32::INFINITY, |this| instructions(loops.blocks(this), block));
            let BlockInterval { in_loops, share: share_above } = blocks[above];
            blocks[block] = BlockInterval { in_loops: trip.min(in_loops / share), share: share_above * share };
        }
        Self { blocks, instructions: instructions(dominators.preorder(), entry) }
    }

    /// The interval of `block`, if that of the function's calls is `entry`.
    pub fn interval(&self, block: Block, entry: f32) -> f32 {
        self.blocks[block].in_loops.min(entry / self.blocks[block].share)
    }
}

fn lengths(function: &Function) -> SecondaryMap<Block, f32> {
    let mut lengths = SecondaryMap::with_capacity(function.block_capacity());
    function.blocks().for_each(|block| lengths[block] = function.insts(block).count() as f32);
    lengths
}

fn distinct_targets(function: &Function, cfg: &Cfg) -> SecondaryMap<Block, usize> {
    let mut counts = SecondaryMap::new();
    for block in function.blocks().filter(|&block| cfg.successors(block).len() >= DISPATCH_TARGETS) {
        counts[block] = rustc_hash::FxHashSet::from_iter(cfg.successors(block)).len();
    }
    counts
}
