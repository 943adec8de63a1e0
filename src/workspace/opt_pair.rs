//! Our result and that of `opt`, as a pair.

use crate::ir::{CastOp, Op};
use crate::pair::{Changed, Pair, Side};
use crate::syntax::{Document, Global, GlobalKind};
use crate::toolchain::BothResults;

/// The pair with our result before and theirs after, and the functions to show of it, whether or not they differ.
pub fn opt_pair(results: &BothResults) -> (Pair, Vec<Changed>) {
    let (input, hosts) = (&results.theirs.input, &results.hosts);
    let plain = |result: &Document| without_idle_casts(result, &concerned(result, input, hosts));
    let pair = Pair::new(plain(&results.ours), plain(&results.theirs.document));
    let mut shown = Vec::new();
    for side in Side::BOTH {
        for global in concerned(pair.document(side), input, hosts) {
            let changed = pair.changed(side, global);
            if !shown.contains(&changed) {
                shown.push(changed);
            }
        }
    }
    (pair, shown)
}

/// What the hosts of `input` have become in `result`, and the new functions that they call.
fn concerned(result: &Document, input: &Document, hosts: &[Global]) -> Vec<Global> {
    let is_new = |global| result.kind(global) == GlobalKind::Definition && input.namesake(result, global).is_none();
    let mut functions: Vec<_> = hosts.iter().filter_map(|&host| result.namesake(input, host)).collect();
    let mut next = 0;
    while let Some(&global) = functions.get(next) {
        next += 1;
        let Ok(function) = result.function(global) else { continue };
        for callee in function.all_insts().filter_map(|inst| result.lookup(function[inst].callee_name(&result.pool)?)) {
            if is_new(callee) && !functions.contains(&callee) {
                functions.push(callee);
            }
        }
    }
    functions
}

/// Casts between typed pointers do nothing once a later `opt` has read them, and it makes none of its own.
fn without_idle_casts(result: &Document, functions: &[Global]) -> Document {
    let mut plain = result.clone();
    for (global, original) in functions.iter().filter_map(|&global| Some((global, result.function(global).ok()?))) {
        for inst in original.all_insts().filter(|&inst| original[inst].op == Op::Cast(CastOp::BitCast)) {
            let mut function = plain.take_function(global);
            let source = function[inst].operands[0];
            if function.type_of(source) == function[inst].ty && source != inst.into() {
                function.replace_uses(inst, source, |_, _| true);
                function.remove(inst);
            }
            plain.set_function(global, function);
        }
    }
    plain
}
