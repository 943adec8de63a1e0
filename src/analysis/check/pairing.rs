//! Walks both sides in step, and pairs each real instruction with exactly one of the other side.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::machine::{Code, Machine, Point, Term};
use super::refinement::{self, OperandOrder};
use super::{Fault, proof};
use crate::ir::{Block, Inst, Name};
use crate::syntax::Document;

/// The two sides as one graph. A node is a stretch of pairs along which nothing is assigned but their results.
pub(super) struct Product<'a> {
    pub old: Machine<'a>,
    pub new: Machine<'a>,
    /// In the order of the walk, so that a stretch is a range.
    pub pairs: Vec<Pair>,
    pub pair_of_old: SecondaryMap<Inst, Option<u32>>,
    pub pair_of_new: Vec<SecondaryMap<Inst, Option<u32>>>,
    pub edges: Vec<Edge>,
    /// On the old side and on the new: the edges that assign each term, in ascending order, and what they assign.
    pub assigned: [FxHashMap<Term, Assignments>; 2],
}

type Assignments = SmallVec<[(u32, Term); 2]>;

pub(super) struct Pair {
    pub old: Inst,
    pub new: Point,
    pub order: OperandOrder,
    /// The first pair of the stretch.
    pub head: u32,
    /// At the head of a stretch, the last edge into it.
    pub last_edge: Option<u32>,
}

pub(super) struct Edge {
    /// The head of the stretch that it enters.
    pub to: u32,
    /// The last pair before it, unless it is the function's start.
    pub from: Option<u32>,
    /// The edge into the same stretch that was found before.
    pub previous: Option<u32>,
}

pub(super) fn compare(document: &Document, old: &Code, new: &Code, added: &FxHashMap<Name, Code>) -> Result<(), Fault> {
    refinement::same_header(&old.function.header, &new.function.header, &document.pool)?;
    let mut product = Product {
        old: Machine::new(old, None),
        new: Machine::new(new, Some(added)),
        pairs: Vec::with_capacity(old.function.inst_capacity()),
        pair_of_old: SecondaryMap::with_capacity(old.function.inst_capacity()),
        pair_of_new: Vec::new(),
        edges: Vec::new(),
        assigned: Default::default(),
    };
    product.walk(document)?;
    for frame in &product.new.frames {
        if let Some(call) = frame.call {
            refinement::fits_host(document, &frame.code.function, product.new.data(call), &old.function.header)?;
        }
    }
    proof::prove_operands(document, &product)
}

