//! `irx-tui extract`.

use std::path::PathBuf;

use anyhow::{Context, bail};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::files::{Input, Output, Reported, Source, say};
use super::stepping::Stepping;
use crate::analysis::verify_function;
use crate::extract::{Interface, Passing, Selection};
use crate::ir::{Block, Function, Name, printable};
use crate::progress::Progress;
use crate::syntax::Global;
use crate::toolchain::{Content, display_name};
use crate::transform::{self, Applied, DropReason, Dropped, Extract, Transform};
use crate::wording::counted;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("region").required(true).args(["blocks", "blocks_file", "lines"]))]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The function that the blocks are in
    #[arg(short, long, value_name = "F", requires = "blocks", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["blocks_file", "lines"])]
    function: Option<String>,
    /// The blocks to extract, in this order; unnamed blocks go by number
    #[arg(short, long, value_name = "A,B", value_delimiter = ',', requires = "function")]
    blocks: Vec<String>,
    /// A file with one region a line, as in `function block;block`
    #[arg(long, value_name = "LIST")]
    blocks_file: Option<PathBuf>,
    /// Extract the instructions on these lines of the IR
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_lines)]
    lines: Option<LineRange>,
    /// Report the regions that are refused, and extract the rest
    #[arg(long)]
    keep_going: bool,
    /// Pass inputs and outputs in one struct
    #[arg(long)]
    aggregate: bool,
    #[command(flatten)]
    stepping: Stepping,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy)]
struct LineRange {
    first: usize,
    last: usize,
}

#[derive(Serialize)]
struct Report {
    extracted: Vec<Interface>,
    refused: Vec<Refused>,
}

#[derive(Serialize)]
struct Refused {
    function: String,
    rule: &'static str,
    message: String,
    line: usize,
    column: usize,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut trace = args.stepping.trace(&Extract::phases())?;
    let list = args.blocks_file.as_deref().map(|path| Content::Other("the list of blocks").at(path));
    let source = args.input.open_beside(list, &args.stepping.outputs(&args.output))?;
    let passing = if args.aggregate { Passing::Aggregate } else { Passing::Pointers };
    let mut reader =
        Reader { source: &source, verified: FxHashMap::default(), keep_going: args.keep_going, skipped: 0 };
    let extract = Extract { document: source.document.clone(), regions: reader.read(&args)?, passing };

    let Applied { document, mut interfaces, mut dropped } = transform::run(&extract, &Progress::default(), &mut trace)?;
    let stop = dropped.first().filter(|_| !args.keep_going).map(|first| first.part);
    if let Some(part) = stop {
        interfaces.truncate(part);
        dropped.truncate(1);
    }
    dropped.iter().for_each(|dropped| source.show_dropped(&dropped.reason));
    let refused = dropped.iter().filter_map(|dropped| Refused::of(&extract, dropped)).collect();
    let report = Report { extracted: interfaces, refused };
    args.stepping.report(|| &report)?;
    anyhow::ensure!(stop.is_none(), Reported);
    args.stepping.write(trace, document, &args.output)?;
    summarize(&report.extracted, dropped.len() + reader.skipped);
    Ok(())
}

impl Refused {
    /// The report holds the regions whose fault has a place.
    fn of(Extract { document, regions, .. }: &Extract, dropped: &Dropped) -> Option<Self> {
        let (function, rule, message, diagnostic) = match &dropped.reason {
            DropReason::Refused { function, refusal, diagnostic } => {
                (function.clone(), refusal.reason.into(), refusal.to_string(), diagnostic)
            }
            DropReason::FailedCheck(diagnostic) => {
                let function = document.pool.spelling(document.name(regions[dropped.part].0)).into();
                (function, "failed-check", diagnostic.message.clone(), diagnostic)
            }
            DropReason::Impossible(_) => return None,
        };
        let (line, column) = document.line_column(diagnostic.span.start);
        Some(Self { function, rule, message, line, column })
    }
}

fn summarize(extracted: &[Interface], refused: usize) {
    match (extracted, refused) {
        ([only], 0) => {
            say(format_args!("extracted {}", only.signature));
            only.llvm_errs.iter().for_each(|error| say(format_args!("note: {}", error.text)));
        }
        (all, refused) => say(format_args!("extracted {}, refused {refused}", counted(all.len(), "region"))),
    }
    extracted.iter().flat_map(|it| &it.warnings).for_each(|warning| say(format_args!("warning: {warning}")));
}

