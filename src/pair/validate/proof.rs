//! Proves that the operations of each match get equal operands, by following both back to their definitions.
//!
//! A *claim* says that a term of the earlier side equals one of the later side at the start of a block of the product.
//! It holds if, for each edge into that block, the values that the edge gives the two terms are equal at the end of the
//! block before. That is either plain, as for two constants or for the results of one match, or it is another claim.
//! A claim that comes up again along a loop is taken as proved: the induction is over the length of a run.
//!
//! ```text
//! earlier                       later                          later, in @part
//!   %s = add %a, %b               call @part(%a, %b, %slot)      %t = add %0, %1
//!   ret %s                        %r = load %slot                store %t, %2
//!                                 ret %r
//! ```
//!
//! The two `ret`s need `%s` = `%r`. The edge between the `add`s and the `ret`s has the store and the load, and so
//! assigns `%t` to `%r`. What is left is `%s` = `%t`, and those are the results of one match.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assumptions;
use super::forwarding::{Argument, Forwarding};
use super::outcome::{Cause, Discrepancy};
use super::product::{EdgeId, MatchId, OnEdge, Product, Projection};
use super::reaching::Reaching;
use super::refinement::{self, OperandOrder};
use super::term::{Assumption, Point, Points, Term};
use crate::ir::ConstKind;
use crate::pair::comparer::{Comparer, all_pairs};
use crate::syntax::{Numbering, Printer};

/// Terms that more edges assign are followed edge by edge, since each skip looks at all of those.
const MOST_ASSIGNMENTS: usize = 64;

/// A term of each side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Terms {
    old: Term,
    new: Term,
}

/// That two terms are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Claim {
    terms: Terms,
    scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    /// At the start of the block with this head.
    Block(MatchId),
    /// Wherever they are defined. This is only tried for terms that the very same edges assign.
    Everywhere,
}

pub(super) struct Proof<'a> {
    same: &'a Comparer<'a>,
    product: &'a Product<'a>,
    reaching: OnceCell<Reaching<'a>>,
    /// The claims that are proved, or that are being proved.
    accepted: FxHashSet<Claim>,
    /// Those that the current goal has added.
    added: Vec<Claim>,
    open: Vec<Claim>,
    may_claim_everywhere: bool,
    /// The last two terms that turned out to differ.
    unequal: Option<Terms>,
    /// The later `alloca` of each earlier one. Allocas may move, so they are matched at their first use.
    pub locals: FxHashMap<Point, Point>,
    earlier_locals: FxHashMap<Point, Point>,
}

impl<'a> Proof<'a> {
    pub fn new(same: &'a Comparer<'a>, product: &'a Product<'a>) -> Self {
        let (reaching, accepted, added, open, unequal, locals, earlier_locals) = Default::default();
        Self {
            same,
            product,
            reaching,
            accepted,
            added,
            open,
            may_claim_everywhere: true,
            unequal,
            locals,
            earlier_locals,
        }
    }

    /// Proves that the operations of a match get the same operands.
    #[inline]
    pub fn operands(&mut self, id: MatchId, order: OperandOrder) -> Result<(), Discrepancy> {
        if order != OperandOrder::Swapped && self.attempt(|this| this.operands_in_order(id, order, false)) {
            return Ok(());
        }
        let in_order = self.unequal;
        if order.may_swap() && self.attempt(|this| this.operands_in_order(id, order, true)) {
            return Ok(());
        }
        let points = self.product.matches[id].points;
        let unequal = if order == OperandOrder::Swapped { self.unequal } else { in_order };
        Err(self.product.place(Discrepancy::new(Cause::Behaviour, self.describe(points, unequal)), points))
    }

    /// Proves that the later of two calls hands on the arguments of the earlier.
    pub fn forwarded(&mut self, id: MatchId, forwarding: &Forwarding) -> Result<(), Discrepancy> {
        let Product { old, new, matches, .. } = self.product;
        let points = matches[id].points;
        let term = |side: &Projection, call: Point, index: usize| {
            side.machine.term(call.frame, side.machine.data(call).operands[index])
        };
        let is_handed_on = |this: &mut Self, (place, argument): (usize, &Argument)| match *argument {
            Argument::Forwarded(index) => this.claim(
                id,
                id.as_u32(),
                Terms { old: term(old, points.old, index), new: term(new, points.new, place) },
            ),
            Argument::Constant(_) => true,
        };
        match self.attempt(|this| forwarding.arguments.iter().enumerate().all(|it| is_handed_on(this, it))) {
            true => Ok(()),
            false => {
                Err(self.product.place(Discrepancy::new(Cause::Behaviour, self.describe(points, self.unequal)), points))
            }
        }
    }

