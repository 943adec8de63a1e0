//! What planning needs to know of a function, so that no region has to scan it.

use std::ops::Range;
use std::sync::OnceLock;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::size::Sizes;
use crate::analysis::{Cfg, Dominators, Marker, call_has_attr, marker, strip_casts};
use crate::facts::intrinsics::Intrinsic;
use crate::ir::{Block, CastOp, Const, Function, Inst, InstData, Op, Value};
use crate::legality::{Barrier, holds_block_address};
use crate::outline::findings::Fate;
use crate::outline::input::Context;
use crate::similar::{Body, Window};
use crate::syntax::Document;

/// The least and the greatest of some indices into a body.
#[derive(Clone, Copy)]
pub struct Extent {
    first: u32,
    last: u32,
}

impl Default for Extent {
    fn default() -> Self {
        Self { first: u32::MAX, last: 0 }
    }
}

impl Extent {
    fn add(&mut self, index: usize) {
        (self.first, self.last) = (self.first.min(index as u32), self.last.max(index as u32));
    }

    /// Whether all of them, if there are any, lie in `window`.
    pub fn is_within(self, window: Window) -> bool {
        self.first as usize >= window.start && (self.last as usize) < window.end
    }

    /// The instruction at one of them that lies outside `window`.
    pub fn outside(self, window: Window) -> Option<Inst> {
        let index = if (self.first as usize) < window.start { self.first } else { self.last };
        (!self.is_within(window)).then(|| window.body.insts()[index as usize])
    }
}

/// Tables for one function.
pub struct Tables {
    pub barrier: Option<Barrier>,
    /// Where each instruction is used, lifetime markers aside.
    pub uses: SecondaryMap<Inst, Extent>,
    /// The terminators that lead to each block.
    pub entries: SecondaryMap<Block, Extent>,
    /// How often each object's life starts, and how often it ends.
    pub markers: SecondaryMap<Inst, [u8; 2]>,
    /// The instructions that might touch any object.
    pub clobbers: Extent,
    /// The total size of the instructions before each index.
    sizes: Vec<u32>,
    /// What LLVM matches but prunes, by ascending index.
    pruned: Vec<RefusedInst>,
    /// What its extractor refuses, by ascending index.
    unextractable: Vec<RefusedInst>,
    address_taken: Vec<Block>,
    dominators: OnceLock<Dominators>,
}

struct RefusedInst {
    index: usize,
    why: &'static str,
}

impl Tables {
    pub fn new(context: Context, body: &Body) -> Self {
        let (document, function) = (context.document, &*body.function);
        let taken = document.address_taken(body.global);
        let mut tables = Self {
            barrier: context.barrier(function, context.options.linkonce_odr),
            uses: SecondaryMap::with_capacity(function.inst_capacity()),
            entries: SecondaryMap::with_capacity(function.block_capacity()),
            markers: SecondaryMap::new(),
            clobbers: Extent::default(),
            sizes: vec![0],
            pruned: Vec::new(),
            unextractable: Vec::new(),
            address_taken: function.blocks().filter(|&block| taken.contains(&function[block].name)).collect(),
            dominators: OnceLock::new(),
        };
        let (sizes, mut harmless) = (Sizes::new(document), FxHashSet::default());
        for (index, &inst) in body.insts().iter().enumerate() {
            let data = &function[inst];
            tables.sizes.push(tables.sizes[index] + sizes.of(function, data));
            tables.note_operands(document, function, index, data);
            tables.pruned.extend(why_pruned(document, data).map(|why| RefusedInst { index, why }));
            tables
                .unextractable
                .extend(why_unextractable(document, data, &mut harmless).map(|why| RefusedInst { index, why }));
        }
        tables
    }

    fn note_operands(&mut self, document: &Document, function: &Function, index: usize, data: &InstData) {
        if let Some((kind, pointer)) = marker(&document.pool, data) {
            if let Value::Inst(object) = strip_casts(function, pointer) {
                let count = &mut self.markers[object][usize::from(kind == Marker::End)];
                *count = count.saturating_add(1);
            }
            if pointer.inst().is_some_and(|inst| matches!(function[inst].op, Op::Alloca { .. })) {
                return;
            }
        } else if may_clobber(function, data) {
            self.clobbers.add(index);
        }
        for &operand in &data.operands {
            match operand {
                Value::Inst(used) => self.uses[used].add(index),
                Value::Block(target) if !data.op.is_phi() => self.entries[target].add(index),
                _ => {}
            }
        }
    }

    pub fn size(&self, window: Window) -> u32 {
        self.sizes[window.end] - self.sizes[window.start]
    }

    pub fn address_taken(&self, window: Window) -> Option<Block> {
        self.address_taken.iter().copied().find(|&block| window.touches(block))
    }

    pub fn pruned(&self, window: Window) -> Option<Fate> {
        first_in(&self.pruned, window.body, window.start..window.end)
    }

    pub fn unextractable(&self, window: Window) -> Option<Fate> {
        first_in(&self.unextractable, window.body, window.start..window.end)
    }

    pub fn dominators(&self, function: &Function) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::of(&Cfg::of(function)))
    }
}

fn first_in(refusals: &[RefusedInst], body: &Body, range: Range<usize>) -> Option<Fate> {
    let &RefusedInst { index, why } = refusals.get(refusals.partition_point(|refusal| refusal.index < range.start))?;
    range.contains(&index).then(|| Fate::Instruction(body.insts()[index], why))
}

fn why_pruned(document: &Document, data: &InstData) -> Option<&'static str> {
    match data.op {
        Op::Freeze => Some("which LLVM matches but never outlines"),
        Op::Call(_) if call_has_attr(document, data, "returns_twice") => Some("which returns twice"),
        _ => None,
    }
}

fn why_unextractable(document: &Document, data: &InstData, harmless: &mut FxHashSet<Const>) -> Option<&'static str> {
    let mut constants = data.operands.iter().filter_map(|operand| operand.constant());
    if document.has_block_addresses() && constants.any(|constant| holds_block_address(document, constant, harmless)) {
        return Some("which leads to the address of a block");
    }
    match Intrinsic::of(&document.pool, data)? {
        Intrinsic::VaStart => Some("which reads this function's variable arguments"),
        Intrinsic::TypeId => Some("whose result depends on the function that it is in"),
        _ => None,
    }
}

fn may_clobber(function: &Function, data: &InstData) -> bool {
    let behind_offsets = |address: &Value| {
        let data = &function[address.inst()?];
        let is_offset = matches!(data.op, Op::GetElementPtr { .. } | Op::Cast(CastOp::BitCast));
        (is_offset && !data.operands[1..].iter().any(|index| index.is_register())).then(|| data.operands[0])
    };
    match data.op {
        // In unreachable code, an address may be computed from itself.
        Op::Load(_) | Op::Store(_) => {
            match std::iter::successors(data.operands.last().copied(), behind_offsets).take(16).last() {
                Some(Value::Inst(base)) => !matches!(function[base].op, Op::Alloca { .. }),
                base => base.is_some_and(Value::is_register),
            }
        }
        Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg | Op::Resume => true,
        op => op.call().is_some(),
    }
}
