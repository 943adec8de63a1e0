//! Walks both sides in step, and matches each operation with exactly one of the other side.
//!
//! The result is their *product*: one control-flow graph whose nodes are matches. A block of the product is a run of
//! matches along which nothing is assigned but their results. All that the [machines](super::machine) do between two
//! operations lies on the edges.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::forwarding::Forwarding;
use super::machine::{Inlining, Machine};
use super::outcome::{Cause, Discrepancy};
use super::refinement::{self, Operations};
use super::term::{Assumption, FrameId, LifeEvent, Point, Points, SlotAccess, Term};
use crate::analysis::call_has_attr;
use crate::ir::{Block, Inst, InstData, Op};
use crate::pair::comparer::Comparer;
use crate::syntax::Global;

/// Matches are numbered in the order of the walk, so that a block of the product is a range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct MatchId(u32);
entity_impl!(MatchId);

impl MatchId {
    pub const FIRST: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct EdgeId(u32);
entity_impl!(EdgeId);

/// Two operations of one kind that always run at the same time.
pub(super) struct Match {
    pub points: Points,
    /// The first match of its block.
    pub head: MatchId,
    /// At the head of a block, the last edge into it.
    last_edge: PackedOption<EdgeId>,
}

pub(super) struct Edge {
    /// The last match before it, unless it is the start of the function.
    pub from: Option<MatchId>,
    /// The head of the block that it enters.
    pub to: MatchId,
    /// The edge into the same block that was found before.
    previous: PackedOption<EdgeId>,
}

/// Something that happens on an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct OnEdge<T> {
    pub edge: EdgeId,
    pub what: T,
}

/// One side of the product. Its lists are in the order of the edges.
pub(super) struct Projection<'a> {
    pub machine: Machine<'a>,
    matches: SecondaryMap<FrameId, SecondaryMap<Inst, PackedOption<MatchId>>>,
    assignments: FxHashMap<Term, SmallVec<[OnEdge<Term>; 2]>>,
    /// By the `alloca` of each local.
    pub life_events: FxHashMap<Point, SmallVec<[OnEdge<LifeEvent>; 4]>>,
    pub assumptions: Vec<OnEdge<Assumption>>,
    pub slot_accesses: Vec<OnEdge<SlotAccess>>,
}

pub(super) struct Product<'a> {
    pub old: Projection<'a>,
    pub new: Projection<'a>,
    pub matches: PrimaryMap<MatchId, Match>,
    pub edges: PrimaryMap<EdgeId, Edge>,
    /// Where a path comes to operations that do not match. If none does, the two sides line up.
    pub divergences: Vec<Points>,
    /// The matches of two calls whose callees differ, since the earlier was merged into the later.
    pub forwardings: FxHashMap<MatchId, Forwarding>,
}

/// A way out of a match that the walk has yet to take.
struct Branch {
    from: MatchId,
    to: Destination,
}

enum Destination {
    Blocks {
        old: Block,
        new: Block,
    },
    /// The pads of two `invoke`s.
    Handlers(Points),
}

impl<'a> Product<'a> {
    pub fn new(same: &Comparer, old: Machine<'a>, new: Machine<'a>) -> Result<Self, Discrepancy> {
        let start = Points { old: old.start(FrameId::OUTERMOST), new: new.start(FrameId::OUTERMOST) };
        let matches = PrimaryMap::with_capacity(old.function(FrameId::OUTERMOST).inst_capacity());
        let (old, new) = (Projection::new(old), Projection::new(new));
        let (edges, divergences, forwardings) = Default::default();
        let mut product = Self { old, new, matches, edges, divergences, forwardings };
        let mut branches = Vec::new();
        product.walk(same, None, start, &mut branches)?;
        while let Some(Branch { from, to }) = branches.pop() {
            let (at, before, after) =
                (product.matches[from].points, &mut product.old.machine, &mut product.new.machine);
            let next = match to {
                Destination::Blocks { old, new } => {
                    Points { old: before.jump(at.old, old), new: after.jump(at.new, new) }
                }
                Destination::Handlers(it) => {
                    Points { old: before.unwind(at.old, it.old), new: after.unwind(at.new, it.new) }
                }
            };
            product.walk(same, Some(from), next, &mut branches)?;
        }
        Ok(product)
    }

    /// The edges into the block that starts at `head`.
    pub fn edges_into(&self, head: MatchId) -> impl Iterator<Item = EdgeId> {
        std::iter::successors(self.matches[head].last_edge.expand(), |&edge| self.edges[edge].previous.expand())
    }

