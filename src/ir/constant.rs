//! Constants.

use super::{Const, Flags, Name, Op, Pool, Symbol, Type, TypeKind};

/// A constant. Equal ids mean equal values, and the reverse holds but for wide integers and a float's [`Notation`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstKind,
}

/// The value of a [`Constant`].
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

impl Pool {
    /// The constant of that type and value.
    pub fn constant(&self, ty: Type, kind: ConstKind) -> Const {
        self.intern(&Constant { ty, kind })
    }

    /// An integer constant, wrapped to the width of `ty`.
    pub fn int(&self, ty: Type, value: i128) -> Const {
        self.remembered_int(ty, value, || {
            let spare = match self[ty] {
                TypeKind::Int(bits) | TypeKind::Byte(bits) => 128_u32.saturating_sub(bits.max(1)),
                _ => 0,
            };
            self.constant(ty, ConstKind::Int((value << spare) >> spare))
        })
    }

    /// The constant of type `ty` whose bits are all zero.
    pub fn zero(&self, ty: Type) -> Const {
        match self[ty] {
            TypeKind::Int(_) | TypeKind::Byte(_) => self.int(ty, 0),
            TypeKind::Float(super::FloatKind::Float | super::FloatKind::Double) => {
                self.constant(ty, ConstKind::Float(FloatLiteral { bits: 0, notation: Notation::Llvm22 }))
            }
            _ => self.constant(ty, ConstKind::Zero),
        }
    }

    /// The number that `constant` is, or that all lanes of a vector are, as in the index of a struct's field.
    pub fn uniform_int(&self, constant: Const) -> Option<i128> {
        match &self[constant].kind {
            ConstKind::Int(number) => Some(*number),
            ConstKind::Zero => Some(0),
            kind @ (ConstKind::Aggregate(_) | ConstKind::Splat(_) | ConstKind::InRange(_)) => {
                let (&first, others) = kind.parts().split_first()?;
                self.uniform_int(first).filter(|_| others.iter().all(|&other| other == first))
            }
            _ => None,
        }
    }

    /// The global that `constant` is, seen through pointer bitcasts.
    pub fn global_name(&self, constant: Const) -> Option<Name> {
        match &self[constant].kind {
            ConstKind::Global(name) => Some(*name),
            ConstKind::Expression { op: Op::Cast(super::CastOp::BitCast), operands, .. } => {
                self.global_name(*operands.first()?)
            }
            _ => None,
        }
    }
}
