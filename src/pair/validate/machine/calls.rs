//! Following a call as if it were inlined.

use super::state::{Frame, Machine, Stuck, stuck};
use crate::facts::attributes::{Attribute, OnCall};
use crate::ir::{ConstKind, Op};
use crate::pair::validate::bodies::Body;
use crate::pair::validate::outcome::Cause;
use crate::pair::validate::term::{Fact, FrameId, LifeEvent, Point, Term};

impl<'a> Machine<'a> {
    /// Follows `call` to the start of `callee`.
    pub fn enter(&mut self, call: Point, callee: &'a Body) -> Result<Point, Stuck> {
        if let Some(&frame) = self.frame_of.get(&call) {
            return Ok(self.start(frame));
        }
        let mut callers = self.calls_above(call.frame).chain([call]).map(|call| self.function(call.frame).header.name);
        // Functions that each call the next one twice would have frames without end.
        let most_frames = 1024 + self.module.document.text().len();
        if self.frames.len() > most_frames || callers.any(|caller| caller == callee.function.header.name) {
            return stuck(Cause::Unmatched, "this call is recursive, or leads to too many others", call);
        }
        drop(callers);
        let packs_results = self.glue.unpacks(self.frames[call.frame].body, call.inst, callee);
        let frame = self.frames.push(Frame { call: Some(call), packs_results, ..Frame::of(callee) });
        self.frame_of.insert(call, frame);
        self.blocks += callee.function.block_capacity();
        Ok(self.start(frame))
    }

    pub(super) fn leave(&mut self, ret: Point, call: Point) -> Result<(), Stuck> {
        if let Some(&result) = self.data(ret).operands.first() {
            let fields = if self.frames[ret.frame].packs_results { self.fields(self.data(call).ty).len() } else { 0 };
            for field in 0..fields as u32 {
                let value = self.packed(ret, field)?;
                self.effects.assigned.insert(Term::Returned { call, field }, value);
            }
            self.effects.assigned.insert(Term::Result(call), self.value(ret, result));
        }
        self.frames[ret.frame].returns = true;
        self.end_locals(ret.frame);
        Ok(())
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
                self.assume(point, Fact::Attribute(attr), [self.value(point, argument)]);
            }
        }
    }

    /// What the `insertvalue`s above a `ret` have put in `field`.
    fn packed(&self, ret: Point, field: u32) -> Result<Term, Stuck> {
        let function = self.function(ret.frame);
        let mut whole = function[ret.inst].operands[0];
        while let Some(data) = whole.inst().map(|inst| &function[inst])
            && let Op::InsertValue(indices) = data.op
            && let [index] = function.pool()[indices]
        {
            if index == field {
                return Ok(self.value(ret, data.operands[1]));
            }
            whole = data.operands[0];
        }
        match whole.constant().map(|constant| &function.pool()[constant].kind) {
            Some(ConstKind::Poison) => Ok(Term::Undefined),
            Some(ConstKind::Aggregate(fields)) => Ok(Term::Const(fields[field as usize])),
            _ => stuck(Cause::Unmatched, "this returns a struct whose fields are not known", ret),
        }
    }
}
