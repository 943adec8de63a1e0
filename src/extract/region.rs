//! An ordered set of blocks with one way in.

use rustc_hash::FxHashSet;

use crate::ir::{Block, Function, Inst, Position, Value};

/// The blocks to extract. Their order decides that of parameters, exits and the child's layout.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub header: Block,
    pub blocks: Vec<Block>,
    members: FxHashSet<Block>,
}

impl Region {
    /// These blocks, of which there must be one, headed by the first.
    pub fn new(blocks: impl IntoIterator<Item = Block>) -> Self {
        let mut members = FxHashSet::default();
        let blocks: Vec<_> = blocks.into_iter().filter(|&block| members.insert(block)).collect();
        Self { header: blocks[0], blocks, members }
    }

    /// The blocks that a user listed, each followed by the pad that it unwinds to, with their header first.
    pub fn of_listed(function: &Function, listed: &[Block]) -> Self {
        let pad_of = |block| {
            let data = &function[function.terminator(block)?];
            data.op.call().and(data.unwind_target())
        };
        let mut region = Self::new(listed.iter().flat_map(|&block| [Some(block), pad_of(block)]).flatten());
        let entry = region.blocks.iter().position(|&block| function.entry() == Some(block));
        let entered = || region.blocks.iter().position(|&block| region.way_in(function, block).is_some());
        let header = entry.or_else(entered).unwrap_or(0);
        region.blocks[..=header].rotate_right(1);
        region.header = region.blocks[0];
        region
    }

    /// Splits blocks so that the instructions from `first` to `last`, in layout order, fill a region of their own.
    pub fn of_range(function: &mut Function, first: Inst, last: Inst) -> Self {
        let start = function.block_of(first);
        if Some(start) == function.entry() {
            // An alloca that left the entry block would no longer be part of the frame.
            let is_fixed = |&inst: &Inst| function[inst].is_fixed_alloca();
            let later = function.insts(start).skip_while(|&inst| inst != last).skip(1);
            for alloca in later.filter(is_fixed).collect::<Vec<_>>() {
                function.move_to(alloca, Position::Before(function.with_records_above(first)));
            }
        }
        if function.insts(start).next() != Some(first) {
            function.split_block(function.with_records_above(first), function.derived_name(start, ".range"));
        }
        if let Some(next) = function.next_real(last) {
            function.split_block(next, function.derived_name(start, ".rest"));
        }
        Self::between(function, function.block_of(first), function.block_of(last))
    }

    /// The blocks from `first` to `last` in the layout.
    pub fn between(function: &Function, first: Block, last: Block) -> Self {
        Self::new(std::iter::successors(Some(first), |&block| function.next_block(block).filter(|_| block != last)))
    }

    pub fn contains(&self, block: Block) -> bool {
        self.members.contains(&block)
    }

    /// Whether `inst` is in one of the blocks.
    pub fn holds(&self, function: &Function, inst: Inst) -> bool {
        self.contains(function.block_of(inst))
    }

    /// Whether `value` is a parameter, or an instruction outside.
    pub fn lacks(&self, function: &Function, value: Value) -> bool {
        value.is_register() && value.inst().is_none_or(|inst| !self.holds(function, inst))
    }

    /// The first instruction outside that uses `inst`.
    pub fn outside_user(&self, function: &Function, inst: Inst) -> Option<Inst> {
        function.users(inst).find(|&user| !self.holds(function, user))
    }

    /// A block outside that branches to `block`.
    pub fn way_in(&self, function: &Function, block: Block) -> Option<Block> {
        function.predecessors(block).find(|&from| !self.contains(from))
    }

    /// The real instructions, in the region's order.
    pub fn insts<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = Inst> + 'a {
        self.blocks.iter().flat_map(|&block| function.insts(block))
    }

    /// The blocks outside that it branches to, in the order of their codes.
    pub fn exits(&self, function: &Function) -> Vec<Block> {
        let mut seen = FxHashSet::default();
        let successors = self.blocks.iter().flat_map(|&block| function.successors(block));
        successors.filter(|&block| !self.contains(block) && seen.insert(block)).collect()
    }

    pub fn push(&mut self, block: Block) {
        self.members.insert(block);
        self.blocks.push(block);
    }

    /// Makes `header` the header and the last block, and leaves the old header out.
    pub fn replace_header(&mut self, header: Block) {
        self.members.remove(&self.header);
        self.blocks.retain(|&block| block != self.header);
        self.header = header;
        self.push(header);
    }
}
