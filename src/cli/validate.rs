//! `irx-tui validate`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use serde::Serialize;

use super::files::Source;
use super::pair_input::{PairInput, PairSource, demangled_suffix};
use crate::ir::printable;
use crate::pair::{Cause, Location, Outcome, Side, Sides, Validated, validate};
use crate::syntax::GlobalKind;
use crate::toolchain;

/// How many characters of an instruction are shown.
const LONGEST_TEXT: usize = 400;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if a function is different or a module is invalid, \
                        else 3 if one is unknown, else 0.")]
pub struct Args {
    #[command(flatten)]
    input: PairInput,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For reading: the gravest results last, above a summary
    #[default]
    Text,
    /// Each function that changed, with its result
    Json,
}

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    functions: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: String,
    kind: Kind,
    result: &'static str,
    #[serde(flatten)]
    details: Option<Details<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Function,
    Variable,
    Module,
}

#[derive(Serialize)]
struct Details<'a> {
    cause: Cause,
    message: &'a str,
    before: Option<Place<'a>>,
    after: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: usize,
    function: String,
    text: String,
}

/// Prints the results, and gives the exit status.
pub fn run(args: Args) -> anyhow::Result<i32> {
    let PairSource { pair, sources } = args.input.open()?;
    let (results, faults) = rayon::join(|| validate(pair), || Sides::new(|side| pair.document(side).check_items()));
    sources.before.require_none(&faults.before)?;
    sources.before.require_parsed()?;
    sources.after.require_none(&faults.after)?;
    let results = ManuallyDrop::new(results);
    let mut functions = Vec::from_iter(results.iter().map(|validated| entry(&sources, validated)));
    let written = toolchain::save("-".as_ref(), |out| match args.format {
        Format::Text => write_text(&mut functions, out),
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, &Report { version: 1, functions })?;
            writeln!(out)
        }
    });
    written.or_else(|error| if error.is_closed_pipe() { Ok(()) } else { Err(error) })?;
    let any = |is_wanted: fn(&Outcome) -> bool| results.iter().any(|validated| is_wanted(&validated.outcome));
    Ok(match () {
        () if any(|outcome| matches!(outcome, Outcome::Different(_))) => 1,
        () if any(|outcome| matches!(outcome, Outcome::Unknown(_))) => 3,
        () => 0,
    })
}

fn entry<'a>(sources: &'a Sides<Source>, validated: &'a Validated) -> Entry<'a> {
    let global = [(Side::After, validated.after), (Side::Before, validated.before)];
    let global = global.into_iter().find_map(|(side, global)| Some((sources[side].document, global?)));
    Entry {
        name: global.map(|(document, it)| document.pool.spelling(document.name(it)).into()).unwrap_or_default(),
        kind: match global.map(|(document, it)| document.kind(it)) {
            None => Kind::Module,
            Some(GlobalKind::Variable) => Kind::Variable,
            Some(_) => Kind::Function,
        },
        result: validated.outcome.name(),
        details: validated.outcome.discrepancy().map(|found| Details {
            cause: found.cause,
            message: &found.message,
            before: found.before.map(|location| place(&sources.before, location)),
            after: found.after.map(|location| place(&sources.after, location)),
        }),
    }
}

fn place(source: &Source, location: Location) -> Place<'_> {
    let (document, span) = (source.document, location.span(source.document));
    let first_line = document.text()[span.range()].split(|&byte| byte == b'\n').next().unwrap_or_default();
    Place {
        file: &source.name,
        line: document.line_column(span.start).0,
        function: document.pool.spelling(document.name(location.global)).into(),
        text: printable(first_line.trim_ascii()).chars().take(LONGEST_TEXT).collect(),
    }
}

fn write_text(entries: &mut [Entry], out: &mut dyn Write) -> io::Result<()> {
    entries.sort_by_key(|entry| entry.details.as_ref().map(|details| std::cmp::Reverse(details.cause)));
    for entry in &*entries {
        let title = demangled_suffix(&entry.name);
        match entry.kind {
            Kind::Module => writeln!(out, "{:<10} the module", entry.result)?,
            _ => writeln!(out, "{:<10} @{}{title}", entry.result, entry.name)?,
        }
        let Some(details) = &entry.details else { continue };
        writeln!(out, "  {}", printable(details.message.as_bytes()))?;
        for place in [&details.before, &details.after].into_iter().flatten() {
            let inside = if place.function == entry.name { String::new() } else { format!(" in @{}:", place.function) };
            writeln!(out, "    {}:{}:{inside} {}", place.file, place.line, place.text)?;
        }
    }
    let count = |result| entries.iter().filter(|entry| entry.result == result).count();
    match entries.len() {
        0 => writeln!(out, "no function has changed"),
        _ => writeln!(
            out,
            "{} equivalent, {} different, {} unknown",
            count("equivalent"),
            count("different"),
            count("unknown")
        ),
    }
}
