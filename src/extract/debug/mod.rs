//! Debug info, so that a debugger shows the right lines and values in both functions.

mod records;
mod scopes;

pub(crate) use self::scopes::new_subprogram;
use super::done::{Departure, Done};
use super::extraction::Extraction;
use crate::ir::{Attachments, Function, Inst, Md};
use crate::syntax::Document;

/// Gives the child a subprogram of its own, and keeps the variables of both functions true.
pub(super) fn fix(extraction: &mut Extraction, document: &mut Document) -> Done {
    let done = fix_records(extraction, document);
    give_subprogram(document, &mut extraction.child, extraction.parent.header.subprogram);
    done
}

/// The part of [`fix`] that adds nothing to the module.
pub(super) fn fix_records(extraction: &mut Extraction, document: &Document) -> Done {
    if extraction.parent.header.subprogram.is_none() {
        return strip(extraction, document);
    }
    let copied = records::copy_into_child(extraction, document);
    let mended = records::mend_parent(extraction, document);
    extraction.departures.extend((copied > 0).then_some(Departure::InputRecords));
    extraction.departures.extend((mended > 0).then_some(Departure::OutputRecords));
    Done::FixedDebugInfo { copied, mended }
}

/// The rest of [`fix`], given the parent's subprogram.
pub(super) fn give_subprogram(document: &mut Document, child: &mut Function, old: Option<Md>) {
    let Some(old) = old else { return };
    let subprogram = document.add_node(&new_subprogram(document, child.pool(), old, child.header.name));
    child.header.subprogram = Some(subprogram);
    scopes::reroot(document, child, subprogram);
}

/// Leaves the child without debug info, and keeps the parent's variables true.
pub(super) fn strip(extraction: &mut Extraction, document: &Document) -> Done {
    let mended = records::mend_parent(extraction, document);
    let (pool, child) = (&document.pool, &mut extraction.child);
    let is_tied = |inst: &Inst| child[*inst].location.is_some() || child[*inst].attachments != Attachments::NONE;
    let tied: Vec<_> = child.blocks().flat_map(|block| child.insts_and_records(block)).filter(is_tied).collect();
    let had_locations = tied.iter().any(|&inst| child[inst].location.is_some());
    for inst in tied {
        if child[inst].op.is_debug() {
            child.remove(inst);
            continue;
        }
        // A loop's node may hold locations.
        let is_debug_info = |kind: &str| kind == "DIAssignID" || kind == "llvm.loop" && had_locations;
        child.edit(inst, |data| {
            data.location = None;
            let kept = pool[data.attachments].iter().filter(|attachment| !is_debug_info(&pool[attachment.kind]));
            data.attachments = pool.attachments_of(kept.copied());
        });
    }
    Done::StrippedDebugInfo { had_any: had_locations || mended > 0 }
}
