//! Carrying intervals from calls into their callees.
//!
//! A callee's interval is that of its quickest call, plus its own instructions. So intervals are the shortest paths
//! through the call graph from any loop, which Dijkstra's algorithm finds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::loops::FunctionIntervals;
use crate::ir::{Block, Const, ConstKind, Name, Pool, Type};
use crate::outline::input::Context;
use crate::similar::Body;
use crate::syntax::{Global, GlobalKind};

#[derive(Clone, Copy)]
enum Callee {
    /// The index of a body.
    Direct(usize),
    /// Any function of this type whose address is taken.
    Indirect(Type),
}

/// What one function calls, and the globals that it names otherwise.
#[derive(Default)]
struct References {
    calls: Vec<(Block, Callee)>,
    addresses: Vec<Name>,
}

/// For each body, the interval of its calls. It is infinite unless it is under `limit`.
pub fn entry_intervals(context: Context, functions: &[FunctionIntervals], limit: f32) -> Vec<f32> {
    let bodies = context.sequence.bodies();
    let indices: FxHashMap<_, _> = bodies.iter().map(|body| body.function.header.name).zip(0..).collect();
    let references: Vec<_> = bodies.par_iter().map(|body| References::of(body, &indices)).collect();
    let by_type = address_taken(context, &references, &indices);

    let (mut entries, mut queue) = (vec![f32::INFINITY; bodies.len()], BinaryHeap::new());
    let mut quickest_of_type = FxHashMap::<Type, f32>::default();
    let mut follow_calls = |queue: &mut BinaryHeap<_>, caller: usize, entry: f32| {
        for &(block, callee) in &references[caller].calls {
            let interval = functions[caller].interval(block, entry);
            let targets = match &callee {
                Callee::Direct(index) => std::slice::from_ref(index),
                Callee::Indirect(ty) if interval < *quickest_of_type.get(ty).unwrap_or(&limit) => {
                    quickest_of_type.insert(*ty, interval);
                    by_type.get(ty).map_or(&[][..], Vec::as_slice)
                }
                Callee::Indirect(_) => &[],
            };
            let entries = targets.iter().map(|&index| (interval + functions[index].instructions, index));
            // The bits of positive floats are in the same order as their values.
            queue.extend(entries.filter(|it| it.0 < limit).map(|(entry, index)| Reverse((entry.to_bits(), index))));
        }
    };
    (0..bodies.len()).for_each(|caller| follow_calls(&mut queue, caller, f32::INFINITY));
    while let Some(Reverse((bits, index))) = queue.pop() {
        if entries[index].is_infinite() {
            entries[index] = f32::from_bits(bits);
            follow_calls(&mut queue, index, entries[index]);
        }
    }
    entries
}

impl References {
    fn of(body: &Body, indices: &FxHashMap<Name, usize>) -> Self {
        let (function, pool, mut found) = (&*body.function, &**body.function.pool(), Self::default());
        for &inst in body.insts() {
            let (data, call) = (&function[inst], function[inst].op.call());
            let others = &data.operands[..data.operands.len() - usize::from(call.is_some())];
            others.iter().filter_map(|it| it.constant()).for_each(|it| globals_in(pool, it, &mut found.addresses));
            let callee = call.and_then(|call| match data.callee()?.constant() {
                Some(callee) => Some(Callee::Direct(*indices.get(&pool.global_name(callee)?)?)),
                None => Some(Callee::Indirect(pool[call].function_type)),
            });
            found.calls.extend(callee.map(|callee| (function.block_of(inst), callee)));
        }
        found
    }
}

/// The indices of the bodies whose address is taken, by their types.
fn address_taken(
    context: Context,
    references: &[References],
    indices: &FxHashMap<Name, usize>,
) -> FxHashMap<Type, Vec<usize>> {
    let (document, mut in_variables) = (context.document, Vec::new());
    // Most variables are strings, which need not be parsed.
    let names_another = |global| memchr::memchr_iter(b'@', document.printed(global)).nth(1).is_some();
    let is_wanted = |&global: &Global| document.kind(global) == GlobalKind::Variable && names_another(global);
    let variables = Vec::from_iter(document.globals()).into_par_iter().filter(is_wanted);
    for value in variables.filter_map(|global| document.variable(global)?.value).collect::<Vec<_>>() {
        globals_in(&document.pool, value, &mut in_variables);
    }
    let names = references.iter().flat_map(|it| &it.addresses).chain(&in_variables);
    let mut by_type = FxHashMap::<Type, Vec<usize>>::default();
    for &index in FxHashSet::from_iter(names.filter_map(|name| indices.get(name))) {
        let header = &context.sequence.bodies()[index].function.header;
        by_type.entry(header.function_type(&document.pool)).or_default().push(index);
    }
    by_type
}

fn globals_in(pool: &Pool, constant: Const, found: &mut Vec<Name>) {
    match &pool[constant].kind {
        ConstKind::Global(name) | ConstKind::DsoLocalEquivalent(name) | ConstKind::NoCfi(name) => found.push(*name),
        kind => kind.parts().iter().for_each(|&part| globals_in(pool, part, found)),
    }
}
