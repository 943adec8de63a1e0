//! Runs one side from one real instruction to the next, through everything that the two sides need not share.
//!
//! On both sides that is: plain jumps, phis, pointer casts, allocas of a fixed size, lifetime markers, scope
//! declarations and debug records.
//! On the new side it is also glue: calls of added functions and their returns; slots with their fields,
//! loads and stores; packing and unpacking of a returned struct; and branches on a constant. A slot's address may
//! itself pass through a slot, as it does when a block is extracted twice with its values in a struct.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Fault;
use crate::analysis::marker;
use crate::ir::{Block, CastOp, Const, Function, Inst, InstData, Md, Name, Op, Param, Span, Type, TypeKind, Value};

/// Added functions may call one another, but not without end.
const DEEPEST_CALL: u32 = 4096;

/// It only keeps later passes from duplicating scopes, and does nothing when it runs.
const SCOPE_DECLARATION: &str = "experimental.noalias.scope.decl";

/// A phi with more edges than this is searched through a table.
const MANY_EDGES: usize = 16;

pub(super) struct Code {
    pub function: Arc<Function>,
    /// Where each instruction claims to stand in the file. One that makes no such claim is glue.
    pub sources: Option<SecondaryMap<Inst, Option<Span>>>,
}

impl Code {
    pub fn without_glue(function: Arc<Function>) -> Self {
        Self { function, sources: None }
    }

    pub fn source_of(&self, inst: Inst) -> Option<Span> {
        self.sources.as_ref()?[inst]
    }
}

/// An instruction in one frame. Each call of an added function has a frame of its own, and frame 0 is the caller.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct Point {
    pub frame: u32,
    pub inst: Inst,
}

/// A symbolic value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Term {
    Const(Const),
    Md(Md),
    /// A parameter of frame 0.
    Param(Param),
    /// What an instruction gave when it last ran.
    Result(Point),
    /// One field of what a call of an added function last returned.
    Returned(Point, u32),
    /// The address of a slot, or of one of its fields.
    Slot(Point, Option<u32>),
    /// What a slot or its field holds, as a value of this type.
    Stored(Point, Option<u32>, Type),
    Undefined,
}

/// What a run assigned, in terms of the values at its start.
pub(super) type Effects = FxHashMap<Term, Term>;

pub(super) struct Frame<'a> {
    pub code: &'a Code,
    pub call: Option<Point>,
    depth: u32,
}

pub(super) struct Machine<'a> {
    pub frames: Vec<Frame<'a>>,
    pub effects: Effects,
    added: Option<&'a FxHashMap<Name, Code>>,
    frame_of: FxHashMap<Point, u32>,
    /// The type that each slot or field is accessed with, which must be one.
    cells: FxHashMap<Point, Vec<(Option<u32>, Type)>>,
    /// For each glue load that has run: the address of a slot that it gives, which must be the same at every run.
    loaded_addresses: FxHashMap<Point, Option<Term>>,
    edge_tables: FxHashMap<Point, FxHashMap<Block, usize>>,
    blocks: usize,
}

enum Step {
    Real,
    Next,
    Jump(Block),
    Continue(Point),
}

impl<'a> Machine<'a> {
    pub fn new(code: &'a Code, added: Option<&'a FxHashMap<Name, Code>>) -> Self {
        let (effects, frame_of, cells, loaded_addresses, edge_tables) = Default::default();
        let frames = vec![Frame { code, call: None, depth: 0 }];
        Self {
            frames,
            effects,
            added,
            frame_of,
            cells,
            loaded_addresses,
            edge_tables,
            blocks: code.function.block_capacity(),
        }
    }