    /// Proves that the earlier side makes each assumption of the later, and that no slot is accessed while it is dead.
    pub fn edges(&mut self) -> Result<(), Discrepancy> {
        let Product { old, new, .. } = self.product;
        let fail =
            |cause, message: String, point| Err(Discrepancy::new(cause, message).at(None, new.machine.location(point)));
        for OnEdge { edge, what: assumption } in &new.assumptions {
            let first = old.assumptions.partition_point(|it| it.edge < *edge);
            let mut earlier = old.assumptions[first..].iter().take_while(|it| it.edge == *edge);
            if !earlier.any(|it| self.attempt(|this| this.same_assumption(*edge, &it.what, assumption)))
                && let Some(message) = assumptions::complaint(self.same, assumption.fact)
            {
                return fail(Cause::Attribute, message, assumption.point);
            }
        }
        for OnEdge { edge, what: access } in &new.slot_accesses {
            if !self.attempt(|this| this.before_edge(*edge, Terms { old: Term::Alive, new: access.liveness })) {
                return fail(Cause::Behaviour, "this accesses a stack slot outside its lifetime".into(), access.point);
            }
        }
        Ok(())
    }

    /// Proves the claims that `goal` makes. If they fail, all are forgotten.
    #[inline]
    fn attempt(&mut self, goal: impl Fn(&mut Self) -> bool) -> bool {
        // A claim for everywhere is quick, but says more than the goal needs.
        [true, false].into_iter().any(|may_claim_everywhere| {
            self.may_claim_everywhere = may_claim_everywhere;
            let holds = goal(self) && self.prove_open_claims();
            for claim in self.added.drain(..).filter(|_| !holds) {
                self.accepted.remove(&claim);
            }
            self.open.clear();
            holds
        })
    }

    #[inline]
    fn operands_in_order(&mut self, id: MatchId, order: OperandOrder, swapped: bool) -> bool {
        let (product, points) = (self.product, self.product.matches[id].points);
        let (old, new) = (product.old.machine.data(points.old), product.new.machine.data(points.new));
        let count = if order == OperandOrder::BaseOnly { 1 } else { old.operands.len() };
        // A call may have become an `invoke`, which has its targets before its callee.
        let (callee, address) = (old.op.call().map(|_| count - 1), old.address_index());
        (0..count).filter(|&index| old.operands[index].block().is_none()).all(|index| {
            let is_callee = callee == Some(index);
            let partner = match () {
                () if is_callee => new.operands.len() - 1,
                () if swapped => 1 - index,
                () => index,
            };
            let old = product.old.machine.term(points.old.frame, old.operands[index]);
            match (old, product.new.machine.term(points.new.frame, new.operands[partner])) {
                (Term::Const(old), Term::Const(new)) if is_callee && self.same.callees(old, new) => true,
                (old, new) if address == Some(index) => {
                    self.bases(Terms { old, new }).is_some_and(|terms| self.claim(id, id.as_u32(), terms))
                }
                (old, new) => self.claim(id, id.as_u32(), Terms { old, new }),
            }
        })
    }

    /// What must be equal for two addresses to be. Two field addresses must add the same offset.
    #[inline]
    fn bases(&mut self, addresses: Terms) -> Option<Terms> {
        let (before, after) = (&self.product.old.machine, &self.product.new.machine);
        let Some((old, new)) = before.field_address_of(addresses.old).zip(after.field_address_of(addresses.new)) else {
            return Some(addresses);
        };
        self.bases_of(Points { old, new })
    }

