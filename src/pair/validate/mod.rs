//! Translation validation: proves that each function of the later module does what it did in the earlier.
//!
//! This is no general prover. It understands code that has **moved** to a new function, been **shared** by several
//! callers, been **inlined**, or been **merged** with an equal function. In all of those, the same operations still run
//! in the same order, and only the way in which values and control get from one to the next is new. It shares no logic
//! with the rewriters, and one proof has these steps:
//!
//! | Step | File | If it fails |
//! |---|---|---|
//! | Read and verify both functions | `bodies` | Different, if the later is invalid |
//! | Compare their headers | `headers` | Different |
//! | Run both symbolically, following calls into new functions and running through [`glue`], and match their operations one to one | `machine`, `product` | Unknown, or see `divergence` |
//! | No later operation asserts more than the earlier | `refinement`, `alias_types` | Different |
//! | Both get the same operands on every path | `proof`, `reaching` | Different |
//! | Nothing else that the later side runs asserts more | `assumptions` | Different |
//! | Each local lives long enough | `lifetimes` | Different |
//! | What has changed its frame was allowed to | `frames` | Different |
//!
//! `functions` runs these steps, `settings` compares what holds for a whole module, and this file decides what there is to prove.

mod alias_types;
mod assumptions;
mod bodies;
mod divergence;
mod frames;
mod functions;
mod glue;
mod headers;
mod lifetimes;
mod machine;
mod outcome;
mod product;
mod proof;
mod reaching;
mod refinement;
mod settings;
mod term;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::PoisonError;

use rayon::prelude::*;

use self::alias_types::MergedTypes;
use self::bodies::{Bodies, Invalid};
use self::frames::Rules;
use self::functions::{Prover, Replacement};
pub use self::outcome::{Cause, Discrepancy, Location, Outcome, Validated};
use super::changes::Changed;
use super::comparer::{Comparer, Correspondence};
use super::modules::Pair;
use crate::ir::{Linkage, Pointers, Variable, VariableKind};
use crate::legality::Legality;
use crate::parallel::largest_first;
use crate::syntax::{Document, Global, GlobalKind};

/// What has become of each function that changed or was merged into another, in the order of [`Pair::changes`].
///
/// Anything else is listed only if it is not harmless: a variable with another value, a declaration that asserts more,
/// a new function that is invalid, a global that other modules or the linker see come or go, and last the settings of the
/// modules.
pub fn validate(pair: &Pair) -> Vec<Validated> {
    let (changes, merged_types) = (pair.changes(), MergedTypes::default());
    let results = judge_all(pair, &changes, Some(&merged_types));
    if merged_types.are_consistent() { results } else { judge_all(pair, &changes, None) }
}

fn judge_all(pair: &Pair, changes: &[Changed], merged_types: Option<&MergedTypes>) -> Vec<Validated> {
    let prover = prover(pair, changes, merged_types);
    let substitution = |same: &Comparer, old, new| prover.substitutes(same, old, new);
    let known = Correspondence::new(pair, Some(&substitution));
    let size = |&index: &usize| changes[index].before.map_or(0, |it| pair.before().span(it).range().len());
    let judge = |index: usize| (index, judge(&prover, &known.comparer(), changes[index]));
    let mut proofs: Vec<_> = largest_first(0..changes.len(), size).map(judge).collect();
    proofs.sort_unstable_by_key(|&(index, _)| index);
    let mut merged = merged_functions(&prover, &known);
    let listed = |(&Changed { before, after }, (_, proof)): (_, (_, Result<(), Discrepancy>))| {
        let as_merged = before.and_then(|before| merged.remove(&before));
        let has_new_body = after.is_some() && before.is_some_and(|it| pair.before().kind(it) == GlobalKind::Definition);
        let is_listed = has_new_body || as_merged.is_some() || proof.is_err();
        let proof = proof.and(as_merged.unwrap_or(Ok(())));
        let proof = proof.map_err(|discrepancy| {
            across_releases(pair, discrepancy).at(before.map(Location::of), after.map(Location::of))
        });
        is_listed.then(|| Validated { before, after, outcome: proof.into() })
    };
    let settings = (!pair.shares_ids()).then(|| settings::compare(&known.comparer())).filter(Result::is_err);
    let settings = settings.map(|proof| Validated { before: None, after: None, outcome: proof.into() });
    changes.iter().zip(proofs).filter_map(listed).chain(settings).collect()
}

/// LLVM rewrites attributes and metadata as it reads the text of an earlier release, in more ways than we follow.
fn across_releases(pair: &Pair, discrepancy: Discrepancy) -> Discrepancy {
    let is_typed = |document: &Document| document.dialect.pointers == Pointers::Typed;
    if discrepancy.cause != Cause::Attribute || is_typed(pair.before()) == is_typed(pair.after()) {
        return discrepancy;
    }
    let message =
        format!("{discrepancy}, but the files are of different releases; pass the older through `opt -S` first");
    Discrepancy { cause: Cause::Unmatched, message, ..discrepancy }
}

fn prover<'a>(pair: &'a Pair, changes: &[Changed], merged_types: Option<&'a MergedTypes>) -> Prover<'a> {
    let (before, after) = (pair.before(), pair.after());
    let added_by_edits =
        |document: &'a Document| document.edited().filter(|&it| pair.shares_ids() && document.is_added(it));
    let new = changes.iter().filter(|changed| changed.before.is_none()).filter_map(|changed| changed.after);
    Prover {
        before: Bodies::new(before, added_by_edits(before)),
        after: Bodies::new(after, added_by_edits(after).chain(new)),
        rules: Rules { before: Legality::for_validation(before), after: Legality::for_validation(after) },
        merged_types,
        assumed: Default::default(),
    }
}

