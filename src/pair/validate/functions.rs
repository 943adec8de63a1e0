//! Proves that the body of a later function does what that of an earlier one did.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashSet;

use super::addresses::Addresses;
use super::alias_types::MergedTypes;
use super::bodies::{Bodies, Body, Invalid};
use super::forwarding::Forwarding;
use super::frames::{self, Rules};
use super::glue::Glue;
use super::machine::{Inlining, Machine};
use super::outcome::{Cause, Discrepancy};
use super::product::Product;
use super::proof::Proof;
use super::refinement::{self, fits_callee};
use super::{assumptions, divergence, headers, lifetimes, unrolling};
use crate::ir::{Function, InstData, Name, Op, Value};
use crate::legality::{Reason, is_tail_call};
use crate::pair::comparer::Comparer;
use crate::syntax::Global;

/// The two modules of a pair, ready for proofs.
pub(super) struct Prover<'a> {
    pub before: Bodies<'a>,
    pub after: Bodies<'a>,
    pub rules: Rules<'a>,
    /// Without this, each alias tag must stay what it was.
    pub merged_types: Option<&'a MergedTypes>,
    /// The replacements that the proofs of callers have taken for granted.
    pub assumed: Mutex<BTreeSet<Replacement>>,
    /// The same for calls that go to a merged function.
    pub forwardings: Mutex<FxHashSet<Forwarding>>,
    /// The comdats that have a member in the later module.
    pub comdats: OnceLock<FxHashSet<Name>>,
}

/// A function that is gone or has become a thunk, and one that its callers call instead.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Replacement {
    pub old: Global,
    pub new: Global,
}

/// One guess at how the later function came from the earlier.
#[derive(Clone, Copy)]
struct Strategy {
    old: Glue,
    new: Glue,
    inlining: Inlining,
    addresses: Addresses,
}

const MOVED: Strategy =
    Strategy { old: Glue::None, new: Glue::AtCalls, inlining: Inlining::Ignored, addresses: Addresses::InPlace };

const EDITED: Strategy = Strategy { old: Glue::Inserted, new: Glue::Inserted, ..MOVED };

const UNOPTIMISED: Strategy = Strategy { old: Glue::AllLocals, new: Glue::AllLocals, ..MOVED };

const MERGED: Strategy = Strategy { new: Glue::None, addresses: Addresses::Invariant, ..MOVED };

const FOR_REVISIONS: &[Strategy] = &[Strategy { addresses: Addresses::Recomputed, ..EDITED }, EDITED];

const FOR_FILES: &[Strategy] = &[
    MOVED,
    Strategy { addresses: Addresses::Recomputed, ..MOVED },
    Strategy { new: Glue::None, ..MOVED },
    UNOPTIMISED,
    Strategy { inlining: Inlining::Followed, ..MOVED },
    Strategy { inlining: Inlining::Followed, ..UNOPTIMISED },
];

/// A proof that failed.
struct Failure {
    discrepancy: Discrepancy,
    progress: Progress,
}

/// How far a strategy got. The one that got furthest has the best account of what differs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    /// It matched this many operations, other than the addresses, loads and stores that another strategy runs through.
    Matched(usize),
    LinedUp,
}

