//! The frames and the slots of one side, and the questions that they answer.

use std::collections::BTreeSet;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Function, InstData, Op, Type, TypeKind};
use crate::pair::validate::addresses::Addresses;
use crate::pair::validate::bodies::{Bodies, Body};
use crate::pair::validate::glue::Glue;
use crate::pair::validate::outcome::{Cause, Discrepancy, Location};
use crate::pair::validate::refinement::Operation;
use crate::pair::validate::term::{Assumption, Effects, Fact, FrameId, Point, SlotPart, Term};

/// Whether the later side may have inlined a function that the earlier side calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inlining {
    Ignored,
    /// Such calls are followed, and compares of two constants are folded, as the inliner folds them.
    Followed,
}

pub struct Frame<'a> {
    pub body: &'a Body,
    /// The call that made it, unless it is the outermost.
    pub call: Option<Point>,
    /// Whether some path returns from it.
    pub returns: bool,
    /// Whether it has an `alloca` that is no slot.
    pub has_locals: bool,
    /// Whether it returns several values, packed in a struct.
    pub(super) packs_results: bool,
    /// The locals that end when it returns.
    pub(super) locals: BTreeSet<Point>,
}

pub struct Machine<'a> {
    pub module: &'a Bodies<'a>,
    pub frames: PrimaryMap<FrameId, Frame<'a>>,
    pub effects: Effects,
    /// The slots and locals that have a `lifetime.start`, and so are dead until then.
    pub started: FxHashSet<Point>,
    pub inlining: Inlining,
    pub addresses: Addresses,
    pub(super) glue: Glue,
    pub(super) frame_of: FxHashMap<Point, FrameId>,
    /// Each slot, and once it has been accessed, whether that is done field by field.
    pub(super) slots: FxHashMap<Point, Option<bool>>,
    /// What the instructions that are glue or were folded stand for. A load is here if it gives the address of a slot.
    pub(super) resolved: FxHashMap<Point, Term>,
    pub(super) slot_loads: FxHashSet<Point>,
    /// How many jumps were taken since the last operation.
    pub(super) jumps: usize,
    /// A state that the run has been in since it was known to be in a loop.
    pub(super) state_in_loop: Option<(Point, FxHashMap<Term, Term>)>,
    pub(super) edge_tables: FxHashMap<Point, FxHashMap<Block, usize>>,
    /// How many blocks all frames have.
    pub(super) blocks: usize,
}

/// Why a side cannot be run further.
pub struct Stuck {
    pub cause: Cause,
    pub message: &'static str,
    pub point: Point,
}

pub(super) fn stuck<T>(cause: Cause, message: &'static str, point: Point) -> Result<T, Stuck> {
    Err(Stuck { cause, message, point })
}

impl<'a> Frame<'a> {
    pub(super) fn of(body: &'a Body) -> Self {
        Self { body, call: None, returns: false, has_locals: false, packs_results: false, locals: BTreeSet::new() }
    }
}

impl<'a> Machine<'a> {
    pub fn new(module: &'a Bodies<'a>, body: &'a Body, glue: Glue, inlining: Inlining, addresses: Addresses) -> Self {
        let (effects, started, frame_of, slots, slot_loads, resolved, edge_tables) = Default::default();
        let outermost = Frame::of(body);
        let (frames, blocks) = (PrimaryMap::from_iter([outermost]), body.function.block_capacity());
        Self {
            module,
            frames,
            effects,
            started,
            inlining,
            addresses,
            glue,
            frame_of,
            slots,
            slot_loads,
            resolved,
            jumps: 0,
            state_in_loop: None,
            edge_tables,
            blocks,
        }
    }

    /// Starts the way from one operation to the next.
    #[inline]
    pub fn begin_run(&mut self) {
        (self.jumps, self.state_in_loop) = (0, None);
    }

    /// Notes something that the instruction at `point` takes to be true.
    pub(super) fn assume(&mut self, point: Point, fact: Fact, operands: impl IntoIterator<Item = Term>) {
        self.effects.assumptions.push(Assumption { point, fact, operands: operands.into_iter().collect() });
    }

    #[inline]
    pub fn function(&self, frame: FrameId) -> &'a Function {
        &self.frames[frame].body.function
    }

    #[inline]
    pub fn data(&self, point: Point) -> &'a InstData {
        &self.function(point.frame)[point.inst]
    }

    #[inline]
    pub fn at(&self, point: Point) -> Operation<'a> {
        Operation {
            document: self.module.document,
            function: self.function(point.frame),
            data: self.data(point),
            frame: point.frame.as_u32(),
            inlined_at: self.frames[point.frame].call.map(|call| self.data(call)),
        }
    }

    pub fn location(&self, point: Point) -> Location {
        self.frames[point.frame].body.location(point.inst)
    }

    /// The calls that lead to `frame`, from the innermost.
    pub fn calls_above(&self, frame: FrameId) -> impl Iterator<Item = Point> {
        std::iter::successors(self.frames[frame].call, |call| self.frames[call.frame].call)
    }

    pub fn start(&self, frame: FrameId) -> Point {
        let function = self.function(frame);
        Point { frame, inst: function.all_insts().next().expect("a valid function has an instruction") }
    }

    #[inline]
    pub(super) fn after(&self, point: Point) -> Point {
        Point { inst: self.function(point.frame).next(point.inst).expect("a valid block has a terminator"), ..point }
    }

    /// The `invoke`s that an exception from `point` may come to, the nearest first.
    pub fn handlers(&self, point: Point) -> impl Iterator<Item = Point> {
        let calls = [point].into_iter().chain(self.calls_above(point.frame));
        calls.filter(|&call| matches!(self.data(call).op, Op::Invoke(_)))
    }

    /// The fields of a struct that has no name.
    pub(super) fn fields(&self, ty: Type) -> &'a [Type] {
        if let TypeKind::Struct { fields, .. } = &self.module.document.pool[ty] { fields } else { &[] }
    }

    pub(super) fn type_held(&self, part: SlotPart) -> Option<Type> {
        let Op::Alloca { allocated, .. } = self.data(part.alloca).op else { return None };
        part.field.map_or(Some(allocated), |field| self.fields(allocated).get(field as usize).copied())
    }
}

impl Stuck {
    /// What it means if it is the earlier side that is stuck: nothing can be said of the later.
    pub fn in_before(self, machine: &Machine) -> Discrepancy {
        Discrepancy::new(Cause::Unmatched, self.message).at(machine.location(self.point), None)
    }

    pub fn in_after(self, machine: &Machine) -> Discrepancy {
        Discrepancy::new(self.cause, self.message).at(None, machine.location(self.point))
    }
}
