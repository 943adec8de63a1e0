//! Which instructions a module has for each line of the source.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::remark::{DebugLoc, Remark};
use super::symbols::unqualified_name;
use crate::analysis::Sources;
use crate::analysis::sources::LONGEST_CHAIN;
use crate::ir::{Inst, Md, Name, unescaped_text};
use crate::syntax::{Document, Global};

/// Whose code is looked for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    /// All that is in this function, inlined code too.
    Function(Global),
    /// The code of the function with this symbol that has been inlined, outlined or cloned into others.
    CopiesOf(Arc<str>),
    /// The code of any function that has not been inlined.
    Anyone,
}

/// An instruction that comes from a place in the source, directly or through a call there that was inlined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub line: u32,
    pub column: u32,
    pub global: Global,
    pub inst: Inst,
}

/// An owner's code from one source file.
type Key = (Owner, Arc<Path>);

/// The spots of a whole module.
#[derive(Default)]
pub(super) struct CodeIndex {
    /// Each list is sorted.
    spots: FxHashMap<Key, Vec<Spot>>,
    /// The source files, by their names without folders.
    files: FxHashMap<OsString, BTreeSet<Arc<Path>>>,
    /// The first instruction of the first copy of each function.
    first_copies: FxHashMap<Arc<str>, (Global, Inst)>,
    /// Each function's first call of each callee.
    first_calls: FxHashMap<(Global, Name), Inst>,
}

impl CodeIndex {
    /// Reads the locations of all functions that parse.
    pub fn of(document: &Document) -> Self {
        let functions: Vec<_> = document.definitions().collect();
        let parts: Vec<_> = functions.into_par_iter().map(|global| Indexer::run(document, global)).collect();
        let mut index = Self::default();
        for part in parts {
            for (key, spots) in part.spots {
                index.spots.entry(key).or_default().extend(spots);
            }
            for (symbol, start) in part.first_copies {
                index.first_copies.entry(symbol).or_insert(start);
            }
            index.first_calls.extend(part.first_calls);
        }
        for ((_, file), spots) in &mut index.spots {
            spots.sort_unstable();
            index.files.entry(file.file_name().unwrap_or_default().into()).or_default().insert(file.clone());
        }
        index
    }

    /// An owner's spots in the file of `location`, by line and column.
    pub fn spots(&self, owner: &Owner, location: &DebugLoc) -> &[Spot] {
        let files = self.files.get(location.file_name()).into_iter().flatten().filter(|file| location.is_in(file));
        files.filter_map(|file| self.spots.get(&(owner.clone(), file.clone()))).next().map_or(&[], Vec::as_slice)
    }

    pub fn first_copy(&self, symbol: &str) -> Option<(Global, Inst)> {
        self.first_copies.get(symbol).copied()
    }

    pub fn first_call(&self, caller: Global, callee: Name) -> Option<Inst> {
        self.first_calls.get(&(caller, callee)).copied()
    }
}

/// The symbols of the functions whose code an instruction is a copy of, from the outermost in.
type Originals = Vec<Arc<str>>;

/// Indexes one function.
struct Indexer<'a> {
    document: &'a Document,
    global: Global,
    symbol: String,
    sources: Sources<'a>,
    /// What the whole function is a copy of: `f.cold.1` and `f.specialized.2` have code of `f`.
    parent: Originals,
    /// The inlined calls that have been met.
    calls: FxHashMap<Md, Originals>,
    symbols: FxHashMap<Md, Option<Arc<str>>>,
    index: CodeIndex,
}

impl<'a> Indexer<'a> {
    fn run(document: &'a Document, global: Global) -> CodeIndex {
        let Ok(function) = document.function(global) else { return CodeIndex::default() };
        let symbol = Remark::symbol(document, document.name(global));
        let parent = Vec::from_iter(symbol.split_once('.').map(|(stem, _)| stem.into()));
        let (sources, (calls, symbols, index)) = (Sources::new(document), Default::default());
        let mut indexer = Self { document, global, symbol, sources, parent, calls, symbols, index };
        for inst in function.all_insts().filter(|&inst| !function[inst].op.is_debug()) {
            if let Some(callee) = function[inst].callee_name(&document.pool) {
                indexer.index.first_calls.entry((global, callee)).or_insert(inst);
            }
            if let Some(location) = function[inst].location {
                indexer.add(inst, location);
            }
        }
        indexer.index
    }

    /// Adds a spot for the instruction's own location, and one for each inlined call that it is the first code of.
    fn add(&mut self, inst: Inst, location: Md) {
        let document = self.document;
        let inlined_at = |location: Md| document.node(location)?.md("inlinedAt");
        let (mut new_calls, mut next) = (Vec::new(), inlined_at(location));
        while let Some(call) = next.filter(|call| !self.calls.contains_key(call) && new_calls.len() < LONGEST_CHAIN) {
            new_calls.push(call);
            next = inlined_at(call);
        }
        let known = next.and_then(|call| self.calls.get(&call));
        let (mut originals, mut is_inlined) = (known.unwrap_or(&self.parent).clone(), known.is_some());
        for call in new_calls.into_iter().rev() {
            self.add_frame(inst, call, &mut originals, is_inlined);
            self.calls.insert(call, originals.clone());
            is_inlined = true;
        }
        self.add_frame(inst, location, &mut originals, is_inlined);
    }

    fn add_frame(&mut self, inst: Inst, location: Md, originals: &mut Originals, is_inlined: bool) {
        let original = self.source_symbol(location).filter(|symbol| **symbol != *self.symbol);
        if let Some(symbol) = original.filter(|symbol| !originals.contains(symbol)) {
            self.index.first_copies.entry(symbol.clone()).or_insert((self.global, inst));
            originals.push(symbol);
        }
        let Some(place) = self.sources.place(location).filter(|place| place.line > 0) else { return };
        let spot = Spot { line: place.line, column: place.column, global: self.global, inst };
        let owners = originals.iter().cloned().map(Owner::CopiesOf).chain([Owner::Function(self.global)]);
        for owner in owners.chain((!is_inlined).then_some(Owner::Anyone)) {
            self.index.spots.entry((owner, place.file.clone())).or_default().push(spot);
        }
    }

    /// The symbol of the function in whose source a location lies. Line tables alone give only its plain name.
    fn source_symbol(&mut self, location: Md) -> Option<Arc<str>> {
        let (document, subprogram) = (self.document, self.sources.subprogram(location)?);
        let read = || {
            let node = document.node(subprogram)?;
            let name = || Some(unqualified_name(&unescaped_text(node.string("name")?)));
            Some(node.string("linkageName").map(unescaped_text).or_else(name)?.into())
        };
        self.symbols.entry(subprogram).or_insert_with(read).clone()
    }
}
