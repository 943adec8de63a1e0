//! Runs one side symbolically from one operation to the next.
//!
//! An *operation* is an instruction that the other side must have too. All else is run here, and leaves its
//! [`Effects`]:
//!
//! - plain jumps, phis, and branches on a value that is known to be a constant, such as an exit code;
//! - pointer casts, allocas of a fixed size, lifetime markers, assumptions, scope declarations and debug records;
//! - the calls that are followed, and their returns;
//! - [glue](super::glue): the loads and stores of slots, and the packing and unpacking of a returned struct.
//!
//! The address of a slot may itself pass through a slot, as it does when a block is extracted twice with its values in
//! a struct.

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::bodies::{Bodies, Body};
use super::glue::{Glue, field_of};
use super::outcome::{Cause, Discrepancy, Location};
use super::refinement::Operation;
use super::term::{Assumption, Effects, Fact, FrameId, LifeEvent, Point, SlotAccess, SlotPart, Term};
use crate::analysis::{Marker, marker};
use crate::facts::attributes::{Attribute, OnCall};
use crate::ir::{Block, CastOp, Function, InstData, Op, Predicate, Type, TypeKind, Value};

/// Functions that each call the next one twice would have frames without end.
const MOST_FRAMES: usize = 1 << 20;

/// It only keeps later passes from duplicating scopes, and does nothing when it runs.
const SCOPE_DECLARATION: &str = "experimental.noalias.scope.decl";

/// A phi with more edges than this is searched through a table.
const MANY_EDGES: usize = 16;

/// Whether the later side may have inlined a function that the earlier side calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inlining {
    Ignored,
    /// Such calls are followed, and compares of two constants are folded, as the inliner folds them.
    Followed,
}

pub(super) struct Frame<'a> {
    pub body: &'a Body,
    /// The call that made it, unless it is the outermost.
    pub call: Option<Point>,
    /// Whether some path returns from it.
    pub returns: bool,
    /// Whether it has an `alloca` that is no slot.
    pub has_locals: bool,
    /// Whether it returns several values, packed in a struct.
    packs_results: bool,
    /// The locals that end when it returns.
    locals: Vec<Point>,
}

pub(super) struct Machine<'a> {
    pub module: &'a Bodies<'a>,
    pub frames: PrimaryMap<FrameId, Frame<'a>>,
    pub effects: Effects,
    /// The slots and locals that have a `lifetime.start`, and so are dead until then.
    pub started: FxHashSet<Point>,
    pub inlining: Inlining,
    glue: Glue,
    frame_of: FxHashMap<Point, FrameId>,
    /// Each slot, and once it has been accessed, whether that is done field by field.
    slots: FxHashMap<Point, Option<bool>>,
    /// For each load of a slot: the address of another slot that it gives, which must be the same at every run.
    loaded_addresses: FxHashMap<Point, Option<SlotPart>>,
    edge_tables: FxHashMap<Point, FxHashMap<Block, usize>>,
    /// How many blocks all frames have.
    blocks: usize,
}

/// Why a side cannot be run further.
pub(super) struct Stuck {
    pub cause: Cause,
    pub message: &'static str,
    pub point: Point,
}

enum Step {
    Operation,
    Next,
    Jump(Block),
    Return(Point),
}

fn stuck<T>(cause: Cause, message: &'static str, point: Point) -> Result<T, Stuck> {
    Err(Stuck { cause, message, point })
}

impl<'a> Frame<'a> {
    fn of(body: &'a Body) -> Self {
        Self { body, call: None, returns: false, has_locals: false, packs_results: false, locals: Vec::new() }
    }
}

