//! A function that calls nothing may keep its locals below the stack pointer, in the red zone. Its first call moves them
//! all into its frame.

use crate::cost::Pressure;
use crate::ir::{Inst, Module, Op};
use crate::similar::Body;
use crate::targets::TargetCosts;

/// A frame may gain this much from the red zone, beside the registers that it comes to save.
const SLACK: u64 = 24;

/// Against locals of this many times the red zone, it hardly counts.
const LARGE: u64 = 6;

/// What a variadic function takes to store its argument registers.
const REGISTER_SAVE_AREA: u64 = 176;

const SPILL: u64 = 8;

pub fn relies_on_red_zone(module: &Module, costs: &TargetCosts, body: &Body, pressures: &[Pressure]) -> bool {
    let function = &*body.function;
    // An intrinsic counts as no call, since a copy of a known length may well be done in line.
    let is_call = |&inst: &Inst| function[inst].op.call().is_some() && function[inst].intrinsic(&module.pool).is_none();
    if costs.red_zone == 0 || body.insts().iter().any(is_call) {
        return false;
    }
    let local = |&inst: &Inst| match function[inst].op {
        Op::Alloca { allocated, .. } => module.size_of(allocated),
        _ => 0,
    };
    let most_live = pressures.iter().map(|it| it.live - it.floats).max().unwrap_or(0);
    let spills = most_live.saturating_sub(costs.callee_saved_registers + costs.caller_saved_registers);
    let saved = u64::from(spills) * SPILL + u64::from(function.header.variadic) * REGISTER_SAVE_AREA;
    let bytes = body.insts().iter().map(local).fold(saved, u64::saturating_add);
    bytes > SLACK && bytes < LARGE * costs.red_zone
}
