//! Proves that two terms are equal wherever a pair uses them, by following both backwards to their definitions.
//!
//! A claim that comes up again along a loop is taken as proved: the induction is over the length of a run.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fault;
use super::machine::{Machine, Point, Term};
use super::pairing::{Pair, Product};
use super::reaching::Reaching;
use super::refinement::{self, OperandOrder};
use crate::syntax::Document;

/// That the old and the new term are equal at the start of a stretch.
type Claim = (u32, Term, Term);

/// In place of a stretch: wherever they are defined.
const EVERYWHERE: u32 = u32::MAX;

/// Terms that more edges assign are followed edge by edge, since each skip looks at all of those.
const MOST_ASSIGNMENTS: usize = 64;

pub(super) fn prove_operands(document: &Document, product: &Product) -> Result<(), Fault> {
    let (proved, objects, open, tried) = Default::default();
    let mut proof = Proof { document, product, reaching: OnceCell::new(), proved, objects, open, tried };
    for (index, pair) in product.pairs.iter().enumerate() {
        let mut holds = |swapped| proof.operands(index as u32, pair, swapped);
        let equal = match pair.order {
            OperandOrder::Same => holds(false),
            OperandOrder::Swapped => holds(true),
            OperandOrder::Either => holds(false) || holds(true),
        };
        if !equal {
            return Err(Fault::new("this instruction would get another value").at(pair.old));
        }
    }
    Ok(())
}

struct Proof<'a> {
    document: &'a Document,
    product: &'a Product<'a>,
    reaching: OnceCell<Reaching<'a>>,
    proved: FxHashSet<Claim>,
    /// The partner of each alloca, by side. Allocas may move, so they are paired at their first use.
    objects: [FxHashMap<Point, Point>; 2],
    open: Vec<Claim>,
    tried: Vec<Claim>,
}

impl Proof<'_> {
    fn operands(&mut self, index: u32, pair: &Pair, swapped: bool) -> bool {
        let product = self.product;
        let (old, new) = (&product.old.function(0)[pair.old].operands, &product.new.data(pair.new).operands);
        let all_raised = old.iter().enumerate().filter(|(_, old)| old.block().is_none()).all(|(position, &old)| {
            let new = new[if swapped { 1 - position } else { position }];
            self.raise(index, index, product.old.term(0, old), product.new.term(pair.new.frame, new))
        });
        let holds = all_raised && self.settle();
        for claim in self.tried.drain(..).filter(|_| !holds) {
            self.proved.remove(&claim);
        }
        self.open.clear();
        holds
    }

    fn settle(&mut self) -> bool {
        let product = self.product;
        while let Some((head, old, new)) = self.open.pop() {
            let assignments = [product.assignments(0, old), product.assignments(1, new)];
            let holds = if head == EVERYWHERE {
                assignments[0].iter().zip(assignments[1]).all(|(&(edge, old), &(_, new))| self.before(edge, old, new))
            } else {
                let value = |side: usize, edge: u32, unchanged: Term| {
                    let found = assignments[side].binary_search_by_key(&edge, |assignment| assignment.0);
                    found.map_or(unchanged, |index| assignments[side][index].1)
                };
                std::iter::successors(product.pairs[head as usize].last_edge, |&edge| {
                    product.edges[edge as usize].previous
                })
                .all(|edge| self.before(edge, value(0, edge, old), value(1, edge, new)))
            };
            if !holds {
                return false;
            }
        }
        true
    }

    /// Whether two terms may be equal where `edge` starts.
    fn before(&mut self, edge: u32, old: Term, new: Term) -> bool {
        match self.product.edges[edge as usize].from {
            Some(from) => self.raise(from, from + 1, old, new),
            None => self.decide(old, new) == Some(true),
        }
    }

    /// Whether the two are phis from one place in the file, which the very same edges assign. Then neither changes
    /// without the other, and only those edges need a look.
    fn change_together(&self, old: Term, new: Term) -> bool {
        let (Term::Result(old_phi), Term::Result(new_phi), product) = (old, new, self.product) else { return false };
        let source = product.new.frames[new_phi.frame as usize].code.source_of(new_phi.inst);
        let edges = |side, term| product.assignments(side, term).iter().map(|assignment| assignment.0);
        source == product.old.data(old_phi).origin.span() && edges(0, old).len() > 0 && edges(0, old).eq(edges(1, new))
    }

    /// Decides whether two terms are equal at `position` of the stretch that holds the pair `within`, or notes the claim.
    fn raise(&mut self, within: u32, position: u32, old: Term, new: Term) -> bool {
        if let Some(answer) = self.decide(old, new) {
            return answer;
        }
        let head = self.product.pairs[within as usize].head;
        // One of them is a phi or glue, which nothing in a stretch assigns; so it cannot follow a new result.
        let results = [self.old_pair(old), self.new_pair(new)].into_iter().flatten();
        if results.clone().any(|pair| (head..position).contains(&pair)) {
            return false;
        }
        if self.proved.contains(&(EVERYWHERE, old, new)) {
            return true;
        }
        let head = if self.change_together(old, new) {
            EVERYWHERE
        } else {
            let earlier = self.last_assignment(head, old, new, results.clone());
            if earlier != head && results.into_iter().any(|pair| self.product.pairs[pair as usize].head == earlier) {
                return false;
            }
            earlier
        };
        if self.proved.insert((head, old, new)) {
            self.open.push((head, old, new));
            self.tried.push((head, old, new));
        }
        true
    }

    /// The stretch that a claim at `head` may skip back to. `results` are the pairs that give its terms.
    fn last_assignment(&self, head: u32, old: Term, new: Term, results: impl Iterator<Item = u32> + Clone) -> u32 {
        let product = self.product;
        let (old, new) = (product.assignments(0, old), product.assignments(1, new));
        if old.len() + new.len() > MOST_ASSIGNMENTS {
            return head;
        }
        let entered = old.iter().chain(new).map(|&(edge, _)| product.edges[edge as usize].to);
        self.reaching.get_or_init(|| Reaching::of(product)).last_assignment(head, entered.chain(results))
    }

    fn old_pair(&self, term: Term) -> Option<u32> {
        if let Term::Result(point) = term { self.product.pair_of_old[point.inst] } else { None }
    }

    fn new_pair(&self, term: Term) -> Option<u32> {
        if let Term::Result(point) = term { self.product.new_pair(point) } else { None }
    }

    /// The answer, unless it depends on the path taken.
    fn decide(&mut self, old: Term, new: Term) -> Option<bool> {
        let product = self.product;
        let varies = |machine: &Machine, term, pair: Option<u32>| match term {
            Term::Result(point) => pair.is_none() && !machine.is_fixed_alloca(point),
            Term::Returned(..) | Term::Stored(..) => true,
            _ => false,
        };
        let pairs = (self.old_pair(old), self.new_pair(new));
        if varies(&product.old, old, pairs.0) || varies(&product.new, new, pairs.1) {
            return None;
        }
        Some(match (old, new) {
            (Term::Result(old), Term::Result(new)) if pairs == (None, None) => self.same_object(old, new),
            (Term::Result(_), Term::Result(_)) => pairs.0 == pairs.1,
            _ => old == new && old != Term::Undefined,
        })
    }

    fn same_object(&mut self, old: Point, new: Point) -> bool {
        let product = self.product;
        let alike = refinement::same_alloca(self.document, product.old.data(old), product.new.data(new));
        // A failed attempt at a commuting operation cannot leave a wrong partner: its operands are never pointers.
        alike && *self.objects[0].entry(old).or_insert(new) == new && *self.objects[1].entry(new).or_insert(old) == old
    }
}