impl<'a> Machine<'a> {
    pub fn new(module: &'a Bodies<'a>, body: &'a Body, glue: Glue, inlining: Inlining) -> Self {
        let (effects, started, frame_of, slots, loaded_addresses, edge_tables) = Default::default();
        let outermost = Frame::of(body);
        let (frames, blocks) = (PrimaryMap::from_iter([outermost]), body.function.block_capacity());
        Self {
            module,
            frames,
            effects,
            started,
            inlining,
            glue,
            frame_of,
            slots,
            loaded_addresses,
            edge_tables,
            blocks,
        }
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

    /// What `value` stands for, seen through parameters, casts and glue. Dominance makes this valid at every use.
    pub fn term(&self, mut frame: FrameId, mut value: Value) -> Term {
        loop {
            let point = match value {
                Value::Const(constant) => return Term::Const(constant),
                Value::Md(md) => return Term::Md(md),
                Value::Block(_) => return Term::Undefined,
                Value::Inst(inst) => Point { frame, inst },
                Value::Param(param) => {
                    let Some(call) = self.frames[frame].call else { return Term::Param(param) };
                    (frame, value) = (call.frame, self.data(call).operands[param.as_u32() as usize]);
                    continue;
                }
            };
            let data = self.data(point);
            match self.resolve(point, data) {
                Some(term) => return term,
                None if self.is_pointer_cast(point, data) => value = data.operands[0],
                None => return Term::Result(point),
            }
        }
    }

    /// What an instruction stands for, if it is glue or is folded.
    #[inline]
    fn resolve(&self, point: Point, data: &InstData) -> Option<Term> {
        let function = self.function(point.frame);
        match data.op {
            Op::ExtractValue(indices) => {
                let call = Point { inst: data.operands[0].inst()?, ..point };
                let &[field] = &function.pool()[indices] else { return None };
                self.frames[*self.frame_of.get(&call)?].packs_results.then_some(Term::Returned { call, field })
            }
            Op::ICmp(predicate) if self.inlining == Inlining::Followed => {
                let number = |index: usize| match self.term(point.frame, data.operands[index]) {
                    Term::Const(constant) if data.ty == Type::I1 => function.pool().uniform_int(constant),
                    _ => None,
                };
                Some(Term::Const(function.pool().int(Type::I1, holds(predicate, number(0)?, number(1)?)?.into())))
            }
            _ if self.slots.is_empty() => None,
            Op::Alloca { .. } => {
                self.slots.contains_key(&point).then_some(Term::Address(SlotPart { alloca: point, field: None }))
            }
            Op::GetElementPtr { source } => {
                let field = Some(field_of(function, data)?.index);
                let Term::Address(whole) = self.term(point.frame, data.operands[0]) else { return None };
                let is_of_slot = whole.field.is_none() && self.type_held(whole) == Some(source);
                is_of_slot.then_some(Term::Address(SlotPart { field, ..whole }))
            }
            Op::Load(_) => self.loaded_addresses.get(&point).copied()?.map(Term::Address),
            _ => None,
        }
    }

    /// Whether it only respells a pointer: as a bitcast, or by offsets of zero.
    #[inline]
    fn is_pointer_cast(&self, point: Point, data: &InstData) -> bool {
        let function = self.function(point.frame);
        let is_zero = |&index: &Value| {
            let index = if index.param().is_some() { self.term(point.frame, index) } else { literal(index) };
            matches!(index, Term::Const(index) if function.int_of(index.into()) == Some(0))
        };
        let respells = match data.op {
            Op::Cast(CastOp::BitCast) => true,
            Op::GetElementPtr { .. } => data.operands[1..].iter().rev().all(is_zero),
            _ => false,
        };
        respells && function.pool().address_space(data.ty).is_some()
    }

    /// The current value of an operand.
    fn value(&self, point: Point, operand: Value) -> Term {
        self.effects.value(self.term(point.frame, operand))
    }

    pub fn start(&self, frame: FrameId) -> Point {
        let function = self.function(frame);
        Point { frame, inst: function.all_insts().next().expect("a valid function has an instruction") }
    }

    #[inline]
    fn after(&self, point: Point) -> Point {
        Point { inst: self.function(point.frame).next(point.inst).expect("a valid block has a terminator"), ..point }
    }

    /// Goes on after an operation or a call that has returned.
    #[inline]
    pub fn proceed(&mut self, point: Point) -> Point {
        let data = self.data(point);
        match data.op {
            Op::Invoke(_) if let Some(normal) = data.targets().next() => return self.jump(point, normal),
            Op::Alloca { .. } => _ = self.allocate(point),
            _ => {}
        }
        self.after(point)
    }

    /// The `invoke`s that an exception from `point` may come to, the nearest first.
    pub fn handlers(&self, point: Point) -> impl Iterator<Item = Point> {
        let calls = [point].into_iter().chain(self.calls_above(point.frame));
        calls.filter(|&call| matches!(self.data(call).op, Op::Invoke(_)))
    }

    /// Takes an exception from `point` to the pad of one of its handlers.
    pub fn unwind(&mut self, point: Point, handler: Point) -> Point {
        let frames = [point].into_iter().chain(self.calls_above(point.frame)).map(|call| call.frame);
        for frame in frames.take_while(|&frame| frame != handler.frame).collect::<SmallVec<[_; 2]>>() {
            self.end_locals(frame);
        }
        self.jump(handler, self.data(handler).unwind_target().expect("an invoke unwinds to a block"))
    }

    /// Takes the edge from the terminator `from` to `target`, and assigns the phis there all at once.
    pub fn jump(&mut self, from: Point, target: Block) -> Point {
        let function = self.function(from.frame);
        let source = function.block_of(from.inst);
        let mut assigned = SmallVec::<[(Term, Term); 8]>::new();
        // The phis of one block mostly list their edges in one order.
        let mut index = None::<usize>;
        for inst in function.phis(target) {
            let (phi, data) = (Point { inst, ..from }, &function[inst]);
            let blocks = || data.incoming().map(|edge| edge.1);
            index = match index {
                Some(same) if data.operands.get(2 * same + 1) == Some(&source.into()) => index,
                _ if data.operands.len() <= 2 * MANY_EDGES => blocks().position(|block| block == source),
                _ => self.edge_tables.entry(phi).or_insert_with(|| blocks().zip(0..).collect()).get(&source).copied(),
            };
            let incoming = data.operands[2 * index.expect("a valid phi has a value for each edge")];
            assigned.push((Term::Result(phi), self.value(from, incoming)));
        }
        self.effects.assigned.extend(assigned);
        Point { inst: function.first_non_phi(target).expect("a valid block has a terminator"), ..from }
    }

    /// Runs from `point` to the next operation or call; to none, if a loop without operations never ends.
    #[inline]
    pub fn run(&mut self, mut point: Point) -> Result<Option<Point>, Stuck> {
        // After more jumps than there are blocks, the run is in a loop. That is endless if its state comes back.
        let (mut jumps, mut in_loop) = (0, None);
        loop {
            point = match self.step(point)? {
                Step::Operation => return Ok(Some(point)),
                Step::Next => self.after(point),
                Step::Return(call) => self.proceed(call),
                Step::Jump(target) => {
                    jumps += 1;
                    let next = self.jump(point, target);
                    match &in_loop {
                        None if jumps > 2 * self.blocks => in_loop = Some((next, self.effects.assigned.clone())),
                        Some((seen, state)) if *seen == next && *state == self.effects.assigned => return Ok(None),
                        Some(_) if jumps > 8 * self.blocks => {
                            return stuck(Cause::Unmatched, "this loop without operations takes too long", point);
                        }
                        _ => {}
                    }
                    next
                }
            };
        }
    }

    #[inline]
    fn step(&mut self, point: Point) -> Result<Step, Stuck> {
        let (frame, data) = (&self.frames[point.frame], self.data(point));
        Ok(match (data.op, data.operands.as_slice()) {
            (Op::Debug(_), _) => Step::Next,
            (Op::Br, &[Value::Block(target)]) => Step::Jump(target),
            (Op::Br | Op::Switch, _) => self.known_target(point, data).map_or(Step::Operation, Step::Jump),
            (Op::Ret, _) if let Some(call) = frame.call => self.leave(point, call),
            (Op::Call(_), _) => self.call(point, data),
            (Op::Alloca { .. }, _) if data.is_fixed_alloca() => self.allocate(point),
            (Op::Load(_) | Op::Store(_), &[.., address]) if !self.slots.is_empty() => {
                let Term::Address(part) = self.term(point.frame, address) else { return Ok(Step::Operation) };
                self.access(point, part)?
            }
            (Op::InsertValue(_), _) if frame.packs_results && self.glue.packs(frame.body, point.inst) => Step::Next,
            _ if self.resolve(point, data).is_some() || self.is_pointer_cast(point, data) => Step::Next,
            _ => Step::Operation,
        })
    }

    /// Where a `br` or a `switch` goes, if its condition is a number.
    fn known_target(&self, point: Point, data: &InstData) -> Option<Block> {
        let Term::Const(condition) = self.value(point, data.operands[0]) else { return None };
        let number = self.function(point.frame).int_of(condition.into())?;
        if data.op == Op::Br {
            return data.operands[if number == 0 { 2 } else { 1 }].block();
        }
        let case = data.incoming().skip(1).find(|case| case.0 == condition.into());
        case.map(|case| case.1).or(data.targets().next())
    }

    fn call(&mut self, point: Point, data: &InstData) -> Step {
        let pool = self.function(point.frame).pool();
        match (data.intrinsic(pool), data.op) {
            (None, _) => return Step::Operation,
            (Some(SCOPE_DECLARATION), _) => {}
            (Some("assume"), Op::Call(call)) => {
                let operands = data.operands.iter().map(|&operand| self.value(point, operand)).collect();
                self.effects.assumptions.push(Assumption { point, fact: Fact::Assume(call), operands });
            }
            _ => {
                let Some((marker, pointer)) = marker(pool, data) else { return Step::Operation };
                let alloca = match self.term(point.frame, pointer) {
                    Term::Address(part) => part.alloca,
                    Term::Result(local) if matches!(self.data(local).op, Op::Alloca { .. }) => local,
                    _ => return Step::Operation,
                };
                self.note(alloca, if marker == Marker::Start { LifeEvent::Started } else { LifeEvent::Ended });
            }
        }
        Step::Next
    }

    fn allocate(&mut self, alloca: Point) -> Step {
        let frame = &mut self.frames[alloca.frame];
        if self.slots.contains_key(&alloca) || self.glue.is_slot(self.module, frame.body, alloca.inst) {
            self.slots.entry(alloca).or_default();
        } else {
            frame.has_locals = true;
        }
        if frame.call.is_some() && !frame.locals.contains(&alloca) {
            frame.locals.push(alloca);
        }
        self.note(alloca, LifeEvent::Allocated);
        Step::Next
    }

    /// Each event in the life of a slot wipes its content.
    fn note(&mut self, alloca: Point, event: LifeEvent) {
        self.started.extend((event == LifeEvent::Started).then_some(alloca));
        if !self.slots.contains_key(&alloca) {
            return self.effects.life_events.push((alloca, event));
        }
        let liveness = match event {
            LifeEvent::Allocated => Term::Allocated(alloca),
            LifeEvent::Started => Term::Alive,
            LifeEvent::Ended => Term::Undefined,
        };
        let whole = self.type_held(SlotPart { alloca, field: None });
        let fields = whole.map_or(0, |whole| self.fields(whole).len() as u32);
        let contents = (0..fields).map(Some).chain([None]).map(|field| Term::Content(SlotPart { alloca, field }));
        self.effects.assigned.extend(contents.map(|content| (content, Term::Undefined)));
        self.effects.assigned.insert(Term::Liveness(alloca), liveness);
    }

    /// The fields of a struct that has no name.
    fn fields(&self, ty: Type) -> &'a [Type] {
        if let TypeKind::Struct { fields, .. } = &self.module.document.pool[ty] { fields } else { &[] }
    }

