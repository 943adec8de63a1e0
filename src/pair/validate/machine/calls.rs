//! Following a call as if it were inlined.

use smallvec::SmallVec;

use super::state::{Frame, Machine, Stuck, stuck};
use crate::facts::attributes::{Attribute, OnCall};
use crate::ir::{Op, Value};
use crate::pair::validate::bodies::Body;
use crate::pair::validate::outcome::Cause;
use crate::pair::validate::term::{Assumption, Fact, FrameId, LifeEvent, Point, Term};

/// Functions that each call the next one twice would have frames without end.
const MOST_FRAMES: usize = 1 << 20;

impl<'a> Machine<'a> {
    /// Follows `call` to the start of `callee`.
    pub fn enter(&mut self, call: Point, callee: &'a Body) -> Result<Point, Stuck> {
        if let Some(&frame) = self.frame_of.get(&call) {
            return Ok(self.start(frame));
        }
        let mut callers = self.calls_above(call.frame).chain([call]).map(|call| self.frames[call.frame].body.global);
        if self.frames.len() > MOST_FRAMES || callers.any(|caller| caller == callee.global) {
            return stuck(Cause::Unmatched, "this call is recursive, or leads to too many others", call);
        }
        drop(callers);
        let packs_results = self.glue.unpacks(self.frames[call.frame].body, call.inst, callee);
        let frame = self.frames.push(Frame { call: Some(call), packs_results, ..Frame::of(callee) });
        self.frame_of.insert(call, frame);
        self.blocks += callee.function.block_capacity();
        Ok(self.start(frame))
    }

    pub(super) fn leave(&mut self, ret: Point, call: Point) {
        if let Some(&result) = self.data(ret).operands.first() {
            let fields = if self.frames[ret.frame].packs_results { self.fields(self.data(call).ty).len() } else { 0 };
            for field in 0..fields as u32 {
                let value = self.packed(ret, field).map_or(Term::Undefined, |value| self.value(ret, value));
                self.effects.assigned.insert(Term::Returned { call, field }, value);
            }
            self.effects.assigned.insert(Term::Result(call), self.value(ret, result));
        }
        self.frames[ret.frame].returns = true;
        self.end_locals(ret.frame);
    }

    pub(super) fn end_locals(&mut self, frame: FrameId) {
        for local in self.frames[frame].locals.clone() {
            self.note(local, LifeEvent::Ended);
        }
    }

    /// Notes what the call that made `frame`, and its callee, assert of the arguments.
    pub fn assume_arguments(&mut self, frame: FrameId) {
        let (callee, Some(point)) = (self.function(frame), self.frames[frame].call) else { return };
        let (pool, data) = (callee.pool(), self.data(point));
        let stated = data.op.call().into_iter().flat_map(|call| &pool[call].arg_attrs);
        for ((&argument, &stated), param) in data.operands.iter().zip(stated).zip(&callee.header.params) {
            let attrs = pool[stated].iter().chain(&pool[param.attrs]);
            for &attr in attrs.filter(|&&attr| Attribute::of(pool, attr).on_call != OnCall::Abi) {
                let operands = SmallVec::from_slice(&[self.value(point, argument)]);
                self.effects.assumptions.push(Assumption { point, fact: Fact::Attribute(attr), operands });
            }
        }
    }

    /// What the `insertvalue`s above a `ret` have put in `field`.
    fn packed(&self, ret: Point, field: u32) -> Option<Value> {
        let function = self.function(ret.frame);
        let mut whole = function[ret.inst].operands[0];
        loop {
            let data = &function[whole.inst()?];
            let Op::InsertValue(indices) = data.op else { return None };
            match function.pool()[indices] {
                [index] if index == field => return Some(data.operands[1]),
                [_] => whole = data.operands[0],
                _ => return None,
            }
        }
    }
}
