//! What a profile marks as hot.

use crate::analysis::{Frequencies, branch_weights, entry_count, module_flags};
use crate::ir::{Block, Field, Function, Md, Op};
use crate::syntax::Document;

/// A profile's summary gives its shares in millionths.
const WHOLE: f32 = 1e6;

/// What a profile says of one function.
pub struct Profiled {
    pub blocks: Vec<Block>,
    pub coverage: Coverage,
}

#[derive(Clone, Copy)]
pub enum Coverage {
    Whole,
    /// The function ran, and has a computed `goto` without weights, as with `-fprofile-instr-use`. Its counts are too low.
    Partial,
    None,
}

/// The smallest count of a hot block, if the module has a profile summary. A call may make a short block take three times
/// as long, so the blocks that are not hot make up half of the `slowdown`.
pub fn least_hot_count(document: &Document, slowdown: f32) -> Option<f64> {
    let fields = |md: Md| document.node(md).into_iter().flat_map(|node| node.fields).map(|(_, field)| field);
    let children = |md: Md| fields(md).filter_map(|field| field.md());
    let is_named = |md: Md, name: &str| fields(md).any(|field| matches!(field, Field::String(text) if text == name));
    let summary = module_flags(document).find(|flag| flag.name == "ProfileSummary")?.value.md()?;
    let details = children(children(summary).find(|&entry| is_named(entry, "DetailedSummary"))?).next()?;
    let hot_share = ((1.0 - slowdown / 2.0) * WHOLE).round() as i128;
    let count = children(details).find_map(|entry| {
        let mut numbers =
            fields(entry).filter_map(|it| if let Field::Const(it) = it { document.pool.uniform_int(it) } else { None });
        let (share, count) = (numbers.next()?, numbers.next()?);
        (share >= hot_share).then_some(count)
    });
    // Counts are worked out from rounded weights, so a block may come out a little under its own entry in the summary.
    Some(count.unwrap_or(1).max(1) as f64 / 2.0)
}

pub fn hot_blocks(document: &Document, function: &Function, least_count: Option<f64>) -> Profiled {
    if let Some((least, calls)) = least_count.and_then(|least| Some((least, entry_count(document, function)?))) {
        let frequencies = Frequencies::by_weights(document, function);
        let lacks_weights = |block: Block| {
            function.terminator(block).is_some_and(|branch| function[branch].op == Op::IndirectBr)
                && branch_weights(document, function, block).is_none()
        };
        return Profiled {
            blocks: function.blocks().filter(|&block| frequencies.runs(block) * calls as f64 >= least).collect(),
            coverage: if calls > 0 && function.blocks().any(lacks_weights) {
                Coverage::Partial
            } else {
                Coverage::Whole
            },
        };
    }
    let prefix =
        document.pool.attachment(function.header.attachments, "section_prefix").and_then(|md| document.node(md));
    let is_hot = document.pool.has_attr(function.header.attrs, "hot")
        || prefix.is_some_and(|node| {
            node.fields.iter().any(|(_, field)| matches!(field, Field::String(text) if text == "hot"))
        });
    Profiled { blocks: function.blocks().filter(|_| is_hot).collect(), coverage: Coverage::None }
}
