//! Reads the log, and picks what to print of it.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::args::{Args, Format};
use super::walk::Walk;
use super::{json, text};
use crate::cli::files::say;
use crate::ir::printable;
use crate::passes::{Effect, History, Listed, Log, Parting, Reader, Step};
use crate::syntax::{demangle, likely_meant};
use crate::toolchain::{LoadError, LogFile, display_name};

pub fn run(args: Args) -> Result<()> {
    let names = Vec::from_iter(args.function.iter().chain(&args.against).cloned());
    // This may keep more than is meant, which is settled once all names are known.
    let may_be_meant = move |symbol: &str| {
        let title = demangle(symbol);
        names.is_empty() || symbol.contains('\\') || names.iter().any(|it| it.contains(symbol) || it.contains(&title))
    };
    // Never freed, since the process is about to end.
    let file = Box::leak(Box::new(LogFile::open(&args.log, Reader::keeping(may_be_meant))?));
    let mut reading = file.wait(Duration::MAX);
    if let Some(problem) = reading.problem.take() {
        bail!(LoadError { name: display_name(&args.log), problem });
    }
    let log = reading.log();
    log.warnings().for_each(|warning| say(format_args!("warning: {warning}")));

    let functions = histories(log, args.function.as_deref())?;
    if let Some(other) = &args.against {
        return against(&args, &functions[0].1, &histories(log, Some(other))?[0].1);
    } else if let Some(wanted) = &args.instruction {
        let history = &functions[0].1;
        let absent = || format!("no instruction of @{} has `{}`", history.symbol, printable(wanted.as_bytes()));
        let events = history.life(history.find_instruction(wanted).with_context(absent)?);
        return if args.format == Format::Json { json::life(history, &events) } else { text::life(history, &events) };
    }
    let walks = walks(&args, functions)?;
    match args.format {
        Format::Json => json::walks(log, &walks),
        Format::Text if args.function.is_none() && args.pass.is_none() => text::functions(&walks),
        Format::Text => text::steps(&walks, &args),
    }
}

/// The functions of this name, of which there is at least one; or else all.
fn histories(log: &Log, name: Option<&str>) -> Result<Vec<(Listed, History)>> {
    let named = name.map(|name| log.functions_named(name)).transpose()?;
    let functions = log.functions().filter(|function| named.as_ref().is_none_or(|ids| ids.contains(&function.id)));
    let functions = Vec::from_iter(functions).into_par_iter();
    Ok(functions.map(|function| (log.history(function.id), function)).map(|(history, it)| (it, history)).collect())
}

fn against(args: &Args, first: &History, second: &History) -> Result<()> {
    let parting = Parting::of([first, second])?;
    match args.format {
        Format::Json => json::parting(&parting, [first, second]),
        Format::Text => text::parting(&parting, [first, second], args.all),
    }
}

fn walks(args: &Args, functions: Vec<(Listed, History)>) -> Result<Vec<Walk>> {
    let steps = || functions.iter().flat_map(|(_, history)| &history.steps);
    let is_exact = args.pass.as_ref().is_some_and(|name| steps().any(|step| step.is_named(name)));
    let is_asked = |step: &Step| match &args.pass {
        Some(name) if is_exact => step.is_named(name),
        Some(name) => step.mentions(name),
        None => true,
    };
    if let Some(name) = args.pass.as_ref().filter(|_| !steps().any(is_asked)) {
        let likely = likely_meant(name, steps().map(Step::title).flat_map(|it| [it, it.trim_end_matches("Pass")]));
        let hint = likely.map(|likely| format!("; did you mean {likely}?")).unwrap_or_default();
        bail!("the log has no dump of a pass {}{hint}", printable(name.as_bytes()));
    }
    let walk = |(function, history): (Listed, History)| {
        let is_chosen = |step: &Step| is_asked(step) && (args.all || step.effect != Effect::Idle);
        let chosen = Vec::from_iter((0..history.steps.len()).filter(|&index| is_chosen(&history.steps[index])));
        let is_printed = !chosen.is_empty() || args.function.is_some();
        is_printed.then(|| Walk { function, verified: history.verify(), history, chosen })
    };
    Ok(functions.into_par_iter().filter_map(walk).collect())
}
