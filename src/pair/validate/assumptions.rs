//! What is asserted between two operations, by assumptions, phis, branches and the loads of slots.
//!
//! The later side may assert something on an edge of the product only if the earlier does so on the same edge, and of the
//! same values.

use rustc_hash::FxHashMap;

use super::outcome::{Cause, Discrepancy};
use super::product::{Product, Projection};
use super::reaching::Reaching;
use super::refinement::{is_about_value, is_hint};
use super::term::Fact;
use crate::ir::{Field, Md};
use crate::pair::comparer::Comparer;
use crate::syntax::Document;

/// The properties of a loop that make a program undefined if they are untrue. All others are hints.
const BINDING_PROPERTIES: [&str; 2] = ["llvm.loop.mustprogress", "llvm.loop.parallel_accesses"];

/// Whether the earlier fact says all that the later does, given the same values.
pub(super) fn implies(same: &Comparer, old: Fact, new: Fact) -> bool {
    match (old, new) {
        (Fact::Assume(old), Fact::Assume(new)) => same.pool[old].bundles == same.pool[new].bundles,
        (Fact::Attribute(old), Fact::Attribute(new)) => same.attributes(old, new) && is_about_value(same.pool, old),
        (Fact::Flags(old), Fact::Flags(new)) => old.contains(new),
        (Fact::Metadata(old), Fact::Metadata(new)) => same.attachments(&old, &new),
        (Fact::Loop(old), Fact::Loop(new)) => {
            let was_stated = |property| binding_properties(same.pair.before(), old).any(|it| it == property);
            old == new && same.pair.shares_ids() || binding_properties(same.pair.after(), new).all(was_stated)
        }
        _ => false,
    }
}

/// What is wrong with a later fact that no earlier one implies, unless it is harmless.
pub(super) fn complaint(same: &Comparer, fact: Fact) -> Option<String> {
    let after = same.pair.after();
    match fact {
        Fact::Assume(_) => Some("the earlier code does not make this assumption".into()),
        Fact::Attribute(attr) => Some(format!("an argument of this call gains `{}`", after.attr_text(attr))),
        Fact::Flags(_) => Some("this `phi` gains a flag".into()),
        Fact::Metadata(it) => (!is_hint(same, &it)).then(|| format!("this `load` gains `!{}`", &same.pool[it.kind])),
        Fact::Loop(node) => binding_properties(after, node).next().map(|it| format!("this loop gains `{it}`")),
        Fact::ScopeDeclaration => None,
    }
}

fn binding_properties(document: &Document, properties: Md) -> impl Iterator<Item = &'static str> {
    let fields = document.node(properties).into_iter().flat_map(|node| node.fields);
    fields.filter_map(|(_, property)| {
        let (_, Field::String(name)) = document.node(property.md()?)?.fields.into_iter().next()? else { return None };
        BINDING_PROPERTIES.into_iter().find(|&binding| binding == name)
    })
}

/// Checks that no declaration of alias scopes has left its loop. Scopes hold for one run of their declaration, so they
/// would then seem to hold across all trips.
pub(super) fn scopes_stay_in_loops(product: &Product) -> Result<(), Discrepancy> {
    let declarations = |side: &Projection| {
        let all = side.assumptions.iter().filter(|it| matches!(it.what.fact, Fact::ScopeDeclaration));
        all.map(|it| (it.edge, it.what.point)).collect::<Vec<_>>()
    };
    let (old, new) = (declarations(&product.old), declarations(&product.new));
    let tells_apart = |point| {
        let machine = &product.new.machine;
        machine.module.document.pool.attachment(machine.data(point).attachments, "noalias").is_some()
    };
    if old.iter().map(|it| it.0).eq(new.iter().map(|it| it.0))
        || !product.matches.values().any(|it| tells_apart(it.points.new))
    {
        return Ok(());
    }
    let (graph, mut in_loop) = (Reaching::of(product), FxHashMap::<_, usize>::default());
    new.iter().for_each(|&(edge, _)| *in_loop.entry(graph.loop_around(edge)).or_default() += 1);
    let mut is_kept = |around| in_loop.get_mut(&around).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    match old.iter().find(|&&(edge, _)| graph.loop_around(edge).is_some_and(|around| !is_kept(Some(around)))) {
        Some(&(_, point)) => {
            Err(Discrepancy::new(Cause::Unmatched, "this declaration of alias scopes has left its loop")
                .at(product.old.machine.location(point), None))
        }
        None => Ok(()),
    }
}
