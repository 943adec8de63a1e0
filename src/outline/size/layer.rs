//! Laying one function out as cells.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::heat;
use super::items::Itemiser;
use super::liveness::{Liveness, Pressure};
use super::prices::Prices;
use super::strip::{Cell, FAR, Kind, Marks, host_barrier};
use super::tokens::is_hint;
use crate::analysis::{Cfg, Funclet, Funclets, verify};
use crate::facts::targets::Registers;
use crate::ir::{Block, Inst, InstData, Op, Type, Value};
use crate::legality::{HostRules, TailRole};
use crate::outline::input::Context;
use crate::similar::Body;

/// Operands that commute are ordered by age, if one was defined this recently.
const RECENT: usize = 8;

/// One function's part of a strip. The cells that it leaves over stay walls.
pub(super) struct Piece<'a> {
    pub cells: &'a mut [Cell],
    pub positions: &'a mut [u32],
    pub pressures: &'a mut [Pressure],
}

/// Lays out one function.
pub(super) struct Layer<'a> {
    search: Context<'a>,
    prices: &'a Prices,
    body: &'a Body,
    host: HostRules<'a>,
    itemiser: Itemiser<'a>,
    piece: Piece<'a>,
    /// By cell: the value that it mentions, as an index of `mentions`.
    values: Vec<u32>,
    /// For each instruction, block and parameter: the cells that mention it first and last.
    mentions: Vec<(u32, u32)>,
    position: u32,
    returned: Vec<Value>,
}

const NO_VALUE: u32 = u32::MAX;

