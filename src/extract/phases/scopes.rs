//! Declared alias scopes. They hold for one run of their declaration, but without it they seem to hold for all.

use rustc_hash::FxHashMap;

use crate::analysis::declares_scopes;
use crate::extract::done::Departure;
use crate::extract::extraction::Extraction;
use crate::ir::{Attachment, Inst, Md, Op};
use crate::syntax::Document;

/// Where a scope will tell accesses apart in another function than its declaration's, takes it from them.
pub(super) fn drop_parted(extraction: &mut Extraction, document: &Document) {
    let (pool, Extraction { parent, region, departures, .. }) = (&document.pool, extraction);
    let scopes = |list: Option<Md>| {
        let fields = list.and_then(|list| document.node(list)).into_iter().flat_map(|node| node.fields);
        fields.filter_map(|(_, field)| field.md())
    };
    // Unless a declaration moves, only the accesses that move can be parted from theirs.
    let declares = region.insts(parent).any(|inst| declares_scopes(parent, inst));
    let is_in_scope = |&inst: &Inst| pool.attachment(parent[inst].attachments, "alias.scope").is_some();
    let accesses: Vec<_> = if declares { parent.all_insts().collect() } else { region.insts(parent).collect() };
    if !accesses.iter().any(is_in_scope) {
        return;
    }
    let mut is_declared_inside = FxHashMap::default();
    for inst in parent.all_insts().filter(|&it| declares_scopes(parent, it)) {
        let declared = scopes(parent[inst].operands.first().and_then(|list| list.md()));
        is_declared_inside.extend(declared.map(|scope| (scope, region.holds(parent, inst))));
    }
    if is_declared_inside.is_empty() {
        return;
    }
    let parted = |inst: Inst, kind| {
        let (is_declared_inside, is_outside) = (&is_declared_inside, !region.holds(parent, inst));
        let named = scopes(pool.attachment(parent[inst].attachments, kind));
        named.filter(move |scope| is_declared_inside.get(scope) == Some(&is_outside))
    };
    // For each scope that has accesses in it: whether any of them may write.
    let mut members = FxHashMap::<Md, bool>::default();
    let may_write = |inst: Inst| !matches!(parent[inst].op, Op::Load(_));
    for &inst in &accesses {
        parted(inst, "alias.scope").for_each(|scope| *members.entry(scope).or_default() |= may_write(inst));
    }
    let is_told_apart = |&inst: &Inst| {
        parted(inst, "noalias").any(|scope| members.get(&scope).is_some_and(|&writes| writes || may_write(inst)))
    };
    let strangers: Vec<_> = accesses.iter().copied().filter(is_told_apart).collect();
    for &inst in &strangers {
        let is_kept = |attachment: &Attachment| &pool[attachment.kind] != "noalias";
        parent.edit(inst, |data| {
            data.attachments = pool.attachments_of(pool[data.attachments].iter().copied().filter(is_kept))
        });
    }
    departures.extend((!strangers.is_empty()).then_some(Departure::PartedScopes));
}
