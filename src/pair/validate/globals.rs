//! What there is to prove of a global that has changed, come or gone.

use super::bodies::Invalid;
use super::functions::Prover;
use super::headers;
use super::outcome::{Cause, Discrepancy};
use crate::ir::{Attrs, Linkage, Name, Variable, VariableKind};
use crate::pair::changes::Changed;
use crate::pair::comparer::Comparer;
use crate::syntax::{Document, Global, GlobalKind};

pub(super) fn judge(prover: &Prover, same: &Comparer, changed: Changed) -> Result<(), Discrepancy> {
    let (before, after) = (same.pair.before(), same.pair.after());
    let unknown = |message| Err(Discrepancy::new(Cause::Unmatched, message));
    let (old, new) = match (changed.before, changed.after) {
        (Some(old), Some(new)) => (old, new),
        (Some(old), None) if !may_be_removed(before, old) => {
            return Err(Discrepancy::new(Cause::Behaviour, "it is gone, but other modules or the linker may use it"));
        }
        (Some(old), None) if leaves_comdat(prover, before, old) => {
            return Err(Discrepancy::new(
                Cause::Behaviour,
                "it is gone, but its comdat stays, and may be the copy that the linker keeps",
            ));
        }
        (None, Some(new)) => {
            if after.kind(new) == GlobalKind::Definition {
                prover.after.callee(new).map_err(Invalid::in_after)?;
            }
            return if may_be_added(prover, new) {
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
    linkage_of_definition(document, global).is_none_or(Linkage::is_discardable) && !acts_without_user(document, global)
}

/// Whether a global that is gone was a symbol of a comdat that has members left. The linker takes all of one module's
/// copy, and would then miss that symbol.
fn leaves_comdat(prover: &Prover, before: &Document, global: Global) -> bool {
    let after = prover.after.document;
    let remaining = || prover.comdats.get_or_init(|| after.globals().filter_map(|it| comdat(after, it)).collect());
    linkage_of_definition(before, global).is_some_and(|linkage| !linkage.is_local())
        && comdat(before, global).is_some_and(|comdat| remaining().contains(&comdat))
}

fn comdat(document: &Document, global: Global) -> Option<Name> {
    match document.kind(global) {
        GlobalKind::Variable => document.variable(global)?.comdat,
        _ => document.header(global)?.comdat,
    }
}

/// A new symbol could take the place of one in a library. The section of a function that is called is judged at its calls.
fn may_be_added(prover: &Prover, global: Global) -> bool {
    let document = prover.after.document;
    let is_only_placed = document.kind(global) == GlobalKind::Definition
        && document
            .header(global)
            .is_some_and(|it| it.section.is_some() && prover.rules.after.callers(it.name).is_empty());
    linkage_of_definition(document, global).is_none_or(Linkage::is_local)
        && !acts_without_user(document, global)
        && !is_only_placed
}

/// The loader runs the resolver of an ifunc, and reads sections such as `.init_array`. An attribute may name a section too.
fn acts_without_user(document: &Document, global: Global) -> bool {
    let acts = |it: &Variable| it.section.is_some() || it.attrs != Attrs::NONE || it.kind == VariableKind::IFunc;
    document.kind(global) == GlobalKind::Variable && document.variable(global).is_some_and(acts)
}

/// The linkage of a global, unless it is only declared.
fn linkage_of_definition(document: &Document, global: Global) -> Option<Linkage> {
    match document.kind(global) {
        GlobalKind::Variable => document.variable(global).filter(|it| it.value.is_some()).map(|it| it.linkage),
        GlobalKind::Definition => document.header(global).map(|header| header.linkage),
        GlobalKind::Declaration => None,
    }
}
