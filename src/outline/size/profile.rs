//! What a profile marks as hot. A call there would cost more time than its bytes are worth.

use crate::analysis::{Frequencies, entry_count, module_flags};
use crate::ir::{Block, Field, Function, Md};
use crate::syntax::Document;

/// The counts that make up this many millionths of a profile are hot, as in LLVM.
const HOT_SHARE: i128 = 990_000;

/// The smallest hot count, if the module has a profile summary.
pub fn hot_threshold(document: &Document) -> Option<u64> {
    let fields = |md: Md| document.node(md).into_iter().flat_map(|node| node.fields).map(|(_, field)| field);
    let children = |md: Md| fields(md).filter_map(|field| if let Field::Md(md) = field { Some(md) } else { None });
    let is_named = |md: Md, name: &str| fields(md).any(|field| matches!(field, Field::String(text) if text == name));
    let summary = module_flags(document).find(|flag| flag.name == "ProfileSummary")?.value.md()?;
    let details = children(children(summary).find(|&entry| is_named(entry, "DetailedSummary"))?).next()?;
    children(details).find_map(|entry| {
        let mut numbers =
            fields(entry).filter_map(|it| if let Field::Const(it) = it { document.pool.uniform_int(it) } else { None });
        let (share, count) = (numbers.next()?, numbers.next()?);
        (share >= HOT_SHARE).then_some(count.max(1) as u64)
    })
}

/// The hot blocks of a function, in layout order.
pub fn hot_blocks(document: &Document, function: &Function, threshold: Option<u64>) -> Vec<Block> {
    if let Some((threshold, calls)) =
        threshold.and_then(|threshold| Some((threshold, entry_count(document, function)?)))
    {
        let frequencies = Frequencies::by_weights(document, function);
        return function.blocks().filter(|&block| frequencies.runs(block) * calls as f64 >= threshold as f64).collect();
    }
    let prefix =
        document.pool.attachment(function.header.attachments, "section_prefix").and_then(|md| document.node(md));
    let is_hot = document.pool.has_attr(function.header.attrs, "hot")
        || prefix.is_some_and(|node| {
            node.fields.iter().any(|(_, field)| matches!(field, Field::String(text) if text == "hot"))
        });
    function.blocks().filter(|_| is_hot).collect()
}
