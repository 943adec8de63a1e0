//! What each instruction becomes in machine code, as far as its neighbours tell.

use super::liveness::{Liveness, Source};
use super::prices::Item;
use crate::ir::{BinaryOp, CastOp, ConstKind, Function, Inst, InstData, Module, Op, Pool, Type, TypeKind, Value};

/// A `memcpy` or `memset` of more bytes than this is a call.
pub(super) const LONGEST_INLINE_COPY: i128 = 64;

/// How many arguments go in registers.
const REGISTER_ARGUMENTS: usize = 6;

/// Whether `data` compares so few bytes of memory that it takes no call.
pub(super) fn is_inline_compare(pool: &Pool, function: &Function, data: &InstData) -> bool {
    matches!(*data.operands, [_, _, bytes, _] if function.int_of(bytes).is_some_and(|bytes| bytes <= 16))
        && data.callee_name(pool).is_some_and(|name| matches!(pool.stem(name), "bcmp" | "memcmp"))
}

impl Source {
    /// The item for an argument of a call that exists, and that for an argument of a new call.
    pub fn items(self) -> (Item, Item) {
        match self {
            Self::Fresh | Self::Undefined => (Item::ArgumentFresh, Item::PassFresh),
            Self::Register => (Item::ArgumentRegister, Item::PassRegister),
            Self::Condition => (Item::ArgumentRegister, Item::PassCondition),
            Self::Folded => (Item::ArgumentRegister, Item::PassFolded),
            Self::Stack => (Item::ArgumentStack, Item::PassStack),
            Self::Zero => (Item::ArgumentZero, Item::PassZero),
            Self::Small => (Item::ArgumentSmall, Item::PassSmall),
            Self::Wide => (Item::ArgumentWide, Item::PassWide),
            Self::Global => (Item::ArgumentGlobal, Item::PassGlobal),
        }
    }
}

/// Itemises the instructions of one function.
pub(super) struct Itemiser<'a> {
    module: &'a Module,
    function: &'a Function,
    pub liveness: &'a Liveness<'a>,
    /// Whether the function is compiled for size, which has shorter ways to load small numbers.
    is_small: bool,
}

impl<'a> Itemiser<'a> {
    pub fn new(module: &'a Module, function: &'a Function, liveness: &'a Liveness<'a>) -> Self {
        Self { module, function, liveness, is_small: module.pool.has_attr(function.header.attrs, "minsize") }
    }

    pub fn source(&self, value: Value) -> Source {
        let Value::Const(constant) = value else { return self.liveness.usage(value).source };
        match self.module.pool[constant].kind {
            ConstKind::Undef | ConstKind::Poison => Source::Undefined,
            ConstKind::Int(0) | ConstKind::Zero => Source::Zero,
            ConstKind::Int(-128..128) if self.is_small => Source::Small,
            ConstKind::Int(_) => Source::Wide,
            _ => Source::Global,
        }
    }

    /// The item for returning the result of `inst` from a shared function.
    pub fn output(&self, inst: Inst) -> Item {
        match self.source(inst.into()) {
            Source::Folded => Item::ReturnFolded,
            Source::Condition => Item::ReturnCondition,
            _ if self.liveness.usage(inst.into()).is_call => Item::ReturnResult,
            _ => Item::ReturnValue,
        }
    }

