//! What outlining has done to a binary: a line for the terminal, and a short report for CI.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::cli::files::say;
use crate::cli::origins::OriginReport;
use crate::ir::printable;
use crate::linking::{Outcome, Outlined, StackGrowth, WhyPlain};
use crate::origins::Totals;
use crate::outline::{OutlinedTotals, Survey};
use crate::syntax::{abbreviate, demangle};
use crate::toolchain;
use crate::wording::counted;

/// The version of the report's format.
const VERSION: u32 = 1;

const MOST_ORIGINS: usize = 20;

/// How many cells a function's name may take in the summary.
const WIDEST_NAME: usize = 48;

#[derive(Serialize, Deserialize)]
pub struct BinaryReport {
    name: String,
    before: u64,
    pub after: u64,
    saved: u64,
    budget: Option<u64>,
    within_budget: bool,
    /// Why the binary is that of the plain link, if it is.
    not_outlined: Option<String>,
    warnings: Vec<String>,
    #[serde(skip)]
    has_failed: bool,
    functions: usize,
    regions: usize,
    /// The pairs of functions that became one.
    merged: usize,
    /// The runs that became loops.
    rolled: usize,
    /// The functions that were left whole after a first link had shown harm.
    spared: usize,
    stack: StackGrowth,
    /// The origins of the shared code that repeats most.
    origins: Vec<serde_json::Value>,
}

impl BinaryReport {
    /// Finding the origins takes a while, so they are left out unless they are wanted.
    pub fn of(name: String, outcome: Outcome, budget: Option<u64>, wants_origins: bool) -> Self {
        let (before, after) = (outcome.before, outcome.after());
        let warnings = outcome.survey.iter().flat_map(Survey::warnings).collect();
        let survey = outcome.survey.filter(|_| outcome.result.is_ok());
        let OutlinedTotals { functions, regions, .. } = survey.as_ref().map(|it| it.totals()).unwrap_or_default();
        let totals = survey.filter(|_| wants_origins).map(|it| Totals::of_winners(it, &toolchain::source_texts(None)));
        let origins = totals.iter().flat_map(|totals| &totals.origins).take(MOST_ORIGINS);
        let origins = origins.filter_map(|total| serde_json::to_value(OriginReport::from(total)).ok()).collect();
        let has_failed = matches!(outcome.result, Err(WhyPlain::Failed(_)));
        let not_outlined = outcome.result.as_ref().err().map(WhyPlain::to_string);
        let Outlined { stack, spared, merged, rolled, .. } = outcome.result.unwrap_or_default();
        let (saved, within_budget) = (before - after, budget.is_none_or(|budget| after <= budget));
        Self {
            name,
            before,
            after,
            saved,
            budget,
            within_budget,
            not_outlined,
            warnings,
            has_failed,
            functions,
            regions,
            merged,
            rolled,
            spared,
            stack,
            origins,
        }
    }

    pub fn shown_name(&self) -> String {
        printable(self.name.as_bytes()).into()
    }

    pub fn summarize(&self) {
        let Self { before, after, saved, stack, .. } = self;
        let start = format!("irx-tui: {}", self.shown_name());
        self.warnings.iter().for_each(|warning| say(format_args!("{start}: warning: {warning}")));
        if let Some(why) = &self.not_outlined {
            let warning = if self.has_failed { "warning: " } else { "" };
            return say(format_args!("{start}: {warning}stays at {before} bytes, as {why}"));
        }
        let growth = stack.function.as_ref().map_or("no stack frame grew".into(), |function| {
            let name = abbreviate(&demangle(&printable(function.as_bytes())), WIDEST_NAME);
            format!("the stack frame that grew most is {name}'s, from {} to {} bytes", stack.before, stack.after)
        });
        let (regions, functions) = (counted(self.regions, "region"), counted(self.functions, "function"));
        let done = [
            (self.regions > 0).then(|| format!("outlined {regions} into {functions}")),
            (self.rolled > 0).then(|| format!("rolled {}", counted(self.rolled, "loop"))),
            (self.merged > 0).then(|| format!("merged {} of functions", counted(self.merged, "pair"))),
        ];
        say(format_args!("{start}: {}; {growth}", Vec::from_iter(done.into_iter().flatten()).join(", ")));
        let percent = 100.0 * *saved as f64 / *before as f64;
        say(format_args!("{start}: {before} bytes before, {after} after: {saved} saved ({percent:.1}%)"));
    }
}

/// Writes one report for all `binaries`, or one for each if `path` is a folder.
pub fn write(path: &Path, binaries: &[BinaryReport]) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        version: u32,
        binaries: &'a [BinaryReport],
    }
    let save = |path: &Path, binaries| {
        toolchain::save(path, |out| {
            writeln!(out, "{}", serde_json::to_string_pretty(&Report { version: VERSION, binaries })?)
        })
    };
    if !path.is_dir() {
        return Ok(save(path, binaries)?);
    }
    for same in binaries.chunk_by(|one, next| one.name == next.name) {
        save(&path.join(Path::new(&same[0].name).file_name().unwrap_or_default()).with_added_extension("json"), same)?;
    }
    Ok(())
}
