//! Checks what it means that code runs in another frame than before, by the rules in [`legality`](crate::legality).

use std::cell::RefCell;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::headers;
use super::helpers::{self, HelperCall};
use super::machine::Machine;
use super::outcome::{Cause, Discrepancy};
use super::product::Product;
use super::refinement::{differs, is_hint};
use super::term::{FrameId, Point, Points, Term};
use crate::analysis::Site;
use crate::ir::{Call, Inst, InstData, Name, Op, Tail, Value};
use crate::legality::{Code, HostRules, Legality, Violation, is_tail_call, names_local_symbol};
use crate::pair::comparer::Comparer;

/// The rules of each module.
pub(super) struct Rules<'a> {
    pub before: Legality<'a>,
    pub after: Legality<'a>,
}

/// The operations of the earlier function that now run in one new frame, or in those that it calls, sorted.
#[derive(Clone, Default)]
struct Moved(Vec<Inst>);

impl Code for Moved {
    fn insts(&self) -> impl Iterator<Item = Inst> {
        self.0.iter().copied()
    }

    fn holds(&self, inst: Inst) -> bool {
        self.0.binary_search(&inst).is_ok()
    }
}

struct Frames<'a> {
    same: &'a Comparer<'a>,
    rules: &'a Rules<'a>,
    product: &'a Product<'a>,
    host: HostRules<'a>,
    fitting: RefCell<FxHashSet<CheckedCall>>,
}

/// A call of a new function that was checked to fit its host.
#[derive(PartialEq, Eq, Hash)]
struct CheckedCall {
    helper: Name,
    details: Call,
    has_handler: bool,
}

pub(super) fn check(same: &Comparer, rules: &Rules, product: &Product) -> Result<(), Discrepancy> {
    let function = product.old.machine.function(FrameId::OUTERMOST);
    let facts = rules.before.facts_of(function);
    let frames =
        Frames { same, rules, product, host: rules.before.host_with(function, &facts), fitting: RefCell::default() };
    let mut moved = SecondaryMap::<FrameId, Moved>::new();
    for points in product.matches.values().map(|found| found.points) {
        frames.operation(points).map_err(|discrepancy| product.place(discrepancy, points))?;
        let callers = product.new.machine.calls_above(points.new.frame).map(|call| call.frame);
        let around = [points.new.frame].into_iter().chain(callers).filter(|&frame| frame != FrameId::OUTERMOST);
        for frame in around.filter(|_| points.old.frame == FrameId::OUTERMOST) {
            moved[frame].0.push(points.old.inst);
        }
    }
    for (id, frame) in &product.new.machine.frames {
        let Some(call) = frame.call else { continue };
        moved[id].0.sort_unstable();
        let at_call = |discrepancy: Discrepancy| discrepancy.at(None, product.new.machine.location(call));
        frames.helper(id, call, &moved[id]).map_err(at_call)?;
    }
    if same.pair.shares_ids() {
        return Ok(());
    }
    for frame in product.old.machine.frames.values().skip(1) {
        let (inlined, host) = (&frame.body.function.header, &product.new.machine.function(FrameId::OUTERMOST).header);
        if let Some(attr) = headers::missing_demand(same, inlined, host) {
            let (name, attr) = (same.pair.before().name_text("@", inlined.name), same.pair.before().attr_text(attr));
            return illegal(format!("{name} was inlined, but this function lacks its `{attr}`"));
        }
    }
    if facts.returns_twice { slots_are_written_once(product) } else { Ok(()) }
}

/// A `longjmp` comes back with the slots as they are by then, along a path that the product does not have.
fn slots_are_written_once(product: &Product) -> Result<(), Discrepancy> {
    let (machine, mut writers) = (&product.new.machine, FxHashMap::default());
    let mut stores = product
        .new
        .slot_accesses
        .iter()
        .map(|it| &it.what)
        .filter(|it| matches!(machine.data(it.point).op, Op::Store(_)));
    match stores.find(|store| *writers.entry(store.part).or_insert(store.point) != store.point) {
        Some(store) => {
            Err(Discrepancy::new(Cause::Unmatched, "this writes a stack slot again, in a function that calls `setjmp`")
                .at(None, machine.location(store.point)))
        }
        None => Ok(()),
    }
}

fn illegal<T>(message: impl Into<String>) -> Result<T, Discrepancy> {
    Err(Discrepancy::new(Cause::Legality, message))
}

