//! What the operands of a side stand for.

use super::state::{Inlining, Machine};
use crate::ir::{CastOp, InstData, Op, Predicate, Type, Value};
use crate::pair::validate::addresses::Addresses;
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
            let may_be_resolved = matches!(data.op, Op::ExtractValue(_)) || !self.resolved.is_empty();
            match may_be_resolved
                .then(|| self.resolved.get(&point).copied().or_else(|| self.returned(point, data)))
                .flatten()
            {
                Some(term) => return term,
                None if self.is_pointer_cast(point, data) => value = data.operands[0],
                None if let Some(chosen) = self.chosen(point, data) => value = chosen,
                None => return Term::Result(point),
            }
        }
    }

    #[inline]
    pub(super) fn is_compared_at_accesses(&self, point: Point) -> bool {
        self.addresses == Addresses::Recomputed
            && self.frames[point.frame].body.is_only_accessed(self.module, point.inst)
    }

    /// The instruction that gives `term`, if that is a field address which may have been computed again.
    #[inline]
    pub fn field_address_of(&self, term: Term) -> Option<Point> {
        let Term::Result(point) = term else { return None };
        (self.addresses == Addresses::Recomputed && self.function(point.frame).is_field_address(point.inst))
            .then_some(point)
    }

    /// Whether `point` is the address of a field in a parameter, or in a local that is allocated only once.
    #[inline]
    pub fn is_invariant_address(&self, point: Point) -> bool {
        let is_in_entry =
            |it: Point| Some(self.function(it.frame).block_of(it.inst)) == self.function(it.frame).entry();
        self.addresses == Addresses::Invariant
            && self.function(point.frame).is_invariant_address(point.inst)
            && match self.term(point.frame, self.data(point).operands[0]) {
                Term::Result(local) => {
                    self.data(local).is_fixed_alloca() && self.calls_above(local.frame).chain([local]).all(is_in_entry)
                }
                base => matches!(base, Term::Param(_) | Term::Const(_)),
            }
    }

    /// The operand that a `select` takes, if its condition is a number, as the flag of a merged function is.
    #[inline]
    pub(super) fn chosen(&self, point: Point, data: &InstData) -> Option<Value> {
        let condition = data.operands.first().filter(|it| data.op == Op::Select && it.inst().is_none())?;
        let Term::Const(condition) = self.term(point.frame, *condition) else { return None };
        Some(data.operands[if self.function(point.frame).int_of(condition.into())? == 0 { 2 } else { 1 }])
    }

    /// The value that an `extractvalue` takes from the struct in which a followed call has returned several.
    fn returned(&self, point: Point, data: &InstData) -> Option<Term> {
        let Op::ExtractValue(indices) = data.op else { return None };
        let call = Point { inst: data.operands[0].inst()?, ..point };
        let &[field] = &self.function(point.frame).pool()[indices] else { return None };
        self.frames[*self.frame_of.get(&call)?].packs_results.then_some(Term::Returned { call, field })
    }

    /// Runs an instruction that only stands for another term, and says whether it is one.
    #[inline]
    pub(super) fn resolve(&mut self, point: Point, data: &InstData) -> bool {
        let term = match data.op {
            Op::ExtractValue(_) => return self.returned(point, data).is_some(),
            Op::ICmp(predicate) if self.inlining == Inlining::Followed => self.folded(point, data, predicate),
            Op::GetElementPtr { source } if !self.slots.is_empty() => self.field_address(point, data, source),
            _ => None,
        };
        self.resolved.extend(term.map(|term| (point, term)));
        term.is_some() || self.is_pointer_cast(point, data)
    }

    fn folded(&self, point: Point, compare: &InstData, predicate: Predicate) -> Option<Term> {
        let pool = self.function(point.frame).pool();
        let number = |index: usize| match self.term(point.frame, compare.operands[index]) {
            Term::Const(constant) if compare.ty == Type::I1 && compare.flags.is_empty() => pool.uniform_int(constant),
            _ => None,
        };
        Some(Term::Const(pool.int(Type::I1, holds(predicate, number(0)?, number(1)?)?.into())))
    }

    fn field_address(&self, point: Point, data: &InstData, source: Type) -> Option<Term> {
        let field = Some(field_of(self.function(point.frame), data)?.index);
        let Term::Address(whole) = self.term(point.frame, data.operands[0]) else { return None };
        (whole.field.is_none() && self.type_held(whole) == Some(source))
            .then_some(Term::Address(SlotPart { field, ..whole }))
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