    fn type_held(&self, part: SlotPart) -> Option<Type> {
        let Op::Alloca { allocated, .. } = self.data(part.alloca).op else { return None };
        part.field.map_or(Some(allocated), |field| self.fields(allocated).get(field as usize).copied())
    }

    /// Runs a load or a store of a slot.
    fn access(&mut self, point: Point, part: SlotPart) -> Result<Step, Stuck> {
        let data = self.data(point);
        let stored = matches!(data.op, Op::Store(_)).then(|| data.operands[0]);
        let ty = stored.map_or(data.ty, |value| self.function(point.frame).type_of(value));
        let by_field = *self.slots.entry(part.alloca).or_default().get_or_insert(part.field.is_some());
        if self.type_held(part) != Some(ty) || by_field != part.field.is_some() {
            return stuck(Cause::Unmatched, "this accesses a stack slot as another type than it holds", point);
        }
        if let Op::Load(access) | Op::Store(access) = self.at(point).op()
            && access.align.is_some_and(|align| align.bytes() > self.alignment(part))
        {
            return stuck(Cause::Attribute, "this claims a greater alignment than its stack slot has", point);
        }
        let liveness = self.effects.value(Term::Liveness(part.alloca));
        self.effects.slot_accesses.push(SlotAccess { point, liveness });
        if let Some(stored) = stored {
            self.effects.assigned.insert(Term::Content(part), self.value(point, stored));
            return Ok(Step::Next);
        }
        let loaded = self.effects.value(Term::Content(part));
        let address = if let Term::Address(address) = loaded { Some(address) } else { None };
        if *self.loaded_addresses.entry(point).or_insert(address) != address {
            return stuck(Cause::Unmatched, "this load does not always give the same stack slot", point);
        }
        self.effects.assigned.insert(Term::Result(point), loaded);
        Ok(Step::Next)
    }

