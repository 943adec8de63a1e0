//! Carrying a profile over: how often the child is called, and how often each exit is taken.

use rustc_hash::FxHashMap;

use crate::analysis::{Frequencies, entry_count};
use crate::extract::extraction::Extraction;
use crate::ir::{Attachment, Attachments, Block, Field, Inst, Node, Type};
use crate::syntax::Document;

/// Gives the child its entry count and notes the flow to each exit, if the parent has a profile.
pub(super) fn measure(extraction: &mut Extraction, document: &Document) {
    let Extraction { parent, region, child, exits, exit_flows, .. } = extraction;
    let calls = entry_count(document, parent);
    let is_weighted = |inst: Inst| document.pool.attachment(parent[inst].attachments, "prof").is_some();
    let has_weights = region.blocks.iter().filter_map(|&block| parent.terminator(block)).any(is_weighted);
    if calls.is_none() && !has_weights {
        return;
    }
    let frequencies = Frequencies::by_weights(document, parent);
    let mut flows = FxHashMap::<Block, f64>::default();
    for from in parent.blocks() {
        let crossing = frequencies.edges(from).filter(|&(to, _)| region.contains(from) != region.contains(to));
        crossing.for_each(|(to, flow)| *flows.entry(to).or_default() += flow);
    }
    let flow = |block: &Block| flows.get(block).copied().unwrap_or_default();
    if let Some(calls) = calls {
        child.header.attachments = entry_count_of(document, (calls as f64 * flow(&region.header)).round() as u64);
    }
    *exit_flows = Some(exits.iter().map(flow).collect());
}

/// The attachments of a function that is called this often.
pub(super) fn entry_count_of(document: &Document, count: u64) -> Attachments {
    attachment(document, "function_entry_count", Type::I64, [count.into()])
}

/// The weights of a branch whose targets are taken this often, unless none ever is.
pub(super) fn branch_weights(document: &Document, flows: &[f64]) -> Attachments {
    let total: f64 = flows.iter().sum();
    let weight = |flow: &f64| (flow / total * f64::from(i32::MAX)).round() as i128;
    if total > 0.0 {
        attachment(document, "branch_weights", Type::I32, flows.iter().map(weight))
    } else {
        Attachments::NONE
    }
}

fn attachment(document: &Document, kind: &str, ty: Type, numbers: impl IntoIterator<Item = i128>) -> Attachments {
    let pool = &document.pool;
    let numbers = numbers.into_iter().map(|number| Field::Const(pool.int(ty, number)));
    let fields = std::iter::once(Field::String(kind.into())).chain(numbers).map(|field| ("", field)).collect();
    let node = document.inline_node(&Node { distinct: false, kind: "", fields });
    pool.attachments_of([Attachment { kind: pool.intern("prof"), node }])
}