fn judge(prover: &Prover, same: &Comparer, changed: Changed) -> Result<(), Discrepancy> {
    let (before, after) = (same.pair.before(), same.pair.after());
    let unknown = |message| Err(Discrepancy::new(Cause::Unmatched, message));
    let (old, new) = match (changed.before, changed.after) {
        (Some(old), Some(new)) => (old, new),
        (Some(old), None) if !may_be_removed(before, old) => {
            return Err(Discrepancy::new(Cause::Behaviour, "it is gone, but other modules or the linker may use it"));
        }
        (None, Some(new)) => {
            if after.kind(new) == GlobalKind::Definition {
                prover.after.callee(new).map_err(Invalid::in_after)?;
            }
            return if may_be_added(after, new) {
                Ok(())
            } else {
                unknown("it is new, and the linker or the loader sees it")
            };
        }
        _ => return Ok(()),
    };
    match (before.kind(old), after.kind(new)) {
        (GlobalKind::Definition, GlobalKind::Definition) => definition(prover, same, old, new),
        (GlobalKind::Definition, GlobalKind::Variable) if is_alias_for(same, old, new) => Ok(()),
        (GlobalKind::Declaration, GlobalKind::Declaration)
            if let Some((old, new)) = before.header(old).zip(after.header(new)) =>
        {
            headers::same_interface(same, old, new).and_then(|()| headers::same_symbol(same, old, new))
        }
        (GlobalKind::Variable, GlobalKind::Variable)
            if let Some((old, new)) = before.variable(old).zip(after.variable(new)) =>
        {
            variable(same, old, new)
        }
        (old, new) if old == new => unknown("it does not parse"),
        (GlobalKind::Definition, GlobalKind::Variable) => unknown("it has become an alias, and its address may matter"),
        _ => unknown("it has gained or lost its body"),
    }
}

fn definition(prover: &Prover, same: &Comparer, old: Global, new: Global) -> Result<(), Discrepancy> {
    let old = prover.before.read_quickly(old);
    let (old, new) = (old.map_err(Invalid::in_before)?, prover.after.read(new).map_err(Invalid::in_after)?);
    let (earlier, later) = (&old.function.header, &new.function.header);
    let header =
        headers::same_interface(same, earlier, later).and_then(|()| headers::same_symbol(same, earlier, later));
    headers::with_body(header, prover.prove(same, &old, &new))
}

/// Proves the replacements that callers have taken for granted, and those that these proofs take for granted in turn.
fn merged_functions(prover: &Prover, known: &Correspondence) -> BTreeMap<Global, Result<(), Discrepancy>> {
    let (mut done, mut proofs) = (BTreeSet::new(), BTreeMap::new());
    loop {
        let assumed = std::mem::take(&mut *prover.assumed.lock().unwrap_or_else(PoisonError::into_inner));
        let open: Vec<_> = assumed.into_iter().filter(|&replacement| done.insert(replacement)).collect();
        if open.is_empty() {
            return proofs;
        }
        let prove = |it: Replacement| {
            let proof = prover.prove_replacement(&known.comparer(), it);
            (it.old, proof.map_err(|discrepancy| discrepancy.at(Location::of(it.old), Location::of(it.new))))
        };
        for (old, proof) in open.into_par_iter().map(prove).collect::<Vec<_>>() {
            let earlier = proofs.remove(&old).unwrap_or(Ok(()));
            proofs.insert(old, earlier.and(proof));
        }
    }
}

fn variable(same: &Comparer, old: &Variable, new: &Variable) -> Result<(), Discrepancy> {
    match same.variables(old, new) {
        true => Ok(()),
        false if same.variables(&Variable { value: None, ..old.clone() }, &Variable { value: None, ..new.clone() }) => {
            Err(Discrepancy::new(Cause::Behaviour, "the variable starts with another value"))
        }
        false => Err(Discrepancy::new(Cause::Unmatched, "the variable is declared in another way")),
    }
}

/// Whether a function has become an alias of one that may stand for it.
fn is_alias_for(same: &Comparer, function: Global, alias: Global) -> bool {
    let (before, after) = (same.pair.before(), same.pair.after());
    before.header(function).zip(after.variable(alias)).is_some_and(|(header, alias)| {
        (alias.kind, alias.linkage, &alias.qualifiers) == (VariableKind::Alias, header.linkage, &header.qualifiers)
            && alias.value.is_some_and(|aliasee| {
                same.pool.global_name(aliasee) != Some(header.name)
                    && same.constants(before.address_of(header), aliasee)
            })
    })
}

fn may_be_removed(document: &Document, global: Global) -> bool {
    linkage_of_definition(document, global).is_none_or(Linkage::is_discardable) && !is_in_section(document, global)
}

/// A new symbol could take the place of one in a library.
fn may_be_added(document: &Document, global: Global) -> bool {
    linkage_of_definition(document, global).is_none_or(Linkage::is_local) && !is_in_section(document, global)
}

/// A variable in a section such as `.init_array` has an effect without any user.
fn is_in_section(document: &Document, global: Global) -> bool {
    document.kind(global) == GlobalKind::Variable && document.variable(global).is_some_and(|it| it.section.is_some())
}

/// The linkage of a global, unless it is only declared.
fn linkage_of_definition(document: &Document, global: Global) -> Option<Linkage> {
    match document.kind(global) {
        GlobalKind::Variable => document.variable(global).filter(|it| it.value.is_some()).map(|it| it.linkage),
        GlobalKind::Definition => document.header(global).map(|header| header.linkage),
        GlobalKind::Declaration => None,
    }
}
