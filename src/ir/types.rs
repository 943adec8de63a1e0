//! Types.

use strum::{EnumString, IntoStaticStr};

use super::{Name, Pool, Symbol, Type};

/// The structure of a [`Type`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum TypeKind {
    Void,
    Label,
    Metadata,
    Token,
    Int(u32),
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

impl Pool {
    /// A vector's element type, or the type itself.
    pub fn scalar(&self, ty: Type) -> Type {
        match self[ty] {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// `element`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&self, shape: Type, element: Type) -> Type {
        match self[shape] {
            TypeKind::Vector { len, scalable, .. } => self.intern(&TypeKind::Vector { len, element, scalable }),
            _ => element,
        }
    }

    /// The address space, if `ty` is a pointer.
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeKind::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// The result, the parameters and whether more may follow, if `ty` is a function type.
    pub fn signature(&self, ty: Type) -> Option<(Type, &[Type], bool)> {
        match &self[ty] {
            TypeKind::Function { ret, params, variadic } => Some((*ret, params, *variadic)),
            _ => None,
        }
    }
}
