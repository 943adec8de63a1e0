//! The rules for code that is tied to other code of its function, and so may not be parted from it.

use super::{Judgement, Rules, require};
use crate::analysis::{Site, call_has_attr};
use crate::extract::Reason;
use crate::ir::{ConstKind, Inst, Op, Value};

impl Rules<'_> {
    pub(super) fn unwinding(&self, inst: Inst) -> Judgement {
        let (data, from) = (&self.function[inst], self.function.block_of(inst));
        let is_handled = |&to: &_| matches!(data.op, Op::CatchSwitch { .. }) || data.unwind_target() == Some(to);
        match data.targets().filter(is_handled).find(|&to| !self.region.contains(to)) {
            Some(to) => Err((Reason::UnwindsOut, Site::Edge(from, to))),
            None => Ok(()),
        }
    }

    /// Whether the function calls an intrinsic whose name starts like this.
    fn calls(&self, start: &str) -> bool {
        let is_it =
            |inst: Inst| self.function[inst].intrinsic(&self.document.pool).is_some_and(|it| it.starts_with(start));
        self.function.all_insts().any(is_it)
    }

    /// A pad's selector often travels through memory, so any type id might be compared with it.
    pub(super) fn selectors(&self) -> Judgement {
        let Self { function, region, .. } = *self;
        let is_type = |clause: &Value| clause.constant().is_some_and(|it| function.pool()[it].kind != ConstKind::Zero);
        let selects = |&pad: &Inst| {
            matches!(function[pad].op, Op::LandingPad { .. }) && function[pad].operands.iter().any(is_type)
        };
        let pad = region.blocks.iter().filter_map(|&block| function.pad(block)).find(selects);
        pad.map_or(Ok(()), |pad| require(!self.calls("eh.typeid.for"), Reason::Selector, Site::Inst(pad)))
    }

    /// The filter of an `__except` reads escaped locals from the frame of the function that has its pad.
    pub(super) fn filters(&self) -> Judgement {
        let pad = self.region.insts(self.function).find(|&inst| self.function[inst].op == Op::CatchPad);
        pad.map_or(Ok(()), |pad| require(!self.calls("localescape"), Reason::OwnFrame, Site::Inst(pad)))
    }

    pub(super) fn convergence(&self) -> Judgement {
        let Self { document, function, region, .. } = *self;
        let call = region.insts(function).find(|&inst| call_has_attr(document, &function[inst], "convergent"));
        call.map_or(Ok(()), |call| {
            require(!self.calls("experimental.convergence."), Reason::Convergence, Site::Inst(call))
        })
    }

    /// These two conventions have a `va_list` of their own.
    pub(super) fn variable_arguments(&self, inst: Inst) -> Judgement {
        let (pool, data) = (&self.document.pool, &self.function[inst]);
        let is_foreign =
            self.function.header.convention.is_some_and(|it| matches!(&pool[it], "win64cc" | "x86_64_sysvcc"));
        let reads = || data.op == Op::VaArg || data.intrinsic(pool).is_some_and(|name| name.starts_with("va_copy"));
        require(!is_foreign || !reads(), Reason::VaStart, Site::Inst(inst))
    }

    pub(super) fn stack_pointer(&self, inst: Inst) -> Judgement {
        let Self { function, region, .. } = *self;
        let is = |inst: Inst, name| function[inst].intrinsic(function.pool()).is_some_and(|it| it.starts_with(name));
        let is_inner = |inst, name| is(inst, name) && region.holds(function, inst);
        let is_paired = match function[inst].operands.first() {
            _ if is(inst, "stacksave") => function.users(inst).all(|user| is_inner(user, "stackrestore")),
            Some(saved) if is(inst, "stackrestore") => saved.inst().is_some_and(|saved| is_inner(saved, "stacksave")),
            _ => true,
        };
        require(is_paired, Reason::StackPointer, Site::Inst(inst))
    }
}