/// Resolves all names before anything moves.
struct Reader<'a> {
    source: &'a Source,
    /// The functions that have passed the verifier, each with its blocks by name.
    verified: FxHashMap<Global, FxHashMap<Name, Block>>,
    keep_going: bool,
    /// How many regions were passed over for an error.
    skipped: usize,
}

impl Reader<'_> {
    /// Passes `error` on, or only reports it.
    fn tolerate(&mut self, error: anyhow::Error) -> anyhow::Result<()> {
        if !self.keep_going {
            return Err(error);
        }
        if !error.is::<Reported>() {
            say(format_args!("error: {error:#}"));
        }
        self.skipped += 1;
        Ok(())
    }

    fn read(&mut self, args: &Args) -> anyhow::Result<Vec<(Global, Selection)>> {
        if let Some(function) = &args.function {
            return Ok(vec![self.blocks(function, args.blocks.iter().map(String::as_str))?]);
        }
        if let Some(LineRange { first, last }) = args.lines {
            return Ok(vec![self.range(first, last)?]);
        }
        let path = args.blocks_file.as_deref().context("no region is named")?;
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", display_name(path)))?;
        let mut requests = Vec::new();
        for (index, line) in encoding_rs::UTF_8.decode(&bytes).0.lines().enumerate() {
            let request = match *line.split_whitespace().collect::<Vec<_>>() {
                [] => continue,
                [function, blocks] => self.blocks(function, blocks.split(';')),
                _ => Err(anyhow::anyhow!("expected `function block;block`, not `{}`", printable(line.as_bytes()))),
            };
            match request.with_context(|| format!("{}:{}:1", display_name(path), index + 1)) {
                Ok(request) => requests.push(request),
                Err(error) => self.tolerate(error)?,
            }
        }
        Ok(requests)
    }

    fn verify(&mut self, global: Global) -> anyhow::Result<&'static Function> {
        let document = self.source.document;
        if !self.verified.contains_key(&global) {
            let (faults, _) = rayon::join(|| verify_function(document, global), || document.function(global));
            self.source.require_none(&faults)?;
        }
        let function = document.function(global).map_err(|faults| self.source.fail(faults))?;
        self.verified.entry(global).or_insert_with(|| function.blocks().map(|it| (function[it].name, it)).collect());
        Ok(function)
    }

    fn blocks<'n>(&mut self, name: &str, blocks: impl Iterator<Item = &'n str>) -> anyhow::Result<(Global, Selection)> {
        let global = self.source.definition(name)?;
        let function = self.verify(global)?;
        let names = blocks.map(str::trim).filter(|name| !name.is_empty());
        let (document, by_name) = (self.source.document, &self.verified[&global]);
        let block = |name| match by_name.get(&document.pool.name_from_user(name)) {
            Some(&block) => Ok(block),
            None => document.block_named(function, name),
        };
        let blocks: Vec<_> = names.map(block).collect::<Result<_, _>>()?;
        anyhow::ensure!(!blocks.is_empty(), "no block is named");
        Ok((global, Selection::Blocks(blocks)))
    }

    fn range(&mut self, first: usize, last: usize) -> anyhow::Result<(Global, Selection)> {
        let (document, file) = (self.source.document, &self.source.name);
        let span = |line| document.line_span(line).with_context(|| format!("{file} has no line {line}"));
        let (start, end) = (span(first)?.start, span(last)?.end);
        let touches = |&global: &Global| document.span(global).start < end && start < document.span(global).end;
        let [global] = *document.definitions().filter(touches).take(2).collect::<Vec<_>>() else {
            bail!("{file}:{first}:1: lines {first} to {last} are not within one function");
        };
        let function = self.verify(global)?;
        let range = Selection::of_text(function, start..end);
        Ok((global, range.with_context(|| format!("{file}:{first}:1: there is no instruction on these lines"))?))
    }
}

fn parse_lines(text: &str) -> Result<LineRange, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if 0 < first && first <= last => Ok(LineRange { first, last }),
        _ => Err("expected a range of lines, as in 120-134"),
    }
}
