//! What merging a pair saves.

use super::callers::Calls;
use super::listing::{Listing, size_of_function};
use super::merged::Merged;
use crate::ir::Op;
use crate::outline::findings::Cost;
use crate::outline::input::Context;
use crate::similar::Body;
use crate::targets::{Bytes, Item, TargetCosts};

/// Estimates that win tend to be too high, and more so for a large function that often tests its flag. So a pair must
/// save these bytes, and one in so many of the merged function's.
const MARGIN: Bytes = Bytes::new(4.0);
const MARGIN_PER_TEST: Bytes = Bytes::new(1.0);
const MARGIN_SHARE: usize = 32;

/// How the callers of one of the two functions reach the merged one.
#[derive(Clone, Debug)]
pub enum Entrance {
    /// The function stays, and passes the flag.
    Thunk,
    /// The function goes, and each of these calls passes the flag.
    Direct(Calls),
}

impl Entrance {
    /// The cheaper of the two ways, with its bytes. `arguments` is how many the merged function takes.
    pub fn cheapest(costs: &TargetCosts, calls: Option<&Calls>, arguments: usize) -> (Self, Bytes) {
        let on_stack = arguments.saturating_sub(costs.argument_registers) as i32;
        let flag = costs.total([(Item::PassWide, 1), (Item::PassOnStack, on_stack.min(1))]);
        // With arguments on the stack, a thunk cannot jump.
        let thunk = flag
            + costs.total([
                (Item::Function, 1),
                (Item::NewCall, 1),
                (Item::Frame, on_stack.min(1)),
                (Item::PassOnStack, on_stack),
            ]);
        match calls.map(|calls| (calls, flag * calls.callers.len().min(1 << 16) as i32)) {
            Some((calls, direct)) if direct <= thunk => (Self::Direct(calls.clone()), direct),
            _ => (Self::Thunk, thunk),
        }
    }
}

/// How often a merged function tests its flag.
#[derive(Clone, Copy, Default, Debug)]
pub struct FlagTests {
    pub branches: usize,
    pub selects: usize,
}

impl FlagTests {
    pub fn of(Merged { function, sources, .. }: &Merged) -> Self {
        let added = || function.all_insts().filter(|&inst| sources[inst] == [None; 2]).map(|inst| &function[inst]);
        Self {
            branches: added().filter(|data| data.op == Op::Br && data.operands.len() > 1).count(),
            selects: added().filter(|data| data.op == Op::Select).count(),
        }
    }
}

/// The estimate, line by line. `entrances` are the bytes of the thunks and of the flags in calls.
pub fn cost(context: Context, costs: &TargetCosts, listings: [&Listing; 2], merged: &Merged, entrances: Bytes) -> Cost {
    let body = Body::new(listings[0].body.global, merged.function.clone().into(), context.tokens);
    let (both, FlagTests { branches, selects }) = (listings[0].size + listings[1].size, FlagTests::of(merged));
    let tests = (branches + selects) as i32;
    let one = size_of_function(context, costs, &body) + costs[Item::CompareWithZero] * tests;
    let margin = MARGIN + MARGIN_PER_TEST * tests + one.divided_by(MARGIN_SHARE);
    let lines = [
        ("the two functions", both),
        ("the merged function", -one),
        ("thunks and the flags in calls", -entrances),
        ("a margin for error", -margin),
    ];
    Cost::new((both - one).whole(), lines.map(|(what, bytes)| (what, bytes.whole())))
}
