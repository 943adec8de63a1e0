//! The code that a user has ruled out by its function, its source file or its section.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wildmatch::WildMatch;

use super::choices::{Exclusion, ExclusionKind};
use super::identical::folded_functions;
use super::options::Options;
use crate::analysis::{Frame, Sources};
use crate::ir::{Inst, unescaped_text};
use crate::similar::{Body, Candidate, Sequence};
use crate::syntax::{Document, Global, bare_name, demangle};

/// The instructions that the exclusions cover, and the functions that are left to the linker.
#[derive(Default, Debug)]
pub struct ExcludedCode {
    /// In the order of the sequence.
    instructions: Vec<ExcludedInstruction>,
    /// How many functions are excluded since their file is not known.
    pub functions_of_unknown_file: usize,
    /// The functions that the linker will fold with another.
    folded: FxHashSet<Global>,
}

#[derive(Debug)]
struct ExcludedInstruction {
    position: u32,
    by: ExcludedBy,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ExcludedBy {
    /// The one with this index among the choices.
    Exclusion(usize),
    /// Some file is excluded, and nothing tells whether the code is from there.
    UnknownFile,
}

impl ExcludedCode {
    pub fn of(document: &Document, sequence: &Sequence, options: &Options) -> Self {
        let folded = if options.icf { folded_functions(document, sequence) } else { FxHashSet::default() };
        let exclusions = &options.choices.exclusions;
        if exclusions.is_empty() {
            return Self { folded, ..Self::default() };
        }
        let patterns = Patterns::of(exclusions);
        // Without debug info, only the module's own name tells where a function is from.
        let by_module = match document.source_file_name() {
            Some(name) if !names_many_files(&name) => patterns.file(name.as_ref()),
            _ => exclusions.iter().any(|it| it.kind == ExclusionKind::File).then_some(ExcludedBy::UnknownFile),
        };
        let of_body = |body: &Body| {
            let (header, mut sources) = (&body.function.header, Sources::new(document));
            let section = header.section.map(|section| unescaped_text(&document.pool[section]));
            let whole = patterns
                .function(&document.pool.spelling(header.name))
                .or_else(|| patterns.find(ExclusionKind::Section, section.as_ref()?))
                .or(by_module.filter(|_| header.subprogram.is_none()));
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
                Some(ExcludedInstruction { position, by: whole.or_else(inlined)? })
            };
            (body.start..).zip(body.insts()).filter_map(of_inst).collect::<Vec<_>>()
        };
        let by_body: Vec<_> = sequence.bodies().par_iter().map(of_body).collect();
        let has_unknown_file =
            |body: &&Vec<ExcludedInstruction>| body.iter().any(|it| it.by == ExcludedBy::UnknownFile);
        let functions_of_unknown_file = by_body.iter().filter(has_unknown_file).count();
        Self { instructions: by_body.into_iter().flatten().collect(), functions_of_unknown_file, folded }
    }

    pub fn is_folded(&self, function: Global) -> bool {
        self.folded.contains(&function)
    }

    /// What excludes any of `range`.
    #[inline]
    pub fn within(&self, range: Candidate) -> Option<ExcludedBy> {
        let first = self.instructions.get(self.instructions.partition_point(|it| it.position < range.start))?;
        (first.position < range.end()).then_some(first.by)
    }
}

/// Whether a `source_filename` is what LTO, `llvm-link` or rustc calls the code of many files.
fn names_many_files(name: &str) -> bool {
    name == "ld-temp.o" || name.contains("-cgu.") || Path::new(name).extension().is_none()
}

struct Patterns(Vec<(ExclusionKind, WildMatch)>);

impl Patterns {
    fn of(exclusions: &[Exclusion]) -> Self {
        Self(exclusions.iter().map(|it| (it.kind, WildMatch::new(it.pattern.trim_start_matches("./")))).collect())
    }

    fn find(&self, kind: ExclusionKind, name: &str) -> Option<ExcludedBy> {
        self.0.iter().position(|(of, pattern)| *of == kind && pattern.matches(name)).map(ExcludedBy::Exclusion)
    }

    fn function(&self, symbol: &str) -> Option<ExcludedBy> {
        let name = demangle(symbol);
        let general = bare_name(&name);
        [symbol, &name, &general].into_iter().find_map(|name| self.find(ExclusionKind::Function, name))
    }

    fn file(&self, file: &Path) -> Option<ExcludedBy> {
        let path = file.to_string_lossy().replace('\\', "/");
        let mut ends = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        ends.find_map(|start| self.find(ExclusionKind::File, &path[start..]))
    }
}
