//! Translation validation: proves that each function of the later module does what it did in the earlier.
//!
//! This is no general prover. It understands code that has **moved** to a new function, been **shared** by several
//! callers, been **inlined**, or been **merged** with an equal or a similar function. In all of those, the same operations still run
//! in the same order, and only the way in which values and control get from one to the next is new. It shares no logic
//! with the rewriters, and one proof has these steps:
//!
//! | Step | File | If it fails |
//! |---|---|---|
//! | Read and verify both functions | `bodies` | Different, if the later is invalid |
//! | Compare their headers | `headers` | Different |
//! | Run both symbolically, following calls into new functions and running through [`glue`], and match their operations one to one | `machine`, `product` | Unknown, or see `divergence` |
//! | No later operation asserts more than the earlier | `refinement`, `alias_types` | Different |
//! | Both get the same operands on every path | `proof`, `reaching`, `addresses` | Different |
//! | Nothing else that the later side runs asserts more | `assumptions` | Different |
//! | Each local lives long enough | `lifetimes` | Different |
//! | What has changed its frame was allowed to, and each new function is like its caller | `frames`, `helpers` | Different |
//!
//! `functions` runs these steps. `forwarding` matches the calls of functions that were merged. `globals` decides what there is to prove of each change, and `settings` compares what
//! holds for a whole module.

mod addresses;
mod alias_types;
mod assumptions;
mod bodies;
mod divergence;
mod forwarding;
mod frames;
mod functions;
mod globals;
mod glue;
mod headers;
mod helpers;
mod lifetimes;
mod machine;
mod outcome;
mod product;
mod proof;
mod reaching;
mod refinement;
mod settings;
mod term;
mod unrolling;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::PoisonError;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::alias_types::MergedTypes;
use self::bodies::Bodies;
use self::frames::Rules;
use self::functions::{Prover, Replacement};
pub use self::outcome::{Cause, Discrepancy, Location, Outcome, Validated};
use super::changes::Changed;
use super::comparer::{Comparer, Correspondence};
use super::modules::Pair;
use crate::ir::Pointers;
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
    let judge = |index: usize| (index, globals::judge(&prover, &known.comparer(), changes[index]));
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
        forwardings: Default::default(),
        comdats: Default::default(),
    }
}

/// Proves the replacements that callers have taken for granted, and those that these proofs take for granted in turn.
fn merged_functions(prover: &Prover, known: &Correspondence) -> BTreeMap<Global, Result<(), Discrepancy>> {
    let (mut replaced, mut forwarded, mut proofs) = (BTreeSet::new(), FxHashSet::default(), BTreeMap::new());
    loop {
        let assumed = std::mem::take(&mut *prover.assumed.lock().unwrap_or_else(PoisonError::into_inner));
        let open: Vec<_> = assumed.into_iter().filter(|&replacement| replaced.insert(replacement)).collect();
        let assumed = std::mem::take(&mut *prover.forwardings.lock().unwrap_or_else(PoisonError::into_inner));
        let calls: Vec<_> = assumed.into_iter().filter(|forwarding| forwarded.insert(forwarding.clone())).collect();
        if open.is_empty() && calls.is_empty() {
            return proofs;
        }
        let placed = |old, new, proof: Result<(), Discrepancy>| {
            (old, proof.map_err(|it| it.at(Location::of(old), Location::of(new))))
        };
        let prove = |it: Replacement| placed(it.old, it.new, prover.prove_replacement(&known.comparer(), it));
        let calls = calls.par_iter().map(|it| placed(it.old, it.new, prover.prove_forwarding(&known.comparer(), it)));
        for (old, proof) in open.into_par_iter().map(prove).chain(calls).collect::<Vec<_>>() {
            let earlier = proofs.remove(&old).unwrap_or(Ok(()));
            proofs.insert(old, earlier.and(proof));
        }
    }
}
