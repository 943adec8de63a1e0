//! Operations: what an instruction does, apart from its operands.

use smallvec::SmallVec;
use strum::{EnumString, IntoStaticStr};

use super::{Align, Attrs, Call, Indices, Symbol, Type};

/// An operation with its fixed details. The comments give the operands, in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Op {
    /// Nothing, or the value.
    Ret,
    /// The target; or the condition, the true target and the false target.
    Br,
    /// The condition, the default, then a constant and a target for each case.
    Switch,
    /// The address, then the targets.
    IndirectBr,
    Resume,
    Unreachable,
    /// The pad, then the unwind target unless that is the caller.
    CleanupRet,
    /// The pad and the target.
    CatchRet,
    /// The parent pad, the handlers, then the unwind target if it `unwinds` to a block.
    CatchSwitch {
        unwinds: bool,
    },
    /// Arguments, bundle operands, the callee.
    Call(Call),
    /// Arguments, bundle operands, the normal and the unwind target, the callee.
    Invoke(Call),
    /// Arguments, bundle operands, the default and the indirect targets, the callee.
    CallBr(Call),
    FNeg,
    Binary(BinaryOp),
    Cast(CastOp),
    ICmp(Predicate),
    FCmp(Predicate),
    /// Nothing, or the element count.
    Alloca {
        allocated: Type,
        align: Option<Align>,
        inalloca: bool,
        swifterror: bool,
    },
    /// The address.
    Load(Access),
    /// The value and the address.
    Store(Access),
    Fence(Access),
    /// The address, the expected and the new value.
    CmpXchg {
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    /// The address and the value.
    AtomicRmw {
        access: Access,
        operation: RmwOp,
        /// Whether each lane of a vector is atomic on its own, from LLVM 23.
        elementwise: bool,
    },
    /// The base, then the indices.
    GetElementPtr {
        source: Type,
    },
    ExtractValue(Indices),
    InsertValue(Indices),
    ExtractElement,
    InsertElement,
    /// Two vectors and the constant mask.
    ShuffleVector,
    /// A value and a block for each edge.
    Phi,
    Select,
    Freeze,
    #[strum(serialize = "va_arg")]
    VaArg,
    /// The clauses. A filter is one of array type.
    LandingPad {
        cleanup: bool,
    },
    /// The `catchswitch`, then the arguments.
    CatchPad,
    /// The parent pad, then the arguments.
    CleanupPad,
    /// A debug record, or a call of `llvm.dbg.*`. It is not a real instruction.
    ///
    /// The locations, the variable and the expression; an assignment adds its id, its address and the address's
    /// expression. A label has the label alone.
    Debug(DebugRecord),
}

impl Op {
    /// The opcode as it is written.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Binary(op) => op.into(),
            Self::Cast(op) => op.into(),
            _ => self.into(),
        }
    }

    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Self::Ret
                | Self::Br
                | Self::Switch
                | Self::IndirectBr
                | Self::Resume
                | Self::Unreachable
                | Self::CleanupRet
                | Self::CatchRet
                | Self::CatchSwitch { .. }
                | Self::Invoke(_)
                | Self::CallBr(_)
        )
    }

    /// Whether it starts a block that is entered by unwinding.
    pub fn is_pad(self) -> bool {
        matches!(self, Self::LandingPad { .. } | Self::CatchSwitch { .. } | Self::CatchPad | Self::CleanupPad)
    }

    /// Whether it is a phi.
    pub fn is_phi(self) -> bool {
        matches!(self, Self::Phi)
    }

    /// Whether it is a debug record.
    pub fn is_debug(self) -> bool {
        matches!(self, Self::Debug(_))
    }

    /// The details of a `call`, `invoke` or `callbr`.
    pub fn call(self) -> Option<Call> {
        match self {
            Self::Call(call) | Self::Invoke(call) | Self::CallBr(call) => Some(call),
            _ => None,
        }
    }
}

/// Arithmetic and logic on two operands of one type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum BinaryOp {
    Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor, FAdd, FSub, FMul, FDiv, FRem,
}

impl BinaryOp {
    /// Whether it works on floating-point numbers.
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }

    /// Whether it is an integer operation whose operands may change places.
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }
}

/// A conversion.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum CastOp {
    Trunc, ZExt, SExt, FpTrunc, FpExt, FpToUi, FpToSi, UiToFp, SiToFp, PtrToInt, PtrToAddr, IntToPtr, BitCast,
    AddrSpaceCast,
}

/// What an `atomicrmw` does.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum RmwOp {
    Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, Umax, Umin, UincWrap, UdecWrap, UsubCond, UsubSat,
    Fadd, Fsub, Fmax, Fmin, Fmaximum, Fminimum, Fmaximumnum, Fminimumnum,
}

impl RmwOp {
    /// Whether it works on floating-point numbers.
    pub fn is_float(self) -> bool {
        use RmwOp::*;
        matches!(self, Fadd | Fsub | Fmax | Fmin | Fmaximum | Fminimum | Fmaximumnum | Fminimumnum)
    }
}

