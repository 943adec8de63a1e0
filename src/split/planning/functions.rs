//! The rules for whole functions.

use super::context::Context;
use crate::analysis::{entry_count, has_funclets};
use crate::ir::{Attrs, Function, Inst, Pool};
use crate::legality::Legality;
use crate::split::findings::{FunctionFate, Marking, MinSize, Skip};

/// The attributes, besides `optnone`, of the functions that LLVM does not split.
const SKIPPED: [&str; 7] = [
    "alwaysinline",
    "noinline",
    "noreturn",
    "sanitize_address",
    "sanitize_hwaddress",
    "sanitize_thread",
    "sanitize_memory",
];

/// What becomes of a function whose blocks have no say.
pub(super) fn fate_by_header(context: Context, function: &Function) -> Option<FunctionFate> {
    let (pool, header) = (&context.document.pool, &function.header);
    let has = |keyword: &&str| pool.has_attr(header.attrs, keyword);
    let skipped = |keyword| FunctionFate::Skipped(Skip::Attribute(keyword));
    let cold_count = |limit| entry_count(context.document, function).filter(|&count| count <= limit);
    if has(&"optnone") {
        Some(skipped("optnone"))
    } else if has(&"cold") {
        Some(marked(context, function, Marking::Attribute))
    } else if header.convention.is_some_and(|convention| &pool[convention] == "coldcc") {
        Some(marked(context, function, Marking::Convention))
    } else if let Some(count) = context.summary.cold_count.and_then(cold_count) {
        Some(marked(context, function, Marking::EntryCount(count)))
    } else {
        let funclets = || has_funclets(function).then_some(FunctionFate::Skipped(Skip::Funclets));
        SKIPPED.into_iter().find(has).map(skipped).or_else(funclets)
    }
}

pub(super) fn marked(context: Context, function: &Function, marking: Marking) -> FunctionFate {
    FunctionFate::Marked(marking, min_size(context.rules, function, function.all_insts()))
}

/// Whether a function that holds these instructions of `host` may get `minsize`.
pub(super) fn min_size(rules: &Legality, host: &Function, insts: impl Iterator<Item = Inst>) -> MinSize {
    let has = |keyword| host.pool().has_attr(host.header.attrs, keyword);
    if has("optdebug") {
        MinSize::OptDebug
    } else if has("minsize") || !rules.may_miss_helper(host, insts) {
        MinSize::Added
    } else {
        MinSize::NeedsHelper
    }
}

/// `attrs` with the attributes of a cold function.
pub fn with_cold_attributes(pool: &Pool, attrs: Attrs, min_size: MinSize) -> Attrs {
    let keywords = ["cold"].into_iter().chain((min_size == MinSize::Added).then_some("minsize"));
    let added = keywords.filter(|keyword| !pool.has_attr(attrs, keyword)).map(|keyword| pool.keyword_attr(keyword));
    pool.attrs_of(added.chain(pool[attrs].iter().copied()))
}
