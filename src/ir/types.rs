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

impl Type {
    /// Whether it is one of the integer types that most code uses, which need no look into the pool.
    #[inline]
    fn is_common_int(self) -> bool {
        matches!(self, Self::I1 | Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}

impl Pool {
    /// A vector's element type, or the type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match ty {
            _ if ty.is_common_int() => ty,
            _ if let TypeKind::Vector { element, .. } = self[ty] => element,
            _ => ty,
        }
    }

    /// The length of `ty`, if it is a vector.
    #[inline]
    pub fn lanes(&self, ty: Type) -> Option<Lanes> {
        match ty {
            _ if ty.is_common_int() => None,
            _ if let TypeKind::Vector { len, scalable, .. } = self[ty] => Some(Lanes { len, scalable }),
            _ => None,
        }
    }

    /// The class of a scalar, or of a vector's lanes.
    #[inline]
    pub fn class(&self, ty: Type) -> Class {
        match ty {
            Type::PTR => Class::Pointer,
            _ if ty.is_common_int() => Class::Int,
            _ => match self[self.scalar(ty)] {
                TypeKind::Int(_) => Class::Int,
                TypeKind::Byte(_) => Class::Byte,
                TypeKind::Float(_) => Class::Float,
                TypeKind::Pointer { .. } => Class::Pointer,
                _ => Class::Other,
            },
        }
    }

    /// Whether `ty` is of this class, and no vector.
    pub fn is_scalar(&self, ty: Type, class: Class) -> bool {
        self.class(ty) == class && self.lanes(ty).is_none()
    }

    /// The width of a number, or of each lane of a vector of numbers; 0 for other types.
    pub fn scalar_bits(&self, ty: Type) -> u64 {
        match self[self.scalar(ty)] {
            TypeKind::Int(bits) | TypeKind::Byte(bits) => bits.into(),
            TypeKind::Float(kind) => kind.bits().into(),
            _ => 0,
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
