//! The list of a module's functions.

use std::sync::OnceLock;

use crate::ir::Name;
use crate::syntax::{Document, Global, demangle, demangle_with_parameters};

/// The functions that have a body. What is said of each is worked out when it is first shown.
#[derive(Debug)]
pub struct Catalog {
    document: Document,
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    global: Global,
    summary: OnceLock<FunctionSummary>,
}

/// What a list says of a function.
#[derive(Debug)]
pub struct FunctionSummary {
    /// Its demangled name.
    pub title: String,
    pub lines: usize,
}

impl Catalog {
    /// The catalog of a module.
    pub fn of(document: &Document) -> Self {
        let entries = document.definitions().map(|global| Entry { global, summary: OnceLock::new() }).collect();
        Self { document: document.clone(), entries }
    }

    /// How many functions there are.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Whether the names are those of C++ or Rust, going by the first few.
    pub fn has_mangled_names(&self) -> bool {
        let symbols =
            self.entries.iter().take(16).map(|entry| self.document.pool.stem(self.document.name(entry.global)));
        symbols.filter(|symbol| symbol.starts_with("_Z") || symbol.starts_with("_R")).count() > 4
    }

    /// The function at an index.
    pub fn global(&self, index: usize) -> Option<Global> {
        self.entries.get(index).map(|entry| entry.global)
    }

    /// The index of a function.
    pub fn position(&self, global: Global) -> Option<usize> {
        self.entries.binary_search_by_key(&global, |entry| entry.global).ok()
    }

    /// The summary of the function at an index.
    pub fn describe(&self, index: usize) -> &FunctionSummary {
        let Entry { global, summary } = &self.entries[index];
        let lines = || memchr::memchr_iter(b'\n', self.document.printed(*global)).count() + 1;
        summary.get_or_init(|| FunctionSummary { title: title(&self.document, *global), lines: lines() })
    }

    /// A function's demangled name with the parameters that tell it from its overloads.
    pub fn signature(&self, index: usize) -> String {
        demangle_with_parameters(&self.document.pool.spelling(self.document.name(self.entries[index].global)))
    }

    /// The function that has this symbol, as a [`Sheet`](super::Sheet) spells it.
    pub fn with_symbol(&self, symbol: &str) -> Option<Global> {
        let by_text = self.document.lookup(self.document.pool.name(symbol));
        let by_number = || self.document.lookup(Name::Number(symbol.parse().ok()?));
        by_text.or_else(by_number).filter(|&global| self.position(global).is_some())
    }
}

/// A global's demangled name.
pub fn title(document: &Document, global: Global) -> String {
    demangle(&document.pool.spelling(document.name(global)))
}
