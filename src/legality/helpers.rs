//! Which instructions never become a call of a helper that the input did without.
//!
//! A back end compiles `shl i128 %x, 3` to a few instructions. With a variable amount under `minsize`, it calls
//! `__ashlti3`, which a kernel lacks and which may be the very function that is being compiled. So unless an instruction
//! is known to need no helper, it keeps its constants and the optimisation level of its hosts.

use super::summaries::{CallFacts, Callee};
use super::{HostRules, Legality};
use crate::facts::attributes::Effects;
use crate::facts::intrinsics::Intrinsic;
use crate::facts::library::{KnownName, idioms};
use crate::ir::{BinaryOp, CastOp, FloatKind, Function, Inst, InstData, Op, Type, TypeKind};
use crate::syntax::GlobalKind;

impl Legality<'_> {
    /// Whether `minsize` may make these instructions of `host` call a helper that the program is not known to have.
    pub fn may_miss_helper(&self, host: &Function, mut insts: impl Iterator<Item = Inst>) -> bool {
        let facts = self.facts_of_header(host);
        let rules = self.host_with(host, &facts);
        let has_helpers = self.document.triple.is_empty() || rules.may_call_c_library();
        !(has_helpers || self.target.shrinks_alone && insts.all(|inst| rules.needs_no_helper(&host[inst])))
    }
}

impl HostRules<'_> {
    /// Whether `data` needs no more from a library than it does now, whatever its operands and the optimisation level.
    #[inline]
    pub fn needs_no_helper(self, data: &InstData) -> bool {
        match data.op {
            Op::Binary(op) => match op {
                BinaryOp::Add | BinaryOp::Sub | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => true,
                BinaryOp::Mul => self.facts.features.multiplies && self.computes(data),
                // A constant divisor becomes a multiplication, which needs no divider and takes constant time.
                BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem => data.operands[1].is_register(),
                BinaryOp::FRem => false,
                _ => self.computes(data),
            },
            Op::FCmp(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt | CastOp::FpToUi | CastOp::FpToSi) => {
                self.computes(data)
            }
            Op::Cast(CastOp::UiToFp | CastOp::SiToFp) => self.computes(data),
            _ => self.rules.call(data).is_none_or(|call| self.call_needs_no_helper(call, data)),
        }
    }

    #[inline]
    pub(super) fn call_needs_no_helper(self, call: CallFacts, data: &InstData) -> bool {
        match call.callee {
            _ if call.effects.contains(Effects::COPIED) => self.may_call_c_library(),
            Callee::Intrinsic(Intrinsic::Arithmetic { .. }) => self.facts.features.multiplies && self.computes(data),
            Callee::Intrinsic(Intrinsic::Math) => false,
            Callee::Intrinsic(Intrinsic::Memory) => self.may_call_c_library(),
            // The back end expands a short `memcmp`.
            _ if matches!(call.name, Some(KnownName::Idiom | KnownName::Math)) => {
                self.facts.effects.contains(Effects::NO_BUILTINS) || self.may_call_c_library()
            }
            _ => true,
        }
    }

    /// Whether the target has instructions for all the numbers that `data` takes and gives.
    fn computes(self, data: &InstData) -> bool {
        self.is_native(data.ty) && data.operands.iter().all(|&it| self.is_native(self.function.type_of(it)))
    }

    fn is_native(self, ty: Type) -> bool {
        let pool = &self.rules.document.pool;
        match pool[pool.scalar(ty)] {
            TypeKind::Int(bits) => bits <= self.rules.target.word_bits,
            TypeKind::Float(kind) => {
                matches!(kind, FloatKind::Float | FloatKind::Double) && self.facts.features.computes_floats
            }
            _ => true,
        }
    }

    /// Whether a new call of `memcpy` or its kin is known to be harmless: the library is there, this code is no part of
    /// it, and it has not been put in a section of its own, from which the library may be out of reach.
    fn may_call_c_library(self) -> bool {
        let document = self.rules.document;
        let is_defined = |name: &str| {
            document
                .lookup(document.pool.name(name))
                .is_some_and(|global| document.kind(global) != GlobalKind::Declaration)
        };
        self.rules.system.has_c_library
            && !self.facts.effects.contains(Effects::NO_BUILTINS)
            && self.function.header.section.is_none()
            && !*self.rules.known.defines_c_library.get_or_init(|| idioms().any(is_defined))
    }
}
