//! The cases of a `switch`, numbered as its source most likely has them.

use super::text::ranges;
use crate::ir::{Block, Function, InstData, Op, TypeKind, Value};

/// The cases that lead to one block.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Case {
    pub target: Block,
    /// As in `default,3,7..9`.
    pub label: String,
    /// Each number on its own, and then as the IR prints it if that differs.
    pub numbers: Vec<i128>,
}

/// Reads the case values of a switch. IR prints all with a sign, so `i8 132` is `-124`. They are read without one if
/// that brings them closer together.
pub(super) fn case_numbers<'a>(function: &'a Function, switch: &InstData) -> impl Fn(Value) -> Option<i128> + use<'a> {
    let cases = switch.operands.iter().skip(2).step_by(2).filter(|_| switch.op == Op::Switch);
    let modulus = match cases.clone().next().map(|&case| &function.pool()[function.type_of(case)]) {
        Some(&TypeKind::Int(bits @ ..=64)) => 1 << bits,
        _ => 0,
    };
    let read = |number: i128, modulus: i128| if number < 0 { number + modulus } else { number };
    let spread = |modulus| {
        let numbers = cases.clone().filter_map(|&case| function.int_of(case)).map(|number| read(number, modulus));
        numbers.clone().max().unwrap_or(0).abs_diff(numbers.min().unwrap_or(0))
    };
    let modulus = if spread(modulus) < spread(0) { modulus } else { 0 };
    move |case| Some(read(function.int_of(case)?, modulus))
}

/// The cases of the switch that ends `block`, by their lowest number and with the default last.
pub fn cases_of(function: &Function, block: Block) -> Vec<Case> {
    let switch = function.terminator(block).map(|inst| &function[inst]).filter(|data| data.op == Op::Switch);
    let Some(switch @ InstData { operands, .. }) = switch else { return Vec::new() };
    let (number_of, default) = (case_numbers(function, switch), operands.get(1).and_then(|it| it.block()));
    let pairs = operands.get(2..).unwrap_or_default().chunks_exact(2);
    let mut edges: Vec<_> =
        pairs.filter_map(|case| Some((case[1].block()?, number_of(case[0]).zip(function.int_of(case[0]))))).collect();
    edges.extend(default.map(|default| (default, None)));
    edges.sort_unstable();
    let case = |same: &[(Block, Option<(i128, i128)>)]| {
        let (target, (mut numbers, mut printed)): (_, (Vec<_>, Vec<_>)) =
            (same[0].0, same.iter().filter_map(|edge| edge.1).unzip());
        printed.retain(|number| numbers.binary_search(number).is_err());
        let words = (Some(target) == default).then(|| "default".to_owned()).into_iter().chain(ranges(numbers.clone()));
        numbers.extend(printed);
        Case { target, label: words.collect::<Vec<_>>().join(","), numbers }
    };
    let mut cases: Vec<_> = edges.chunk_by(|one, next| one.0 == next.0).map(case).collect();
    cases.sort_by_key(|case| (Some(case.target) == default, case.numbers.first().copied()));
    cases
}
