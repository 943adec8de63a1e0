//! Alias scopes that a loop declares. They hold for one trip, but without their declaration they seem to hold for all.

use rustc_hash::FxHashMap;

use super::{Departure, Extraction};
use crate::extract::region::reached;
use crate::ir::{Attachment, Field, Inst, Md};
use crate::syntax::Document;

/// Takes such scopes from the accesses that will be in another function than the declaration.
pub(super) fn drop_parted(extraction: &mut Extraction, document: &Document) {
    let (pool, Extraction { parent, region, departures, .. }) = (&document.pool, extraction);
    let declares = |&inst: &Inst| parent[inst].intrinsic(pool) == Some("experimental.noalias.scope.decl");
    if !parent.all_insts().any(|inst| declares(&inst)) {
        return;
    }
    let below = reached(parent.successors(region.header), |block| parent.successors(block));
    let above = reached([region.header], |block| parent.predecessors(block));
    let in_loop: Vec<_> = above.intersection(&below).flat_map(|&block| parent.insts(block)).collect();
    let scopes = |list: Md| {
        let fields = document.node(list).into_iter().flat_map(|node| node.fields);
        fields.filter_map(|(_, field)| if let Field::Md(scope) = field { Some(scope) } else { None })
    };
    let mut is_declared_inside = FxHashMap::default();
    for inst in in_loop.iter().copied().filter(declares) {
        let declared = parent[inst].operands[0].md().into_iter().flat_map(scopes);
        is_declared_inside.extend(declared.map(|scope| (scope, region.holds(parent, inst))));
    }
    let mut has_dropped = false;
    for inst in in_loop {
        let is_outside = !region.holds(parent, inst);
        let is_parted = |attachment: &Attachment| {
            matches!(&pool[attachment.kind], "alias.scope" | "noalias")
                && scopes(attachment.node).any(|scope| is_declared_inside.get(&scope) == Some(&is_outside))
        };
        let kept = pool.attachments_of(pool[parent[inst].attachments].iter().copied().filter(|it| !is_parted(it)));
        has_dropped |= parent.edit(inst, |data| std::mem::replace(&mut data.attachments, kept) != kept);
    }
    departures.extend(has_dropped.then_some(Departure::PartedScopes));
}
