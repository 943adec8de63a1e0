//! The rules of typing that instructions and constant expressions share.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CastOp, Class, Indices, Module, Name, Type, TypeKind, Value};

/// Why a `getelementptr` gives no address. Indices count from 1.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BadAddress {
    /// The base is no pointer.
    Base,
    /// The base is a typed pointer to this other type.
    Pointee(Type),
    /// This index is no integer.
    NotInteger(usize),
    /// This index is a vector of another length than an earlier operand.
    Lanes(usize),
    /// This index goes into a struct, but is no constant `i32`.
    NotField(usize),
    /// This index picks no member of that type.
    NoMember(usize, Type),
}

impl Module {
    /// Whether `op` turns a `from` into a `to`.
    pub fn can_cast(&self, op: CastOp, from: Type, to: Type) -> bool {
        use {CastOp::*, Class::*};
        let pool = &self.pool;
        let width = |ty| pool.scalar_bits(ty);
        let space = |ty| pool.address_space(pool.scalar(ty));
        let (from_lanes, to_lanes) = (pool.lanes(from), pool.lanes(to));
        let same_lanes = from_lanes == to_lanes;
        // A bitcast takes a scalar for a vector of one.
        let (from_count, to_count) = (from_lanes.unwrap_or_default(), to_lanes.unwrap_or_default());
        match (op, pool.class(from), pool.class(to)) {
            (BitCast, Pointer, Pointer) => from_count == to_count && space(from) == space(to),
            (BitCast, Pointer, Byte) | (BitCast, Byte, Pointer) => true,
            (BitCast, Pointer, _) | (BitCast, _, Pointer) => false,
            (BitCast, Other, _) | (BitCast, _, Other) => {
                [from, to] == [Type::TOKEN; 2]
                    || [from, to].iter().any(|&ty| matches!(pool[pool.scalar(ty)], TypeKind::Target(_)))
            }
            (BitCast, ..) => {
                from_count.scalable == to_count.scalable
                    && width(from) * u64::from(from_count.len) == width(to) * u64::from(to_count.len)
            }
            (Trunc, Int, Int) | (FpTrunc, Float, Float) => same_lanes && width(from) > width(to),
            (ZExt | SExt, Int, Int) | (FpExt, Float, Float) => same_lanes && width(from) < width(to),
            (FpToUi | FpToSi, Float, Int) | (UiToFp | SiToFp, Int, Float) => same_lanes,
            (PtrToInt | PtrToAddr, Pointer, Int) | (IntToPtr, Int, Pointer) => same_lanes,
            (AddrSpaceCast, Pointer, Pointer) => same_lanes && space(from) != space(to),
            _ => false,
        }
    }

    /// The type of a `getelementptr` with these indices, each beside its type.
    pub fn element_pointer(
        &self,
        source: Type,
        base: Type,
        indices: impl Iterator<Item = (Type, Value)>,
    ) -> Result<Type, BadAddress> {
        let pool = &self.pool;
        let (space, pointee) = match base {
            Type::PTR => (0, None),
            _ if let TypeKind::Pointer { space, pointee } = pool[pool.scalar(base)] => (space, pointee),
            _ => return Err(BadAddress::Base),
        };
        if let Some(other) = pointee.filter(|&pointee| pointee != source) {
            return Err(BadAddress::Pointee(other));
        }
        // The member is unknown inside a type that is never defined, and after an index that only LLVM can work out.
        let (mut shape, mut member) = (base, Some(source));
        for (position, (ty, index)) in (1..).zip(indices) {
            if pool.class(ty) != Class::Int {
                return Err(BadAddress::NotInteger(position));
            }
            if let Some(lanes) = pool.lanes(ty) {
                shape =
                    if pool.lanes(shape).is_none_or(|it| it == lanes) { ty } else { Err(BadAddress::Lanes(position))? };
            }
            if let Some(outer) = member.filter(|_| position > 1) {
                member = self.indexed(outer, ty, index, position)?;
            }
        }
        Ok(match pointee {
            None if shape == base => base,
            _ => pool.shaped_like(shape, pool.intern(&TypeKind::Pointer { space, pointee: pointee.and(member) })),
        })
    }

    fn indexed(&self, outer: Type, ty: Type, index: Value, position: usize) -> Result<Option<Type>, BadAddress> {
        let member = match self.structure(outer) {
            TypeKind::Named(_) => return Ok(None),
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(element),
            TypeKind::Struct { .. } if index.constant().is_some_and(|it| self.pool[it].kind.may_fold()) => {
                return Ok(None);
            }
            TypeKind::Struct { fields, .. } => {
                let field = index.constant().and_then(|index| self.pool.uniform_int(index));
                let field =
                    field.filter(|_| self.pool.scalar(ty) == Type::I32).ok_or(BadAddress::NotField(position))?;
                usize::try_from(field).ok().and_then(|field| fields.get(field))
            }
            _ => None,
        };
        member.map(|&member| Some(member)).ok_or(BadAddress::NoMember(position, outer))
    }

    /// The member of a struct or an array that an `extractvalue` or `insertvalue` picks.
    pub fn nested_member(&self, aggregate: Type, indices: Indices) -> Option<Type> {
        self.pool[indices].iter().try_fold(aggregate, |ty, &index| match *self.structure(ty) {
            TypeKind::Struct { ref fields, .. } => fields.get(index as usize).copied(),
            TypeKind::Array { len, element } => (u64::from(index) < len).then_some(element),
            _ => None,
        })
    }

    /// Whether values of type `ty` have a size. A type that is never defined passes: that is its only fault.
    #[inline]
    pub fn is_sized(&self, ty: Type) -> bool {
        matches!(ty, Type::PTR | Type::I8 | Type::I32 | Type::I64)
            || self.is_sized_if(ty, &mut |name| !self.unsized_types.get_or_init(|| self.find_unsized()).contains(&name))
    }

    fn is_sized_if(&self, ty: Type, is_sized_name: &mut dyn FnMut(Name) -> bool) -> bool {
        match self.pool[ty] {
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Token | TypeKind::Function { .. } => {
                false
            }
            TypeKind::Array { element, .. } => self.is_sized_if(element, is_sized_name),
            TypeKind::Struct { ref fields, .. } => fields.iter().all(|&field| self.is_sized_if(field, is_sized_name)),
            TypeKind::Named(name) => is_sized_name(name),
            _ => true,
        }
    }

    /// The named types that are opaque, or hold an opaque type or themselves: those that are left when sizes are
    /// settled from the inside out.
    fn find_unsized(&self) -> FxHashSet<Name> {
        let (mut unsettled, mut holders) = (FxHashMap::default(), FxHashMap::<Name, Vec<Name>>::default());
        let mut settled = Vec::new();
        for (&name, body) in &self.named_types {
            let mut waits_for = 0_usize;
            let mut note = |member| {
                if self.named_types.contains_key(&member) {
                    holders.entry(member).or_default().push(name);
                    waits_for += 1;
                }
                true
            };
            let may_be_sized = body.is_some_and(|body| self.is_sized_if(body, &mut note));
            match waits_for + usize::from(!may_be_sized) {
                0 => settled.push(name),
                count => _ = unsettled.insert(name, count),
            }
        }
        while let Some(name) = settled.pop() {
            for &holder in holders.get(&name).into_iter().flatten() {
                unsettled.entry(holder).and_modify(|count| *count -= 1);
                settled.extend((unsettled[&holder] == 0).then_some(holder));
            }
        }
        unsettled.into_iter().filter(|&(_, count)| count > 0).map(|(name, _)| name).collect()
    }
}
