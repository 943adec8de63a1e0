//! The two modules of a pair, and which of their globals correspond.

use std::sync::Arc;

use crate::ir::{Linkage, VariableKind};
use crate::syntax::{Document, Global, GlobalKind};

/// A module before and after something. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Pair {
    before: Document,
    after: Document,
    /// Whether they are dumps of one function, which name metadata and attribute groups by numbers that mean nothing.
    pub(super) are_dumps: bool,
}

impl Pair {
    /// Any two modules. Unless they are revisions of one text, `after` is opened again beside `before`, so take its
    /// globals and functions from [`after`](Self::after).
    pub fn new(before: Document, after: Document) -> Self {
        if Arc::ptr_eq(&before.pool, &after.pool) {
            return Self { before, after, are_dumps: false };
        }
        let mut text = Vec::with_capacity(after.text().len());
        after.write(&mut text).expect("writing to memory cannot fail");
        Self::with_text(before, text)
    }

    /// A module, and the text of another.
    pub fn with_text(before: Document, after: Vec<u8>) -> Self {
        Self { after: Document::open_in(before.pool.clone(), after), before, are_dumps: false }
    }

    /// A module as it was opened, and with its edits.
    pub fn of_edits(edited: &Document) -> Self {
        Self { before: edited.without_edits(), after: edited.clone(), are_dumps: false }
    }

    /// Two dumps of one function, each as a module of its own.
    pub(crate) fn of_dumps(before: Document, after: Document) -> Self {
        Self { are_dumps: true, ..Self::new(before, after) }
    }

    /// The earlier module.
    pub fn before(&self) -> &Document {
        &self.before
    }

    /// The later module. It has the pool of the earlier, so that the same name has the same id in both.
    pub fn after(&self) -> &Document {
        &self.after
    }

    /// Whether they are revisions of one text. Then a block or an instruction that stayed has kept its id.
    pub fn shares_ids(&self) -> bool {
        self.before.shares_text_with(&self.after)
    }

    /// What a global of the earlier module has become: the global of that name, if there is one.
    pub fn successor(&self, before: Global) -> Option<Global> {
        counterpart(&self.before, before, &self.after)
    }

    /// What a global of the later module was.
    pub fn predecessor(&self, after: Global) -> Option<Global> {
        counterpart(&self.after, after, &self.before)
    }
}

fn counterpart(from: &Document, global: Global, to: &Document) -> Option<Global> {
    to.lookup(from.name(global)).filter(|&found| !is_literal(from, global) && !is_literal(to, found))
}

/// Whether a global is a private constant whose address does not matter, as a string literal is. Such a constant goes
/// by its content, since its name shifts whenever another is added.
pub(super) fn is_literal(document: &Document, global: Global) -> bool {
    let is_variable = document.kind(global) == GlobalKind::Variable;
    let variable = is_variable.then(|| document.variable(global)).flatten();
    variable.is_some_and(|it| {
        it.kind == VariableKind::Constant
            && it.linkage == Linkage::Private
            && it.unnamed_addr.is_some()
            && it.section.is_none()
    })
}
