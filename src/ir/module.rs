//! What all functions of a module share: the target, the dialect and the named types.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Const, ConstKind, DataLayout, Header, Name, Pool, Type, TypeKind};

/// The setting that a module's functions live in. The functions themselves are read on demand.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Module {
    pub pool: Arc<Pool>,
    /// Empty if the file names no target.
    pub triple: String,
    pub data_layout: DataLayout,
    pub dialect: Dialect,
    /// The body of each named type; `None` if it is opaque.
    pub(crate) named_types: FxHashMap<Name, Option<Type>>,
    /// The named types without a size, found when one is first asked for.
    pub(super) unsized_types: OnceLock<FxHashSet<Name>>,
}

/// The spellings that differ between LLVM's releases and between editors. We write what we read.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub struct Dialect {
    pub pointers: Pointers,
    pub markers: Markers,
    pub newline: Newline,
}

/// How pointer types are written.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Pointers {
    /// `ptr`.
    #[default]
    Opaque,
    /// `i32*`.
    Typed,
    /// The file spells no pointer type. We write `i32*` but no casts, which every release from 14 on reads.
    Unstated,
}

/// What lifetime markers take.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Markers {
    /// A size and a pointer, which every release reads.
    #[default]
    Sized,
    /// The pointer alone, from LLVM 22.
    Bare,
}

/// How lines end.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub enum Newline {
    #[default]
    Lf,
    CrLf,
}

impl Newline {
    /// The characters that end a line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::CrLf => "\r\n",
        }
    }
}

impl Module {
    /// The type of a pointer to `pointee`, in this module's dialect.
    pub fn pointer_to(&self, pointee: Type, space: u32) -> Type {
        match (self.dialect.pointers, space) {
            (Pointers::Opaque, 0) => Type::PTR,
            (Pointers::Opaque, _) => self.pool.intern(&TypeKind::Pointer { space, pointee: None }),
            _ => self.pool.intern(&TypeKind::Pointer { space, pointee: Some(pointee) }),
        }
    }

    /// The constant that names the function with this header.
    pub fn address_of(&self, header: &Header) -> Const {
        let space = header.space.unwrap_or(self.data_layout.program_space);
        self.pool.constant(self.pointer_to(header.function_type(&self.pool), space), ConstKind::Global(header.name))
    }

    /// The structure of `ty`, with a named struct replaced by its body if it has one.
    pub fn structure(&self, ty: Type) -> &TypeKind {
        match &self.pool[ty] {
            kind @ TypeKind::Named(name) => {
                self.named_types.get(name).copied().flatten().map_or(kind, |body| &self.pool[body])
            }
            kind => kind,
        }
    }

    /// The type of a struct's field, or of an array's or vector's elements. Only a struct needs the `index`.
    pub fn member(&self, ty: Type, index: Option<usize>) -> Option<Type> {
        match self.structure(ty) {
            TypeKind::Struct { fields, .. } => fields.get(index?).copied(),
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            _ => None,
        }
    }
}
