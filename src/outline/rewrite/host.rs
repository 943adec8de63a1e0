//! A function that gives up regions: splitting its blocks, extracting, and joining the pieces again.

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::addresses::{self, Recomputation};
use super::lifetimes::LifetimeEnd;
use crate::analysis::declares_scopes;
use crate::extract::{CallSite, Extraction, Region, Settings, Slots};
use crate::ir::{Block, Function, Header, Inst, Name, Position, Value};
use crate::legality::Legality;
use crate::outline::plan::{Convention, Merge, Occurrence};
use crate::syntax::{Document, Global};
use crate::trace::Trace;

/// The pieces of one block are named after each other. A longer name is not passed on, or names would grow without
/// end; nor is one that lies more pieces away.
const LONGEST_STEM: usize = 200;

pub(super) struct Host<'a> {
    pub global: Global,
    pub function: Function,
    merges: &'a [Merge],
    /// By merge, then in layout order.
    pub cuts: Vec<Cut>,
    /// What each cut became.
    pub parts: Vec<ExtractedRegion>,
    pub declarations: Vec<Header>,
    /// How many blocks there were. Any later one is a piece.
    whole_blocks: usize,
    slots: Slots,
}

/// A region in its host.
pub(super) struct Cut {
    pub merge: usize,
    pub member: usize,
    /// Whether its call is marked `tail`.
    pub is_tail_call: bool,
    /// The region, with the copies of the addresses that it computes again once it is split.
    pub occurrence: Occurrence,
    /// The block that it starts in, before any split.
    start: Block,
    /// The indices of its instructions in the layout, before any split.
    places: Range<usize>,
}

impl Cut {
    fn first(&self) -> Inst {
        self.occurrence.insts[0]
    }

    fn last(&self) -> Inst {
        self.occurrence.insts[self.occurrence.insts.len() - 1]
    }
}

/// A region that was extracted.
pub(super) struct ExtractedRegion {
    pub merge: usize,
    pub member: usize,
    pub host: Global,
    pub child: Function,
    /// By offset: the child's instruction, or none for a `ret`.
    pub insts: Vec<Option<Inst>>,
    /// The child's blocks that come from the region's own, in order.
    pub blocks: Vec<Block>,
    pub stubs: Vec<Block>,
    /// The child's instructions that the caller needs, and the stores that pass them.
    pub outputs: Vec<Inst>,
    pub stores: Vec<Inst>,
    pub site: CallSite,
}

/// A region, by the index of its merge and its index among the members of that.
pub(super) struct MemberId {
    pub merge: usize,
    pub member: usize,
}

impl<'a> Host<'a> {
    /// A copy of `global`, which is to give up `regions`.
    pub fn new(rules: &Legality, global: Global, merges: &'a [Merge], regions: Vec<MemberId>) -> Self {
        let function = rules.document.function(global).expect("a region is in a function that parses");
        let host = rules.host(function);
        let function = function.clone_with_room(16 * regions.len());
        let mut places = SecondaryMap::with_capacity(function.inst_capacity());
        function.all_insts().enumerate().for_each(|(place, inst)| places[inst] = place);
        let cut = |MemberId { merge, member }| {
            let occurrence = merges[merge].members[member].clone();
            let insts = &occurrence.insts;
            let (first, last) =
                (insts[usize::from(merges[merge].recomputed.first() == Some(&0))], insts[insts.len() - 1]);
            let is_tail_call = match merges[merge].convention {
                // LLVM marks none of its calls, so only those are marked that must be.
                Convention::Memory { .. } => insts.iter().any(|&inst| host.tail_role(inst).is_some()),
                Convention::Registers(_) => !host.facts.exposes_frame,
            };
            let (start, places) = (function.block_of(first), places[first]..places[last] + 1);
            Cut { merge, member, is_tail_call, occurrence, start, places }
        };
        let (cuts, whole_blocks) = (regions.into_iter().map(cut).collect(), function.block_capacity());
        let (parts, declarations) = Default::default();
        Self { global, function, merges, cuts, parts, declarations, whole_blocks, slots: Slots::of(host.facts) }
    }

