//! What rolling a run saves.

use super::runs::{Run, Variable};
use crate::cost::Lowering;
use crate::ir::{Function, Op};
use crate::outline::findings::Cost;
use crate::targets::{Bytes, Item, TargetCosts};

/// The code generator makes much of constants in straight code: it joins stores, and keeps no address in a register.
/// So a loop must save these bytes, and one in so many of those that it removes.
const MARGIN: Bytes = Bytes::new(8.0);
const MARGIN_SHARE: usize = 3;

/// The estimate, line by line.
pub fn cost(costs: &TargetCosts, lowering: &Lowering, function: &Function, run: &Run) -> Cost {
    let removed: Bytes = run.insts[run.period..].iter().map(|&inst| lowering.size_of(inst)).sum();
    let has_call = run.last_iteration().iter().any(|&inst| lowering.liveness.usage(inst.into()).is_call);
    let of_variable = |variable| match variable {
        Variable::Induction(_) => costs.total([
            (Item::PhiConstant, 1),
            (Item::Arithmetic, 1),
            (Item::ShortImmediate, 1),
            (Item::CalleeSaved, has_call.into()),
        ]),
        Variable::Carried { .. } => costs.total([(Item::PhiMove, 2)]),
    };
    let is_address = |offset: usize| matches!(function[run.insts[offset]].op, Op::GetElementPtr { .. });
    let indexed = run.changing.iter().filter(|it| is_address(it.offset)).count() as i32;
    let variables = run.variables().into_iter().map(of_variable).sum::<Bytes>() + costs[Item::Indexed] * indexed;
    let lines = [
        ("all iterations but one", removed),
        ("the loop's variables", -variables),
        ("the test and the branch", -costs.total([(Item::Compare, 1), (Item::ShortImmediate, 1), (Item::Branch, 1)])),
        ("a margin for error", -MARGIN - removed.divided_by(MARGIN_SHARE)),
    ];
    Cost::new(removed.whole(), lines.map(|(what, bytes)| (what, bytes.whole())))
}
