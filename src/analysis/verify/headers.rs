//! The rules of a `define` or `declare` line.

use super::problem::{Outcome, require};
use super::{attributes, calls};
use crate::ir::{Header, Linkage, Module};
use crate::syntax::GlobalKind;

/// Function attributes that exclude each other.
const CONFLICTS: [[&str; 2]; 6] = [
    ["noinline", "alwaysinline"],
    ["optnone", "optsize"],
    ["optnone", "minsize"],
    ["optdebug", "optnone"],
    ["optdebug", "optsize"],
    ["optdebug", "minsize"],
];

pub(super) fn verify(module: &Module, header: &Header, kind: GlobalKind) -> Outcome {
    let pool = &module.pool;
    linkage(module, header, kind)?;
    if pool.stem(header.name).starts_with("llvm.") {
        require(kind == GlobalKind::Declaration, "an intrinsic cannot have a body")?;
    } else {
        calls::only_ordinary_types(header.params.iter().map(|param| param.ty).chain([header.ret]))?;
    }
    attributes::verify(module, (header.ret, header.ret_attrs), header.params.iter().map(|it| (it.ty, it.attrs)))?;
    let has = |keyword| pool.has_attr(header.attrs, keyword);
    if let Some([one, other]) = CONFLICTS.into_iter().find(|pair| pair.iter().all(|&keyword| has(keyword))) {
        return Err(format!("a function cannot be both `{one}` and `{other}`"));
    }
    Ok(())
}

fn linkage(module: &Module, header: &Header, kind: GlobalKind) -> Outcome {
    use Linkage::*;
    let (is_allowed, place) = match kind {
        GlobalKind::Declaration => (matches!(header.linkage, External | ExternWeak), "without"),
        _ => (!matches!(header.linkage, ExternWeak | Common | Appending), "with"),
    };
    if !is_allowed {
        return Err(format!("a function {place} a body cannot be `{}`", <&str>::from(header.linkage)));
    }
    let has_visibility = || header.qualifiers.iter().any(|&word| matches!(&module.pool[word], "hidden" | "protected"));
    require(!matches!(header.linkage, Private | Internal) || !has_visibility(), "a local function has no visibility")?;
    let is_bare = header.comdat.is_none() && header.personality.is_none();
    require(kind == GlobalKind::Definition || is_bare, "a declaration has no comdat and no personality")
}