impl Product<'_> {
    fn walk(&mut self, document: &Document) -> Result<(), Fault> {
        let mut branches = Vec::<(u32, Block, Block)>::new();
        self.follow(document, None, (self.old.start(0)?, self.new.start(0)?), &mut branches)?;
        while let Some((from, old_target, new_target)) = branches.pop() {
            let Pair { old, new, .. } = self.pairs[from as usize];
            let points = (self.old.jump(Point { frame: 0, inst: old }, old_target)?, self.new.jump(new, new_target)?);
            self.follow(document, Some(from), points, &mut branches).map_err(|fault| fault.at(old))?;
        }
        Ok(())
    }

    /// Pairs instructions up to a terminator, or to a pair that is known.
    fn follow(
        &mut self,
        document: &Document,
        mut from: Option<u32>,
        mut points: (Point, Point),
        branches: &mut Vec<(u32, Block, Block)>,
    ) -> Result<(), Fault> {
        loop {
            let Some((old, new)) = self.next_real(document, points)? else {
                self.old.effects.clear();
                self.new.effects.clear();
                return Ok(());
            };
            let known = self.pair_of_old[old.inst];
            if known != self.new_pair(new) {
                return Err(Fault::new("control reaches other code than before").at(old.inst));
            }
            let index = known.unwrap_or(self.pairs.len() as u32);
            if known.is_none() {
                let order = refinement::refines(
                    document,
                    (self.old.function(0), old.inst),
                    (self.new.function(new.frame), new.inst),
                );
                self.pairs.push(Pair {
                    old: old.inst,
                    new,
                    order: order.map_err(|fault| fault.at(old.inst))?,
                    head: index,
                    last_edge: None,
                });
                self.pair_of_new.resize(self.new.frames.len(), SecondaryMap::new());
                (self.pair_of_old[old.inst], self.pair_of_new[new.frame as usize][new.inst]) =
                    (Some(index), Some(index));
            }
            self.connect(from, index, known.is_some())?;
            let (old_data, new_data) = (self.old.data(old), self.new.data(new));
            if known.is_none() && old_data.op.is_terminator() {
                branches.extend(old_data.targets().zip(new_data.targets()).map(|(old, new)| (index, old, new)));
            }
            if known.is_some() || old_data.op.is_terminator() {
                return Ok(());
            }
            (from, points) = (Some(index), (self.old.after(old)?, self.new.after(new)?));
        }
    }

    /// The next real instruction of each side. An `llvm.assume` of the old side may be gone.
    fn next_real(
        &mut self,
        document: &Document,
        (mut old, new): (Point, Point),
    ) -> Result<Option<(Point, Point)>, Fault> {
        let new = self.new.run(new).map_err(|fault| fault.at(old.inst))?;
        let assumes = |machine: &Machine, point| machine.data(point).intrinsic(&document.pool) == Some("assume");
        loop {
            match (self.old.run(old)?, new) {
                (Some(found), _)
                    if assumes(&self.old, found) && !new.is_some_and(|new| self.keeps_assumption(found, new)) =>
                {
                    old = self.old.after(found)?;
                }
                (Some(old), Some(new)) => return Ok(Some((old, new))),
                (None, None) => return Ok(None),
                _ => return Err(Fault::new("only one side loops without end").at(old.inst)),
            }
        }
    }

    /// Whether `new` is the assumption `old`, and not a later one. If this errs, the proof of its operands fails.
    fn keeps_assumption(&self, old: Point, new: Point) -> bool {
        self.old.data(old).callee() == self.new.data(new).callee()
            && self.new.frames[new.frame as usize].code.source_of(new.inst) == self.old.data(old).origin.span()
    }

    /// The edges that assign `term` on one side, with their values.
    pub fn assignments(&self, side: usize, term: Term) -> &[(u32, Term)] {
        self.assigned[side].get(&term).map_or(&[], SmallVec::as_slice)
    }

    pub fn new_pair(&self, point: Point) -> Option<u32> {
        self.pair_of_new.get(point.frame as usize)?[point.inst]
    }

    fn connect(&mut self, from: Option<u32>, to: u32, is_join: bool) -> Result<(), Fault> {
        let function = self.old.function(0);
        let block_of = |pair: u32| function.block_of(self.pairs[pair as usize].old);
        let is_quiet = self.old.effects.is_empty() && self.new.effects.is_empty();
        let runs_on =
            |&from: &u32| block_of(from) == block_of(to) && !function[self.pairs[from as usize].old].op.is_terminator();
        if let Some(from) = from.filter(runs_on).filter(|_| is_quiet && !is_join) {
            self.pairs[to as usize].head = self.pairs[from as usize].head;
            return Ok(());
        }
        if self.pairs[to as usize].head != to {
            return Err(Fault::new("control enters the middle of a block"));
        }
        let edge = self.edges.len() as u32;
        self.edges.push(Edge { to, from, previous: self.pairs[to as usize].last_edge.replace(edge) });
        for (assigned, machine) in self.assigned.iter_mut().zip([&mut self.old, &mut self.new]) {
            // Draining a table that was once large would take as long at every later edge.
            for (target, value) in std::mem::take(&mut machine.effects) {
                assigned.entry(target).or_default().push((edge, value));
            }
        }
        Ok(())
    }
}
