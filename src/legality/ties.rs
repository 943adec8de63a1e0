//! The rules for code that is tied to other code of its function, and so may not be parted from it.

use super::summaries::Callee;
use super::{Code, HostRules, Reason, Violation, require};
use crate::analysis::{Site, reached};
use crate::facts::attributes::Effects;
use crate::facts::intrinsics::Intrinsic;
use crate::ir::{ConstKind, Function, Inst, Op, Value};

impl HostRules<'_> {
    pub(super) fn judge_ties(self, code: &impl Code) -> Result<(), Violation> {
        let function = self.function;
        code.insts().try_for_each(|inst| self.stack_pointer(code, inst))?;
        let needs_none = |found: Option<Inst>, kinds: &[Intrinsic], reason| {
            let is_called = || function.all_insts().any(|inst| kinds.iter().any(|&kind| self.is(inst, kind)));
            found.map_or(Ok(()), |inst| require(!is_called(), reason, Site::Inst(inst)))
        };

        // A pad's selector often travels through memory, so any type id might be compared with it.
        let is_type = |clause: &Value| clause.constant().is_some_and(|it| function.pool()[it].kind != ConstKind::Zero);
        let selects = |&pad: &Inst| {
            matches!(function[pad].op, Op::LandingPad { .. }) && function[pad].operands.iter().any(is_type)
        };
        needs_none(code.insts().find(selects), &[Intrinsic::TypeId], Reason::Selector)?;

        let has_unwinding = code.insts().any(|inst| matches!(function[inst].op, Op::LandingPad { .. } | Op::Resume));
        if has_unwinding && let Some([resume, pad]) = parted_resume(function, |inst| code.holds(inst)) {
            let site = Site::Inst(if code.holds(pad) { pad } else { resume });
            return Err(Violation { reason: Reason::PartedResume, site });
        }

        // The filter of an `__except` reads escaped locals from the frame of the function that has its pad.
        let catch_pad = code.insts().find(|&inst| function[inst].op == Op::CatchPad);
        needs_none(catch_pad, &[Intrinsic::LocalEscape], Reason::OwnFrame)?;

        let converges = |&inst: &Inst| {
            self.rules.call(&function[inst]).is_some_and(|call| call.effects.contains(Effects::CONVERGENT))
        };
        let tokens = [Intrinsic::ConvergenceStart, Intrinsic::ConvergenceAnchor];
        needs_none(code.insts().find(converges), &tokens, Reason::Convergence)
    }

    /// Whether `inst` must stay at the top of its function or loop.
    pub fn is_anchored(self, inst: Inst) -> bool {
        self.is(inst, Intrinsic::LocalEscape) || self.is(inst, Intrinsic::ConvergenceStart)
    }

    fn is(self, inst: Inst, kind: Intrinsic) -> bool {
        self.rules.call(&self.function[inst]).is_some_and(|call| call.callee == Callee::Intrinsic(kind))
    }

    /// A `stacksave` moves only with all that restores it.
    pub fn stack_pointer(self, code: &impl Code, inst: Inst) -> Result<(), Violation> {
        let is_inner = |inst, kind| self.is(inst, kind) && code.holds(inst);
        let is_paired = match self.function[inst].operands.first() {
            _ if self.function[inst].intrinsic(self.function.pool()).is_none() => true,
            _ if self.is(inst, Intrinsic::StackSave) => {
                self.function.users(inst).all(|user| is_inner(user, Intrinsic::StackRestore))
            }
            Some(saved) if self.is(inst, Intrinsic::StackRestore) => {
                saved.inst().is_some_and(|saved| is_inner(saved, Intrinsic::StackSave))
            }
            _ => true,
        };
        require(is_paired, Reason::StackPointer, Site::Inst(inst))
    }
}

/// A `resume` that may follow a landing pad on the other side of the border, and that pad.
pub(crate) fn parted_resume(function: &Function, moves: impl Fn(Inst) -> bool) -> Option<[Inst; 2]> {
    function.header.personality?;
    let is_all = |clause: &Value| clause.constant().is_some_and(|it| function.pool()[it].kind == ConstKind::Zero);
    let may_pass_on = |&pad: &Inst| match function[pad].op {
        Op::LandingPad { cleanup } => cleanup || !function[pad].operands.iter().any(is_all),
        _ => false,
    };
    let resumes = function.blocks().filter_map(|block| function.terminator(block));
    [true, false].into_iter().find_map(|is_inside| {
        let is_ours = |&inst: &Inst| function[inst].op == Op::Resume && moves(inst) == is_inside;
        let mut ours = resumes.clone().filter(is_ours);
        let above = reached(ours.clone().map(|it| function.block_of(it)), |block| function.predecessors(block));
        let theirs = function.blocks().filter(|&block| above.contains(&block));
        let pad =
            theirs.filter_map(|block| function.pad(block)).find(|pad| moves(*pad) != is_inside && may_pass_on(pad))?;
        let below = reached([function.block_of(pad)], |block| function.successors(block));
        Some([ours.find(|&resume| below.contains(&function.block_of(resume)))?, pad])
    })
}
