//! Reading `!prof` attachments.

use crate::ir::{Attachments, Block, Field, Function};
use crate::syntax::Document;

/// How often the profile saw `function` called.
pub fn entry_count(document: &Document, function: &Function) -> Option<u64> {
    profile(document, function.header.attachments, "function_entry_count")?.first().copied()
}

/// The weight of each edge out of `block`, if its terminator has them.
pub fn branch_weights(document: &Document, function: &Function, block: Block) -> Option<Vec<u64>> {
    let weights = profile(document, function[function.terminator(block)?].attachments, "branch_weights");
    weights.filter(|weights| weights.len() == function.successors(block).count())
}

/// The numbers of a `!prof` attachment of this kind.
fn profile(document: &Document, attachments: Attachments, kind: &str) -> Option<Vec<u64>> {
    let node = document.node(document.pool.attachment(attachments, "prof")?)?;
    let number = |field: &(&str, Field)| match field.1 {
        Field::Const(constant) => {
            let bits = document.bits_of(document.pool[constant].ty).clamp(1, 64);
            Some(document.pool.uniform_int(constant)? as u64 & u64::MAX >> (64 - bits))
        }
        _ => None,
    };
    (node.string("")? == kind).then(|| node.fields.iter().filter_map(number).collect())
}
