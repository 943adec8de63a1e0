//! How a function's values are used, and how many are in registers at each point.
//!
//! As in a linear-scan allocator, a value is taken to live from its definition to its last use in layout order. One
//! that crosses a call is taken to be in a callee-saved register, and any other in a caller-saved one.

use cranelift_entity::EntityRef;

use crate::analysis::is_hint;
use crate::ir::{CastOp, Function, InstData, Op, Type, TypeKind, Value};
use crate::similar::Body;
use crate::targets::TargetCosts;

/// What it takes to get a value into a given register.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum ValueClass {
    /// It is made for this one use, and can be made in the right place.
    Temporary,
    #[default]
    Register,
    /// A condition that was only in the flags so far.
    Condition,
    /// An address that needed no register so far.
    Folded,
    Alloca,
    Undefined,
    Zero,
    /// A number that has a short encoding.
    Small,
    /// Any other number.
    Wide,
    Global,
}

/// How one instruction's result or one parameter is used.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub count: u32,
    /// The index of the instruction that needs it last.
    pub last: u32,
    /// Whether it is used for anything but the address of an access.
    pub is_data: bool,
    /// Whether anything but a load or a store names it, or one of those names it as the value to store.
    pub has_other_use: bool,
    /// Whether it is used for anything but a branch or a select in its own block.
    pub is_materialised: bool,
    /// Whether it is live across a call.
    pub crosses_call: bool,
    /// Whether it takes a register while it lives.
    pub takes_register: bool,
    /// Whether its instruction becomes a call.
    pub is_call: bool,
    pub class: ValueClass,
}

/// What the registers hold just before one instruction.
#[derive(Clone, Copy, Default)]
pub struct Pressure {
    /// How many values are live.
    pub live: u8,
    /// How many of those are in caller-saved registers, which a new call would destroy.
    pub caller_saved: u8,
    /// How many of those again are floats or vectors, whose registers no convention preserves.
    pub floats: u8,
    /// The most values that live across any one call above, or none if there is no call.
    pub across_calls_above: Option<u8>,
    /// The same for this instruction and all below.
    pub across_calls_below: Option<u8>,
    /// The most phis that one block of the function has.
    pub most_phis: u8,
    /// Whether the instruction is a `ret`, so that nothing has to outlive a call just before it.
    pub is_return: bool,
}

pub struct Liveness<'a> {
    body: &'a Body,
    /// By index in the body; the parameters follow.
    usages: Vec<Uses>,
    /// By index: how many calls that return stand above it.
    calls: Vec<u32>,
}

/// Whether `data` becomes a call instruction.
fn is_call(function: &Function, data: &InstData, costs: &TargetCosts) -> bool {
    let is_long = || function.int_of(data.operands[2]).is_none_or(|bytes| bytes > costs.longest_inline_copy);
    data.op.call().is_some()
        && !is_inline_compare(function, data, costs)
        && data
            .intrinsic(function.pool())
            .is_none_or(|name| name.starts_with("mem") && data.operands.len() > 3 && is_long())
}

/// Whether `data` compares so few bytes of memory that it takes no call.
pub fn is_inline_compare(function: &Function, data: &InstData, costs: &TargetCosts) -> bool {
    let is_short = |bytes| function.int_of(bytes).is_some_and(|bytes| bytes <= costs.longest_inline_compare);
    matches!(*data.operands, [_, _, bytes, _] if is_short(bytes))
        && data.callee_name(function.pool()).is_some_and(|name| matches!(function.pool().stem(name), "bcmp" | "memcmp"))
}

impl<'a> Liveness<'a> {
    pub fn new(body: &'a Body, costs: &TargetCosts) -> Self {
        let (function, insts) = (&*body.function, body.insts());
        let pool = function.pool();
        let usages = vec![Uses::default(); insts.len() + function.header.params.len()];
        let mut this = Self { body, usages, calls: Vec::with_capacity(insts.len() + 1) };
        let mut calls = 0;
        for (index, &inst) in insts.iter().enumerate() {
            let data = &function[inst];
            this.calls.push(calls);
            if data.op.call().is_some() {
                if is_hint(pool, function, data) {
                    let named = data.operands.iter().filter_map(|operand| body.index_of(operand.inst()?));
                    named.for_each(|value| this.usages[value].has_other_use = true);
                    continue;
                }
                let returns = insts.get(index + 1).is_some_and(|&next| !matches!(function[next].op, Op::Unreachable));
                this.usages[index].is_call = is_call(function, data, costs);
                calls += u32::from(returns && this.usages[index].is_call);
            }
            for (place, &operand) in data.operands.iter().enumerate() {
                let Some(value) = this.index_of(operand) else { continue };
                let from = data.operands.get(place + 1).and_then(|from| from.block()).filter(|_| data.op.is_phi());
                let edge = from.and_then(|from| body.index_of(function.terminator(from)?));
                let is_address =
                    matches!((data.op, place), (Op::Load(_) | Op::GetElementPtr { .. }, 0) | (Op::Store(_), 1));
                let is_tested = matches!((data.op, place), (Op::Br | Op::Select, 0))
                    && operand.inst().is_some_and(|it| function.block_of(it) == function.block_of(inst));
                let usage = &mut this.usages[value];
                usage.has_other_use |= data.address_index() != Some(place);
                (usage.count, usage.last) = (usage.count + 1, usage.last.max(edge.unwrap_or(index) as u32));
                (usage.is_data, usage.is_materialised) =
                    (usage.is_data || !is_address, usage.is_materialised || !is_tested);
            }
        }
        this.calls.push(calls);
        this.keep_floats_through_loops();
        (0..insts.len()).rev().for_each(|index| this.classify(index));
        for param in &mut this.usages[insts.len()..] {
            (param.crosses_call, param.takes_register) = (this.calls[param.last as usize] > 0, true);
        }
        this
    }