    /// The alignment that a slot or its field is sure to have, in bytes.
    fn alignment(&self, part: SlotPart) -> u64 {
        let Op::Alloca { allocated, align: Some(whole), .. } = self.at(part.alloca).op() else { return 1 };
        let offset = part.field.and_then(|field| self.module.document.field_offset(allocated, field as usize));
        1 << (whole.bytes() | offset.unwrap_or(0)).trailing_zeros()
    }

    /// Follows `call` to the start of `callee`.
    pub fn enter(&mut self, call: Point, callee: &'a Body) -> Result<Point, Stuck> {
        if let Some(&frame) = self.frame_of.get(&call) {
            return Ok(self.start(frame));
        }
        let mut callers = self.calls_above(call.frame).chain([call]).map(|call| self.frames[call.frame].body.global);
        if self.frames.len() > MOST_FRAMES || callers.any(|caller| caller == callee.global) {
            return stuck(Cause::Unmatched, "this call is recursive, or leads to too many others", call);
        }
        drop(callers);
        let packs_results = self.glue.unpacks(self.frames[call.frame].body, call.inst, callee);
        let frame = self.frames.push(Frame { call: Some(call), packs_results, ..Frame::of(callee) });
        self.frame_of.insert(call, frame);
        self.blocks += callee.function.block_capacity();
        Ok(self.start(frame))
    }