    #[inline]
    pub fn operations(&self, points: Points) -> Operations<'_> {
        Operations { old: self.old.machine.at(points.old), new: self.new.machine.at(points.new) }
    }

    /// Gives `discrepancy` the places that it does not have yet.
    pub fn place(&self, discrepancy: Discrepancy, points: Points) -> Discrepancy {
        discrepancy.at(self.old.machine.location(points.old), self.new.machine.location(points.new))
    }

    /// Matches operations up to a terminator, to a match that is known, or to a divergence.
    fn walk(
        &mut self,
        same: &Comparer,
        mut from: Option<MatchId>,
        mut next: Points,
        branches: &mut Vec<Branch>,
    ) -> Result<(), Discrepancy> {
        let mut has_branched = true;
        while let Some(points) = self.next_operations(same, next)? {
            let (old, new) = (self.old.machine.data(points.old), self.new.machine.data(points.new));
            let known = self.old.match_of(points.old);
            let forwarding = Forwarding::guess(same, &self.old.machine, &self.new.machine, points);
            let are_alike = || forwarding.is_some() || refinement::are_alike(same, old, new);
            let lines_up =
                known == self.new.match_of(points.new) && (known.is_some() || are_alike() && self.unwind_alike(points));
            let here = lines_up.then(|| known.unwrap_or_else(|| self.add_match(points)));
            let Some(here) = here.filter(|&here| self.connect(from, here, has_branched)) else {
                self.divergences.push(points);
                break;
            };
            if known.is_some() {
                break;
            }
            self.forwardings.extend(forwarding.map(|forwarding| (here, forwarding)));
            let waiting = branches.len();
            if may_unwind(old) {
                let handlers = self.old.machine.handlers(points.old).zip(self.new.machine.handlers(points.new));
                branches.extend(
                    handlers.map(|(old, new)| Branch { from: here, to: Destination::Handlers(Points { old, new }) }),
                );
            }
            if old.op.is_terminator() && !matches!(old.op, Op::Invoke(_)) {
                // The first target is taken first, so that differences are met much in the order of the text.
                let targets = old.targets().rev().zip(new.targets().rev());
                branches.extend(targets.map(|(old, new)| Branch { from: here, to: Destination::Blocks { old, new } }));
                break;
            }
            next = Points { old: self.old.machine.proceed(points.old), new: self.new.machine.proceed(points.new) };
            (from, has_branched) = (Some(here), branches.len() > waiting);
        }
        for machine in [&mut self.old.machine, &mut self.new.machine] {
            if !machine.effects.is_empty() {
                machine.effects = Default::default();
            }
        }
        Ok(())
    }

    /// Runs both sides to their next operations, following each call that only one side makes. There are none if both
    /// loop without end.
    #[inline]
    fn next_operations(&mut self, same: &Comparer, mut next: Points) -> Result<Option<Points>, Discrepancy> {
        let (old, new) = (&mut self.old.machine, &mut self.new.machine);
        old.begin_run();
        new.begin_run();
        let mut old_point = old.run(next.old).map_err(|stuck| stuck.in_before(old))?;
        let mut new_point = new.run(next.new).map_err(|stuck| stuck.in_after(new))?;
        loop {
            let callee = |machine: &Machine, point: Option<Point>| machine.data(point?).callee()?.constant();
            let is_same_call = |old: &Machine, new: &Machine| {
                let callees = callee(old, old_point).zip(callee(new, new_point));
                callees.is_some_and(|(old, new)| same.callees(old, new))
            };
            next = Points { old: old_point.unwrap_or(next.old), new: new_point.unwrap_or(next.new) };
            let new_helper = new_point.and_then(|point| followed(new, point, |call| new.module.helper(call)));
            let new_helper =
                new_helper.filter(|_| old_point.and_then(|_| Forwarding::guess(same, old, new, next)).is_none());
            // Between revisions, both sides follow an added function, since it may have been changed again.
            if let Some(helper) = new_helper.filter(|_| same.pair.shares_ids() || !is_same_call(old, new)) {
                let helper = new.module.callee(helper).map_err(|invalid| invalid.in_after())?;
                next.new = new.enter(next.new, helper).map_err(|stuck| stuck.in_after(new))?;
                // The inliner hands what was asserted of the arguments of its call on to the calls that it brings in.
                new.assume_arguments(next.new.frame);
                if !new.effects.assumptions.is_empty() {
                    old.assume_arguments(next.old.frame);
                }
                new_point = new.run(next.new).map_err(|stuck| stuck.in_after(new))?;
                continue;
            }
            let may_be_inlined = old.inlining == Inlining::Followed && !is_same_call(old, new);
            let inlined = |call: &InstData| {
                let document = old.module.document;
                let global = document.lookup(call.callee_name(same.pool).filter(|_| may_be_inlined)?)?;
                document.has_final_body(global).then_some(global)
            };
            let old_callee =
                old_point.and_then(|point| followed(old, point, |it| old.module.helper(it).or_else(|| inlined(it))));
            if let Some(callee) = old_callee {
                let callee = old.module.callee(callee).map_err(|invalid| invalid.in_before())?;
                next.old = old.enter(next.old, callee).map_err(|stuck| stuck.in_before(old))?;
                old_point = old.run(next.old).map_err(|stuck| stuck.in_before(old))?;
                continue;
            }
            return match (old_point, new_point) {
                (Some(_), Some(_)) => Ok(Some(next)),
                (None, None) => Ok(None),
                _ => Err(Discrepancy::new(Cause::Unmatched, "from here, only one of the two versions loops forever")
                    .at(old.location(next.old), new.location(next.new))),
            };
        }
    }

    /// Whether an exception from the two operations would come to as many `invoke`s on both sides.
    #[inline]
    fn unwind_alike(&self, points: Points) -> bool {
        let (old, new) = (&self.old.machine, &self.new.machine);
        !may_unwind(old.data(points.old))
            || old.handlers(points.old).count() == new.handlers(points.new).count()
            || call_has_attr(old.module.document, old.data(points.old), "nounwind")
    }

    fn add_match(&mut self, points: Points) -> MatchId {
        let id = self.matches.push(Match { points, head: self.matches.next_key(), last_edge: None.into() });
        // Nothing follows these, so one of them may answer to several of the other side.
        if !matches!(self.old.machine.data(points.old).op, Op::Ret | Op::Unreachable) {
            self.old.matches[points.old.frame][points.old.inst] = id.into();
            self.new.matches[points.new.frame][points.new.inst] = id.into();
        }
        id
    }

    /// Lets `to` go on with the block of `from`, or adds an edge. That fails if `to` is in the middle of a block.
    #[inline]
    fn connect(&mut self, from: Option<MatchId>, to: MatchId, has_branched: bool) -> bool {
        let is_next_in_block = |from: &MatchId| {
            let (above, here) = (self.matches[*from].points.old, self.matches[to].points.old);
            let function = self.old.machine.function(here.frame);
            above.frame == here.frame && function.block_of(above.inst) == function.block_of(here.inst)
        };
        let is_new = self.matches[to].head == to && self.matches[to].last_edge.is_none();
        let is_quiet = self.old.machine.effects.is_empty() && self.new.machine.effects.is_empty();
        if let Some(from) = from.filter(|_| is_new && is_quiet && !has_branched).filter(is_next_in_block) {
            self.matches[to].head = self.matches[from].head;
            return true;
        }
        if self.matches[to].head != to {
            return false;
        }
        let edge = self.edges.push(Edge { from, to, previous: self.matches[to].last_edge });
        self.matches[to].last_edge = edge.into();
        self.old.take_effects(edge);
        self.new.take_effects(edge);
        true
    }
}