impl Layer<'_> {
    pub fn lay(search: Context, prices: &Prices, body: &Body, piece: Piece, hot_threshold: Option<u64>) {
        let (document, function, capacity) = (search.document, &*body.function, piece.cells.len());
        // Nothing below could trust a function that is broken.
        if !verify(document, function).is_empty() {
            return;
        }
        let liveness = Liveness::new(body);
        piece.pressures.copy_from_slice(&liveness.pressures());
        let itemiser = Itemiser::new(document, function, &liveness);
        let values = function.inst_capacity() + function.block_capacity() + function.header.params.len();
        let (values, mentions) = (Vec::with_capacity(capacity), vec![(NO_VALUE, NO_VALUE); values]);
        let mut layer = Layer {
            search,
            prices,
            body,
            host: search.rules.host(function),
            itemiser,
            piece,
            values,
            mentions,
            position: body.start,
            returned: Vec::new(),
        };

        let mut states = vec![None; function.block_capacity()];
        let barred = if host_barrier(search, body).is_some() { Marks::BARRED } else { Marks::empty() };
        let cfg = Cfg::of(function);
        let funclets = Funclets::of(function);
        cfg.walk(|block, _| states[block.index()] = (funclets.at(block) != Funclet::Several).then_some(barred), |_| {});
        for block in heat::hot_blocks(document, function, hot_threshold) {
            states[block.index()] = states[block.index()].and(Some(Marks::BARRED));
        }
        let taken: rustc_hash::FxHashSet<_> = document.address_taken(body.global).iter().collect();
        for block in function.blocks() {
            let is_pad = function.pad(block).is_some();
            layer.label(block, &cfg, is_pad || taken.contains(&function[block].name));
            // No call can stand between a pad and the phis above it.
            let is_pinned = |inst: Inst| function[inst].op.is_phi() && is_pad;
            function
                .insts(block)
                .for_each(|inst| layer.instruction(inst, states[block.index()].filter(|_| !is_pinned(inst))));
        }
        layer.push(Cell::WALL, None);
        std::mem::take(&mut layer.returned).into_iter().for_each(|value| layer.push(Cell::WALL, Some(value)));
        layer.finish();
    }

    fn push(&mut self, mut cell: Cell, value: Option<Value>) {
        let function = &self.body.function;
        let value = value.and_then(|value| match value {
            Value::Inst(inst) => Some(inst.index()),
            Value::Block(block) => Some(function.inst_capacity() + block.index()),
            Value::Param(param) => Some(function.inst_capacity() + function.block_capacity() + param.index()),
            Value::Const(_) | Value::Md(_) => None,
        });
        let here = self.values.len() as u32;
        if let Some((first, last)) = value.map(|value| &mut self.mentions[value]) {
            if *first == NO_VALUE {
                *first = here;
            } else {
                cell.back = here - *last;
            }
            (cell.first, *last) = (cell.first.max(here - *first), here);
        }
        self.values.push(value.map_or(NO_VALUE, |value| value as u32));
        (self.piece.cells[here as usize], self.piece.positions[here as usize]) = (cell, self.position);
    }

    fn finish(self) {
        for (here, (cell, &value)) in self.piece.cells.iter_mut().zip(&self.values).enumerate() {
            cell.last = self.mentions.get(value as usize).map_or(0, |mention| mention.1 - here as u32);
        }
    }

    /// A region starts at a label only to take its phis along, and then one edge may come from above.
    /// A label is fixed in its function if it is a pad's, or if its address is taken.
    fn label(&mut self, block: Block, cfg: &Cfg, is_fixed: bool) {
        let function = &self.body.function;
        let is_above = |from: &&Block| self.is_laid(**from);
        let opens =
            function.phis(block).next().is_some() && cfg.predecessors(block).iter().filter(is_above).count() == 1;
        let marks = if opens && !is_fixed { Marks::OPENS } else { Marks::empty() };
        let first = if is_fixed { FAR } else { 0 };
        self.push(Cell { kind: Kind::Label, marks, first, ..Cell::WALL }, Some(block.into()));
    }

    fn is_laid(&self, block: Block) -> bool {
        let index = self.body.function.terminator(block).and_then(|terminator| self.body.index_of(terminator));
        index.is_some_and(|index| self.body.start + (index as u32) < self.position)
    }

    /// `state` has the marks of the block, if that can be reached and a call may stand there.
    fn instruction(&mut self, inst: Inst, state: Option<Marks>) {
        let (Context { document, sequence, .. }, function) = (self.search, &*self.body.function);
        let data = &function[inst];
        match state.filter(|_| sequence.is_legal(self.position)) {
            Some(state) => self.legal(inst, data, state),
            None if state.is_some() && is_hint(&document.pool, function, data) => {}
            None => {
                self.push(Cell::WALL, Some(inst.into()));
                data.operands.iter().for_each(|&operand| self.push(Cell::WALL, Some(self.mentioned(data, operand))));
            }
        }
        self.position += 1;
    }

    /// A phi names the terminators of its blocks, since a region may hold one without the start of its block.
    fn mentioned(&self, data: &InstData, operand: Value) -> Value {
        let from = operand.block().filter(|_| data.op.is_phi());
        from.and_then(|from| self.body.function.terminator(from)).map_or(operand, Value::from)
    }

    fn legal(&mut self, inst: Inst, data: &InstData, state: Marks) {
        let (sequence, function) = (self.search.sequence, &*self.body.function);
        let mut price = self.prices.instruction();
        self.itemiser.itemise(inst, &mut |item| price += self.prices[item]);
        let (is_swapped, tail_role) = (self.is_swapped(inst, data), self.host.tail_role(inst));
        let mut marks = state | self.register_marks(inst.into());
        marks.set(Marks::SWAPPED, is_swapped);
        marks.set(Marks::VALUE, data.ty != Type::VOID);
        marks.set(Marks::WIDE, data.ty != Type::VOID && self.host.registers(data.ty) != Some(Registers::ONE));
        marks.set(Marks::INNER, marks.contains(Marks::WIDE) && !self.host.returns(data.ty));
        marks.set(Marks::BARRED, state.contains(Marks::BARRED) || tail_role == Some(TailRole::Pinned));
        marks.set(Marks::TAIL_CALL, tail_role == Some(TailRole::Call));
        marks.set(Marks::OPENS, !data.op.is_phi() && (!data.op.is_terminator() || data.operands.len() > 1));
        let kind = if self.itemiser.liveness.usage(inst.into()).is_call { Kind::CallHead } else { Kind::Head };
        let (key, price) = (sequence.tokens()[self.position as usize], price.clamp(0, u16::MAX.into()) as u16);
        self.push(Cell { key, price, toll: self.itemiser.output(inst), kind, marks, ..Cell::WALL }, Some(inst.into()));

        let mut fixed = SmallVec::<[usize; 8]>::new();
        // Each constant of an address is in its token anyway.
        if !matches!(data.op, Op::GetElementPtr { .. }) {
            self.host.fixed_operands(data, |index| fixed.push(index));
        }
        let count = data.operands.len();
        // The callee comes first, since it tells most calls apart.
        let callee = data.op.call().map(|_| count - 1);
        for index in callee.into_iter().chain(0..callee.unwrap_or(count)) {
            let operand = data.operands[if is_swapped && index < 2 { 1 - index } else { index }];
            let is_offset = index > 0 && matches!(data.op, Op::GetElementPtr { .. }) && !operand.is_register();
            if is_offset || fixed.binary_search(&index).is_ok() {
                continue;
            }
            if matches!(data.op, Op::Ret) {
                // It stays behind, so its value counts as used after any region.
                self.returned.push(operand);
                continue;
            }
            let kind = match operand {
                Value::Block(_) if data.op.is_phi() => Kind::Edge,
                Value::Block(_) => Kind::Target,
                _ if index > u16::MAX.into() => Kind::Wall,
                _ => Kind::Operand,
            };
            let (key, toll) = (operand.constant().map_or(0, |it| it.number()), self.itemiser.source(operand).items().1);
            let mut marks = self.register_marks(operand);
            let ty = function.type_of(operand);
            marks.set(Marks::WIDE, kind == Kind::Operand && self.host.registers(ty) != Some(Registers::ONE));
            marks.set(Marks::INNER, marks.contains(Marks::WIDE) && !self.host.passes(ty));
            let cell = Cell { key, toll, kind, marks, operand: index as u16, ..Cell::WALL };
            self.push(cell, Some(self.mentioned(data, operand)));
        }
        let next = function.next_real(inst).map(|next| function[next].op);
        let closes = !next.is_some_and(Op::is_phi) && !matches!(data.op, Op::Ret);
        self.piece.cells[self.values.len() - 1].marks |= if closes { Marks::ENDS | Marks::CLOSES } else { Marks::ENDS };
    }

    fn register_marks(&self, value: Value) -> Marks {
        let usage = self.itemiser.liveness.usage(value);
        match usage.takes_register {
            true if usage.is_exposed => Marks::REGISTER | Marks::EXPOSED,
            true => Marks::REGISTER,
            false => Marks::empty(),
        }
    }

    /// A compare is laid out in its "less" form, and of two operands that commute, the younger comes first.
    fn is_swapped(&self, inst: Inst, data: &InstData) -> bool {
        let age = |value: Value| {
            let distance = self.body.index_of(inst)?.checked_sub(self.body.index_of(value.inst()?)?)?;
            (distance <= RECENT).then_some(std::cmp::Reverse(distance))
        };
        match data.op {
            Op::ICmp(predicate) | Op::FCmp(predicate) => predicate.mirrored().is_some(),
            Op::Binary(op) if op.commutes() => {
                let rank = |value: Value| (value.is_register(), age(value));
                rank(data.operands[1]) > rank(data.operands[0])
            }
            _ => false,
        }
    }
}
