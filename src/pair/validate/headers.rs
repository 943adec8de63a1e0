//! What the header of a later function may say.

use super::outcome::{Cause, Discrepancy};
use super::refinement::{attributes, differs, is_hint};
use crate::analysis::call_has_attr;
use crate::facts::attributes::{Attribute, Effects, Inheritance, OnCall};
use crate::ir::{Attachment, Attr, Attrs, CallData, Header};
use crate::ir::{Function, Linkage};
use crate::pair::comparer::{Comparer, all_pairs};
use crate::syntax::Document;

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

/// A call of a new function.
#[derive(Clone, Copy)]
pub(super) struct HelperCall<'a> {
    pub helper: &'a Function,
    pub call: &'a CallData,
    /// Whether an exception from it would be caught in the function that is validated.
    pub has_handler: bool,
}

/// An attribute that says how the code of `home` must be compiled, and that `other` lacks.
pub(super) fn missing_demand(same: &Comparer, home: &Header, other: &Header) -> Option<Attr> {
    same.lost(home.attrs, other.attrs).find(|&attr| match (Attribute::of(same.pool, attr).inheritance, attr) {
        (Inheritance::IfAny, Attr::Keyword(key, _)) => !same.pool.has_attr(other.attrs, &same.pool[key]),
        (inheritance, _) => inheritance == Inheritance::Equal && !matches!(attr, Attr::MissingGroup(_)),
    })
}

/// Whether an attribute is plainly true of a function, by what that calls.
fn is_evident(document: &Document, function: &Function, keyword: &str) -> bool {
    let mut all = function.all_insts().map(|inst| &function[inst]);
    let is_known = |data| match keyword {
        "norecurse" => call_has_attr(document, data, "nocallback"),
        _ => call_has_attr(document, data, keyword),
    };
    matches!(keyword, "nofree" | "norecurse" | "nounwind")
        && all.all(|data| if data.op.call().is_some() { is_known(data) } else { !data.op.is_pad() })
}

/// Checks that a new function is compiled as the code of `host` was, and asserts nothing without ground.
/// `noreturn` is left to the caller, which knows whether it returns.
pub(super) fn fits_host(same: &Comparer, host: &Header, site: HelperCall) -> Result<(), Discrepancy> {
    let (pool, helper, call) = (same.pool, &site.helper.header, site.call);
    let name = || same.pair.after().name_text("@", helper.name);
    let text = |attr: Attr| same.pair.after().attr_text(attr);
    let has_ground = |&attr: &Attr| {
        let facts = Attribute::of(pool, attr);
        let keyword = if let Attr::Keyword(key, _) = attr { &pool[key] } else { "" };
        // What is true of a whole function need not be true of a part, which may write outputs or throw to its caller.
        let is_inherited = facts.inheritance != Inheritance::Dropped
            && !(keyword == "nounwind" && site.has_handler)
            && pool[host.attrs].iter().any(|&own| same.attributes(own, attr));
        is_inherited
            || facts.is_hint()
            || facts.effects.intersects(Effects::NO_BUILTINS | Effects::UNMERGEABLE)
            || match (facts.inheritance, attr) {
                (Inheritance::IfAny | Inheritance::Strongest(_) | Inheritance::Greatest, _) => true,
                (Inheritance::TrueIfAll, Attr::String(_, value)) => value.is_some_and(|value| &pool[value] == "false"),
                (_, Attr::MissingGroup(_)) => true,
                _ => keyword == "noreturn" || is_evident(same.pair.after(), site.helper, keyword),
            }
    };
    if let Some(&attr) = pool[helper.attrs].iter().chain(&pool[call.fn_attrs]).find(|attr| !has_ground(attr)) {
        return differs(format!("{} has `{}`, which does not follow from its caller", name(), text(attr)));
    }
    if let Some(attr) = missing_demand(same, host, helper) {
        return differs(format!("{} lacks the `{}` of its caller", name(), text(attr)));
    }
    is_linked(same, host, helper)?;
    let is_abi = |attr: Attr| Attribute::of(pool, attr).on_call == OnCall::Abi;
    let disagreement = |(declared, stated): (Attrs, Attrs)| {
        same.lost(declared, stated).chain(same.gained(declared, stated)).find(|&attr| is_abi(attr))
    };
    let arguments = helper.params.iter().map(|param| param.attrs).zip(call.arg_attrs.iter().copied());
    if let Some(attr) = arguments.chain([(helper.ret_attrs, call.ret_attrs)]).find_map(disagreement) {
        return differs(format!("{} and this call disagree on `{}`", name(), text(attr)));
    }
    if let Some(&attr) = pool[helper.ret_attrs].iter().chain(&pool[call.ret_attrs]).find(|&&attr| !is_abi(attr)) {
        return differs(format!("the result of {} gains `{}`", name(), text(attr)));
    }
    if call.bundles.iter().any(|bundle| &pool[bundle.tag] != "funclet") || helper.prologue.is_some() {
        return differs(format!("{} has a prologue, or this call an operand bundle", name()));
    }
    Ok(())
}