#[inline]
fn may_unwind(data: &InstData) -> bool {
    matches!(data.op, Op::Call(_) | Op::Invoke(_) | Op::Resume)
}

/// The function that `find` names for the call at `point`, if the call can be followed as if it were inlined.
#[inline]
fn followed(machine: &Machine, point: Point, find: impl FnOnce(&InstData) -> Option<Global>) -> Option<Global> {
    let data = machine.data(point);
    let may_follow = matches!((data.op, machine.inlining), (Op::Call(_), _) | (Op::Invoke(_), Inlining::Followed));
    let callee = may_follow.then(|| find(data))??;
    let (document, header) = (machine.module.document, machine.module.document.header(callee)?);
    let is_copied = |attrs| document.pool.has_attr(attrs, "byval");
    let copies_nothing = !header.variadic && !header.params.iter().any(|param| is_copied(param.attrs));
    (copies_nothing && refinement::fits_callee(machine.at(point), header)).then_some(callee)
}

impl<'a> Projection<'a> {
    fn new(machine: Machine<'a>) -> Self {
        let (assignments, life_events, assumptions, slot_accesses) = Default::default();
        let mut matches = SecondaryMap::<_, SecondaryMap<_, _>>::new();
        matches[FrameId::OUTERMOST].resize(machine.function(FrameId::OUTERMOST).inst_capacity());
        Self { machine, matches, assignments, life_events, assumptions, slot_accesses }
    }

    #[inline]
    pub fn match_of(&self, point: Point) -> Option<MatchId> {
        self.matches[point.frame][point.inst].expand()
    }

    /// The edges that assign `term`, with the values that they give it.
    pub fn assignments(&self, term: Term) -> &[OnEdge<Term>] {
        self.assignments.get(&term).map_or(&[], SmallVec::as_slice)
    }

    /// The terms that some edge assigns to another.
    pub fn assigned_values(&self) -> impl Iterator<Item = Term> {
        self.assignments.values().flatten().map(|assignment| assignment.what)
    }

    fn take_effects(&mut self, edge: EdgeId) {
        let effects = &mut self.machine.effects;
        for (target, what) in effects.assigned.drain() {
            self.assignments.entry(target).or_default().push(OnEdge { edge, what });
        }
        // Draining a table that was once large would take as long at every later edge.
        effects.assigned.shrink_to(16);
        for (local, what) in effects.life_events.drain(..) {
            self.life_events.entry(local).or_default().push(OnEdge { edge, what });
        }
        self.assumptions.extend(effects.assumptions.drain(..).map(|what| OnEdge { edge, what }));
        self.slot_accesses.extend(effects.slot_accesses.drain(..).map(|what| OnEdge { edge, what }));
    }
}
