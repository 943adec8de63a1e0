//! Which attributes go with which types. One that is not known here goes with any.

use super::problem::{Outcome, require};
use crate::ir::{Attr, AttrValue, Attrs, Class, Module, Type, TypeKind};

/// The attributes of a result and of each parameter or argument, beside their types.
pub(super) fn verify(
    module: &Module,
    (ret, ret_attrs): (Type, Attrs),
    params: impl Iterator<Item = (Type, Attrs)>,
) -> Outcome {
    let pool = &module.pool;
    suit(module, ret, ret_attrs)?;
    params.enumerate().filter(|(_, (_, attrs))| *attrs != Attrs::NONE).try_for_each(|(index, (ty, attrs))| {
        suit(module, ty, attrs)?;
        let is_alike = ty == ret
            || pool.address_space(ty).and(pool.address_space(ret)).is_some()
            || pool.lanes(ty).and(pool.lanes(ret)).is_some();
        require(is_alike || !pool.has_attr(attrs, "returned"), "what is `returned` must have the type of the result")?;
        require(index < 2 || !pool.has_attr(attrs, "sret"), "only the first or the second parameter may be `sret`")
    })
}

fn suit(module: &Module, ty: Type, attrs: Attrs) -> Outcome {
    for &attr in &module.pool[attrs] {
        if let Attr::Keyword(keyword, value) = attr
            && !suits(module, ty, &module.pool[keyword], value)
        {
            return Err(format!("`{}` does not go with {}", module.attr_text(attr), module.type_text(ty)));
        }
    }
    Ok(())
}

fn suits(module: &Module, ty: Type, keyword: &str, value: AttrValue) -> bool {
    let (pool, class) = (&module.pool, module.pool.class(ty));
    match (keyword, value) {
        ("noundef", _) => ty != Type::VOID,
        ("signext" | "zeroext" | "allocalign", _) => class == Class::Int,
        ("nofpclass", _) => matches!(class, Class::Float | Class::Other),
        ("range", AttrValue::Other(range)) => {
            class == Class::Int && pool[range].split(' ').next() == Some(&module.type_text(pool.scalar(ty)))
        }
        ("byval" | "byref" | "sret" | "inalloca" | "preallocated", AttrValue::Type(passed)) => {
            matches!(pool[ty], TypeKind::Pointer { pointee, .. } if pointee.is_none_or(|pointee| pointee == passed))
                && (keyword == "sret" || module.is_sized(passed))
        }
        (
            "align"
            | "allocptr"
            | "captures"
            | "dead_on_return"
            | "dead_on_unwind"
            | "dereferenceable"
            | "dereferenceable_or_null"
            | "elementtype"
            | "initializes"
            | "nest"
            | "noalias"
            | "nocapture"
            | "nonnull"
            | "readnone"
            | "readonly"
            | "swifterror"
            | "writable",
            _,
        ) => class == Class::Pointer,
        _ => true,
    }
}
