//! What the operands of a side stand for.

use super::state::{Inlining, Machine};
use crate::ir::{CastOp, InstData, Op, Predicate, Type, Value};
use crate::pair::validate::glue::field_of;
use crate::pair::validate::term::{FrameId, Point, SlotPart, Term};

impl Machine<'_> {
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
    pub(super) fn resolve(&self, point: Point, data: &InstData) -> Option<Term> {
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
    pub(super) fn is_pointer_cast(&self, point: Point, data: &InstData) -> bool {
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
    pub(super) fn value(&self, point: Point, operand: Value) -> Term {
        self.effects.value(self.term(point.frame, operand))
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