/// The predicate of an `icmp` or `fcmp`. The unsigned and the unordered forms share their names.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Predicate {
    Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule, False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Ueq, Une, Uno, True,
}

impl Predicate {
    /// For a "greater" form, the "less" form that says the same of the reversed operands.
    pub fn mirrored(self) -> Option<Self> {
        Some(match self {
            Self::Sgt => Self::Slt,
            Self::Sge => Self::Sle,
            Self::Ugt => Self::Ult,
            Self::Uge => Self::Ule,
            Self::Ogt => Self::Olt,
            Self::Oge => Self::Ole,
            _ => return None,
        })
    }
}

/// How memory is accessed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[allow(missing_docs)]
pub struct Access {
    pub align: Option<Align>,
    pub volatile: bool,
    /// Present if the access is atomic.
    pub ordering: Option<Ordering>,
    pub sync_scope: Option<Symbol>,
}

/// An atomic ordering.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Ordering {
    Unordered, Monotonic, Acquire, Release, AcqRel, SeqCst,
}

bitflags::bitflags! {
    /// Poison flags and fast-math flags. Dropping any is sound, so two instructions merge by intersection.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    #[allow(missing_docs)]
    pub struct Flags: u16 {
        const NUSW = 1;
        /// Implies `nusw`.
        const INBOUNDS = 1 << 1 | 1;
        const NUW = 1 << 2;
        const NSW = 1 << 3;
        const EXACT = 1 << 4;
        const DISJOINT = 1 << 5;
        const NNEG = 1 << 6;
        const SAMESIGN = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        const FAST = 0x7f << 8;
    }
}

impl Flags {
    /// Each flag's keyword, in printing order. One that implies others comes before them.
    pub const KEYWORDS: [(Self, &str); 16] = [
        (Self::INBOUNDS, "inbounds"),
        (Self::NUSW, "nusw"),
        (Self::NUW, "nuw"),
        (Self::NSW, "nsw"),
        (Self::EXACT, "exact"),
        (Self::DISJOINT, "disjoint"),
        (Self::SAMESIGN, "samesign"),
        (Self::FAST, "fast"),
        (Self::REASSOC, "reassoc"),
        (Self::NNAN, "nnan"),
        (Self::NINF, "ninf"),
        (Self::NSZ, "nsz"),
        (Self::ARCP, "arcp"),
        (Self::CONTRACT, "contract"),
        (Self::AFN, "afn"),
        (Self::NNEG, "nneg"),
    ];

    /// The flag that `word` spells.
    #[inline]
    pub(crate) fn of_keyword(word: &[u8]) -> Option<Self> {
        Self::KEYWORDS.into_iter().find(|(_, keyword)| keyword.as_bytes() == word).map(|(flag, _)| flag)
    }
}

/// The content of a [`Call`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub struct CallData {
    pub function_type: Type,
    pub tail: Option<Tail>,
    /// `fastcc`, `cc 10` and so on; `None` is the C convention.
    pub convention: Option<Symbol>,
    pub ret_attrs: Attrs,
    /// One list for each argument, so its length is the argument count.
    pub arg_attrs: SmallVec<[Attrs; 8]>,
    pub fn_attrs: Attrs,
    pub bundles: Vec<Bundle>,
}

impl CallData {
    /// A call with `arguments` arguments and nothing special about it.
    pub fn plain(function_type: Type, arguments: usize) -> Self {
        Self {
            function_type,
            tail: None,
            convention: None,
            ret_attrs: Attrs::NONE,
            arg_attrs: SmallVec::from_elem(Attrs::NONE, arguments),
            fn_attrs: Attrs::NONE,
            bundles: Vec::new(),
        }
    }
}

/// An operand bundle's tag, and how many operands it has.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub struct Bundle {
    pub tag: Symbol,
    pub len: u32,
}

/// The marker before `call`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[allow(missing_docs)]
pub enum Tail {
    #[strum(serialize = "tail")]
    May,
    #[strum(serialize = "musttail")]
    Must,
    #[strum(serialize = "notail")]
    Never,
}

/// The fixed part of a debug record.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct DebugRecord {
    /// What it states.
    pub kind: DebugKind,
    /// Whether the locations stand in a `!DIArgList`. If not, there is exactly one.
    pub arg_list: bool,
    /// Present if it is written as a call of an intrinsic, as up to LLVM 18. It is printed as it was read.
    pub intrinsic: Option<Call>,
}

/// What follows `#dbg_` or `llvm.dbg.`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum DebugKind {
    Value, Declare, DeclareValue, Addr, Assign, Label,
}

impl DebugKind {
    /// How many operands follow the locations.
    pub fn fixed_operands(self) -> usize {
        match self {
            Self::Label => 1,
            Self::Assign => 5,
            _ => 2,
        }
    }
}