    /// A value from before a loop that is used in it lives to the loop's end. Only floats and vectors are followed,
    /// since each of them that lives across a new call goes to the stack.
    fn keep_floats_through_loops(&mut self) {
        let (body, function, insts) = (self.body, &*self.body.function, self.body.insts());
        let floats = Vec::from_iter((0..self.usages.len()).filter(|&index| self.is_float(index)));
        for (end, &inst) in insts.iter().enumerate().filter(|(_, it)| !floats.is_empty() && function[**it].op == Op::Br)
        {
            let starts =
                function[inst].targets().filter_map(|target| function.insts(target).find_map(|it| body.index_of(it)));
            for start in starts.filter(|&start| start <= end) {
                for &index in floats.iter().filter(|&&index| index < start || index >= insts.len()) {
                    let last = &mut self.usages[index].last;
                    *last = if *last as usize >= start { (end as u32).max(*last) } else { *last };
                }
            }
        }
    }

    fn is_float(&self, index: usize) -> bool {
        let (function, insts) = (&*self.body.function, self.body.insts());
        let ty = insts.get(index).map_or_else(|| function.header.params[index - insts.len()].ty, |&it| function[it].ty);
        !matches!(ty, Type::VOID | Type::PTR | Type::I1 | Type::I8 | Type::I32 | Type::I64)
            && matches!(function.pool()[ty], TypeKind::Float(_) | TypeKind::Vector { .. })
    }

    /// Sums up how the instruction at `index` is used. All below it have had their turn.
    fn classify(&mut self, index: usize) {
        let (data, usage) = (&self.body.function[self.body.insts()[index]], &mut self.usages[index]);
        usage.crosses_call = self.calls[usage.last as usize] > self.calls[index + 1];
        usage.class = match data.op {
            Op::Alloca { .. } => ValueClass::Alloca,
            Op::GetElementPtr { .. } | Op::Cast(CastOp::BitCast) if !usage.is_data => ValueClass::Folded,
            Op::ICmp(_) | Op::FCmp(_) if !usage.is_materialised => ValueClass::Condition,
            Op::Phi | Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => ValueClass::Register,
            _ if usage.count == 1 && !usage.crosses_call => ValueClass::Temporary,
            _ => ValueClass::Register,
        };
        usage.takes_register = matches!(usage.class, ValueClass::Temporary | ValueClass::Register)
            && (usage.is_materialised || data.ty != Type::I1);
        // An address that folds into its accesses keeps its parts alive instead.
        if let Uses { class: ValueClass::Folded, last, .. } = *usage {
            for &part in &data.operands {
                self.index_of(part)
                    .into_iter()
                    .for_each(|part| self.usages[part].last = self.usages[part].last.max(last));
            }
        }
    }

    #[inline]
    fn index_of(&self, value: Value) -> Option<usize> {
        match value {
            Value::Inst(inst) => self.body.index_of(inst),
            Value::Param(param) => Some(self.body.insts().len() + param.index()),
            _ => None,
        }
    }

    #[inline]
    pub fn usage(&self, value: Value) -> Uses {
        self.index_of(value).map(|index| self.usages[index]).unwrap_or_default()
    }

    /// By index, and once more for the function's end.
    pub fn pressures(&self) -> Vec<Pressure> {
        let (function, insts) = (&*self.body.function, self.body.insts());
        // At each point: how the counts of live values, of caller-saved ones and of floats change.
        let mut changes = vec![[0_i32; 3]; insts.len() + 2];
        for (index, usage) in self.usages.iter().enumerate() {
            let (born, last) = (if index < insts.len() { index + 1 } else { 0 }, usage.last as usize);
            if usage.count > 0 && last >= born && usage.takes_register {
                for (kind, counts) in
                    [true, !usage.crosses_call, !usage.crosses_call && self.is_float(index)].into_iter().enumerate()
                {
                    changes[born][kind] += i32::from(counts);
                    changes[last + 1][kind] -= i32::from(counts);
                }
            }
        }
        let runs_of_phis = insts.split(|&inst| !function[inst].op.is_phi());
        let most_phis = runs_of_phis.map(|phis| phis.len().min(255) as u8).max().unwrap_or(0);
        let mut counts = [0; 3];
        let accumulate = |change: &[i32; 3]| {
            counts = std::array::from_fn(|kind| counts[kind] + change[kind]);
            let [live, caller_saved, floats] = counts.map(|count| count.min(255) as u8);
            Pressure { live, caller_saved, floats, most_phis, ..Pressure::default() }
        };
        let mut pressures: Vec<_> = changes[..=insts.len()].iter().map(accumulate).collect();
        let across = |pressures: &[Pressure], index: usize| {
            let is_used = self.usages[index].count > 0;
            (self.calls[index + 1] > self.calls[index])
                .then(|| pressures[index + 1].live.saturating_sub(is_used.into()))
        };
        for index in 0..insts.len() {
            pressures[index].is_return = function[insts[index]].op == Op::Ret;
            pressures[index + 1].across_calls_above =
                pressures[index].across_calls_above.max(across(&pressures, index));
        }
        for index in (0..insts.len()).rev() {
            pressures[index].across_calls_below =
                pressures[index + 1].across_calls_below.max(across(&pressures, index));
        }
        pressures
    }
}
