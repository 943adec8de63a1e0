//! Following control from one operation to the next.

use smallvec::SmallVec;

use super::state::{Machine, Stuck, stuck};
use crate::analysis::{Marker, marker};
use crate::ir::{Block, InstData, Op, Value};
use crate::pair::validate::outcome::Cause;
use crate::pair::validate::term::{Fact, LifeEvent, Point, Term};

const SCOPE_DECLARATION: &str = "experimental.noalias.scope.decl";

/// A phi with more edges than this is searched through a table.
const MANY_EDGES: usize = 16;

enum Step {
    Operation,
    Next,
    Jump(Block),
    Return(Point),
}

impl Machine<'_> {
    /// Runs from `point` to the next operation or call; to none, if a loop without operations never ends.
    #[inline]
    pub fn run(&mut self, mut point: Point) -> Result<Option<Point>, Stuck> {
        // After more jumps than there are blocks, the run is in a loop. That is endless if its state comes back.
        loop {
            point = match self.step(point)? {
                Step::Operation => return Ok(Some(point)),
                Step::Next => self.after(point),
                Step::Return(call) => self.proceed(call),
                Step::Jump(target) => {
                    self.jumps += 1;
                    let next = self.jump(point, target);
                    match &self.state_in_loop {
                        None if self.jumps > 2 * self.blocks => {
                            self.state_in_loop = Some((next, self.effects.assigned.clone()))
                        }
                        Some((seen, state)) if *seen == next && *state == self.effects.assigned => return Ok(None),
                        Some(_) if self.jumps > 8 * self.blocks => {
                            return stuck(
                                Cause::Unmatched,
                                "this loop has no effects, and is too long to follow",
                                point,
                            );
                        }
                        _ => {}
                    }
                    next
                }
            };
        }
    }

    #[inline]
    fn step(&mut self, point: Point) -> Result<Step, Stuck> {
        let (frame, data) = (&self.frames[point.frame], self.data(point));
        Ok(match (data.op, data.operands.as_slice()) {
            (Op::Debug(_), _) => Step::Next,
            (Op::Br, &[Value::Block(target)]) => Step::Jump(target),
            (Op::Br | Op::Switch, _) => self.known_target(point, data).map_or(Step::Operation, Step::Jump),
            (Op::Ret, _) if let Some(call) = frame.call => {
                self.leave(point, call)?;
                Step::Return(call)
            }
            (Op::Call(_), _) => self.call(point, data),
            (Op::Alloca { .. }, _) if data.is_fixed_alloca() => {
                self.allocate(point);
                Step::Next
            }
            (Op::Load(_) | Op::Store(_), &[.., address]) if !self.slots.is_empty() => {
                let Term::Address(part) = self.term(point.frame, address) else { return Ok(Step::Operation) };
                self.access(point, part)?;
                Step::Next
            }
            (Op::Select, _) if let Some(chosen) = self.chosen(point, data) => {
                if !data.flags.is_empty() {
                    self.assume(point, Fact::Flags(data.flags), [self.value(point, chosen)]);
                }
                Step::Next
            }
            (Op::InsertValue(_), _) if frame.packs_results && self.glue.packs(frame.body, point.inst) => Step::Next,
            _ if self.resolve(point, data) => Step::Next,
            (Op::GetElementPtr { .. }, _)
                if self.is_compared_at_accesses(point) || self.is_invariant_address(point) =>
            {
                Step::Next
            }
            _ => Step::Operation,
        })
    }

    /// Where a `br` or a `switch` goes, if its condition is a number.
    fn known_target(&self, point: Point, data: &InstData) -> Option<Block> {
        let Term::Const(condition) = self.value(point, data.operands[0]) else { return None };
        let number = self.function(point.frame).int_of(condition.into())?;
        if data.op == Op::Br {
            return data.operands[if number == 0 { 2 } else { 1 }].block();
        }
        let is_number = |value| self.function(point.frame).int_of(value).is_some();
        data.incoming().skip(1).all(|case| is_number(case.0)).then_some(())?;
        let case = data.incoming().skip(1).find(|case| case.0 == condition.into());
        case.map(|case| case.1).or(data.targets().next())
    }

    fn call(&mut self, point: Point, data: &InstData) -> Step {
        let pool = self.function(point.frame).pool();
        match (data.intrinsic(pool), data.op) {
            (None, _) => return Step::Operation,
            (Some(SCOPE_DECLARATION), _) => self.assume(point, Fact::ScopeDeclaration, []),
            (Some("assume"), Op::Call(call)) => {
                let operands: SmallVec<[_; 2]> = data.operands.iter().map(|&it| self.value(point, it)).collect();
                self.assume(point, Fact::Assume(call), operands);
            }
            _ => {
                let Some((marker, pointer)) = marker(pool, data) else { return Step::Operation };
                let alloca = match self.term(point.frame, pointer) {
                    Term::Address(part) => part.alloca,
                    Term::Result(local) if matches!(self.data(local).op, Op::Alloca { .. }) => local,
                    _ => return Step::Operation,
                };
                self.note(alloca, if marker == Marker::Start { LifeEvent::Started } else { LifeEvent::Ended });
            }
        }
        Step::Next
    }

    /// Goes on after an operation or a call that has returned.
    #[inline]
    pub fn proceed(&mut self, point: Point) -> Point {
        let data = self.data(point);
        match data.op {
            Op::Invoke(_) if let Some(normal) = data.targets().next() => return self.jump(point, normal),
            Op::Alloca { .. } => self.allocate(point),
            _ => {}
        }
        self.after(point)
    }

    /// Takes an exception from `point` to the pad of one of its handlers.
    pub fn unwind(&mut self, point: Point, handler: Point) -> Point {
        let frames = [point].into_iter().chain(self.calls_above(point.frame)).map(|call| call.frame);
        for frame in frames.take_while(|&frame| frame != handler.frame).collect::<SmallVec<[_; 2]>>() {
            self.end_locals(frame);
        }
        self.jump(handler, self.data(handler).unwind_target().expect("an invoke unwinds to a block"))
    }

    /// Takes the edge from the terminator `from` to `target`, and assigns the phis there all at once.
    pub fn jump(&mut self, from: Point, target: Block) -> Point {
        let function = self.function(from.frame);
        let source = function.block_of(from.inst);
        let mut assigned = SmallVec::<[(Term, Term); 8]>::new();
        // The phis of one block mostly list their edges in one order.
        let mut index = None::<usize>;
        for inst in function.phis(target) {
            let (phi, data) = (Point { inst, ..from }, &function[inst]);
            let blocks = || data.incoming().map(|edge| edge.1);
            index = match index {
                Some(same) if data.operands.get(2 * same + 1) == Some(&source.into()) => index,
                _ if data.operands.len() <= 2 * MANY_EDGES => blocks().position(|block| block == source),
                _ => self.edge_tables.entry(phi).or_insert_with(|| blocks().zip(0..).collect()).get(&source).copied(),
            };
            let incoming = data.operands[2 * index.expect("a valid phi has a value for each edge")];
            let value = self.value(from, incoming);
            assigned.push((Term::Result(phi), value));
            if !data.flags.is_empty() {
                self.assume(phi, Fact::Flags(data.flags), [value]);
            }
        }
        if let Some(properties) = function.pool().attachment(function[from.inst].attachments, "llvm.loop") {
            self.assume(from, Fact::Loop(properties), []);
        }
        self.effects.assigned.extend(assigned);
        Point { inst: function.first_non_phi(target).expect("a valid block has a terminator"), ..from }
    }
}
