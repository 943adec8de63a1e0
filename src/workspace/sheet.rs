//! One function, opened for reading.

use std::sync::Arc;

use super::catalog::title;
use super::listing::Listing;
use super::skeleton::Skeleton;
use crate::analysis::{Cfg, verify_parsed};
use crate::ir::{Block, Function};
use crate::syntax::{Detail, Diagnostic, Document, Global, Parsed};

/// A function with its rows and its errors. It need not parse.
#[derive(Debug)]
pub struct Sheet {
    /// The module that it is in.
    pub document: Document,
    /// Which function it is.
    pub global: Global,
    /// Its name without the `@`, which is what it is known by after a reload.
    pub symbol: String,
    /// Its demangled name.
    pub title: String,
    /// The function, unless it does not parse.
    pub function: Option<Arc<Function>>,
    /// Its edges, if it parses.
    pub cfg: Option<Cfg>,
    /// All that the parser and the verifier find, in file order.
    pub errors: Vec<Diagnostic>,
    /// Its text.
    pub listing: Listing,
    pub(super) skeleton: Arc<Skeleton>,
    first_line: usize,
}

impl Sheet {
    /// Reads a function of a module that has no edits.
    pub fn open(document: &Document, global: Global, detail: Detail) -> Self {
        let span = document.span(global);
        Self::of(document.clone(), global, document.parse(global), (&document.text()[span.range()], span.start), detail)
    }

    /// Reads `text` as what a function is about to become. Spans in the result refer to `text`.
    pub fn draft(document: &Document, global: Global, text: &[u8]) -> Self {
        let mut sheet = Self::of(document.clone(), global, document.parse_text(text), (text, 0), Detail::Plain);
        if let Some(function) = &sheet.function {
            // The module knows a function by its name, so a new name has to wait until the draft is kept.
            let mut function = Function::clone(function);
            function.header.name = document.name(global);
            sheet.document.set_function(global, function);
        }
        sheet
    }

    fn of(document: Document, global: Global, parsed: Parsed, (text, start): (&[u8], u32), detail: Detail) -> Self {
        let Parsed { function, errors } = verified(&document, parsed);
        let listing = match &function {
            Some(function) => Listing::of_function(&document, function, detail, &errors),
            None => Listing::of_text(text, start, &errors),
        };
        let (symbol, title) = (document.pool.spelling(document.name(global)).into_owned(), title(&document, global));
        let first_line = 1 + newlines(&document.text()[..document.span(global).range().start]);
        let cfg = function.as_ref().map(Cfg::of);
        let skeleton = Arc::new(function.as_ref().map(|it| Skeleton::of(&document.pool, it)).unwrap_or_default());
        let function = function.map(Arc::new);
        Self { document, global, symbol, title, cfg, function, errors, listing, skeleton, first_line }
    }

    /// The line of a byte in the function. Counting spares a table of all the module's lines.
    pub fn line_of(&self, offset: u32) -> usize {
        let start = self.document.span(self.global).range().start;
        self.first_line + newlines(self.document.text().get(start..offset as usize).unwrap_or_default())
    }

    /// The blocks in layout order; none if the function does not parse.
    pub fn blocks(&self) -> impl Iterator<Item = Block> + '_ {
        self.function.iter().flat_map(|function| function.blocks())
    }
}

fn newlines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

fn verified(document: &Document, mut parsed: Parsed) -> Parsed {
    verify_parsed(document, &mut parsed);
    parsed.errors.sort_by_key(|error| error.span);
    parsed
}