impl Frames<'_> {
    fn operation(&self, points: Points) -> Result<(), Discrepancy> {
        let (old, new) = (&self.product.old.machine, &self.product.new.machine);
        let (earlier, later) = (old.data(points.old), new.data(points.new));
        if earlier.op.call().is_some() {
            self.tail_marker(points)?;
        }
        let personality = |machine: &Machine, point: Point| machine.function(point.frame).header.personality;
        if (earlier.op.is_pad() || earlier.op == Op::Resume)
            && !self.same.optional_constants(personality(old, points.old), personality(new, points.new))
        {
            return differs(format!("this `{}` is under another personality", earlier.op.keyword()));
        }
        if points.old.frame != FrameId::OUTERMOST && !self.same.pair.shares_ids() {
            let reason = self.host.obstacle(earlier);
            reason.map_or(Ok(()), |it| illegal(format!("this `{}` was inlined, but {it}", earlier.op.keyword())))?;
        }
        let registers = |data: &InstData| data.operands.iter().filter(|it| it.is_register()).count();
        if registers(later) > registers(earlier) {
            let is_lifted = |index: usize| later.operands.get(index).is_some_and(|it| it.is_register());
            let mut lifts_fixed = false;
            self.host.fixed_operands(earlier, |index| lifts_fixed |= is_lifted(index));
            if lifts_fixed {
                let keyword = earlier.op.keyword();
                return illegal(format!(
                    "a constant of this `{keyword}` became a parameter, but a later stage may need it as a constant"
                ));
            }
        }
        Ok(())
    }

    /// `tail` says that the callee does not reach into the frame of its caller, and lets a cycle of calls take no stack.
    fn tail_marker(&self, points: Points) -> Result<(), Discrepancy> {
        let (old, new) = (&self.product.old.machine, &self.product.new.machine);
        let was_true = || {
            let mut calls = old.calls_above(points.old.frame).chain([points.old]);
            calls.all(|call| is_marked(old, call) || !may_reach_frame(old, call))
        };
        if is_marked(new, points.new) && !was_true() && may_reach_frame(new, points.new) {
            return differs("this call gains `tail`, but its callee may reach the locals of its function");
        }
        let must_stay = points.old.frame == FrameId::OUTERMOST && self.host.must_stay_tail_call(points.old.inst);
        let mut later_calls = new.calls_above(points.new.frame).chain([points.new]);
        if must_stay && !later_calls.all(|call| is_tail_call(new.function(call.frame), call.inst)) {
            return illegal("this tail call may lead back to its function, and now uses more stack each time");
        }
        Ok(())
    }

    fn helper(&self, frame: FrameId, call: Point, moved: &Moved) -> Result<(), Discrepancy> {
        let (same, new) = (self.same, &self.product.new.machine);
        let (pool, host, helper) = (same.pool, self.host.function, &new.function(frame).header);
        let name = || same.pair.after().name_text("@", helper.name);
        let Some(details_id) = new.data(call).op.call() else { return Ok(()) };
        let details = &pool[details_id];
        // Code that was inlined may have moved on, under the attributes of the function that it came from.
        let site = HelperCall {
            helper: new.function(frame),
            call: details,
            has_handler: new.handlers(call).next().is_some(),
            rules: self.host,
        };
        let checked = CheckedCall { helper: helper.name, details: details_id, has_handler: site.has_handler };
        if self.fitting.borrow_mut().insert(checked) {
            let mut homes = self.product.old.machine.frames.values().map(|frame| &frame.body.function.header);
            if !homes.any(|home| helpers::fits_host(same, home, site).is_ok()) {
                helpers::fits_host(same, &host.header, site)?;
            }
        }
        let data = new.data(call);
        if !data.flags.is_empty() || !pool[data.attachments].iter().all(|it| is_hint(same, it)) {
            return differs(format!("this call of {} asserts something by a flag or by metadata", name()));
        }
        if new.frames[frame].returns && [helper.attrs, details.fn_attrs].iter().any(|&it| pool.has_attr(it, "noreturn"))
        {
            return differs(format!("{} is `noreturn`, but returns", name()));
        }
        if details.tail.is_some_and(|tail| tail != Tail::Never) && may_reach_frame(new, call) {
            return differs(format!("this call is marked `tail`, but {} may reach the locals of its caller", name()));
        }
        if moved.0.is_empty() {
            return Ok(());
        }
        let code = new.function(frame);
        let constants = || code.all_insts().flat_map(|inst| &code[inst].operands).filter_map(|it| it.constant());
        let other_comdat = host.header.comdat.filter(|&comdat| helper.comdat != Some(comdat));
        if other_comdat.is_some_and(|comdat| names_local_symbol(same.pair.after(), comdat, constants())) {
            return illegal(format!("{} names a local symbol of its caller's comdat, but is not in that", name()));
        }
        let is_shared = || self.rules.after.callers(helper.name).len() > 1;
        self.host.judge_moved(moved, helper, is_shared).map_err(|violation| self.explain(violation, &name()))?;
        let keeps_norecurse = pool.has_attr(new.function(FrameId::OUTERMOST).header.attrs, "norecurse");
        if keeps_norecurse && self.host.loses_norecurse(&moved.0) && is_shared() {
            return illegal(format!(
                "the function is still `norecurse`, but the shared {} may be entered again",
                name()
            ));
        }
        Ok(())
    }

    fn explain(&self, Violation { reason, site }: Violation, helper: &str) -> Discrepancy {
        let Product { old, new, matches, .. } = self.product;
        let Site::Inst(inst) = site else {
            return Discrepancy::new(Cause::Legality, format!("the code that moved to {helper} {reason}"));
        };
        let point = Point { frame: FrameId::OUTERMOST, inst };
        let message = format!("this `{}` moved to {helper}, but {reason}", old.machine.data(point).op.keyword());
        let later = old.match_of(point).map(|id| new.machine.location(matches[id].points.new));
        Discrepancy::new(Cause::Legality, message).at(old.machine.location(point), later)
    }
}

fn is_marked(machine: &Machine, call: Point) -> bool {
    let tail = machine.data(call).op.call().and_then(|call| machine.module.document.pool[call].tail);
    matches!(tail, Some(Tail::May | Tail::Must))
}

/// Whether the callee of `call` might reach memory in the frame of its caller. A slot is reached only through an argument.
fn may_reach_frame(machine: &Machine, call: Point) -> bool {
    let (function, data) = (machine.function(call.frame), machine.data(call));
    let is_own_slot =
        |&it: &Value| matches!(machine.term(call.frame, it), Term::Address(part) if part.alloca.frame == call.frame);
    machine.frames[call.frame].has_locals
        || function.header.variadic
        || function.header.params.iter().any(|param| function.pool().has_attr(param.attrs, "byval"))
        || data.operands.iter().any(is_own_slot)
}
