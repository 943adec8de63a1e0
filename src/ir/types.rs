//! Types.

use strum::{EnumString, IntoStaticStr};

use super::{Name, Symbol, Type};

/// The structure of a [`Type`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum TypeKind {
    Void,
    Label,
    Metadata,
    Token,
    Int(u32),
    /// Raw bits of memory, which may hold a pointer: `b8`, from LLVM 23.
    Byte(u32),
    Float(FloatKind),
    /// Has a pointee only in a module with typed pointers.
    Pointer {
        space: u32,
        pointee: Option<Type>,
    },
    Array {
        len: u64,
        element: Type,
    },
    Vector {
        len: u32,
        element: Type,
        scalable: bool,
    },
    Struct {
        fields: Vec<Type>,
        packed: bool,
    },
    /// A struct known by name. [`Module::structure`](super::Module::structure) gives its body.
    Named(Name),
    Function {
        ret: Type,
        params: Vec<Type>,
        variadic: bool,
    },
    /// `x86_amx`, `x86_mmx` or a `target(..)` type, as spelled.
    Target(Symbol),
}

/// The parts of a [`TypeKind::Function`].
#[derive(Clone, Copy)]
pub struct FunctionType<'a> {
    pub ret: Type,
    pub params: &'a [Type],
    pub variadic: bool,
}

/// A floating-point format.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum FloatKind {
    Half,
    Bfloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

impl FloatKind {
    /// How many bits the format has.
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::Bfloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// What a scalar is, or each lane of a vector.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Class {
    Int,
    Byte,
    Float,
    Pointer,
    Other,
}

/// The length of a vector. The default is one lane.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Lanes {
    pub len: u32,
    pub scalable: bool,
}

impl Default for Lanes {
    fn default() -> Self {
        Self { len: 1, scalable: false }
    }
}
