//! The size that LLVM 22's cost model gives an instruction, for each target's default processor.

use crate::ir::{BinaryOp, CastOp, FloatKind, Function, InstData, Linkage, Name, Op, Predicate, Type, TypeKind, Value};

use crate::syntax::Document;
use crate::targets::{Arch, Target};

/// Sizes in one module.
#[derive(Clone, Copy)]
pub struct Sizes<'a> {
    module: &'a Document,
    arch: Arch,
}

impl<'a> Sizes<'a> {
    pub fn new(module: &'a Document) -> Self {
        Self { module, arch: Target::of(&module.triple).arch }
    }

    /// What the cost model itself gives, unless it calls the cost invalid.
    pub fn in_cost_model(self, function: &Function, data: &InstData) -> Option<u32> {
        use BinaryOp::{FDiv, FRem, SDiv, SRem, UDiv, URem};
        let pool = &self.module.pool;
        let by_power_of_two = || function.int_of(data.operands[1]).is_some_and(|it| it > 0 && it & (it - 1) == 0);
        let is_free = |name: &str| FREE_INTRINSICS.iter().any(|start| name.starts_with(start));
        Some(match (data.op, self.arch) {
            _ if self.lacks_scalable_vectors(function, data) => return None,
            (Op::Binary(UDiv | URem), Arch::X86_64) if by_power_of_two() => 1,
            (Op::Binary(SRem), Arch::X86_64) if by_power_of_two() => 6,
            (Op::Binary(FDiv), Arch::X86_64) if self.is_sse_float(pool.scalar(data.ty)) => 1,
            (Op::Binary(UDiv | SDiv | URem | SRem | FDiv | FRem), _) => 4,
            _ if data.intrinsic(pool).is_some_and(is_free) => 0,
            _ => self.of(function, data),
        })
    }

    /// Whether the cost of `data` depends on how a scalable vector is split into registers, and the target has none.
    fn lacks_scalable_vectors(self, function: &Function, data: &InstData) -> bool {
        let pool = &self.module.pool;
        let features = || pool.string_attr(function.header.attrs, "target-features").unwrap_or_default();
        let ty = match (data.op, self.arch) {
            (Op::Load(_), Arch::AArch64) => data.ty,
            (Op::Store(_), Arch::AArch64) | (Op::ICmp(_) | Op::FCmp(_), Arch::AArch64 | Arch::X86_64) => {
                function.type_of(data.operands[0])
            }
            _ => return false,
        };
        pool.lanes(ty).is_some_and(|lanes| lanes.scalable) && !features().contains("+sve")
    }

    /// What the outliner counts for `data`. Unlike the cost model, it takes every division to be 1.
    pub fn of(self, function: &Function, data: &InstData) -> u32 {
        let operand = |index: usize| function.type_of(data.operands[index]);
        match (data.op, self.arch) {
            (Op::Phi | Op::ExtractValue(_) | Op::Freeze, _) => 0,
            (Op::Call(_), _) => self.call(function, data),
            (Op::GetElementPtr { source }, _) => u32::from(!self.folds_into_access(data, source)),
            (Op::Cast(cast), _) => self.cast(function, cast, data.operands[0], data.ty),
            (_, Arch::Other) => 1,
            (Op::Load(_), _) => self.access(data.ty),
            (Op::Store(_), Arch::AArch64) => self.access(operand(0)),
            (Op::Store(_), _) => {
                let address = data.operands[1].inst().map(|inst| &function[inst]);
                let is_indexed = |address: &InstData| {
                    matches!(address.op, Op::GetElementPtr { .. })
                        && address.operands[1..].iter().any(|index| index.is_register())
                };
                1 + u32::from(address.is_some_and(is_indexed))
            }
            (Op::Binary(op), Arch::X86_64) => self.x86_arithmetic(function, op, data),
            (Op::ICmp(_), _) => self.registers(operand(0)),
            (Op::FCmp(Predicate::One | Predicate::Ueq), _) if self.is_vector(data.ty) => 3,
            (Op::FCmp(Predicate::One | Predicate::Ueq), Arch::AArch64) => 2,
            (Op::Select, Arch::X86_64) if self.is_vector(data.ty) || self.is_sse_float(data.ty) => 3,
            (Op::Select, _) => self.registers(data.ty),
            (Op::ExtractElement, _) => self.lane(function, data.ty, data.operands[1], [1, 2]),
            (Op::InsertElement, _) => {
                let x86 = match self.module.bits_of(operand(1)) {
                    8 => 5,
                    32 => 3,
                    _ => 2,
                };
                self.lane(function, operand(1), data.operands[2], [x86; 2])
            }
            _ => 1,
        }
    }

    /// A load or a store of `ty`.
    pub fn access(self, ty: Type) -> u32 {
        match self.module.structure(ty) {
            _ if self.arch != Arch::AArch64 => 1,
            TypeKind::Struct { .. } | TypeKind::Array { .. } => 4,
            _ => self.registers(ty),
        }
    }