    /// The pointers of two field addresses, if both add the same offset.
    fn bases_of(&mut self, Points { old, new }: Points) -> Option<Terms> {
        let (before, after) = (&self.product.old.machine, &self.product.new.machine);
        let addresses = Terms { old: Term::Result(old), new: Term::Result(new) };
        let both = self.product.operations(Points { old, new });
        let adds_the_same = match refinement::refines(self.same, both, None) {
            Ok(OperandOrder::BaseOnly) => true,
            Ok(_) => all_pairs(&both.old.data.operands[1..], &both.new.data.operands[1..], |&old, &new| {
                old.constant().zip(new.constant()).is_some_and(|(old, new)| self.same.constants(old, new))
            }),
            Err(_) => false,
        };
        let (old, new) =
            (before.term(old.frame, both.old.data.operands[0]), after.term(new.frame, both.new.data.operands[0]));
        (adds_the_same || self.differ(addresses)).then_some(Terms { old, new })
    }

    fn same_assumption(&mut self, edge: EdgeId, old: &Assumption, new: &Assumption) -> bool {
        let mut operands = old.operands.iter().zip(&new.operands);
        assumptions::implies(self.same, old.fact, new.fact)
            && operands.all(|(&old, &new)| self.before_edge(edge, Terms { old, new }))
    }

    fn prove_open_claims(&mut self) -> bool {
        let product = self.product;
        while let Some(Claim { terms, scope }) = self.open.pop() {
            let (old, new) = (product.old.assignments(terms.old), product.new.assignments(terms.new));
            let after = |assignments: &[OnEdge<Term>], edge, unchanged| {
                let found = assignments.binary_search_by_key(&edge, |assignment| assignment.edge);
                found.map_or(unchanged, |index| assignments[index].what)
            };
            let mut holds_on = |edge| {
                self.before_edge(edge, Terms { old: after(old, edge, terms.old), new: after(new, edge, terms.new) })
            };
            let holds = match scope {
                Scope::Everywhere => old.iter().all(|assignment| holds_on(assignment.edge)),
                Scope::Block(head) => product.edges_into(head).all(holds_on),
            };
            if !holds {
                return false;
            }
        }
        true
    }

    /// Like [`claim`](Self::claim), where `edge` starts.
    fn before_edge(&mut self, edge: EdgeId, terms: Terms) -> bool {
        match self.product.edges[edge].from {
            Some(from) => self.claim(from, from.as_u32() + 1, terms),
            // A slot that was never written holds no value in particular, so any will do in its place.
            None => matches!(terms.old, Term::Content(_)) || self.decide(terms).unwrap_or_else(|| self.differ(terms)),
        }
    }

    /// Says whether two terms may be equal, in the block of `within` and before the match with the number `position`.
    /// If that depends on the path to the block, it opens a claim.
    #[inline]
    fn claim(&mut self, within: MatchId, position: u32, terms: Terms) -> bool {
        self.decide(terms).unwrap_or_else(|| self.open_claim(within, position, terms))
    }

    fn open_claim(&mut self, within: MatchId, position: u32, terms: Terms) -> bool {
        let Product { old, new, matches, .. } = self.product;
        if self.accepted.contains(&Claim { terms, scope: Scope::Everywhere }) {
            return true;
        }
        // One of the terms is assigned only on edges, so it cannot equal a result that is newer than the last edge.
        let head = matches[within].head;
        let results = [match_giving(old, terms.old), match_giving(new, terms.new)].into_iter().flatten();
        if results.clone().any(|id| (head.as_u32()..position).contains(&id.as_u32())) {
            return self.differ(terms);
        }
        let scope = if self.may_claim_everywhere && self.change_together(terms) {
            Scope::Everywhere
        } else {
            let earlier = self.last_assignment(head, terms, results.clone());
            if earlier != head && results.into_iter().any(|id| matches[id].head == earlier) {
                return self.differ(terms);
            }
            Scope::Block(earlier)
        };
        let claim = Claim { terms, scope };
        if self.accepted.insert(claim) {
            self.open.push(claim);
            self.added.push(claim);
        }
        true
    }

