//! The functions that a linker's identical code folding makes one.
//!
//! Two functions fold if their instructions are equal, and the functions that they name fold too. So all start in one
//! class, which is split by the classes that they name until nothing changes, as a linker does.

use std::hash::{BuildHasher, Hash, Hasher};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};

use crate::analysis::is_hint;
use crate::ir::{Name, Op, Value};
use crate::similar::{Body, Sequence};
use crate::syntax::{Document, Global};

/// Callees that differ only further down than this are taken to fold.
const MOST_ROUNDS: usize = 8;

/// A function, as far as its machine code goes.
struct Shape {
    hash: u64,
    /// The definitions that it names, which the hash leaves out.
    named: Vec<usize>,
}

/// The functions that fold with at least one other.
pub fn folded_functions(document: &Document, sequence: &Sequence) -> FxHashSet<Global> {
    let bodies = sequence.bodies();
    let indices: FxHashMap<_, _> = bodies.iter().map(|body| body.function.header.name).zip(0..).collect();
    let shapes: Vec<_> = bodies.par_iter().map(|body| shape(document, body, &indices)).collect();
    let mut classes: Vec<_> = shapes.iter().map(|shape| shape.hash).collect();
    for _ in 0..MOST_ROUNDS {
        let refined = |shape: &Shape| {
            shape.named.iter().fold(shape.hash, |hash, &callee| FxBuildHasher.hash_one((hash, classes[callee])))
        };
        classes = shapes.iter().map(refined).collect();
    }
    let mut sizes = FxHashMap::<u64, usize>::default();
    classes.iter().for_each(|&class| *sizes.entry(class).or_default() += 1);
    bodies.iter().zip(classes).filter(|(_, class)| sizes[class] > 1).map(|(body, _)| body.global).collect()
}

/// Attributes, flags and metadata are left out, since they seldom change the machine code.
fn shape(document: &Document, body: &Body, indices: &FxHashMap<Name, usize>) -> Shape {
    let (pool, function, mut hasher, mut named) = (&document.pool, &*body.function, FxHasher::default(), Vec::new());
    function.header.section.hash(&mut hasher);
    for data in body.insts().iter().map(|&inst| &function[inst]).filter(|data| !is_hint(pool, function, data)) {
        let details = if data.op.call().is_some() { Op::Unreachable } else { data.op };
        (details, data.ty).hash(&mut hasher);
        for &operand in &data.operands {
            match operand {
                Value::Const(it) if let Some(&index) = pool.global_name(it).and_then(|name| indices.get(&name)) => {
                    named.push(index)
                }
                Value::Inst(inst) => body.index_of(inst).hash(&mut hasher),
                _ => operand.hash(&mut hasher),
            }
        }
    }
    Shape { hash: hasher.finish(), named }
}