impl Prover<'_> {
    /// Proves that `new` may stand for `old`, as far as their bodies go.
    pub fn prove(&self, same: &Comparer, old: &Body, new: &Body) -> Result<(), Discrepancy> {
        let mut best = None::<Failure>;
        let strategies = if same.pair.shares_ids() { FOR_REVISIONS } else { FOR_FILES };
        let merged = new.function.is_as_short_as_a_thunk().then_some(MERGED);
        for strategy in merged.into_iter().chain(strategies.iter().copied()) {
            let Err(failure) = self.attempt(&same.afresh(), old, new, strategy) else { return Ok(()) };
            if best.as_ref().is_none_or(|best| failure.progress > best.progress) {
                best = Some(failure);
            }
        }
        if self.proves_unrolled(same, old, new) {
            return Ok(());
        }
        match self.thunk_target(new).map(|target| self.forwards(same, old, new, target)) {
            Some(Ok(())) => Ok(()),
            Some(Err(discrepancy)) if discrepancy.cause != Cause::Unmatched => Err(discrepancy),
            _ => best.map_or(Ok(()), |failure| Err(failure.discrepancy)),
        }
    }

    /// Whether `new` has loops that were rolled, and is proved without them.
    fn proves_unrolled(&self, same: &Comparer, old: &Body, new: &Body) -> bool {
        // A loop also has its variables, which may be several times as many instructions as the code that it stands for.
        let limit = 16 * old.function.inst_capacity();
        let unrolled = |rules, body: &Body| {
            unrolling::unrolled(rules, &body.function, limit).map(|it| Body::imagined(body.global, Arc::new(it)))
        };
        unrolled(&self.rules.after, new).is_some_and(|new| {
            let strategy = Strategy { new: Glue::None, ..MOVED };
            self.attempt(&same.afresh(), unrolled(&self.rules.before, old).as_ref().unwrap_or(old), &new, strategy)
                .is_ok()
        })
    }

    /// Whether a call of the earlier function `old` may become a call of the later function `new`.
    ///
    /// If `old` was merged into `new`, that is reported once, as the result of `old`. So for its callers it is enough
    /// that the two are called alike, and line up.
    pub fn substitutes(&self, same: &Comparer, old: Global, new: Global) -> bool {
        let replacement = Replacement { old, new };
        let both = same.pair.before().header(old).zip(same.pair.after().header(new));
        if both.is_none_or(|(old, new)| headers::same_interface(same, old, new).is_err()) {
            return false;
        }
        let is_thunk = |global| self.after.callee(global).is_ok_and(|it| self.thunk_target(it) == Some(new));
        let proof = self.prove_replacement(same, replacement);
        let lines_up = !proof.as_ref().is_err_and(|discrepancy| discrepancy.cause == Cause::Unmatched);
        if lines_up && same.pair.successor(old).is_none_or(is_thunk) {
            self.assumed.lock().unwrap_or_else(PoisonError::into_inner).insert(replacement);
            return true;
        }
        proof.is_ok()
    }

    /// Proves that one function does what another did, with the very same instructions.
    pub fn prove_replacement(&self, same: &Comparer, replacement: Replacement) -> Result<(), Discrepancy> {
        let old = self.before.callee(replacement.old).map_err(Invalid::in_before)?;
        let new = self.after.callee(replacement.new).map_err(Invalid::in_after)?;
        let unmatched = || Discrepancy::new(Cause::Unmatched, "it does not line up with the function that replaces it");
        let (earlier, later) = (&old.function.header, &new.function.header);
        if earlier.params.len() != later.params.len()
            || old.function.all_insts().count() != new.function.all_insts().count()
        {
            return Err(unmatched());
        }
        let bodies = self.attempt(same, old, new, MOVED);
        let bodies = bodies.map_err(|it| if it.progress == Progress::LinedUp { it.discrepancy } else { unmatched() });
        let header =
            headers::same_interface(same, earlier, later).and_then(|()| headers::is_linked(same, earlier, later));
        headers::with_body(header, bodies)
    }

    fn attempt(&self, same: &Comparer, old: &Body, new: &Body, strategy: Strategy) -> Result<(), Failure> {
        let old = Machine::new(&self.before, old, strategy.old, strategy.inlining, strategy.addresses);
        let new = Machine::new(&self.after, new, strategy.new, strategy.inlining, strategy.addresses);
        let product = Product::new(same, old, new).map_err(|discrepancy| {
            let progress = if discrepancy.cause == Cause::Unmatched { Progress::Matched(0) } else { Progress::LinedUp };
            Failure { discrepancy, progress }
        })?;
        let lines_up = product.divergences.is_empty();
        let outcome = if lines_up { self.check(same, &product) } else { Err(divergence::explain(same, &product)) };
        let Err(mut discrepancy) = outcome else { return Ok(()) };
        // The inliner derives attributes and alias scopes from the call that it removes, in more ways than we follow.
        let has_inlined = strategy.inlining == Inlining::Followed && product.old.machine.frames.len() > 1;
        if has_inlined && discrepancy.cause == Cause::Attribute {
            discrepancy.cause = Cause::Unmatched;
        }
        let ops = product.matches.values().map(|found| product.old.machine.data(found.points.old).op);
        let is_in_every_strategy = |op: &Op| !matches!(op, Op::Load(_) | Op::Store(_) | Op::GetElementPtr { .. });
        let progress = match lines_up && discrepancy.cause != Cause::Unmatched {
            true => Progress::LinedUp,
            false => Progress::Matched(ops.filter(is_in_every_strategy).count()),
        };
        Err(Failure { discrepancy, progress })
    }

    /// Checks two sides that line up.
    fn check(&self, same: &Comparer, product: &Product) -> Result<(), Discrepancy> {
        let mut proof = Proof::new(same, product);
        for (id, found) in &product.matches {
            if let Some(forwarding) = product.forwardings.get(&id) {
                let both = product.operations(found.points);
                Forwarding::refines(same, both.old.data, both.new.data)
                    .map_err(|it| product.place(it, found.points))?;
                proof.forwarded(id, forwarding)?;
                continue;
            }
            let order = refinement::refines(same, product.operations(found.points), self.merged_types);
            proof.operands(id, order.map_err(|discrepancy| product.place(discrepancy, found.points))?)?;
        }
        proof.edges()?;
        // Our own rewrites take the scopes from the accesses where they must.
        if !same.pair.shares_ids() {
            assumptions::scopes_stay_in_loops(product)?;
        }
        lifetimes::check(product, &proof.locals)?;
        frames::check(same, &self.rules, product)?;
        if !product.forwardings.is_empty() {
            self.forwardings
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(product.forwardings.values().cloned());
        }
        Ok(())
    }

    /// Proves that a function which is gone did what its callers now have a merged function do.
    pub fn prove_forwarding(&self, same: &Comparer, forwarding: &Forwarding) -> Result<(), Discrepancy> {
        let old = self.before.callee(forwarding.old).map_err(Invalid::in_before)?;
        let thunk = forwarding.thunk(same, &old.function.header).expect("the guess has seen the merged function");
        self.prove(same, old, &thunk)
    }

    /// The function that a thunk hands all of its arguments to, and whose result it returns.
    fn thunk_target(&self, thunk: &Body) -> Option<Global> {
        let (function, document): (&Function, _) = (&thunk.function, self.after.document);
        let &[call, ret] = function.all_insts().take(3).collect::<Vec<_>>().as_slice() else { return None };
        let data: &InstData = &function[call];
        let target = document
            .lookup(data.callee_name(&document.pool)?)
            .filter(|&it| it != thunk.global && document.has_final_body(it))?;
        let (header, details) = (document.header(target)?, &document.pool[data.op.call()?]);
        let call_site = refinement::Operation { document, function, data, frame: 0, inlined_at: None };
        let says_as_callee = details.ret_attrs == header.ret_attrs
            && details.arg_attrs.iter().eq(header.params.iter().map(|param| &param.attrs))
            && document.pool[details.fn_attrs].iter().all(|attr| document.pool[header.attrs].contains(attr));
        let forwards = data.operands.iter().copied().eq(function.params().map(Value::from).chain(data.callee()))
            && function[ret].op == Op::Ret
            && function[ret].operands.iter().all(|&result| result == call.into());
        let is_plain = data.flags.is_empty() && document.pool[data.attachments].is_empty() && !header.variadic;
        (forwards && is_plain && says_as_callee && fits_callee(call_site, header)).then_some(target)
    }

    /// Proves that the body of `old` may be replaced by a `thunk` that calls `target`, which adds a frame around it.
    fn forwards(&self, same: &Comparer, old: &Body, thunk: &Body, target: Global) -> Result<(), Discrepancy> {
        self.prove_replacement(same, Replacement { old: old.global, new: target })?;
        let function = &old.function;
        let facts = self.rules.before.facts_of(function);
        let host = self.rules.before.host_with(function, &facts);
        let jumps = thunk.function.all_insts().next().is_some_and(|call| is_tail_call(&thunk.function, call));
        let obstacle = |inst| match host.obstacle(&function[inst]) {
            found @ Some(Reason::OwnFrame | Reason::UnknownIntrinsic) => found,
            _ => (!jumps && host.must_stay_tail_call(inst)).then_some(Reason::TailCall),
        };
        let Some((inst, reason)) = function.all_insts().find_map(|inst| Some((inst, obstacle(inst)?))) else {
            return Ok(());
        };
        let message = format!("the function is now a thunk, but this `{}` {reason}", function[inst].op.keyword());
        Err(Discrepancy::new(Cause::Legality, message).at(old.location(inst), None))
    }
}
