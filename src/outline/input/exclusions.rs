//! The code that a user has ruled out by its function, its source file or its section.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wildmatch::WildMatch;

use super::identical::folded_functions;
use super::options::Options;
use crate::analysis::{Frame, Sources};
use crate::ir::{Inst, unescaped_text};
use crate::similar::{Body, Candidate, Sequence};
use crate::syntax::{Document, Global, bare_name, demangle};

/// What an [`Exclusion`] names.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ExclusionKind {
    /// A symbol, or a demangled name with or without its template arguments.
    Function,
    /// The end of a source file's path.
    File,
    /// The section that a function is placed in.
    Section,
}

/// Code that stays where it is. With debug info, so do the copies of it that were inlined elsewhere.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Exclusion {
    pub kind: ExclusionKind,
    /// `*` stands for any text, and `?` for one character.
    pub pattern: String,
}

/// The instructions that the exclusions cover, and the functions that are left to the linker.
#[derive(Default, Debug)]
pub struct ExcludedCode {
    /// Their positions in the sequence, in ascending order, each with the index of its exclusion.
    positions: Vec<(u32, usize)>,
    /// The functions that the linker will fold with another.
    folded: FxHashSet<Global>,
}

impl ExcludedCode {
    pub fn of(document: &Document, sequence: &Sequence, options: &Options) -> Self {
        let folded = if options.icf { folded_functions(document, sequence) } else { FxHashSet::default() };
        let exclusions = &options.choices.exclusions;
        if exclusions.is_empty() {
            return Self { folded, ..Self::default() };
        }
        let patterns = Patterns::of(exclusions);
        let module_file = document.source_file_name();
        let of_body = |body: &Body| {
            let (header, mut sources) = (&body.function.header, Sources::new(document));
            let section = header.section.map(|section| unescaped_text(&document.pool[section]));
            let whole = patterns
                .function(&document.pool.spelling(header.name))
                .or_else(|| patterns.find(ExclusionKind::Section, section.as_ref()?))
                .or_else(|| patterns.file(module_file.as_ref().filter(|_| header.subprogram.is_none())?.as_ref()));
            let mut known = FxHashMap::default();
            let mut of_frame = |frame: &Frame| {
                let Frame { function, place, .. } = frame;
                let symbol = if function.symbol.is_empty() { &*function.name } else { &function.symbol };
                let find = || patterns.function(symbol).or_else(|| patterns.file(&place.file));
                *known.entry((symbol.to_owned(), place.file.clone())).or_insert_with(find)
            };
            let of_inst = |(position, &inst): (u32, &Inst)| {
                let location = body.function[inst].location.or(header.subprogram);
                let inlined = || sources.frames(location?).iter().find_map(|frame| of_frame(frame));
                Some((position, whole.or_else(inlined)?))
            };
            (body.start..).zip(body.insts()).filter_map(of_inst).collect::<Vec<_>>()
        };
        Self { positions: sequence.bodies().par_iter().flat_map_iter(of_body).collect(), folded }
    }

    pub fn is_folded(&self, function: Global) -> bool {
        self.folded.contains(&function)
    }

    /// The index of an exclusion that covers any of `range`.
    #[inline]
    pub fn within(&self, range: Candidate) -> Option<usize> {
        let &(position, exclusion) = self.positions.get(self.positions.partition_point(|it| it.0 < range.start))?;
        (position < range.end()).then_some(exclusion)
    }
}

struct Patterns(Vec<(ExclusionKind, WildMatch)>);

impl Patterns {
    fn of(exclusions: &[Exclusion]) -> Self {
        Self(exclusions.iter().map(|it| (it.kind, WildMatch::new(it.pattern.trim_start_matches("./")))).collect())
    }

    fn find(&self, kind: ExclusionKind, name: &str) -> Option<usize> {
        self.0.iter().position(|(of, pattern)| *of == kind && pattern.matches(name))
    }

    fn function(&self, symbol: &str) -> Option<usize> {
        let name = demangle(symbol);
        let general = bare_name(&name);
        [symbol, &name, &general].into_iter().find_map(|name| self.find(ExclusionKind::Function, name))
    }

    fn file(&self, file: &Path) -> Option<usize> {
        let path = file.to_string_lossy().replace('\\', "/");
        let mut ends = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        ends.find_map(|start| self.find(ExclusionKind::File, &path[start..]))
    }
}
