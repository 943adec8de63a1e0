//! The rules of a single instruction.

use rustc_hash::FxHashSet;

use crate::analysis::callee_header;
use crate::ir::{
    BinaryOp, CastOp, ConstKind, Flags, Function, Indices, InstData, Op, Ordering, Predicate, Type, TypeKind, Value,
};
use crate::syntax::Document;

type Verdict = Result<(), String>;

fn require(holds: bool, message: &str) -> Verdict {
    if holds { Ok(()) } else { Err(message.into()) }
}

pub(super) fn verify(document: &Document, function: &Function, data: &InstData) -> Verdict {
    let rules = Rules { document, function, data };
    rules.operation()?;
    rules.flags()?;
    orderings(data.op)?;
    data.operands.iter().try_for_each(|&operand| rules.block_address(operand))?;
    Ok(())
}

fn orderings(op: Op) -> Verdict {
    use Ordering::*;
    if let Op::Load(access) | Op::Store(access) = op {
        require(access.ordering.is_none() || access.align.is_some(), "an atomic access needs an alignment")?;
    }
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

struct Rules<'a> {
    document: &'a Document,
    function: &'a Function,
    data: &'a InstData,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Int,
    Float,
    Pointer,
    Other,
}

impl Rules<'_> {
    fn operand(&self, index: usize) -> Type {
        self.data.operands.get(index).map_or(Type::VOID, |&operand| self.function.type_of(operand))
    }

    /// The class of a scalar, or of a vector's lanes.
    fn class(&self, ty: Type) -> Class {
        match self.document.pool[self.document.pool.scalar(ty)] {
            TypeKind::Int(_) => Class::Int,
            TypeKind::Float(_) => Class::Float,
            TypeKind::Pointer { .. } => Class::Pointer,
            _ => Class::Other,
        }
    }

    fn same(&self, what: &str, found: Type, expected: Type) -> Verdict {
        if found == expected {
            return Ok(());
        }
        Err(format!(
            "{what} has type {}, but must be {}",
            self.document.type_text(found),
            self.document.type_text(expected)
        ))
    }

    fn operation(&self) -> Verdict {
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
            Op::Select => {
                self.same("the condition", self.document.pool.scalar(first), Type::I1)?;
                self.same("the second choice", self.operand(2), data.ty)
            }
            Op::Phi => require(data.ty != Type::TOKEN, "a phi cannot merge tokens"),
            Op::Load(_) => self.access(first, data.ty),
            Op::Store(_) => self.access(self.operand(1), first),
            Op::AtomicRmw { .. } => self.access(first, self.operand(1)),
            Op::CmpXchg { .. } => {
                self.access(first, self.operand(1)).and(self.same("the new value", self.operand(2), self.operand(1)))
            }
            Op::GetElementPtr { source } => self.element_pointer(source),
            Op::InsertValue(indices) => self.insert_value(indices),
            Op::InsertElement => self.same("the new element", self.operand(1), self.document.pool.scalar(first)),
            Op::ShuffleVector => self.same("the second vector", self.operand(1), first),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(),
            _ => Ok(()),
        }
    }

    fn flags(&self) -> Verdict {
        use BinaryOp::*;
        let data = self.data;
        let allowed = match data.op {
            _ if data.flags.is_empty() => return Ok(()),
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::Binary(Or) => Flags::DISJOINT,
            Op::Binary(op) if op.is_float() => Flags::FAST,
            Op::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
            Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => Flags::FAST,
            Op::FNeg | Op::FCmp(_) => Flags::FAST,
            Op::Phi | Op::Select | Op::Call(_) if !matches!(self.class(data.ty), Class::Int | Class::Pointer) => {
                Flags::FAST
            }
            Op::ICmp(_) => Flags::SAMESIGN,
            Op::GetElementPtr { .. } => Flags::INBOUNDS | Flags::NUW,
            _ => Flags::empty(),
        };
        let wrong = Flags::KEYWORDS.into_iter().find(|&(flag, _)| data.flags.difference(allowed).contains(flag));
        wrong.map_or(Ok(()), |(_, keyword)| Err(format!("this {} takes no `{keyword}`", data.op.keyword())))
    }

    fn switch(&self) -> Verdict {
        require(matches!(self.document.pool[self.operand(0)], TypeKind::Int(_)), "a switch needs an integer")?;
        let mut seen = FxHashSet::default();
        self.data.operands.iter().step_by(2).skip(1).try_for_each(|&case| {
            self.same("a case", self.function.type_of(case), self.operand(0))?;
            require(seen.insert(case), "this switch has the same case twice")
        })
    }

    fn cast(&self, op: CastOp, from: Type, to: Type) -> Verdict {
        use {CastOp::*, Class::*};
        let pool = &self.document.pool;
        let width = |ty| self.document.bits_of(pool.scalar(ty));
        let space = |ty| pool.address_space(pool.scalar(ty));
        let same_lanes = pool.shaped_like(from, Type::I1) == pool.shaped_like(to, Type::I1);
        let valid = match (op, self.class(from), self.class(to)) {
            (BitCast, Pointer, _) | (BitCast, _, Pointer) => space(from) == space(to),
            (BitCast, Other, _) | (BitCast, _, Other) => {
                [from, to].iter().any(|&ty| matches!(pool[ty], TypeKind::Target(_))) || from == to
            }
            (BitCast, ..) => self.document.bits_of(from) == self.document.bits_of(to),
            (Trunc, Int, Int) | (FpTrunc, Float, Float) => same_lanes && width(from) > width(to),
            (ZExt | SExt, Int, Int) | (FpExt, Float, Float) => same_lanes && width(from) < width(to),
            (FpToUi | FpToSi, Float, Int) | (UiToFp | SiToFp, Int, Float) => same_lanes,
            (PtrToInt | PtrToAddr, Pointer, Int) | (IntToPtr, Int, Pointer) => same_lanes,
            (AddrSpaceCast, Pointer, Pointer) => same_lanes && space(from) != space(to),
            _ => false,
        };
        if valid {
            return Ok(());
        }
        Err(format!(
            "{} cannot turn {} into {}",
            <&str>::from(op),
            self.document.type_text(from),
            self.document.type_text(to)
        ))
    }

    fn access(&self, pointer: Type, accessed: Type) -> Verdict {
        match self.document.pool[pointer] {
            TypeKind::Pointer { pointee, .. } => self.same("what is accessed", accessed, pointee.unwrap_or(accessed)),
            _ => Err("an address must be a pointer".into()),
        }
    }

    fn element_pointer(&self, source: Type) -> Verdict {
        let pool = &self.document.pool;
        self.access(pool.scalar(self.operand(0)), source)?;
        let mut ty = source;
        for (position, &index) in self.data.operands.iter().enumerate().skip(1) {
            require(self.class(self.function.type_of(index)) == Class::Int, "an index must be an integer")?;
            // A type that is never defined is reported where it is named.
            if position > 1 && !matches!(self.document.structure(ty), TypeKind::Named(_)) {
                let field = index.constant().and_then(|index| pool.uniform_int(index)?.try_into().ok());
                let inner = self.document.member(ty, field);
                ty = inner
                    .ok_or_else(|| format!("index {position} picks no member of {}", self.document.type_text(ty)))?;
            }
        }
        Ok(())
    }

    fn insert_value(&self, indices: Indices) -> Verdict {
        let step = |ty, &index: &u32| self.document.member(ty, Some(index as usize));
        let member = self.document.pool[indices].iter().try_fold(self.data.ty, step);
        self.same("the new member", self.operand(1), member.ok_or("the aggregate has no such member")?)
    }

    fn call(&self) -> Verdict {
        let pool = &self.document.pool;
        let arguments = self.data.arguments(pool);
        if self.data.intrinsic(pool).is_none() {
            let takes_token = callee_header(self.document, self.data)
                .is_some_and(|header| header.params.iter().any(|param| param.ty == Type::TOKEN));
            return require(!takes_token, "only an intrinsic may take a token");
        }
        let params = callee_header(self.document, self.data).map_or(&[][..], |header| &header.params);
        match arguments
            .iter()
            .zip(params)
            .position(|(argument, param)| argument.is_register() && pool.has_attr(param.attrs, "immarg"))
        {
            Some(index) => Err(format!("argument {} is an immarg, so it must be a constant", index + 1)),
            None => Ok(()),
        }
    }

    fn block_address(&self, operand: Value) -> Verdict {
        let document = self.document;
        let Some(&ConstKind::BlockAddress { function, block }) =
            operand.constant().map(|constant| &document.pool[constant].kind)
        else {
            return Ok(());
        };
        let target = document.lookup(function).and_then(|global| document.original(global).ok());
        require(
            target.is_none_or(|target| target.find_block(block).is_some()),
            "this blockaddress names no block of its function",
        )
    }
}
