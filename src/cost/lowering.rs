//! A guess at what each instruction becomes in machine code, as a list of items whose sizes the target knows.

use super::liveness::{Liveness, Uses, ValueClass, is_inline_compare};
use crate::ir::{BinaryOp, CastOp, ConstKind, Function, Inst, InstData, Module, Op, Type, TypeKind, Value};
use crate::similar::Body;
use crate::targets::{Bytes, Item, TargetCosts};

impl ValueClass {
    /// The item for an argument of a call that exists.
    fn as_argument(self) -> Item {
        match self {
            Self::Temporary | Self::Undefined => Item::ArgumentTemporary,
            Self::Register | Self::Condition | Self::Folded => Item::ArgumentRegister,
            Self::Alloca => Item::ArgumentAlloca,
            Self::Zero => Item::ArgumentZero,
            Self::Small => Item::ArgumentSmall,
            Self::Wide => Item::ArgumentWide,
            Self::Global => Item::ArgumentGlobal,
        }
    }
}

/// Lowers the instructions of one function.
pub struct Lowering<'a> {
    module: &'a Module,
    function: &'a Function,
    costs: &'a TargetCosts,
    pub liveness: Liveness<'a>,
    /// Whether the function is compiled for size, which has shorter ways to load small numbers.
    is_small: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(module: &'a Module, costs: &'a TargetCosts, body: &'a Body) -> Self {
        let (function, liveness) = (&*body.function, Liveness::new(body, costs));
        Self { module, function, costs, liveness, is_small: module.pool.has_attr(function.header.attrs, "minsize") }
    }

    fn class(&self, value: Value) -> ValueClass {
        let Value::Const(constant) = value else { return self.liveness.usage(value).class };
        match self.module.pool[constant].kind {
            ConstKind::Undef | ConstKind::Poison => ValueClass::Undefined,
            ConstKind::Int(0) | ConstKind::Zero => ValueClass::Zero,
            ConstKind::Int(number) if self.is_small && self.costs.short_immediates.contains(&number) => {
                ValueClass::Small
            }
            ConstKind::Int(_) => ValueClass::Wide,
            _ => ValueClass::Global,
        }
    }

    /// The item for passing `value` to a shared function.
    pub fn passing(&self, value: Value) -> Item {
        match self.class(value) {
            ValueClass::Temporary | ValueClass::Undefined => Item::PassTemporary,
            ValueClass::Register => Item::PassRegister,
            ValueClass::Condition => Item::PassCondition,
            ValueClass::Folded => Item::PassFolded,
            ValueClass::Alloca => Item::PassAlloca,
            ValueClass::Zero => Item::PassZero,
            ValueClass::Small => Item::PassSmall,
            ValueClass::Wide => Item::PassWide,
            ValueClass::Global => Item::PassGlobal,
        }
    }

    /// The item for returning the result of `inst` from a shared function.
    pub fn returning(&self, inst: Inst) -> Item {
        match self.class(inst.into()) {
            ValueClass::Folded => Item::ReturnFolded,
            ValueClass::Condition => Item::ReturnCondition,
            _ if self.liveness.usage(inst.into()).is_call => Item::ReturnResult,
            _ => Item::ReturnValue,
        }
    }

    /// The bytes of `inst`.
    #[inline]
    pub fn size_of(&self, inst: Inst) -> Bytes {
        let mut size = self.costs.per_instruction;
        self.items_of(inst, &mut |item| size += self.costs[item]);
        size
    }

    /// The items of the function beyond its instructions: its return, its frame and the registers that it saves.
    pub fn function_items(&self) -> [(Item, i32); 3] {
        let across = self.liveness.pressures()[0].across_calls_below;
        let saved = across.unwrap_or(0).min(self.costs.callee_saved_registers);
        [(Item::Function, 1), (Item::Frame, across.is_some().into()), (Item::SharedCalleeSaved, saved.into())]
    }

    /// Calls `add` with each item of `inst`.
    pub fn items_of(&self, inst: Inst, add: &mut impl FnMut(Item)) {
        let (pool, function) = (&self.module.pool, self.function);
        let (data, usage) = (&function[inst], self.liveness.usage(inst.into()));
        let is_vector = |ty: Type| matches!(pool[ty], TypeKind::Vector { .. });
        self.values(data, usage, add);
        match data.op {
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(inst, data, add),
            Op::Load(_) => self.access(Item::Load, data.operands[0], data.ty, add),
            Op::Store(_) => {
                self.access(Item::Store, data.operands[1], function.type_of(data.operands[0]), add);
                match self.class(data.operands[0]) {
                    ValueClass::Zero => add(Item::StoredZero),
                    ValueClass::Small | ValueClass::Wide if function.type_of(data.operands[0]) == Type::I8 => {
                        add(Item::StoredZero)
                    }
                    ValueClass::Small | ValueClass::Wide => add(Item::StoredNumber),
                    ValueClass::Global | ValueClass::Alloca => add(Item::StoredAddress),
                    _ => {}
                }
            }
            Op::Br | Op::Switch => self.branch(inst, data, add),
            Op::GetElementPtr { .. } if usage.class == ValueClass::Folded => self.scaling(data, add),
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
                add(if self.class(data.operands[1]) == ValueClass::Zero {
                    Item::CompareWithZero
                } else {
                    Item::Compare
                });
                self.immediate(data.operands[1], add);
                usage.is_materialised.then(|| add(Item::KeptCondition));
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
                add(Item::FreeCast)
            }
            Op::FNeg | Op::FCmp(_) | Op::Cast(_) => add(Item::Float),
            _ => add(Item::Other),
        }
    }

    /// The items that go by an instruction's operands and its result, whatever it does.
    #[inline]
    fn values(&self, data: &InstData, usage: Uses, add: &mut impl FnMut(Item)) {
        if usage.class == ValueClass::Folded || usage.class == ValueClass::Alloca {
            return;
        }
        for &operand in data.operands.iter().filter(|operand| operand.is_register()) {
            matches!(self.class(operand), ValueClass::Register | ValueClass::Folded | ValueClass::Alloca)
                .then(|| add(Item::RegisterOperand));
        }
        (usage.count > 0 && usage.class == ValueClass::Register && !data.op.is_phi()).then(|| add(Item::KeptValue));
        let is_double = |ty: Type| match ty {
            Type::VOID | Type::PTR | Type::I1 | Type::I8 | Type::I32 => false,
            _ => matches!(self.module.pool[ty], TypeKind::Int(bits) if bits > self.costs.word_bits),
        };
        let first = data.operands.first().filter(|_| matches!(data.op, Op::ICmp(_) | Op::Store(_)));
        is_double(first.map_or(data.ty, |&it| self.function.type_of(it))).then(|| add(Item::DoubleWord));
    }

    fn call(&self, inst: Inst, data: &InstData, add: &mut impl FnMut(Item)) {
        let (pool, function) = (&self.module.pool, self.function);
        if is_inline_compare(function, data, self.costs) {
            return [Item::Load, Item::LongImmediate].into_iter().for_each(add);
        }
        let mut arguments = data.arguments(pool);
        if let Some(name) = data.intrinsic(pool) {
            if !name.starts_with("mem") || arguments.len() < 3 {
                return intrinsic_items(name, arguments).iter().copied().for_each(add);
            }
            arguments = &arguments[..3];
            if !self.liveness.usage(inst.into()).is_call {
                let moves =
                    (function.int_of(arguments[2]).unwrap_or(0).max(0) as usize).div_ceil(self.costs.widest_move);
                return (0..moves).for_each(|_| add(if name.starts_with("memset") { Item::Fill } else { Item::Copy }));
            }
        }
        add(if data.callee().is_some_and(Value::is_register) { Item::IndirectCall } else { Item::Call });
        arguments.iter().for_each(|&argument| add(self.class(argument).as_argument()));
        arguments.iter().skip(self.costs.argument_registers).for_each(|_| add(Item::ArgumentOnStack));
        let is_variadic =
            data.op.call().and_then(|call| pool.signature(pool[call].function_type)).is_some_and(|it| it.variadic);
        is_variadic.then(|| add(Item::Variadic));
        self.liveness.usage(inst.into()).crosses_call.then(|| add(Item::KeptResult));
    }

    fn access(&self, item: Item, address: Value, ty: Type, add: &mut impl FnMut(Item)) {
        add(item);
        match self.module.pool[ty] {
            TypeKind::Pointer { .. } | TypeKind::Int(64) => add(Item::Prefix),
            TypeKind::Int(..=16) => add(Item::NarrowAccess),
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
                offset if self.costs.near_offsets.contains(&offset) => add(Item::NearOffset),
                offset if self.costs.far_offsets.contains(&offset) => add(Item::FarOffset),
                _ => [Item::FarOffset, Item::HugeOffset].into_iter().for_each(&mut *add),
            }
        }
        match self.class(base) {
            ValueClass::Alloca => add(Item::InAlloca),
            ValueClass::Global => add(Item::InGlobal),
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
            && !self.costs.scales.contains(&self.module.size_of(source))
        {
            add(Item::Scaling);
        }
    }

    fn immediate(&self, operand: Value, add: &mut impl FnMut(Item)) {
        match self.function.int_of(operand) {
            Some(0) => {}
            Some(number) if self.costs.short_immediates.contains(&number) => add(Item::ShortImmediate),
            Some(number) if self.costs.long_immediates.contains(&number) => add(Item::LongImmediate),
            Some(_) => add(Item::HugeImmediate),
            None => _ = (self.class(operand) == ValueClass::Global).then(|| add(Item::HugeImmediate)),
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

/// The items of an intrinsic, by its name after `llvm.`.
fn intrinsic_items(name: &str, arguments: &[Value]) -> &'static [Item] {
    match (name.split('.').next(), arguments) {
        (Some("fshl" | "fshr"), [high, low, _]) if high == low => &[Item::Rotation],
        (Some("bswap"), _) => &[Item::Rotation],
        (Some("smax" | "smin" | "umax" | "umin"), _) => &[Item::Compare, Item::Select],
        (Some("fmuladd"), _) => &[Item::Float, Item::Float],
        (Some("fabs"), _) => &[Item::Float],
        _ => &[Item::Intrinsic],
    }
}
