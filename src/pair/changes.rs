//! Which functions and variables differ between the modules of a pair.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;

use super::comparer::{Comparer, Correspondence, all_pairs};
use super::modules::{Pair, is_literal};
use crate::analysis::with_alignment;
use crate::ir::{Function, Header, InstData, Value};
use crate::parallel::largest_first;
use crate::syntax::{Document, Global, GlobalKind};

/// A function or a variable that was added, removed or changed. At least one side is present.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Changed {
    /// What it was, unless it is new.
    pub before: Option<Global>,
    /// What it is, unless it is gone.
    pub after: Option<Global>,
}

impl Pair {
    /// All that differs, in the order of the later module, and then all that is gone.
    ///
    /// The names and numbers of values, blocks, types, metadata and attribute groups are no difference, and neither are
    /// comments, debug info or the declarations of intrinsics. A string literal counts as a part of each function that
    /// uses it.
    pub fn changes(&self) -> Vec<Changed> {
        let known = Correspondence::new(self, None);
        let is_changed = |&after: &Global| {
            self.predecessor(after).is_none_or(|before| !is_unchanged(&known.comparer(), before, after))
        };
        let size = |&global: &Global| self.after().span(global).range().len();
        let candidates = largest_first(self.candidates(self.after()), size);
        let mut changed: Vec<_> = candidates.filter(|&it| is_listed(self.after(), it)).filter(is_changed).collect();
        changed.sort_unstable();
        let changed = changed.into_iter().map(|after| Changed { before: self.predecessor(after), after: Some(after) });
        let is_gone = |&global: &Global| self.successor(global).is_none() && is_listed(self.before(), global);
        let gone = self.candidates(self.before()).into_iter().filter(is_gone);
        changed.chain(gone.map(|before| Changed { before: Some(before), after: None })).collect()
    }

    /// The globals of one side that may differ. Between revisions, those are the ones that an edit has touched.
    fn candidates(&self, side: &Document) -> Vec<Global> {
        if !self.shares_ids() {
            return side.globals().collect();
        }
        let (before, after) = (self.before().touched(), self.after().touched());
        let is_touched = |global: &Global| before.binary_search(global).or(after.binary_search(global)).is_ok();
        side.globals().filter(is_touched).collect()
    }
}

fn is_listed(document: &Document, global: Global) -> bool {
    let is_intrinsic = || document.pool.stem(document.name(global)).starts_with("llvm.");
    !(is_literal(document, global) || document.kind(global) == GlobalKind::Declaration && is_intrinsic())
}

fn is_unchanged(same: &Comparer, old: Global, new: Global) -> bool {
    let (before, after) = (same.pair.before(), same.pair.after());
    let compared = match before.kind(old) {
        kind if kind != after.kind(new) => Some(false),
        GlobalKind::Variable => {
            before.variable(old).zip(after.variable(new)).map(|(old, new)| same.variables(old, new))
        }
        GlobalKind::Declaration => {
            before.header(old).zip(after.header(new)).map(|(old, new)| same_header(same, old, new))
        }
        GlobalKind::Definition => {
            let functions = before.function(old).ok().zip(after.function(new).ok());
            functions.map(|(old, new)| Arc::ptr_eq(old, new) || same_function(same, old, new))
        }
    };
    // What does not parse has only its text.
    compared.unwrap_or_else(|| before.printed(old) == after.printed(new))
}

pub(super) fn same_header(same: &Comparer, old: &Header, new: &Header) -> bool {
    let linking = |it: &Header| (it.linkage, it.unnamed_addr, it.section, it.partition, it.comdat);
    let calling =
        |it: &Header| (it.convention, it.variadic, it.space.unwrap_or(0), it.align, it.preferred_align, it.gc);
    let constants = |it: &Header| [it.prefix, it.prologue, it.personality];
    (linking(old), calling(old), &old.qualifiers) == (linking(new), calling(new), &new.qualifiers)
        && same.types(old.ret, new.ret)
        && same.attribute_lists(old.ret_attrs, new.ret_attrs)
        && same.attribute_lists(old.attrs, new.attrs)
        && all_pairs(&old.params, &new.params, |old, new| {
            same.types(old.ty, new.ty) && same.attribute_lists(old.attrs, new.attrs)
        })
        && all_pairs(&constants(old), &constants(new), |&old, &new| same.optional_constants(old, new))
        && same.attachment_lists(old.attachments, new.attachments)
}

/// Whether the same instructions stand in the same order, and take their operands from the same positions.
fn same_function(same: &Comparer, old: &Function, new: &Function) -> bool {
    if !old.blocks().map(|it| old.insts(it).count()).eq(new.blocks().map(|it| new.insts(it).count())) {
        return false;
    }
    let insts = || old.all_insts().zip(new.all_insts());
    let inst_in_place: SecondaryMap<_, _> = insts().map(|(old, new)| (old, Some(new))).collect();
    let block_in_place: SecondaryMap<_, _> = old.blocks().zip(new.blocks().map(Some)).collect();
    let same_operand = |old: &Value, new: &Value| match (*old, *new) {
        (Value::Inst(old), Value::Inst(new)) => inst_in_place[old] == Some(new),
        (Value::Block(old), Value::Block(new)) => block_in_place[old] == Some(new),
        (Value::Const(old), Value::Const(new)) => same.constants(old, new),
        (Value::Md(old), Value::Md(new)) => same.nodes(old, new),
        _ => old == new,
    };
    let (earlier, later) = (old, new);
    let same_inst = |old: &InstData, new: &InstData| {
        same.operations(with_alignment(same.pair.before(), earlier, old), with_alignment(same.pair.after(), later, new))
            && old.flags == new.flags
            && same.types(old.ty, new.ty)
            && all_pairs(&old.operands, &new.operands, same_operand)
            && same.attachment_lists(old.attachments, new.attachments)
    };
    same_header(same, &old.header, &new.header) && insts().all(|(was, is)| same_inst(&old[was], &new[is]))
}
