//! The rules of a single instruction.

use rustc_hash::FxHashSet;

use super::problem::{Outcome, require};
use crate::ir::{
    BinaryOp, CastOp, Class, ConstKind, Flags, Function, Indices, Inst, InstData, Op, Ordering, Predicate, Type, Value,
};
use crate::syntax::Document;

pub(super) fn verify(document: &Document, function: &Function, inst: Inst) -> Outcome {
    let rules = Rules { document, function, inst, data: &function[inst] };
    rules.operation()?;
    rules.flags()
}

/// The instruction in hand.
pub(super) struct Rules<'a> {
    pub document: &'a Document,
    pub function: &'a Function,
    pub inst: Inst,
    pub data: &'a InstData,
}

impl Rules<'_> {
    #[inline(always)]
    pub fn operand(&self, index: usize) -> Type {
        self.data.operands.get(index).map_or(Type::VOID, |&operand| self.function.type_of(operand))
    }

    fn class(&self, ty: Type) -> Class {
        self.document.pool.class(ty)
    }

    pub fn is_integer(&self, ty: Type) -> bool {
        self.document.pool.is_scalar(ty, Class::Int)
    }

    fn is_pointer(&self, ty: Type) -> bool {
        self.document.pool.is_scalar(ty, Class::Pointer)
    }

    /// Whether `value` is `undef` or `poison`.
    pub fn is_undefined(&self, value: Value) -> bool {
        value.constant().is_some_and(|it| matches!(self.document.pool[it].kind, ConstKind::Undef | ConstKind::Poison))
    }

    pub fn same(&self, what: &str, found: Type, expected: Type) -> Outcome {
        if found == expected {
            return Ok(());
        }
        Err(format!(
            "{what} has type {}, but must be {}",
            self.document.type_text(found),
            self.document.type_text(expected)
        ))
    }

    fn operation(&self) -> Outcome {
        let (data, first) = (self.data, self.operand(0));
        match data.op {
            Op::Ret => self.same("the returned value", first, self.function.header.ret),
            Op::Br if data.operands.len() > 1 => self.same("the condition", first, Type::I1),
            Op::Switch => self.switch(),
            Op::Binary(op) if op.is_float() => {
                require(self.class(first) == Class::Float, "this needs floating-point operands")
            }
            Op::Binary(_) => require(self.class(first) == Class::Int, "this needs integer operands"),
            Op::FNeg => require(self.class(first) == Class::Float, "this needs a floating-point operand"),
            Op::ICmp(predicate) => {
                use Predicate::*;
                require(
                    matches!(predicate, Eq | Ne | Sgt | Sge | Slt | Sle | Ugt | Uge | Ult | Ule),
                    "icmp has no such predicate",
                )?;
                require(matches!(self.class(first), Class::Int | Class::Pointer), "icmp compares integers or pointers")
            }
            Op::FCmp(predicate) => {
                use Predicate::*;
                require(!matches!(predicate, Eq | Ne | Sgt | Sge | Slt | Sle), "fcmp has no such predicate")?;
                require(self.class(first) == Class::Float, "fcmp compares floating-point numbers")
            }
            Op::Cast(op) => self.cast(op, first, data.ty),
            Op::Select => self.select(),
            Op::Phi => require(data.ty != Type::TOKEN, "a phi cannot merge tokens"),
            Op::IndirectBr => require(self.is_pointer(first), "an address must be a pointer"),
            Op::VaArg => require(data.ty != Type::VOID, "va_arg must give a value"),
            Op::Alloca { allocated, .. } => self.alloca(allocated),
            Op::Load(access) => self.access(access, first, data.ty),
            Op::Store(access) => self.access(access, self.operand(1), first),
            Op::Fence(_) => orderings(data.op),
            Op::AtomicRmw { access, .. } => self.access(access, first, self.operand(1)),
            Op::CmpXchg { access, .. } => {
                self.access(access, first, self.operand(1))?;
                self.same("the new value", self.operand(2), self.operand(1))
            }
            Op::GetElementPtr { source } => self.element_pointer(source),
            Op::InsertValue(indices) => self.insert_value(indices),
            Op::ExtractElement => self.lane(self.operand(1)),
            Op::InsertElement => {
                self.lane(self.operand(2))?;
                self.same("the new element", self.operand(1), self.document.pool.scalar(first))
            }
            Op::ShuffleVector => self.shuffle(),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => self.call(&self.document.pool[call]),
            Op::Resume | Op::CatchRet | Op::CleanupRet => self.exception_handling(),
            op if op.is_pad() => self.exception_handling(),
            _ => Ok(()),
        }
    }

    fn flags(&self) -> Outcome {
        use BinaryOp::*;
        let data = self.data;
        let allowed = match data.op {
            _ if data.flags.is_empty() => return Ok(()),
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::Binary(Or) => Flags::DISJOINT,
            Op::Binary(op) if op.is_float() => Flags::FAST,
            Op::Cast(CastOp::ZExt) => Flags::NNEG,
            Op::Cast(CastOp::UiToFp) => Flags::NNEG | Flags::FAST,
            Op::Cast(CastOp::FpTrunc | CastOp::FpExt | CastOp::SiToFp) => Flags::FAST,
            Op::FNeg | Op::FCmp(_) => Flags::FAST,
            Op::Phi | Op::Select | Op::Call(_)
                if data.ty != Type::VOID && matches!(self.class(data.ty), Class::Float | Class::Other) =>
            {
                Flags::FAST
            }
            Op::ICmp(_) => Flags::SAMESIGN,
            Op::GetElementPtr { .. } => Flags::INBOUNDS | Flags::NUW,
            _ => Flags::empty(),
        };
        let wrong = Flags::KEYWORDS.into_iter().find(|&(flag, _)| data.flags.difference(allowed).contains(flag));
        wrong.map_or(Ok(()), |(_, keyword)| Err(format!("this {} takes no `{keyword}`", data.op.keyword())))
    }

    fn switch(&self) -> Outcome {
        require(self.is_integer(self.operand(0)), "a switch needs an integer")?;
        let mut seen = FxHashSet::default();
        self.data.operands.iter().step_by(2).skip(1).try_for_each(|&case| {
            self.same("a case", self.function.type_of(case), self.operand(0))?;
            let kind = case.constant().map(|case| &self.document.pool[case].kind);
            require(
                kind.is_some_and(|kind| matches!(kind, ConstKind::Int(_)) || kind.may_fold()),
                "a case must be a number",
            )?;
            require(seen.insert(case), "this switch has the same case twice")
        })
    }

    fn cast(&self, op: CastOp, from: Type, to: Type) -> Outcome {
        if self.document.can_cast(op, from, to) {
            return Ok(());
        }
        Err(format!(
            "{} cannot turn {} into {}",
            <&str>::from(op),
            self.document.type_text(from),
            self.document.type_text(to)
        ))
    }

    fn select(&self) -> Outcome {
        let (pool, condition, ty) = (&self.document.pool, self.operand(0), self.data.ty);
        if condition != Type::I1 {
            self.same("the condition", condition, pool.shaped_like(ty, Type::I1))?;
        }
        require(ty != Type::TOKEN, "a select cannot choose tokens")?;
        self.same("the second choice", self.operand(2), ty)
    }

    fn insert_value(&self, indices: Indices) -> Outcome {
        let member = self.document.nested_member(self.data.ty, indices);
        self.same("the new member", self.operand(1), member.ok_or("the aggregate has no such member")?)
    }

    fn lane(&self, index: Type) -> Outcome {
        require(self.document.pool.lanes(self.operand(0)).is_some(), "this needs a vector")?;
        require(self.is_integer(index), "an index must be an integer")
    }

    fn shuffle(&self) -> Outcome {
        let (pool, mask_type) = (&self.document.pool, self.operand(2));
        let lanes = pool.lanes(self.operand(0)).ok_or("this needs vectors")?;
        self.same("the second vector", self.operand(1), self.operand(0))?;
        let is_mask = pool.scalar(mask_type) == Type::I32
            && pool.lanes(mask_type).is_some_and(|it| it.scalable == lanes.scalable);
        let mask =
            self.data.operands[2].constant().filter(|_| is_mask).ok_or("the mask must be a constant vector of i32")?;
        let picks_a_lane = |&lane| pool.uniform_int(lane).is_none_or(|it| (0..2 * i128::from(lanes.len)).contains(&it));
        require(pool[mask].kind.parts().iter().all(picks_a_lane), "the mask picks a lane that the vectors do not have")
    }
}

pub(super) fn orderings(op: Op) -> Outcome {
    use Ordering::*;
    let wrong = match op {
        Op::Load(access) => access.ordering.filter(|it| matches!(it, Release | AcqRel)),
        Op::Store(access) => access.ordering.filter(|it| matches!(it, Acquire | AcqRel)),
        Op::Fence(access) => access.ordering.filter(|it| matches!(it, Unordered | Monotonic)),
        Op::CmpXchg { failure: failure @ (Unordered | Release | AcqRel), .. } => Some(failure),
        Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } => access.ordering.filter(|&it| it == Unordered),
        _ => None,
    };
    wrong.map_or(Ok(()), |it| Err(format!("{} cannot have the ordering `{}` there", op.keyword(), <&str>::from(it))))
}
