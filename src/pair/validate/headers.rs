//! What the header of a later function may say.

use super::outcome::{Cause, Discrepancy};
use super::refinement::{attributes, differs, is_hint};
use crate::facts::attributes::{Attribute, Inheritance};
use crate::ir::{Attachment, Attr, Header, Linkage};
use crate::pair::comparer::{Comparer, all_pairs};

/// Checks that `new` is called and compiled like `old`, and asserts no more.
pub(super) fn same_interface(same: &Comparer, old: &Header, new: &Header) -> Result<(), Discrepancy> {
    let has_same_type = same.types(old.ret, new.ret)
        && old.variadic == new.variadic
        && all_pairs(&old.params, &new.params, |old, new| same.types(old.ty, new.ty));
    if !has_same_type {
        return Err(Discrepancy::new(Cause::Unmatched, "the function has another type"));
    }
    require_all([
        (old.convention == new.convention, "calling convention"),
        (old.gc == new.gc, "garbage collector"),
        (old.section == new.section && old.partition == new.partition, "section or partition"),
        (old.space.unwrap_or(0) == new.space.unwrap_or(0), "address space"),
        (same.optional_constants(old.prefix, new.prefix), "prefix"),
        (same.optional_constants(old.prologue, new.prologue), "prologue"),
    ])?;
    attributes(same, old.attrs, new.attrs, || "the function".into())?;
    attributes(same, old.ret_attrs, new.ret_attrs, || "the result of the function".into())?;
    let mut params = old.params.iter().zip(&new.params).enumerate();
    params.try_for_each(|(index, (old, new))| {
        attributes(same, old.attrs, new.attrs, || format!("parameter {}", index + 1))
    })
}

/// The outcome for a whole function. A header is only called different if the bodies line up.
pub(super) fn with_body(header: Result<(), Discrepancy>, body: Result<(), Discrepancy>) -> Result<(), Discrepancy> {
    if header.as_ref().is_err_and(|discrepancy| discrepancy.cause == Cause::Unmatched) {
        header
    } else {
        body.and(header)
    }
}

/// Checks that `new` is the same symbol as `old` for the linker.
pub(super) fn same_symbol(same: &Comparer, old: &Header, new: &Header) -> Result<(), Discrepancy> {
    let listed = |header: &Header| same.pool[header.attachments].iter().filter(|it| !is_hint(same, it));
    let has = |old: &Attachment| listed(new).any(|new| same.attachments(old, new));
    require_all([
        (old.linkage == new.linkage && old.qualifiers == new.qualifiers, "linkage or visibility"),
        (old.comdat == new.comdat, "comdat"),
        (old.unnamed_addr == new.unnamed_addr || new.unnamed_addr.is_none(), "`unnamed_addr`"),
        (old.align <= new.align, "alignment"),
        (listed(old).count() == listed(new).count() && listed(old).all(has), "metadata"),
    ])
}

fn require_all<const N: usize>(properties: [(bool, &str); N]) -> Result<(), Discrepancy> {
    match properties.into_iter().find(|&(is_same, _)| !is_same) {
        Some((_, property)) => differs(format!("the function differs in its {property}")),
        None => Ok(()),
    }
}

/// Checks that `callee` is in every link that `caller` is in.
pub(super) fn is_linked(same: &Comparer, caller: &Header, callee: &Header) -> Result<(), Discrepancy> {
    let is_foreign = callee.comdat.is_some() && callee.comdat != caller.comdat && callee.linkage.is_local();
    if is_foreign || callee.linkage == Linkage::AvailableExternally {
        let name = same.pair.after().name_text("@", callee.name);
        return differs(format!("{name} may be missing from the link, by its linkage or its comdat"));
    }
    Ok(())
}

/// An attribute that says how the code of `home` must be compiled, and that `other` lacks.
pub(super) fn missing_demand(same: &Comparer, home: &Header, other: &Header) -> Option<Attr> {
    same.lost(home.attrs, other.attrs).find(|&attr| match (Attribute::of(same.pool, attr).inheritance, attr) {
        (Inheritance::IfAny, Attr::Keyword(key, _)) => !same.pool.has_attr(other.attrs, &same.pool[key]),
        (inheritance, _) => inheritance == Inheritance::Equal && !matches!(attr, Attr::MissingGroup(_)),
    })
}
