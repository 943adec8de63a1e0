//! What the header of a new function may say. It runs a part of its caller's code, so it must be placed and compiled like
//! that caller, and may assert nothing that does not follow from it.

use super::headers::{is_linked, missing_demand};
use super::outcome::{Cause, Discrepancy};
use super::refinement::{differs, is_hint};
use crate::analysis::call_has_attr;
use crate::facts::attributes::{Attribute, Effects, Inheritance, OnCall};
use crate::ir::{Attachment, Attr, Attrs, CallData, Function, Header};
use crate::legality::HostRules;
use crate::pair::comparer::Comparer;
use crate::syntax::Document;

/// The conventions that any internal function may have, besides that of C and that of its caller.
const CONVENTIONS: [&str; 3] = ["coldcc", "fastcc", "preserve_mostcc"];

/// The attributes that only say how a value is passed. Others of the ABI, such as `sret`, also assert something of it.
const PASSING: [&str; 5] = ["inreg", "noext", "signext", "swifterror", "zeroext"];

/// A call of a new function.
#[derive(Clone, Copy)]
pub(super) struct HelperCall<'a> {
    pub helper: &'a Function,
    pub call: &'a CallData,
    /// Whether an exception from it would be caught in the function that is validated.
    pub has_handler: bool,
    /// The rules for the function that is validated.
    pub rules: HostRules<'a>,
}

/// Checks a new function against the `host` that its code came from. `noreturn` is left to the caller, which knows
/// whether it returns.
pub(super) fn fits_host(same: &Comparer, host: &Header, site: HelperCall) -> Result<(), Discrepancy> {
    function_attributes(same, host, site)?;
    is_linked(same, host, &site.helper.header)?;
    properties(same, host, site)?;
    passing(same, host, site)
}

fn name(same: &Comparer, site: HelperCall) -> String {
    same.pair.after().name_text("@", site.helper.header.name)
}

fn function_attributes(same: &Comparer, host: &Header, site: HelperCall) -> Result<(), Discrepancy> {
    let (pool, helper) = (same.pool, &site.helper.header);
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
    if let Some(&attr) = pool[helper.attrs].iter().chain(&pool[site.call.fn_attrs]).find(|attr| !has_ground(attr)) {
        return differs(format!("{} has `{}`, which does not follow from its caller", name(same, site), text(attr)));
    }
    if let Some(attr) = missing_demand(same, host, helper) {
        return differs(format!("{} lacks the `{}` of its caller", name(same, site), text(attr)));
    }
    Ok(())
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

/// Checks all of the header that is no attribute. Its alignment is free, and its personality is checked at each pad.
fn properties(same: &Comparer, host: &Header, site: HelperCall) -> Result<(), Discrepancy> {
    let (pool, helper) = (same.pool, &site.helper.header);
    let may_leave_section = host.section.is_none() || !site.rules.binds_section();
    let is_in_usual_section = helper.section.is_none() || pool.has_attr(helper.attrs, "cold");
    // A collector walks the stack by the map at each call.
    let is_collectors = |intrinsic: &str| intrinsic.starts_with("gc") || intrinsic.starts_with("experimental.gc.");
    let needs_collector = || {
        let mut calls = site.helper.all_insts().map(|inst| &site.helper[inst]).filter(|it| it.op.call().is_some());
        calls.any(|call| call.intrinsic(pool).is_none_or(is_collectors))
    };
    let is_inherited = |new: &Attachment| pool[host.attachments].iter().any(|old| same.attachments(old, new));
    let properties = [
        (helper.section == host.section || may_leave_section && is_in_usual_section, "section"),
        (helper.partition == host.partition || helper.partition.is_none(), "partition"),
        (helper.space.unwrap_or(0) == host.space.unwrap_or(0), "address space"),
        (helper.gc == host.gc || helper.gc.is_none() && !needs_collector(), "garbage collector"),
        (
            helper.convention == host.convention || helper.convention.is_none_or(|it| CONVENTIONS.contains(&&pool[it])),
            "calling convention",
        ),
        (helper.prefix.or(helper.prologue).is_none(), "prefix or prologue"),
        (pool[helper.attachments].iter().all(|it| is_hint(same, it) || is_inherited(it)), "metadata"),
    ];
    match properties.into_iter().find(|&(is_allowed, _)| !is_allowed) {
        Some((_, property)) => differs(format!("{} differs from its caller in its {property}", name(same, site))),
        None => Ok(()),
    }
}

/// Checks how the arguments and the result are passed. What else is asserted of an argument is proved as an assumption.
fn passing(same: &Comparer, host: &Header, site: HelperCall) -> Result<(), Discrepancy> {
    let (pool, helper, call) = (same.pool, &site.helper.header, site.call);
    let (name, text) = (|| name(same, site), |attr: Attr| same.pair.after().attr_text(attr));
    let is_abi = |attr: Attr| Attribute::of(pool, attr).on_call == OnCall::Abi;
    let only_passes = |attr: Attr| matches!(attr, Attr::Keyword(key, _) if PASSING.contains(&&pool[key]));
    let disagreement = |(declared, stated): (Attrs, Attrs)| {
        same.lost(declared, stated).chain(same.gained(declared, stated)).find(|&attr| is_abi(attr))
    };
    let arguments = helper.params.iter().map(|param| param.attrs).zip(call.arg_attrs.iter().copied());
    if let Some(attr) = arguments.chain([(helper.ret_attrs, call.ret_attrs)]).find_map(disagreement) {
        return differs(format!("{} and this call disagree on `{}`", name(), text(attr)));
    }
    let of_params = |header: &Header| Vec::from_iter(header.params.iter().flat_map(|it| &pool[it.attrs]).copied());
    if let Some(attr) = of_params(helper).into_iter().find(|&attr| is_abi(attr) && !only_passes(attr)) {
        // It may be the caller's own parameter that is handed on.
        let was_there = of_params(host).into_iter().any(|own| same.attributes(own, attr));
        let cause = if was_there { Cause::Unmatched } else { Cause::Attribute };
        return Err(Discrepancy::new(cause, format!("a parameter of {} gains `{}`", name(), text(attr))));
    }
    if let Some(&attr) = pool[helper.ret_attrs].iter().chain(&pool[call.ret_attrs]).find(|&&attr| !only_passes(attr)) {
        return differs(format!("the result of {} gains `{}`", name(), text(attr)));
    }
    if call.bundles.iter().any(|bundle| &pool[bundle.tag] != "funclet") {
        return differs(format!("this call of {} has an operand bundle", name()));
    }
    Ok(())
}
