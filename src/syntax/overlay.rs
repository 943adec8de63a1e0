//! The edited functions and the new metadata that lie over the text of a document.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::parser::Groups;
use super::{Global, GlobalKind};
use crate::ir::{Function, Name};

#[derive(Clone, Default)]
pub(super) struct Edits {
    /// `None` stands for a function that was removed.
    pub(super) functions: FxHashMap<Global, Option<Arc<Edited>>>,
    /// How many globals were ever added.
    pub added: usize,
    pub by_name: FxHashMap<Name, Global>,
    /// The text of new metadata nodes, which are numbered on from the file's last.
    pub nodes: Vec<Arc<str>>,
    pub groups: Groups,
    pub(super) clashes: u32,
}

pub(super) struct Edited {
    pub kind: GlobalKind,
    pub function: Arc<Function>,
    pub(super) printed: OnceLock<Vec<u8>>,
}

impl Edits {
    #[inline]
    pub fn get(&self, global: Global) -> Option<&Edited> {
        self.functions.get(&global)?.as_deref()
    }

    #[inline]
    pub fn is_removed(&self, global: Global) -> bool {
        self.functions.get(&global).is_some_and(Option::is_none)
    }

    pub fn touched(&self) -> Vec<Global> {
        let mut globals: Vec<_> = self.functions.keys().copied().collect();
        globals.sort_unstable();
        globals
    }

    pub(super) fn put(&mut self, global: Global, kind: GlobalKind, function: Arc<Function>) -> Option<Arc<Edited>> {
        self.functions.insert(global, Some(Arc::new(Edited { kind, function, printed: OnceLock::new() })))?
    }
}