    /// The blocks of a cut, once it is split.
    pub fn region(&self, cut: &Cut) -> Region {
        Region::between(&self.function, self.function.block_of(cut.first()), self.function.block_of(cut.last()))
    }

    fn in_layout_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.cuts.len()).collect();
        order.sort_unstable_by_key(|&index| self.cuts[index].places.start);
        order
    }

    /// Gives each region blocks of its own. Going upwards, no instruction moves more than twice.
    pub fn split(&mut self) {
        self.recompute_addresses();
        for index in self.in_layout_order().into_iter().rev() {
            let cut = &self.cuts[index];
            let (first, last, start) = (cut.first(), cut.last(), cut.start);
            if let Some(next) = self.function.next(last) {
                self.function.split_block(next, Name::None);
            }
            let header = self.function.split_block(first, Name::None);
            if self.function[first].op.is_phi() {
                let region = self.region(&self.cuts[index]);
                follow_phis(&mut self.function, &region, start, header);
            }
        }
        let first_merge = self.cuts[0].merge;
        self.name_pieces(0..self.cuts.partition_point(|cut| cut.merge == first_merge));
    }

    fn recompute_addresses(&mut self) {
        let (merges, layout) = (self.merges, Vec::from_iter(self.function.all_insts()));
        let cuts = self.cuts.iter_mut().filter(|cut| matches!(merges[cut.merge].convention, Convention::Registers(_)));
        let regions = cuts.map(|cut| Recomputation {
            insts: &mut cut.occurrence.insts,
            recomputed: &merges[cut.merge].recomputed,
            span: &layout[cut.places.clone()],
        });
        addresses::recompute(&mut self.function, regions);
    }

    /// The piece that follows a cut which ends inside a block.
    fn rest(&self, cut: &Cut) -> Option<Block> {
        self.function[self.function.next_real(cut.last())?].targets().next()
    }

    /// Names the pieces of one merge as LLVM does, which splits for one merge at a time.
    fn name_pieces(&mut self, cuts: Range<usize>) {
        for index in cuts {
            let (cut, function) = (&self.cuts[index], &self.function);
            let (header, rest) = (function.block_of(cut.first()), self.rest(cut));
            // The pieces of later merges have no names yet, and in LLVM they would not exist yet.
            let above = std::iter::successors(function.previous_block(header), |&it| function.previous_block(it));
            let is_known = |block: &Block| block.index() < self.whole_blocks || function[*block].name != Name::None;
            let stem =
                function.pool().stem(function[above.take(LONGEST_STEM).find(is_known).unwrap_or(cut.start)].name);
            let stem = if stem.len() > LONGEST_STEM { &format!("piece{index}") } else { stem };
            let names = ["_to_outline", "_after_outline"].map(|suffix| function.pool().name(&[stem, suffix].concat()));
            for (block, name) in [Some(header), rest].into_iter().zip(names) {
                block.into_iter().for_each(|block| self.function.rename(block, name));
            }
        }
    }

    /// Extracts the regions, merge by merge. Only the first is traced.
    pub fn extract(&mut self, document: &Document, trace: &mut Trace) {
        let mut start = 0;
        while let Some(merge) = self.cuts.get(start).map(|cut| cut.merge) {
            let cuts = start..start + self.cuts[start..].partition_point(|cut| cut.merge == merge);
            if start > 0 {
                self.name_pieces(cuts.clone());
            }
            let rests: Vec<_> = self.cuts[cuts.clone()].iter().map(|cut| self.rest(cut)).collect();
            for (index, rest) in cuts.clone().zip(rests) {
                let mut untraced = Trace::off();
                let part = self.extract_one(document, index, if index == 0 { trace } else { &mut untraced });
                // The pieces that will be joined give their names back already.
                for block in rest.filter(|_| part.stubs.len() == 1).into_iter().chain([part.site.block]) {
                    self.function.rename(block, Name::None);
                }
                self.parts.push(part);
            }
            start = cuts.end;
        }
    }

    fn extract_one(&mut self, document: &Document, index: usize, trace: &mut Trace) -> ExtractedRegion {
        let cut = &self.cuts[index];
        let (region, occurrence) = (self.region(cut), &cut.occurrence);
        let (merge, member, own_blocks) = (cut.merge, cut.member, region.blocks.len());
        hoist_scope_declarations(&mut self.function, &region);
        let mut ends = LifetimeEnd::all_in(&self.function, &region);
        let stand_in = Function::new(document.pool.clone(), Header::new(Name::None, self.function.header.ret));
        let parent = std::mem::replace(&mut self.function, stand_in);

        // The child is only material for the shared function, which takes nothing along from any one host.
        let spares_uniform_phis = matches!(self.merges[merge].convention, Convention::Registers(_));
        let settings = Settings { slots: self.slots, spares_uniform_phis, ..Settings::default() };
        let mut extraction = Extraction::new(self.global, parent, region, settings);
        extraction.prepare(document, trace);
        // The child is never written, so its name only has to be free.
        let mut name = document.pool.name("outlined");
        while document.lookup(name).is_some() {
            name = document.pool.name(&[document.pool.stem(name), ".1"].concat());
        }
        extraction.declare(document, name, trace);
        extraction.build(document, trace);
        extraction.drop_debug_info(document, trace);

        let moved = |inst: &Inst| extraction.moved.get(&Value::Inst(*inst))?.inst();
        let insts = occurrence.insts.iter().map(moved).collect();
        let blocks =
            extraction.region.blocks[..own_blocks].iter().map(|&block| extraction.moved_block(block)).collect();
        let outputs = extraction.outputs.iter().map(|&output| extraction.moved_inst(output)).collect();
        ends.retain(|end| !extraction.has_unmarked(end.local));
        let site = extraction.site().clone();
        let Extraction { parent, child, stubs, stores, declarations, .. } = extraction;
        self.function = parent;
        ends.into_iter().for_each(|end| end.repeat(document, &mut self.function, site.block));
        if matches!(self.merges[merge].convention, Convention::Memory { .. }) {
            self.declarations.extend(declarations);
        }
        ExtractedRegion { merge, member, host: self.global, child, insts, blocks, stubs, outputs, stores, site }
    }

    /// Joins each call with the pieces around it. Going downwards, no instruction moves more than once.
    pub fn reattach(&mut self) {
        let function = &mut self.function;
        let mut order: Vec<_> = self.cuts.iter().zip(&self.parts).collect();
        order.sort_unstable_by_key(|(cut, _)| cut.places.start);
        for (_, part) in order {
            let above = function.previous_block(part.site.block).expect("a call's block has the piece above it");
            function.join_blocks(above, part.site.block);
            let branch = function.terminator(above).map(|branch| function[branch].operands.as_slice());
            if let Some(&[Value::Block(below)]) = branch.filter(|_| part.stubs.len() == 1)
                && below.index() >= self.whole_blocks
            {
                function.join_blocks(above, below);
            }
        }
    }
}

/// A region that starts with phis takes them along: its own edges go to them, and the one from outside comes via `start`.
fn follow_phis(function: &mut Function, region: &Region, start: Block, header: Block) {
    function.redirect_edges(start, header, |from| region.contains(from));
    for phi in function.phis(header).collect::<Vec<_>>() {
        function.edit(phi, |data| {
            let is_outside = |operand: &&mut Value| operand.block().is_some_and(|from| !region.contains(from));
            data.operands.iter_mut().filter(is_outside).for_each(|from| *from = start.into());
        });
    }
}

/// Moves the declarations of alias scopes above the region. The extractor deals with the other hints.
fn hoist_scope_declarations(function: &mut Function, region: &Region) {
    let declares = |&inst: &Inst| declares_scopes(function, inst);
    let above = function.previous_block(region.header).and_then(|above| function.terminator(above));
    for inst in region.insts(function).filter(declares).collect::<Vec<_>>() {
        function.move_to(inst, Position::Before(above.expect("the region was split from the piece above it")));
    }
}
