//! How a function's values are used, and which are in registers where. Lives are taken as intervals of the layout.

use cranelift_entity::EntityRef;

use super::tokens::is_hint;
use crate::ir::{CastOp, Function, InstData, Op, Pool, Type, Value};
use crate::similar::Body;

/// How one instruction's result or one parameter is used.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub count: u32,
    /// The index of the instruction that needs it last.
    pub last: u32,
    /// Whether it is used for anything but the address of an access.
    pub is_data: bool,
    /// Whether it is used for anything but a branch or a select in its own block.
    pub is_kept: bool,
}

/// What the registers hold just before one instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct Pressure {
    /// How many values are live.
    pub live: u8,
    /// How many of those meet no call, and so are in registers that a new call would destroy.
    pub exposed: u8,
    /// The most values that live across one call above, or none if there is no call.
    pub above: Option<u8>,
    /// The same for this instruction and all below.
    pub below: Option<u8>,
}

pub(super) struct Liveness<'a> {
    body: &'a Body,
    /// By index in the body; the parameters follow.
    usages: Vec<Usage>,
    /// By index: how many calls that return stand above it.
    calls: Vec<u32>,
}

/// Whether `data` becomes a call instruction.
pub(super) fn is_call(pool: &Pool, function: &Function, data: &InstData) -> bool {
    let is_long = || function.int_of(data.operands[2]).is_none_or(|bytes| bytes > super::items::LONGEST_INLINE_COPY);
    data.op.call().is_some()
        && data.intrinsic(pool).is_none_or(|name| name.starts_with("mem") && data.operands.len() > 3 && is_long())
}

impl<'a> Liveness<'a> {
    pub fn new(body: &'a Body) -> Self {
        let (function, insts) = (&*body.function, body.insts());
        let pool = function.pool();
        let usages = vec![Usage::default(); insts.len() + function.header.params.len()];
        let mut this = Self { body, usages, calls: Vec::with_capacity(insts.len() + 1) };
        let mut calls = 0;
        for (index, &inst) in insts.iter().enumerate() {
            let data = &function[inst];
            this.calls.push(calls);
            if data.op.call().is_some() {
                if is_hint(pool, function, data) {
                    continue;
                }
                let returns = insts.get(index + 1).is_some_and(|&next| function[next].op != Op::Unreachable);
                calls += u32::from(returns && is_call(pool, function, data));
            }
            for (place, &operand) in data.operands.iter().enumerate() {
                let Some(value) = this.index_of(operand) else { continue };
                let from = data.operands.get(place + 1).and_then(|from| from.block()).filter(|_| data.op == Op::Phi);
                let edge = from.and_then(|from| body.index_of(function.terminator(from)?));
                let is_address =
                    matches!((data.op, place), (Op::Load(_) | Op::GetElementPtr { .. }, 0) | (Op::Store(_), 1));
                let is_tested = matches!((data.op, place), (Op::Br | Op::Select, 0))
                    && operand.inst().is_some_and(|it| function.block_of(it) == function.block_of(inst));
                let usage = &mut this.usages[value];
                (usage.count, usage.last) = (usage.count + 1, usage.last.max(edge.unwrap_or(index) as u32));
                (usage.is_data, usage.is_kept) = (usage.is_data || !is_address, usage.is_kept || !is_tested);
            }
        }
        this.calls.push(calls);
        // An address that folds into its accesses keeps its parts alive instead.
        for index in (0..insts.len()).rev() {
            if this.is_folded(insts[index].into()) {
                for &part in &function[insts[index]].operands {
                    if let Some(part) = this.index_of(part) {
                        this.usages[part].last = this.usages[part].last.max(this.usages[index].last);
                    }
                }
            }
        }
        this
    }

    fn index_of(&self, value: Value) -> Option<usize> {
        match value {
            Value::Inst(inst) => self.body.index_of(inst),
            Value::Param(param) => Some(self.body.insts().len() + param.index()),
            _ => None,
        }
    }

    pub fn usage(&self, value: Value) -> Usage {
        self.index_of(value).map(|index| self.usages[index]).unwrap_or_default()
    }

    /// Whether `value` is an address that only accesses use, and so needs no instruction of its own.
    pub fn is_folded(&self, value: Value) -> bool {
        let is_address =
            |data: &InstData| matches!(data.op, Op::GetElementPtr { .. }) || data.op == Op::Cast(CastOp::BitCast);
        value.inst().is_some_and(|inst| is_address(&self.body.function[inst])) && !self.usage(value).is_data
    }

    /// Whether `value` meets no call in all its life.
    pub fn is_exposed(&self, value: Value) -> bool {
        self.index_of(value).is_some_and(|index| {
            let born = if index < self.body.insts().len() { index + 1 } else { 0 };
            self.calls[self.usages[index].last as usize] <= self.calls[born]
        })
    }

    /// Whether `value` takes a register while it lives.
    pub fn takes_register(&self, value: Value) -> bool {
        let is_free =
            |data: &InstData| matches!(data.op, Op::Alloca { .. }) || data.ty == Type::I1 && !self.usage(value).is_kept;
        value.is_register()
            && !self.is_folded(value)
            && !value.inst().is_some_and(|inst| is_free(&self.body.function[inst]))
    }

    /// By index, and once more for the function's end.
    pub fn pressures(&self) -> Vec<Pressure> {
        let insts = self.body.insts();
        let mut changes = vec![[0_i32; 2]; insts.len() + 2];
        let values = insts.iter().map(|&inst| Value::from(inst)).chain(self.body.function.params().map(Value::from));
        for (index, value) in values.enumerate() {
            let (born, last) = (if index < insts.len() { index + 1 } else { 0 }, self.usages[index].last as usize);
            if self.usages[index].count > 0 && last >= born && self.takes_register(value) {
                let exposed = i32::from(self.is_exposed(value));
                changes[born] = [changes[born][0] + 1, changes[born][1] + exposed];
                changes[last + 1] = [changes[last + 1][0] - 1, changes[last + 1][1] - exposed];
            }
        }
        let mut counts = [0, 0];
        let accumulate = |change: &[i32; 2]| {
            counts = [counts[0] + change[0], counts[1] + change[1]];
            Pressure { live: counts[0].min(255) as u8, exposed: counts[1].min(255) as u8, ..Pressure::default() }
        };
        let mut pressures: Vec<_> = changes[..=insts.len()].iter().map(accumulate).collect();
        let across = |pressures: &[Pressure], index: usize| {
            let is_used = self.usages[index].count > 0;
            (self.calls[index + 1] > self.calls[index])
                .then(|| pressures[index + 1].live.saturating_sub(is_used.into()))
        };
        for index in 0..insts.len() {
            pressures[index + 1].above = pressures[index].above.max(across(&pressures, index));
        }
        for index in (0..insts.len()).rev() {
            pressures[index].below = pressures[index + 1].below.max(across(&pressures, index));
        }
        pressures
    }
}