    fn leave(&mut self, ret: Point, call: Point) -> Step {
        if let Some(&result) = self.data(ret).operands.first() {
            let fields = if self.frames[ret.frame].packs_results { self.fields(self.data(call).ty).len() } else { 0 };
            for field in 0..fields as u32 {
                let value = self.packed(ret, field).map_or(Term::Undefined, |value| self.value(ret, value));
                self.effects.assigned.insert(Term::Returned { call, field }, value);
            }
            self.effects.assigned.insert(Term::Result(call), self.value(ret, result));
        }
        self.frames[ret.frame].returns = true;
        self.end_locals(ret.frame);
        Step::Return(call)
    }

    fn end_locals(&mut self, frame: FrameId) {
        for local in self.frames[frame].locals.clone() {
            self.note(local, LifeEvent::Ended);
        }
    }

    /// Notes what the call that made `frame`, and its callee, assert of the arguments.
    pub fn assume_arguments(&mut self, frame: FrameId) {
        let (callee, Some(point)) = (self.function(frame), self.frames[frame].call) else { return };
        let (pool, data) = (callee.pool(), self.data(point));
        let stated = data.op.call().into_iter().flat_map(|call| &pool[call].arg_attrs);
        for ((&argument, &stated), param) in data.operands.iter().zip(stated).zip(&callee.header.params) {
            let attrs = pool[stated].iter().chain(&pool[param.attrs]);
            for &attr in attrs.filter(|&&attr| Attribute::of(pool, attr).on_call != OnCall::Abi) {
                let operands = SmallVec::from_slice(&[self.value(point, argument)]);
                self.effects.assumptions.push(Assumption { point, fact: Fact::Attribute(attr), operands });
            }
        }
    }

    /// What the `insertvalue`s above a `ret` have put in `field`.
    fn packed(&self, ret: Point, field: u32) -> Option<Value> {
        let function = self.function(ret.frame);
        let mut whole = function[ret.inst].operands[0];
        loop {
            let data = &function[whole.inst()?];
            let Op::InsertValue(indices) = data.op else { return None };
            match function.pool()[indices] {
                [index] if index == field => return Some(data.operands[1]),
                [_] => whole = data.operands[0],
                _ => return None,
            }
        }
    }
}

/// Whether two integers, each sign-extended, compare like this.
fn holds(predicate: Predicate, left: i128, right: i128) -> Option<bool> {
    use Predicate::*;
    let order = if matches!(predicate, Ugt | Uge | Ult | Ule) {
        (left as u128).cmp(&(right as u128))
    } else {
        left.cmp(&right)
    };
    Some(match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Sgt | Ugt => order.is_gt(),
        Sge | Uge => order.is_ge(),
        Slt | Ult => order.is_lt(),
        Sle | Ule => order.is_le(),
        _ => return None,
    })
}

fn literal(value: Value) -> Term {
    value.constant().map_or(Term::Undefined, Term::Const)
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
