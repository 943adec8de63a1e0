//! What it means that the two sides come to operations that do not match.
//!
//! Mostly they just do not line up, and nothing can be said. But if both still have the same operations, then some path
//! has gone astray among them, and that is a difference.

use rustc_hash::FxHashMap;

use super::bodies::Bodies;
use super::machine::Machine;
use super::outcome::{Cause, Discrepancy};
use super::product::Product;
use super::refinement::{are_alike, fits_callee};
use super::term::{FrameId, Point, Points, Term};
use crate::ir::{CastOp, Function, Op};
use crate::pair::comparer::Comparer;
use crate::syntax::GlobalKind;

/// Calls of new functions that nest deeper than this are not counted.
const DEEPEST_CALL: usize = 16;

/// Only this many divergences are tried as the partner of each.
const MOST_CROSSINGS: usize = 64;

/// Explains a product that has divergences.
pub(super) fn explain(same: &Comparer, product: &Product) -> Discrepancy {
    let (old, new) = (&product.old.machine, &product.new.machine);
    let at = |it: &Points, cause, message: String| product.place(Discrepancy::new(cause, message), *it);
    let keywords = |it: &Points| (old.data(it.old).op.keyword(), new.data(it.new).op.keyword());
    let find = |test: &dyn Fn(&Points) -> bool| product.divergences.iter().find(|it| test(it));

    if let Some(found) = find(&|it| misuses_callee(new, it.new) && !misuses_callee(old, it.old)) {
        return at(found, Cause::Behaviour, "this call does not fit the type or the convention of its callee".into());
    }
    // A local that only one side takes for a slot may be a wrong guess at glue, and no difference.
    let may_be_wrong_guess =
        |it: &Points| (accesses_local(old, it.old) || accesses_local(new, it.new)) && !is_matched(product, it);
    if census(old) == census(new) && find(&may_be_wrong_guess).is_none() {
        if let Some(found) = find(&|it| goes_astray(same, product, it)) {
            let (expected, _) = keywords(found);
            return at(
                found,
                Cause::Behaviour,
                format!("this is reached on a path that earlier went to another `{expected}`"),
            );
        }
        let has_moved_code = new.frames.len() > 1;
        if let Some(found) = find(&|it| has_moved_code && may_be_glue(new.data(it.new).op)) {
            let (expected, extra) = keywords(found);
            return at(
                found,
                Cause::Behaviour,
                format!("this `{extra}` runs where the earlier code went on with `{expected}`"),
            );
        }
    }
    let first = &product.divergences[0];
    let message = match keywords(first) {
        (old, new) if old == new => format!("this `{new}` does not line up with the earlier one"),
        (old, new) => format!("this `{new}` stands where the earlier code has `{old}`"),
    };
    at(first, Cause::Unmatched, message)
}

/// Whether the instruction is a direct call of something that cannot be called like that.
fn misuses_callee(machine: &Machine, point: Point) -> bool {
    let document = machine.module.document;
    let callee = machine.data(point).callee_name(&document.pool).and_then(|name| document.lookup(name));
    callee.is_some_and(|callee| match document.kind(callee) {
        GlobalKind::Variable => {
            document.variable(callee).is_some_and(|it| document.pool.signature(it.value_type).is_none())
        }
        _ => document.header(callee).is_some_and(|header| !fits_callee(machine.at(point), header)),
    })
}

/// Whether one side comes to an operation that belongs to another path: one that is matched already, or one that another
/// divergence expects.
fn goes_astray(same: &Comparer, product: &Product, divergence: &Points) -> bool {
    let Product { old, new, divergences, .. } = product;
    let expects = |it: &Points, other: &Points| are_alike(same, old.machine.data(it.old), new.machine.data(other.new));
    let is_crossed = |other: &Points| expects(divergence, other) && expects(other, divergence);
    let returns = |machine: &Machine, point| matches!(machine.data(point).op, Op::Ret | Op::Unreachable);
    is_matched(product, divergence)
        || returns(&old.machine, divergence.old) != returns(&new.machine, divergence.new)
        || divergences.iter().take(MOST_CROSSINGS).any(is_crossed)
}

fn is_matched(product: &Product, points: &Points) -> bool {
    product.old.match_of(points.old).or(product.new.match_of(points.new)).is_some()
}

fn accesses_local(machine: &Machine, point: Point) -> bool {
    let (Op::Load(_) | Op::Store(_), [.., address]) = (machine.data(point).op, machine.data(point).operands.as_slice())
    else {
        return false;
    };
    matches!(machine.term(point.frame, *address), Term::Result(local) if machine.data(local).is_fixed_alloca())
}

/// Whether a rewrite that moves code may add or remove such an instruction.
fn may_be_glue(op: Op) -> bool {
    use Op::*;
    matches!(op, Br | Switch | Ret | Unreachable | Phi | Alloca { .. } | Load(_) | Store(_) | GetElementPtr { .. })
        || matches!(op, Cast(CastOp::BitCast) | ExtractValue(_) | InsertValue(_))
}

/// How many instructions of each kind a side has, glue aside, with the new functions that it calls.
fn census(machine: &Machine) -> FxHashMap<&'static str, usize> {
    let mut counts = FxHashMap::default();
    count(machine.module, machine.function(FrameId::OUTERMOST), 0, &mut counts, &mut (1 << 22));
    counts
}

fn count(
    module: &Bodies,
    function: &Function,
    depth: usize,
    counts: &mut FxHashMap<&'static str, usize>,
    budget: &mut usize,
) {
    for data in function.all_insts().map(|inst| &function[inst]).filter(|data| !may_be_glue(data.op)) {
        let helper = module.helper(data).filter(|_| depth < DEEPEST_CALL && *budget > 0);
        *budget = budget.saturating_sub(1);
        let is_silent = |name: &str| name.starts_with("lifetime.") || name == "assume";
        match helper.and_then(|helper| module.callee(helper).ok()) {
            Some(helper) => count(module, &helper.function, depth + 1, counts, budget),
            None if data.intrinsic(function.pool()).is_some_and(is_silent) => {}
            None => *counts.entry(data.op.keyword()).or_default() += 1,
        }
    }
}
