//! LLVM's estimate of whether splitting pays: the code that leaves against the call that replaces it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use crate::extract::Region;
use crate::ir::{Block, Function, Op};
use crate::outline::CodeSizes;
use crate::split::findings::{Cost, Fate, Penalty, PenaltyItem};

/// Setting up an argument.
const PER_INPUT: i64 = 2;
/// The same for a slot, which is also allocated, stored to and loaded from.
const PER_OUTPUT: i64 = 5;

/// The estimate for a sub-region, and its fate if that refuses it. `reachable` is the part that the extractor is given.
pub fn estimate(context: Context, function: &Function, all: &Region, reachable: &Region) -> (Cost, Option<Fate>) {
    let mut cost = Cost { exits: all.exits(function), ..Cost::default() };
    let (sizes, mut invalid) = (CodeSizes::new(context.document), None);
    for inst in all.insts(function).filter(|&inst| !function[inst].op.is_terminator()) {
        match sizes.in_cost_model(function, &function[inst]) {
            Some(size) => cost.benefit += i64::from(size),
            None => invalid = invalid.or(Some(inst)),
        }
    }
    let mut seen = FxHashSet::default();
    for inst in reachable.insts(function) {
        let operands = function[inst].operands.iter().copied();
        cost.inputs.extend(operands.filter(|&operand| reachable.lacks(function, operand) && seen.insert(operand)));
        cost.outputs.extend(reachable.outside_user(function, inst).map(|_| inst));
    }
    let mut edges = FxHashMap::<Block, usize>::default();
    all.blocks.iter().flat_map(|&block| function.successors(block)).for_each(|to| *edges.entry(to).or_default() += 1);
    cost.exit_phis = cost.exits.iter().filter(|exit| edges[exit] > 1).flat_map(|&exit| function.phis(exit)).collect();

    let returns = |&block: &Block| function.terminator(block).is_some_and(|end| function[end].op == Op::Ret);
    let never_returns = cost.exits.is_empty() && !all.blocks.iter().any(returns);
    let threshold = i64::from(context.options.threshold);
    let amounts = [
        (Penalty::Threshold, threshold),
        (Penalty::Inputs, PER_INPUT * cost.inputs.len() as i64),
        (Penalty::Outputs, PER_OUTPUT * cost.outputs.len() as i64),
        (Penalty::ExitPhis, PER_OUTPUT * cost.exit_phis.len() as i64),
        (Penalty::Exits, cost.exits.len().saturating_sub(1) as i64),
        (Penalty::NoReturn, if never_returns { -(all.blocks.len() as i64) } else { 0 }),
    ];
    let counts = |&(kind, amount): &(Penalty, i64)| amount != 0 && (threshold > 0 || kind == Penalty::Threshold);
    cost.items = amounts.into_iter().filter(counts).map(|(kind, amount)| PenaltyItem { kind, amount }).collect();

    let refusal = match invalid {
        _ if threshold > 0 && cost.parameters() > context.options.max_params as usize => Some(Fate::TooManyParameters),
        Some(inst) => Some(Fate::InvalidCost(inst)),
        None => (cost.gain() <= 0).then_some(Fate::Unprofitable),
    };
    (cost, refusal)
}