    fn registers(self, ty: Type) -> u32 {
        match self.module.pool[ty] {
            TypeKind::Int(bits) => bits.div_ceil(64).max(1),
            TypeKind::Vector { .. } => (self.module.bits_of(ty).div_ceil(128) as u32).max(1),
            _ => 1,
        }
    }

    fn is_vector(self, ty: Type) -> bool {
        matches!(self.module.pool[ty], TypeKind::Vector { .. })
    }

    fn is_sse_float(self, ty: Type) -> bool {
        matches!(self.module.pool[ty], TypeKind::Float(FloatKind::Float | FloatKind::Double))
    }

    /// Moving an `element` out of a vector or into one. `x86` is for integers, in the first lane and in any other.
    fn lane(self, function: &Function, element: Type, index: Value, x86: [u32; 2]) -> u32 {
        let later = function.int_of(index) != Some(0);
        match self.arch {
            _ if self.is_sse_float(element) => u32::from(later),
            Arch::X86_64 => x86[usize::from(later)],
            _ => 1,
        }
    }

    fn x86_arithmetic(self, function: &Function, op: BinaryOp, data: &InstData) -> u32 {
        let factor = function.int_of(data.operands[1]);
        let by_power_of_two = factor.is_some_and(|factor| factor.unsigned_abs().is_power_of_two());
        match op {
            BinaryOp::Mul if self.is_vector(data.ty) => 7 * self.registers(data.ty),
            BinaryOp::Mul if by_power_of_two => 1 + u32::from(factor < Some(0)),
            BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => self.registers(data.ty),
            _ => 1,
        }
    }

    fn cast(self, function: &Function, cast: CastOp, value: Value, to: Type) -> u32 {
        let (module, from) = (self.module, function.type_of(value));
        let bits = |ty| module.bits_of(ty);
        let is_native = |ty| !self.is_vector(ty) && module.data_layout.native_widths.contains(&(bits(ty) as u32));
        let is_load = value.inst().is_some_and(|inst| matches!(function[inst].op, Op::Load(_)));
        let is_free = match (cast, self.arch) {
            (CastOp::BitCast, arch) => {
                let both = |test: &dyn Fn(Type) -> bool| test(from) && test(to);
                from == to
                    || both(&|ty| module.pool.address_space(ty).is_some())
                    || arch != Arch::Other && both(&|ty| self.is_vector(ty))
            }
            (CastOp::PtrToInt | CastOp::PtrToAddr, _) => is_native(to) && bits(to) >= bits(from),
            (CastOp::IntToPtr, _) => is_native(from) && bits(from) <= bits(to),
            (CastOp::Trunc, Arch::Other) => is_native(to),
            _ if self.is_vector(to) => false,
            (CastOp::Trunc, _) | (CastOp::ZExt | CastOp::SExt, Arch::AArch64) => true,
            (CastOp::ZExt, Arch::X86_64) if (17..=32).contains(&bits(from)) && bits(to) > 32 => true,
            (CastOp::ZExt | CastOp::SExt, Arch::X86_64) => is_load && is_native(from) && is_native(to),
            (CastOp::SiToFp | CastOp::UiToFp, Arch::X86_64) => {
                return 1 + u32::from(bits(from) > 64 || matches!(bits(from), 8 | 16) && !is_load);
            }
            _ => false,
        };
        u32::from(!is_free)
    }

    /// Whether the target can address what a `getelementptr` computes.
    fn folds_into_access(self, data: &InstData, source: Type) -> bool {
        let module = self.module;
        let (mut offset, mut scale, mut target) = (0_i128, 0, source);
        for (depth, &index) in data.operands[1..].iter().enumerate() {
            let number = index.constant().and_then(|constant| module.pool.uniform_int(constant));
            let field = number.and_then(|number| usize::try_from(number).ok());
            let outer = target;
            if depth > 0 {
                let Some(inner) = module.member(outer, field) else { return false };
                target = inner;
            }
            let step = match number {
                _ if depth > 0 && matches!(module.structure(outer), TypeKind::Struct { .. }) => {
                    field.and_then(|field| module.field_offset(outer, field)).unwrap_or(0).into()
                }
                Some(number) => number.saturating_mul(module.size_of(target).into()),
                None if scale != 0 => return false,
                None => {
                    scale = module.size_of(target);
                    0
                }
            };
            offset = offset.saturating_add(step);
        }
        let global = data.operands[0].constant().and_then(|base| module.pool.global_name(base));
        match self.arch {
            _ if offset == 0 && scale == 0 => true,
            Arch::X86_64 if global.is_some_and(|name| self.is_linked_here(name)) => {
                offset.unsigned_abs() < 1 << 24 && matches!(scale, 0..=5 | 8 | 9)
            }
            _ if global.is_some() => false,
            Arch::Other => offset == 0 && scale == 1,
            Arch::X86_64 => i32::try_from(offset).is_ok() && matches!(scale, 0 | 1 | 2 | 4 | 8),
            Arch::AArch64 => {
                let size = Some(module.size_of(target)).filter(|size| size.is_power_of_two());
                let is_scaled = |size| offset > 0 && offset % size == 0 && offset / size < 4096;
                match scale {
                    0 => (-256..256).contains(&offset) || size.map(i128::from).is_some_and(is_scaled),
                    _ => offset == 0 && (scale == 1 || Some(scale) == size),
                }
            }
        }
    }