    /// Calls `add` with each item of `inst`.
    pub fn itemise(&self, inst: Inst, add: &mut impl FnMut(Item)) {
        let (pool, function) = (&self.module.pool, self.function);
        let (data, usage) = (&function[inst], self.liveness.usage(inst.into()));
        let is_vector = |ty: Type| matches!(pool[ty], TypeKind::Vector { .. });
        match data.op {
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(inst, data, add),
            Op::Load(_) => self.access(Item::Load, data.operands[0], data.ty, add),
            Op::Store(_) => {
                self.access(Item::Store, data.operands[1], function.type_of(data.operands[0]), add);
                match self.source(data.operands[0]) {
                    Source::Zero => add(Item::StoredZero),
                    Source::Small | Source::Wide if function.type_of(data.operands[0]) == Type::I8 => {
                        add(Item::StoredZero)
                    }
                    Source::Small | Source::Wide => add(Item::StoredNumber),
                    Source::Global | Source::Stack => add(Item::StoredAddress),
                    _ => {}
                }
            }
            Op::Br | Op::Switch => self.branch(inst, data, add),
            Op::GetElementPtr { .. } if usage.source == Source::Folded => self.scaling(data, add),
            Op::GetElementPtr { .. } => {
                add(Item::Address);
                self.scaling(data, add);
                self.address(inst.into(), add);
            }
            Op::Phi => data
                .incoming()
                .for_each(|edge| add(if edge.0.is_register() { Item::PhiMove } else { Item::PhiConstant })),
            Op::Freeze | Op::ExtractValue(_) | Op::Unreachable | Op::Alloca { .. } | Op::Ret => {}
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } => self.access(Item::Atomic, data.operands[0], Type::I8, add),
            _ if is_vector(data.ty) || data.operands.first().is_some_and(|&it| is_vector(function.type_of(it))) => {
                add(Item::Vector)
            }
            Op::ICmp(_) => {
                add(Item::Compare);
                self.immediate(data.operands[1], add);
                usage.is_kept.then(|| add(Item::KeptCondition));
            }
            Op::Binary(op) if op.is_float() => add(Item::Float),
            Op::Binary(op) => {
                add(match op {
                    _ if data.ty == Type::I1 => Item::Logic,
                    BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem => Item::Division,
                    BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if data.operands[1].is_register() => Item::Shift,
                    _ => Item::Arithmetic,
                });
                self.immediate(data.operands[1], add);
            }
            Op::Select if data.ty == Type::I1 => add(Item::Logic),
            Op::Select => {
                add(Item::Select);
                data.operands.iter().filter(|operand| !operand.is_register()).for_each(|_| add(Item::ChosenConstant));
            }
            Op::Cast(CastOp::ZExt | CastOp::SExt) => {
                let is_load = data.operands[0].inst().is_some_and(|it| matches!(function[it].op, Op::Load(_)));
                add(if is_load { Item::ExtendedLoad } else { Item::Extension });
            }
            Op::Cast(CastOp::Trunc | CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr) | Op::InsertValue(_) => {
                add(Item::Respelling)
            }
            Op::FNeg | Op::FCmp(_) | Op::Cast(_) => add(Item::Float),
            _ => add(Item::Other),
        }
    }

    fn call(&self, inst: Inst, data: &InstData, add: &mut impl FnMut(Item)) {
        let (pool, function) = (&self.module.pool, self.function);
        if is_inline_compare(pool, function, data) {
            return [Item::Load, Item::LongImmediate].into_iter().for_each(add);
        }
        let mut arguments = data.arguments(pool);
        if let Some(name) = data.intrinsic(pool) {
            if !name.starts_with("mem") || arguments.len() < 3 {
                return add(Item::Intrinsic);
            }
            arguments = &arguments[..3];
            if !self.liveness.usage(inst.into()).is_call {
                let moves = (function.int_of(arguments[2]).unwrap_or(0).max(0) as usize).div_ceil(16);
                return (0..moves).for_each(|_| add(if name.starts_with("memset") { Item::Fill } else { Item::Copy }));
            }
        }
        add(if data.callee().is_some_and(Value::is_register) { Item::IndirectCall } else { Item::Call });
        arguments.iter().for_each(|&argument| add(self.source(argument).items().0));
        arguments.iter().skip(REGISTER_ARGUMENTS).for_each(|_| add(Item::ArgumentOnStack));
        let is_variadic =
            data.op.call().and_then(|call| pool.signature(pool[call].function_type)).is_some_and(|it| it.2);
        is_variadic.then(|| add(Item::Variadic));
        (!self.liveness.usage(inst.into()).is_exposed).then(|| add(Item::KeptResult));
    }

    fn access(&self, item: Item, address: Value, ty: Type, add: &mut impl FnMut(Item)) {
        add(item);
        match self.module.pool[ty] {
            TypeKind::Pointer { .. } | TypeKind::Int(64 | 16) => add(Item::Prefix),
            TypeKind::Int(..=32) => {}
            _ => add(Item::WideAccess),
        }
        if !self.liveness.usage(address).takes_register {
            self.address(address, add);
        }
    }

    /// The parts of an addressing mode.
    fn address(&self, address: Value, add: &mut impl FnMut(Item)) {
        let data = address.inst().map(|inst| &self.function[inst]);
        let mut base = address;
        if let Some(data @ InstData { op: Op::GetElementPtr { source }, .. }) = data {
            base = data.operands[0];
            data.operands[1..].iter().any(|index| index.is_register()).then(|| add(Item::Indexed));
            match self.offset(*source, &data.operands[1..]) {
                0 => {}
                -128..128 => add(Item::NearOffset),
                _ => add(Item::FarOffset),
            }
        }
        match self.source(base) {
            Source::Stack => add(Item::OnStack),
            Source::Global => add(Item::InGlobal),
            _ => {}
        }
    }

    /// The constant part of what a `getelementptr` adds.
    fn offset(&self, source: Type, indices: &[Value]) -> i128 {
        let number = |index: Option<&Value>| {
            index.and_then(|&index| self.function.int_of(index)).unwrap_or(0).clamp(-1 << 32, 1 << 32)
        };
        let (mut ty, mut offset) = (source, number(indices.first()) * i128::from(self.module.size_of(source)));
        for index in indices.iter().skip(1).map(|index| number(Some(index))) {
            let Some(member) = self.module.member(ty, index.try_into().ok()) else { break };
            let field = usize::try_from(index).ok().and_then(|field| self.module.field_offset(ty, field));
            offset += field.map_or(index * i128::from(self.module.size_of(member)), i128::from);
            ty = member;
        }
        offset
    }

    /// The multiplication for an index whose stride no addressing mode has.
    fn scaling(&self, data: &InstData, add: &mut impl FnMut(Item)) {
        if let (Op::GetElementPtr { source }, Some(index)) = (data.op, data.operands.get(1))
            && index.is_register()
            && !matches!(self.module.size_of(source), 1 | 2 | 4 | 8)
        {
            add(Item::Scaling);
        }
    }

    fn immediate(&self, operand: Value, add: &mut impl FnMut(Item)) {
        match self.function.int_of(operand) {
            Some(0) => {}
            Some(-128..128) => add(Item::ShortImmediate),
            Some(-0x8000_0000..0x1_0000_0000) => add(Item::LongImmediate),
            Some(_) => add(Item::HugeImmediate),
            None => _ = (self.source(operand) == Source::Global).then(|| add(Item::HugeImmediate)),
        }
    }

    fn branch(&self, inst: Inst, data: &InstData, add: &mut impl FnMut(Item)) {
        let (function, block) = (self.function, self.function.block_of(inst));
        match (data.op, data.operands.as_slice()) {
            (Op::Br, &[Value::Block(target)]) if function.next_block(block) == Some(target) => add(Item::FallThrough),
            (Op::Br, [_]) => add(Item::Jump),
            (Op::Br, _) => add(Item::Branch),
            _ => data.targets().for_each(|_| add(Item::Case)),
        }
    }
}
