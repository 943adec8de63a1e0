//! Constants.

use super::{Const, Flags, Name, Op, Symbol, Type};

/// A constant. Equal ids mean equal values, and the reverse holds but for wide integers and a float's [`Notation`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstKind,
}

/// The value of a `Constant`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum ConstKind {
    /// Sign-extended from the type's width, so `true` is -1.
    Int(i128),
    /// An integer beyond 128 bits, as spelled.
    WideInt(Symbol),
    Float(FloatLiteral),
    /// `null`, `none` or `zeroinitializer`, as the type demands. A scalar zero is an `Int` or a `Float`.
    Zero,
    Undef,
    Poison,
    Global(Name),
    /// A numbered block goes by its number in the file, and is renumbered on writing.
    BlockAddress {
        function: Name,
        block: Name,
    },
    /// An array, vector or struct.
    Aggregate(Vec<Const>),
    /// A packed struct.
    Packed(Vec<Const>),
    /// `c"text"`.
    Bytes(Symbol),
    /// A constant expression. `in_range` is the spelled `inrange(a, b)` of a `getelementptr`.
    Expression {
        op: Op,
        flags: Flags,
        in_range: Option<Symbol>,
        operands: Vec<Const>,
    },
    /// An index of a `getelementptr` expression that is marked `inrange`, up to LLVM 18.
    InRange(Const),
    Splat(Const),
    PtrAuth(Vec<Const>),
    DsoLocalEquivalent(Name),
    NoCfi(Name),
    /// Inline assembly: all that follows the word `asm`.
    Asm(Symbol),
}

/// A floating-point number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FloatLiteral {
    /// Its bits, in the format of its type.
    pub bits: u128,
    /// How it is written back.
    pub notation: Notation,
}

/// The two ways to write floating-point numbers. Each number keeps its own, since a file need not show its release.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Notation {
    /// An exact decimal or `0x..`, which every release reads.
    Llvm22,
    /// A rounded decimal, `f0x..`, `+inf` or `+qnan`.
    Llvm23,
}

impl ConstKind {
    /// Whether it is written in a way that LLVM may fold to a plain number as it reads.
    pub fn may_fold(&self) -> bool {
        matches!(self, Self::WideInt(_) | Self::Expression { .. })
    }

    /// The constants that this one is made of.
    pub fn parts(&self) -> &[Const] {
        match self {
            Self::Aggregate(parts)
            | Self::Packed(parts)
            | Self::PtrAuth(parts)
            | Self::Expression { operands: parts, .. } => parts,
            Self::InRange(part) | Self::Splat(part) => std::slice::from_ref(part),
            _ => &[],
        }
    }
}
