//! What groups and members are known by from one build to the next.
//!
//! These keys are stored in `irx.toml`. A change to what they hash needs a new version of that file.

use std::fmt::Write;
use std::hash::Hasher;

use fnv::FnvHasher;

use crate::ir::{ConstKind, Inst, Linkage, TypeKind, Value};
use crate::similar::{Tokens, Window};
use crate::syntax::{Document, demangle};

/// A group, known by its operations, its data flow and the constants that all its members have.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, serde::Serialize, serde::Deserialize)]
pub struct GroupKey {
    /// How many instructions a member has, without hints such as lifetime markers.
    pub instructions: u32,
    /// The FNV-1a hash of its code.
    pub content: u64,
}

impl GroupKey {
    /// The key of the group with these members.
    ///
    /// It leaves out what a rebuild or the loss of one member may change: names and numbers of values, named types,
    /// private globals, the hashes in Rust's symbols, and the order of an instruction's operands.
    pub fn of<'a>(document: &Document, tokens: &dyn Tokens, members: impl Iterator<Item = Window<'a>>) -> Self {
        let members: Vec<_> = members.map(|window| (window, window.compared(tokens))).collect();
        let ((first, insts), mut text) = (&members[0], String::new());
        for (index, &inst) in insts.iter().enumerate() {
            let data = &first.function()[inst];
            let is_everywhere = |constant: &Value| {
                let has = |window: &Window, inst: &Inst| window.function()[*inst].operands.contains(constant);
                members.iter().all(|(window, insts)| insts.get(index).is_some_and(|inst| has(window, inst)))
            };
            let describe = |operand: &Value| match *operand {
                Value::Inst(source) => {
                    let offset = first.offset_of(source)?;
                    Some(format!("%{}", insts.partition_point(|&it| first.offset_of(it) < Some(offset))))
                }
                Value::Const(constant) if is_everywhere(operand) => {
                    lasting_text(document, &document.pool[constant].kind)
                }
                _ => None,
            };
            let mut operands: Vec<_> = data.operands.iter().filter_map(describe).collect();
            operands.sort();
            let ty = match document.pool[data.ty] {
                TypeKind::Int(bits) => format!("i{bits}"),
                _ => String::new(),
            };
            _ = writeln!(text, "{} {ty} {} {}", data.op.keyword(), data.operands.len(), operands.join(","));
        }
        let mut hasher = FnvHasher::default();
        hasher.write(text.as_bytes());
        Self { instructions: insts.len() as u32, content: hasher.finish() }
    }
}

fn lasting_text(document: &Document, constant: &ConstKind) -> Option<String> {
    match *constant {
        ConstKind::Int(number) => Some(number.to_string()),
        ConstKind::Global(name) => {
            let variable = document.lookup(name).and_then(|global| document.variable(global));
            variable.is_none_or(|it| it.linkage != Linkage::Private).then(|| demangle(document.pool.stem(name)))
        }
        _ => None,
    }
}

/// A member of a group.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct MemberKey {
    /// The demangled name of its function.
    pub function: String,
    /// Which of the members in functions of that name it is, from 1.
    pub nth: usize,
}

impl MemberKey {
    /// The keys of all members of a group, which must be in module order.
    pub fn all<'a>(document: &Document, members: impl Iterator<Item = Window<'a>>) -> Vec<Self> {
        let mut counts = rustc_hash::FxHashMap::<String, usize>::default();
        let key = |window: Window| {
            let function = demangle(&document.pool.spelling(window.function().header.name));
            let nth = *counts.entry(function.clone()).and_modify(|count| *count += 1).or_insert(1);
            Self { function, nth }
        };
        members.map(key).collect()
    }
}
