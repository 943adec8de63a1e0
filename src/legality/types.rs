//! Which types cross a call bit for bit, and how many registers they take.

use super::HostRules;
use crate::ir::{Storage, Type, TypeKind};
use crate::targets::{Registers, Vectors};

/// How many types one aggregate may be made of. A struct may hold another twice, and so on down.
const MOST_PARTS: usize = 4096;

/// For a value that is passed, but that no number of registers is known to hold.
const UNCOUNTED: Registers = Registers { general: u16::MAX, vector: u16::MAX };

impl HostRules<'_> {
    /// Whether a `ty` can be an argument of a new function, or go through a slot.
    #[inline]
    pub fn passes(self, ty: Type) -> bool {
        matches!(ty, Type::PTR | Type::I1 | Type::I8 | Type::I32 | Type::I64) || self.registers(ty).is_some()
    }

    /// Whether a shared function can return a `ty`.
    #[inline]
    pub fn returns(self, ty: Type) -> bool {
        self.registers(ty).is_some_and(|registers| registers.fit(self.rules.target.results))
    }

    /// The most registers that a `ty` takes, if it crosses a call intact.
    #[inline]
    pub fn registers(self, ty: Type) -> Option<Registers> {
        match ty {
            Type::I1 | Type::I8 => Some(Registers::ONE),
            Type::PTR | Type::I32 | Type::I64 if self.rules.target.word_bits == 64 => Some(Registers::ONE),
            // NVPTX cannot pass what has no size.
            _ => self.count(ty, &mut { MOST_PARTS }).filter(|&registers| registers != Registers::default()),
        }
    }

    /// Whether a `ty` can be kept in a slot, and how.
    pub(super) fn storage(self, ty: Type) -> Storage {
        if self.is_reference(ty) { Storage::Impossible } else { self.rules.document.storage(ty) }
    }

    pub(super) fn is_reference(self, ty: Type) -> bool {
        self.rules
            .document
            .pool
            .address_space(ty)
            .is_some_and(|space| self.rules.target.reference_spaces.contains(&space))
    }

    fn count(self, ty: Type, parts_left: &mut usize) -> Option<Registers> {
        let (document, target, features) = (self.rules.document, self.rules.target, self.facts.features);
        *parts_left = parts_left.checked_sub(1)?;
        let one_vector = Registers { general: 0, vector: 1 };
        match *document.structure(ty) {
            TypeKind::Pointer { .. } if self.is_reference(ty) => Some(UNCOUNTED),
            TypeKind::Int(_) | TypeKind::Byte(_) | TypeKind::Pointer { .. } => {
                Some(Registers::ONE.times(document.bits_of(ty).div_ceil(target.word_bits.into())))
            }
            TypeKind::Float(kind) if features.passes_floats && target.floats.contains(&kind) => Some(one_vector),
            TypeKind::Vector { scalable: true, .. } => {
                (features.passes_floats && target.vectors == Vectors::AlsoScalable).then_some(UNCOUNTED)
            }
            TypeKind::Vector { len, element, .. } if features.passes_floats && target.vectors >= Vectors::Fixed => {
                // A vector of an odd length is taken apart.
                let is_whole = len > 1 && len.is_power_of_two();
                // Masks and other odd lanes are widened on the way.
                if matches!(document.pool[element], TypeKind::Int(bits @ ..64) if !matches!(bits, 8 | 16 | 32)) {
                    return features.passes_masks.then_some(UNCOUNTED);
                }
                let lane = self
                    .count(element, parts_left)
                    .filter(|_| matches!(document.bits_of(element), 8 | 16 | 32 | 64))?;
                let whole = one_vector.times(document.bits_of(ty).div_ceil(features.vector_bits));
                Some(if is_whole { whole } else { lane.times(len.into()) })
            }
            TypeKind::Array { len, element } => Some(self.count(element, parts_left)?.times(len)),
            TypeKind::Struct { ref fields, .. } => fields.iter().map(|&field| self.count(field, parts_left)).sum(),
            TypeKind::Target(spelling) => {
                let name = document.pool[spelling].split('"').nth(1)?;
                target.opaque_types.iter().any(|known| name.starts_with(known)).then_some(UNCOUNTED)
            }
            _ => None,
        }
    }
}
