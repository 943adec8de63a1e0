//! The sizes, alignments and field offsets of types under the data layout of a module.

use std::sync::PoisonError;

use super::data_layout::{Shape, StructLayout};
use super::{Align, Module, Pointers, Storage, Type, TypeKind};

/// Ends the walk through a struct that holds itself.
const DEEPEST: u32 = 256;

impl Module {
    /// The width of a value of type `ty`.
    pub fn bits_of(&self, ty: Type) -> u64 {
        self.shape(ty, 0).bits
    }

    /// The bytes that `ty` takes in memory, padding included.
    pub fn size_of(&self, ty: Type) -> u64 {
        self.shape(ty, 0).stride()
    }

    /// The alignment that a load or store of `ty` gets if none is written.
    pub fn abi_align(&self, ty: Type) -> Align {
        self.shape(ty, 0).abi
    }

    /// The alignment that an alloca of `ty` gets if none is written.
    pub fn preferred_align(&self, ty: Type) -> Align {
        self.shape(ty, 0).preferred
    }

    /// Whether values of type `ty` can be kept in memory.
    pub fn storage(&self, ty: Type) -> Storage {
        self.shape(ty, 0).storage
    }

    /// Where the field `index` starts in the struct `ty`.
    pub fn field_offset(&self, ty: Type, index: usize) -> Option<u64> {
        // This lays it out, if it is a struct.
        self.shape(ty, 0);
        self.data_layout.known_struct(ty, |known| known.offsets.get(index).copied())?
    }

    fn shape(&self, ty: Type, depth: u32) -> Shape {
        let layout = &self.data_layout;
        let by_rule = |class, bits| layout.rule(class, bits).unwrap_or(Shape::natural(bits));
        match *self.structure(ty) {
            _ if depth > DEEPEST => Shape::natural(0),
            TypeKind::Int(bits) | TypeKind::Byte(bits) => layout.integer(bits.into()),
            TypeKind::Float(kind) => by_rule('f', kind.bits().into()),
            TypeKind::Pointer { space, .. } => layout.rule('p', space.into()).unwrap_or_else(|| by_rule('p', 0)),
            TypeKind::Vector { len, element, scalable } => Shape {
                storage: if scalable { Storage::Scalable } else { Storage::Fixed },
                ..by_rule('v', self.shape(element, depth + 1).bits.saturating_mul(len.into()))
            },
            TypeKind::Array { len, element } => {
                let element = self.shape(element, depth + 1);
                Shape { bits: element.stride().saturating_mul(len).saturating_mul(8), ..element }
            }
            TypeKind::Struct { ref fields, packed } => {
                layout.known_struct(ty, |known| known.shape).unwrap_or_else(|| {
                    let new = self.lay_out(fields, packed, depth + 1);
                    let mut structs = layout.structs.write().unwrap_or_else(PoisonError::into_inner);
                    structs.entry(ty).insert_entry(new).get().shape
                })
            }
            TypeKind::Target(name) => Shape { storage: Storage::of_target_type(&self.pool[name]), ..by_rule('p', 0) },
            TypeKind::Token | TypeKind::Named(_) => Shape { storage: Storage::Impossible, ..Shape::natural(0) },
            _ => Shape::natural(0),
        }
    }

    fn lay_out(&self, fields: &[Type], packed: bool, depth: u32) -> StructLayout {
        let (mut offsets, mut end, mut widest, mut storage) = (Vec::new(), 0, Align::ONE, Storage::Fixed);
        for &field in fields {
            let shape = self.shape(field, depth);
            let align = if packed { Align::ONE } else { shape.abi };
            let offset = align.round_up(end);
            offsets.push(offset);
            (end, widest, storage) =
                (offset.saturating_add(shape.stride()), widest.max(align), storage.max(shape.storage));
        }
        // Only a tuple of one scalable vector type has a layout, and none had in the days of typed pointers.
        let is_tuple = || {
            let is_alike = |field: &Type| *field == fields[0] && self.pool.scalar(*field) != *field;
            self.dialect.pointers != Pointers::Typed && fields.iter().all(is_alike)
        };
        let storage = if storage == Storage::Scalable && !is_tuple() { Storage::Impossible } else { storage };
        let least = self.data_layout.rule('a', 0).unwrap_or(Shape::natural(0));
        let abi = if packed { Align::ONE } else { widest.max(least.abi) };
        let bits = widest.round_up(end).saturating_mul(8);
        StructLayout { shape: Shape { bits, abi, preferred: widest.max(least.preferred), storage }, offsets }
    }
}