    /// Whether the address of a variable is known at link time.
    fn is_linked_here(self, name: Name) -> bool {
        let pool = &self.module.pool;
        self.module.lookup(name).and_then(|global| self.module.variable(global)).is_some_and(|variable| {
            matches!(variable.linkage, Linkage::Internal | Linkage::Private)
                || variable.qualifiers.iter().any(|&it| matches!(&pool[it], "dso_local" | "hidden" | "protected"))
        })
    }

    fn call(self, function: &Function, data: &InstData) -> u32 {
        let pool = &self.module.pool;
        let arguments = data.arguments(pool);
        let Some(intrinsic) = data.intrinsic(pool) else {
            let name = data.callee_name(pool).map_or("", |name| pool.stem(name));
            let is_instruction = |name| LOWERED_INLINE.contains(&name);
            let is_inline = is_instruction(name) || name.strip_suffix(['f', 'l']).is_some_and(is_instruction);
            // In a direct call, the variable arguments are free.
            let signature = data.op.call().and_then(|call| pool.signature(pool[call].function_type));
            let counted = signature.filter(|_| !name.is_empty()).map_or(arguments.len(), |it| it.params.len());
            return if is_inline { 1 } else { counted as u32 + 1 };
        };
        let bits = arguments.first().map_or(0, |&first| self.module.bits_of(function.type_of(first)));
        let zero_is_poison = arguments.get(1).is_some_and(|&flag| function.int_of(flag) != Some(0));
        // For x86-64 and AArch64, and in each for 8, 16, 32 and 64 bits.
        let sizes = match intrinsic.split('.').next().unwrap_or_default() {
            "expect" | "is" if !intrinsic.starts_with("is.fpclass") => return 0,
            "threadlocal" | "launder" | "strip" | "annotation" => return 0,
            "memcpy" => [[4; 4]; 2],
            "smax" | "smin" | "umax" | "umin" | "copysign" => [[2; 4]; 2],
            "fabs" | "fmuladd" => [[2; 4], [1; 4]],
            "maxnum" | "minnum" => [[7; 4], [1; 4]],
            "abs" => [[4, 3, 3, 3], [2; 4]],
            "ctpop" => [[6, 17, 15, 19], [5, 5, 5, 4]],
            "bitreverse" => [[13, 17, 17, 20], [2, 2, 1, 1]],
            "ctlz" if zero_is_poison => [[3, 2, 2, 2], [1; 4]],
            "ctlz" => [[4, 3, 3, 3], [1; 4]],
            "cttz" if !zero_is_poison => [[2; 4], [1; 4]],
            "scmp" | "ucmp" => [[5; 4], [4; 4]],
            "fshl" | "fshr" if arguments.first() == arguments.get(1) => [[1; 4], [2, 2, 1, 1]],
            "fshl" | "fshr" if arguments.last().is_some_and(|shift| shift.is_register()) => [[2, 2, 1, 1], [7; 4]],
            "fshl" | "fshr" => [[2, 2, 1, 1]; 2],
            "sadd" | "ssub" if intrinsic.contains(".sat") => [[8, 7, 6, 7], [6, 6, 4, 4]],
            "uadd" | "usub" if intrinsic.contains(".sat") => [[5, 4, 4, 4], [4, 4, 2, 2]],
            "sadd" | "ssub" | "uadd" | "usub" => [[4; 4], [3, 3, 1, 1]],
            "smul" => [[4; 4], [5, 5, 2, 3]],
            "umul" => [[4; 4], [4, 4, 2, 3]],
            _ => return 1,
        };
        let width = bits.clamp(8, 64).next_power_of_two().ilog2() as usize - 3;
        match self.arch {
            Arch::X86_64 => sizes[0][width],
            Arch::AArch64 => sizes[1][width],
            Arch::Other => 1,
        }
    }
}

/// The starts of the names of intrinsics that leave no code, and that the outliner never takes.
#[rustfmt::skip]
const FREE_INTRINSICS: [&str; 11] = [
    "lifetime.", "assume", "invariant.", "objectsize", "sideeffect", "pseudoprobe", "experimental.noalias.scope.decl",
    "ptr.annotation", "var.annotation", "arithmetic.fence", "allow.",
];

/// Library functions that LLVM expects to become one instruction, less the suffix of their type.
#[rustfmt::skip]
const LOWERED_INLINE: [&str; 25] = [
    "copysign", "fabs", "fmin", "fmax", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
    "sqrt", "exp10", "pow", "exp2", "floor", "ceil", "round", "ffs", "abs", "labs", "llabs",
];