    /// Whether the very same edges assign both terms. Then neither changes without the other.
    fn change_together(&self, terms: Terms) -> bool {
        let (old, new) = (self.product.old.assignments(terms.old), self.product.new.assignments(terms.new));
        !old.is_empty() && old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old.edge == new.edge)
    }

    /// The head of the block that a claim at `head` may skip back to. `results` are the matches that give its terms.
    fn last_assignment(&self, head: MatchId, terms: Terms, results: impl Iterator<Item = MatchId> + Clone) -> MatchId {
        let product = self.product;
        let (old, new) = (product.old.assignments(terms.old), product.new.assignments(terms.new));
        let entered = old.iter().chain(new).map(|assignment| product.edges[assignment.edge].to);
        if old.len() + new.len() > MOST_ASSIGNMENTS || entered.clone().any(|to| to == head) {
            return head;
        }
        self.reaching.get_or_init(|| Reaching::of(product)).last_assignment(head, entered.chain(results))
    }

    /// Whether two terms are equal, unless that depends on the path taken.
    #[inline]
    fn decide(&mut self, terms: Terms) -> Option<bool> {
        let Product { old: before, new: after, .. } = self.product;
        let matches = (match_giving(before, terms.old), match_giving(after, terms.new));
        let varies = |side: &Projection, term, id: Option<MatchId>| match term {
            Term::Result(point) => {
                id.is_none() && !side.machine.data(point).is_fixed_alloca() && !side.machine.is_invariant_address(point)
            }
            Term::Returned { .. } | Term::Content(_) | Term::Liveness(_) => true,
            _ => false,
        };
        let are_equal = match (terms.old, terms.new) {
            (Term::Undefined, Term::Const(new)) => self.same.pool[new].kind != ConstKind::Poison,
            (Term::Undefined, _) => true,
            _ if varies(before, terms.old, matches.0) || varies(after, terms.new, matches.1) => return None,
            (Term::Result(old), Term::Result(new))
                if before.machine.is_invariant_address(old) || after.machine.is_invariant_address(new) =>
            {
                before.machine.is_invariant_address(old)
                    && after.machine.is_invariant_address(new)
                    && self.bases_of(Points { old, new }).and_then(|bases| self.decide(bases)) == Some(true)
            }
            (Term::Result(old), Term::Result(new)) if matches == (None, None) => self.same_local(Points { old, new }),
            (Term::Result(_), Term::Result(_)) => matches.0 == matches.1,
            (Term::Const(old), Term::Const(new)) => self.same.constants(old, new),
            (Term::Md(old), Term::Md(new)) => self.same.nodes(old, new),
            (Term::Param(old), Term::Param(new)) => old == new,
            (Term::Alive, Term::Allocated(slot)) => !after.machine.started.contains(&slot),
            (Term::Alive, new) => new == Term::Alive,
            _ => false,
        };
        Some(are_equal || self.differ(terms))
    }

    fn differ(&mut self, terms: Terms) -> bool {
        self.unequal = Some(terms);
        false
    }

    fn same_local(&mut self, points: Points) -> bool {
        let Points { old, new } = points;
        match (self.locals.get(&old), self.earlier_locals.get(&new)) {
            (None, None) if refinement::same_alloca(self.same, self.product.operations(points)) => {
                self.locals.insert(old, new);
                self.earlier_locals.insert(new, old);
                true
            }
            (partner, _) => partner == Some(&new),
        }
    }

    /// Says how the operands of a match differ.
    fn describe(&self, points: Points, unequal: Option<Terms>) -> String {
        let Product { old, new, .. } = self.product;
        let keyword = old.machine.data(points.old).op.keyword();
        match unequal.map(|terms| (name_of(old, terms.old), name_of(new, terms.new), terms.new)) {
            Some((Some(old), Some(new), _)) if old != new => format!("this `{keyword}` gets {new} where it got {old}"),
            Some((Some(old), None, Term::Undefined | Term::Content(_) | Term::Returned { .. })) => {
                format!("this `{keyword}` gets an undefined value where it got {old}")
            }
            Some((Some(old), ..)) => format!("this `{keyword}` gets another value in place of {old}"),
            _ => format!("this `{keyword}` gets another value"),
        }
    }
}

/// The match whose result `term` is.
#[inline]
fn match_giving(side: &Projection, term: Term) -> Option<MatchId> {
    if let Term::Result(point) = term { side.match_of(point) } else { None }
}

/// How the text spells a term, if it does.
fn name_of(side: &Projection, term: Term) -> Option<String> {
    let (frame, value) = term.definition()?;
    let printer = Printer::new(side.machine.module.document, side.machine.function(frame), Numbering::AsInFile);
    Some(printer.value(value))
}
