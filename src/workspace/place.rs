//! The places that a user can name, and the instructions there.

use std::ops::RangeInclusive;
use std::str::FromStr;

use rayon::prelude::*;

use crate::analysis::Sources;
use crate::ir::{Block, Function, Inst, printable};
use crate::similar::{Candidate, Sequence, Window};
use crate::syntax::{Document, Global, NotFound};

/// `@function`, `@function:block`, lines of the IR such as `120-134`, or lines of a source file such as `ring.c:60`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Place {
    /// A function or one of its blocks. Only the module can tell which, since a name may hold a colon.
    Named(String),
    /// Lines of the IR.
    Lines(RangeInclusive<usize>),
    /// Lines of the source file whose path ends so.
    Source(String, RangeInclusive<usize>),
}

/// Consecutive instructions of one function, both ends included.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Excerpt {
    pub global: Global,
    pub first: Inst,
    pub last: Inst,
}

/// Why a place holds no instructions.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum PlaceError {
    #[error("expected @function, @function:block, lines such as 120-134, or a source line such as ring.c:60")]
    Malformed,
    #[error(transparent)]
    Unknown(#[from] NotFound),
    #[error("{0} does not parse")]
    Broken(String),
    #[error("there is no instruction at {0}")]
    Empty(String),
    #[error("{0} is a source line, but the module has no debug info; compile it with -g")]
    NoDebugInfo(String),
}

impl FromStr for Place {
    type Err = PlaceError;

    fn from_str(text: &str) -> Result<Self, PlaceError> {
        let lines = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            Some(first.parse().ok()?..=last.parse().ok()?)
        };
        let source = text.rsplit_once(':').filter(|(file, _)| !file.starts_with('@'));
        let place = match (lines(text), source.and_then(|(file, rest)| Some((file, lines(rest)?)))) {
            (Some(lines), _) => Self::Lines(lines),
            (_, Some((file, lines))) => Self::Source(file.into(), lines),
            _ => Self::Named(text.into()),
        };
        match &place {
            Self::Lines(lines) | Self::Source(_, lines) if lines.is_empty() || lines.contains(&0) => {
                Err(PlaceError::Malformed)
            }
            _ if text.is_empty() => Err(PlaceError::Malformed),
            _ => Ok(place),
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let range = |lines: &RangeInclusive<usize>| match lines.clone().into_inner() {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        match self {
            Self::Named(name) => write!(out, "{}", printable(name.as_bytes())),
            Self::Lines(lines) => {
                write!(out, "line{} {}", if lines.start() == lines.end() { "" } else { "s" }, range(lines))
            }
            Self::Source(file, lines) => write!(out, "{}:{}", printable(file.as_bytes()), range(lines)),
        }
    }
}

impl Place {
    /// The instructions there, in module order: at least one excerpt, and at most one for each function. A source line
    /// gives one for each block that has code of it, inlined code too.
    pub fn resolve(&self, document: &Document) -> Result<Vec<Excerpt>, PlaceError> {
        let excerpts = match self {
            Self::Named(name) => named(document, name)?,
            Self::Lines(lines) => at_lines(document, lines)?,
            Self::Source(..) if !document.named_nodes().any(|(name, _)| name == "llvm.dbg.cu") => {
                return Err(PlaceError::NoDebugInfo(self.to_string()));
            }
            Self::Source(file, lines) => at_source(document, file, lines),
        };
        if excerpts.is_empty() { Err(PlaceError::Empty(self.to_string())) } else { Ok(excerpts) }
    }
}

impl Excerpt {
    /// The blocks of its function that it reaches into, in layout order.
    pub fn blocks(self, function: &Function) -> impl Iterator<Item = Block> {
        let next = move |&block: &Block| function.next_block(block).filter(|_| block != function.block_of(self.last));
        std::iter::successors(Some(function.block_of(self.first)), next)
    }

    /// From the first of `insts` to the last, if there are any.
    pub fn spanning(global: Global, mut insts: impl Iterator<Item = Inst>) -> Option<Self> {
        let first = insts.next()?;
        Some(Self { global, first, last: insts.last().unwrap_or(first) })
    }

    /// The instructions of a window.
    pub fn of(window: Window) -> Self {
        Self { global: window.body.global, first: window.first(), last: window.last() }
    }

    /// Its positions in a sequence of the same module.
    pub fn in_sequence(self, sequence: &Sequence) -> Option<Candidate> {
        let body = sequence.body_of(self.global)?;
        let (first, last) = (body.index_of(self.first)?, body.index_of(self.last)?);
        Some(body.window(first.min(last)..first.max(last) + 1).into())
    }
}

fn body(document: &Document, global: Global) -> Result<&Function, PlaceError> {
    let broken = |_| PlaceError::Broken(document.name_text("@", document.name(global)));
    document.function(global).map(|function| &**function).map_err(broken)
}

fn named(document: &Document, name: &str) -> Result<Vec<Excerpt>, PlaceError> {
    // The `::` of a demangled name does not start a block.
    let parts = name.rsplit_once(':').filter(|(function, _)| !function.ends_with(':'));
    let (global, block) = match (document.definition_named(name), parts) {
        (Err(_), Some((function, block))) => (document.definition_named(function)?, Some(block)),
        (found, _) => (found?, None),
    };
    let function = body(document, global)?;
    Ok(Vec::from_iter(match block {
        Some(block) => Excerpt::spanning(global, function.insts(document.block_named(function, block)?)),
        None => Excerpt::spanning(global, function.all_insts()),
    }))
}

fn at_lines(document: &Document, lines: &RangeInclusive<usize>) -> Result<Vec<Excerpt>, PlaceError> {
    let Some(start) = document.line_span(*lines.start()).map(|span| span.start) else { return Ok(Vec::new()) };
    let end = document.line_span(*lines.end()).map_or(u32::MAX, |span| span.end);
    let is_named = |span: crate::ir::Span| span.start < end && start < span.end;
    let within = |global| {
        let function = body(document, global)?;
        let insts = function.all_insts().filter(|&inst| function[inst].origin.span().is_some_and(is_named));
        Ok(Excerpt::spanning(global, insts))
    };
    document
        .definitions()
        .filter(|&global| is_named(document.span(global)))
        .map(within)
        .filter_map(Result::transpose)
        .collect()
}

fn at_source(document: &Document, file: &str, lines: &RangeInclusive<usize>) -> Vec<Excerpt> {
    let within = |sources: &mut Sources, global| {
        let Ok(function) = document.function(global) else { return Vec::new() };
        let mut is_named = |&inst: &Inst| {
            let chain = function[inst].location.map(|location| sources.chain(location)).unwrap_or_default();
            chain.iter().any(|place| lines.contains(&(place.line as usize)) && place.is_in(file))
        };
        function
            .blocks()
            .filter_map(|block| Excerpt::spanning(global, function.insts(block).filter(&mut is_named)))
            .collect()
    };
    let functions: Vec<_> = document.definitions().collect();
    functions.into_par_iter().map_init(|| Sources::new(document), within).flatten_iter().collect()
}