    pub fn function(&self, frame: u32) -> &'a Function {
        &self.frames[frame as usize].code.function
    }

    pub fn data(&self, point: Point) -> &'a InstData {
        &self.function(point.frame)[point.inst]
    }

    fn is_glue(&self, point: Point) -> bool {
        self.frames[point.frame as usize].code.sources.as_ref().is_some_and(|sources| sources[point.inst].is_none())
    }

    /// What `value` stands for, seen through parameters and pure glue. Dominance makes this valid at every use.
    pub fn term(&self, mut frame: u32, mut value: Value) -> Term {
        loop {
            let point = match value {
                Value::Const(constant) => return Term::Const(constant),
                Value::Md(md) => return Term::Md(md),
                Value::Block(_) => return Term::Undefined,
                Value::Inst(inst) => Point { frame, inst },
                Value::Param(param) => {
                    let Some(call) = self.frames[frame as usize].call else { return Term::Param(param) };
                    (frame, value) = (call.frame, self.data(call).operands[param.as_u32() as usize]);
                    continue;
                }
            };
            let data = self.data(point);
            if !self.is_pointer_cast(point) {
                return if self.is_glue(point) { self.glue_term(point, data) } else { Term::Result(point) };
            }
            value = data.operands[0];
        }
    }

    fn glue_term(&self, point: Point, data: &InstData) -> Term {
        let function = self.function(point.frame);
        match (data.op, data.operands.as_slice()) {
            (Op::Alloca { .. }, _) => Term::Slot(point, None),
            (Op::GetElementPtr { source }, &[base, first, field]) => {
                match (self.term(point.frame, base), function.int_of(first), function.int_of(field)) {
                    (Term::Slot(slot, None), Some(0), Some(field)) if self.allocated(slot) == Some(source) => {
                        Term::Slot(slot, Some(field as u32))
                    }
                    _ => Term::Undefined,
                }
            }
            (Op::ExtractValue(indices), &[whole]) => match (self.term(point.frame, whole), &function.pool()[indices]) {
                (Term::Result(call), &[field]) if self.frame_of.contains_key(&call) => Term::Returned(call, field),
                _ => Term::Undefined,
            },
            (Op::Load(_), _) if let Some(&Some(address)) = self.loaded_addresses.get(&point) => address,
            _ => Term::Result(point),
        }
    }

    fn allocated(&self, slot: Point) -> Option<Type> {
        if let Op::Alloca { allocated, .. } = self.data(slot).op { Some(allocated) } else { None }
    }

    /// Whether it only respells a pointer: as a bitcast, or by offsets of zero.
    fn is_pointer_cast(&self, point: Point) -> bool {
        let (function, data) = (self.function(point.frame), self.data(point));
        let is_zero = |&index: &Value| matches!(self.term(point.frame, index), Term::Const(index) if function.int_of(index.into()) == Some(0));
        let respells = match data.op {
            Op::Cast(CastOp::BitCast) => true,
            Op::GetElementPtr { .. } => data.operands[1..].iter().rev().all(is_zero) && !self.is_glue(point),
            _ => false,
        };
        respells && function.pool().address_space(data.ty).is_some()
    }

    pub fn is_fixed_alloca(&self, point: Point) -> bool {
        self.data(point).is_fixed_alloca()
    }

    /// The current value of `term`, in terms of the values at the start of this run.
    fn now(&self, term: Term) -> Term {
        self.effects.get(&term).copied().unwrap_or(term)
    }

    pub fn start(&self, frame: u32) -> Result<Point, Fault> {
        let function = self.function(frame);
        let first = function.entry().and_then(|entry| function.insts(entry).next());
        first.map(|inst| Point { frame, inst }).ok_or_else(|| Fault::new("a function is empty"))
    }

    pub fn after(&self, point: Point) -> Result<Point, Fault> {
        let next = self.function(point.frame).next(point.inst);
        next.map(|inst| Point { inst, ..point }).ok_or_else(|| Fault::new("a block has no terminator"))
    }

    /// Takes the edge from the terminator `from` to `target`, and assigns the phis there all at once.
    pub fn jump(&mut self, from: Point, target: Block) -> Result<Point, Fault> {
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
            let value = data.operands[2 * index.ok_or_else(|| Fault::new("a phi lacks an edge"))?];
            assigned.push((Term::Result(phi), self.now(self.term(from.frame, value))));
        }
        self.effects.extend(assigned);
        function.first_non_phi(target).map(|inst| Point { inst, ..from }).ok_or_else(|| Fault::new("a block is empty"))
    }

    /// Runs from `point` to the next real instruction; to none, if an empty loop never ends.
    pub fn run(&mut self, mut point: Point) -> Result<Option<Point>, Fault> {
        let mut jumps = 0;
        while jumps <= self.blocks {
            point = match self.step(point)? {
                Step::Real => return Ok(Some(point)),
                Step::Next => self.after(point)?,
                Step::Continue(next) => next,
                Step::Jump(target) => {
                    jumps += 1;
                    self.jump(point, target)?
                }
            };
        }
        Ok(None)
    }

    fn step(&mut self, point: Point) -> Result<Step, Fault> {
        let data = self.data(point);
        match (data.op, data.operands.as_slice()) {
            (Op::Debug(_), _) => Ok(Step::Next),
            (Op::Br, &[Value::Block(target)]) => Ok(Step::Jump(target)),
            (Op::Ret, _) => self.leave(point),
            (Op::Unreachable, _) => Ok(Step::Real),
            (Op::Call(_), _) if let Some((_, object)) = marker(self.function(point.frame).pool(), data) => {
                if let Term::Slot(slot, _) = self.term(point.frame, object) {
                    let cells = self.cells.get(&slot).into_iter().flatten();
                    self.effects.extend(cells.map(|&(field, ty)| (Term::Stored(slot, field, ty), Term::Undefined)));
                }
                Ok(Step::Next)
            }
            (Op::Call(_), _) if data.intrinsic(self.function(0).pool()) == Some(SCOPE_DECLARATION) => Ok(Step::Next),
            _ if self.is_fixed_alloca(point) || self.is_pointer_cast(point) => Ok(Step::Next),
            _ if self.is_glue(point) => self.glue(point, data),
            _ => Ok(Step::Real),
        }
    }

    fn glue(&mut self, point: Point, data: &InstData) -> Result<Step, Fault> {
        let function = self.function(point.frame);
        let value = |this: &Self, index: usize| this.now(this.term(point.frame, data.operands[index]));
        match data.op {
            Op::GetElementPtr { .. } | Op::ExtractValue(_) | Op::InsertValue(_) => {}
            Op::Load(_) => {
                let cell = self.cell(self.term(point.frame, data.operands[0]), data.ty)?;
                let loaded = self.now(cell);
                let address = matches!(loaded, Term::Slot(..)).then_some(loaded);
                if *self.loaded_addresses.entry(point).or_insert(address) != address {
                    return Err(Fault::new("a new load does not always give the same slot"));
                }
                self.effects.insert(Term::Result(point), loaded);
            }
            Op::Store(_) => {
                let cell = self.cell(self.term(point.frame, data.operands[1]), function.type_of(data.operands[0]))?;
                self.effects.insert(cell, value(self, 0));
            }
            Op::Call(_) => return self.enter(point, data),
            Op::Br | Op::Switch => {
                let Term::Const(chosen) = value(self, 0) else {
                    return Err(Fault::new("a new branch depends on no known code"));
                };
                let target = match (data.op, function.int_of(chosen.into())) {
                    (_, None) => None,
                    (Op::Br, Some(truth)) => data.operands[if truth == 0 { 2 } else { 1 }].block(),
                    _ => data
                        .incoming()
                        .skip(1)
                        .find(|case| case.0 == chosen.into())
                        .map(|case| case.1)
                        .or(data.targets().next()),
                };
                return target.map(Step::Jump).ok_or_else(|| Fault::new("a new branch depends on an undefined code"));
            }
            op => return Err(Fault::new(format!("a new `{}` is no permitted difference", op.keyword()))),
        }
        Ok(Step::Next)
    }

    fn cell(&mut self, address: Term, ty: Type) -> Result<Term, Fault> {
        let Term::Slot(slot, field) = address else {
            return Err(Fault::new("a new load or store reaches beyond the slots"));
        };
        let pool = self.function(0).pool();
        let held = self.allocated(slot).and_then(|whole| match (field, &pool[whole]) {
            (Some(field), TypeKind::Struct { fields, .. }) => fields.get(field as usize).copied(),
            _ => Some(whole),
        });
        let cells = self.cells.entry(slot).or_default();
        if held != Some(ty) || cells.first().is_some_and(|first| first.0.is_some() != field.is_some()) {
            return Err(Fault::new("a slot is accessed with the wrong type"));
        }
        if !cells.contains(&(field, ty)) {
            cells.push((field, ty));
        }
        Ok(Term::Stored(slot, field, ty))
    }

    fn enter(&mut self, call: Point, data: &InstData) -> Result<Step, Fault> {
        let name = data.callee_name(self.function(0).pool());
        let code = name
            .and_then(|name| self.added?.get(&name))
            .ok_or_else(|| Fault::new("a new call goes to no new function"))?;
        let depth = self.frames[call.frame as usize].depth + 1;
        if depth > DEEPEST_CALL || data.arguments(code.function.pool()).len() != code.function.header.params.len() {
            return Err(Fault::new("a new call does not fit its function"));
        }
        let frame = *self.frame_of.entry(call).or_insert_with(|| {
            self.blocks += code.function.block_capacity();
            self.frames.push(Frame { code, call: Some(call), depth });
            self.frames.len() as u32 - 1
        });
        self.start(frame).map(Step::Continue)
    }

    fn leave(&mut self, ret: Point) -> Result<Step, Fault> {
        let Some(call) = self.frames[ret.frame as usize].call else { return Ok(Step::Real) };
        if let Some(&whole) = self.data(ret).operands.first() {
            let pool = self.function(0).pool();
            let fields = if let TypeKind::Struct { fields, .. } = &pool[self.data(call).ty] { fields.len() } else { 0 };
            for field in 0..fields as u32 {
                self.effects.insert(Term::Returned(call, field), self.now(self.packed(ret.frame, whole, field)));
            }
            self.effects.insert(Term::Result(call), self.now(self.term(ret.frame, whole)));
        }
        self.after(call).map(Step::Continue)
    }

    /// What the glue that built `whole` put in `field`.
    fn packed(&self, frame: u32, mut whole: Value, field: u32) -> Term {
        while let Some(point) = whole.inst().map(|inst| Point { frame, inst }).filter(|&point| self.is_glue(point)) {
            let data = self.data(point);
            let Op::InsertValue(indices) = data.op else { break };
            match self.function(frame).pool()[indices] {
                [index] if index == field => return self.term(frame, data.operands[1]),
                [_] => whole = data.operands[0],
                _ => break,
            }
        }
        Term::Undefined
    }
}
