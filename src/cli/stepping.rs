//! The options that `extract`, `outline` and `split` share: phases as text, the module at one phase, the plan as JSON,
//! and remarks.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::files::{Output, Usage, say};
use crate::ir::printable;
use crate::pair::diff::{self, Row};
use crate::pair::{Pair, Side};
use crate::syntax::Document;
use crate::toolchain::{self, Content, FileUse};
use crate::trace::{Phase, Step, Trace};

/// How many lines the trace shows on each side of a change.
const CONTEXT: usize = 2;

#[derive(clap::Args)]
pub struct Stepping {
    /// Print what each phase does instead of the module
    #[arg(long)]
    trace: bool,
    /// Print the module as this phase leaves it
    #[arg(long, value_name = "PHASE", conflicts_with = "trace")]
    stop_after: Option<String>,
    /// Write what was done or refused, and why, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Remarks {
    /// Write optimization remarks, as LLVM does
    #[arg(long, value_name = "YAML")]
    remarks: Option<PathBuf>,
}

impl Remarks {
    /// The file that they go to, if they were asked for.
    pub fn output(&self) -> Option<FileUse<'_>> {
        self.remarks.as_deref().map(|path| Content::Other("the remarks").at(path))
    }

    /// Writes them, if they were asked for.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        Ok(self.remarks.as_ref().map_or(Ok(()), |path| toolchain::save(path, write))?)
    }
}

impl Stepping {
    /// A trace that records if the options need that. `phases` are those that `--stop-after` may name.
    pub fn trace(&self, phases: &[Phase]) -> anyhow::Result<Trace> {
        if let Some(name) = self.stop_after.as_deref().filter(|name| phases.iter().all(|phase| phase.name != *name)) {
            let names: Vec<_> = phases.iter().map(|phase| phase.name).collect();
            let name = printable(name.as_bytes());
            bail!(Usage(format!("there is no phase `{name}`; the phases are {}", names.join(", "))));
        }
        Ok(if self.trace || self.stop_after.is_some() { Trace::recording() } else { Trace::off() })
    }

    /// The files that [`report`](Self::report) and [`write`](Self::write) go to.
    pub fn outputs<'a>(&'a self, output: &'a Output) -> Vec<FileUse<'a>> {
        let result = match self.stop_after {
            Some(_) => output.of("the unchecked module of --stop-after"),
            None if self.trace => output.of("the trace"),
            None => Content::Module.at(&output.output),
        };
        self.report.iter().map(|path| Content::Other("the report").at(path)).chain([result]).collect()
    }

    /// Whether the plan was asked for.
    pub fn wants_report(&self) -> bool {
        self.report.is_some()
    }

    /// Writes the plan, if that was asked for.
    pub fn report<T: serde::Serialize>(&self, plan: impl FnOnce() -> T) -> anyhow::Result<()> {
        let Some(path) = &self.report else { return Ok(()) };
        Ok(toolchain::save(path, |out| {
            serde_json::to_writer_pretty(&mut *out, &plan())?;
            writeln!(out)
        })?)
    }

    /// Writes the phases, the module at one of them, or the `result`.
    pub fn write(&self, trace: Trace, result: Document, output: &Output) -> anyhow::Result<()> {
        let steps = trace.into_steps();
        match &self.stop_after {
            Some(name) => {
                let step = steps.iter().find(|step| step.phase.name == name);
                let step = step.with_context(|| format!("the phase `{name}` was never reached"))?;
                let label = step.unfinished().map(|what| format!("after the phase `{name}`, {what}"));
                output.write(|out| {
                    if let Some(label) = &label {
                        say(format_args!("note: this is not valid IR: {label}"));
                        write!(out, "; Unfinished: {label}.{}", step.document.dialect.newline.as_str())?;
                    }
                    step.document.write(out)
                })
            }
            None if self.trace => output.write(|out| write_steps(&steps, out)),
            None => output.write_module(result),
        }
    }
}

fn write_steps(steps: &[Step], out: &mut dyn Write) -> io::Result<()> {
    for (index, step) in steps.iter().enumerate() {
        let rule = if step.depth == 0 { "==" } else { "--" };
        let idle = if step.idle { " (nothing to do)" } else { "" };
        writeln!(out, "{rule} {}: {}{idle}\n{}", step.phase.name, step.phase.title, step.note)?;
        for warning in &step.llvm_errs {
            writeln!(out, "{}", warning.text)?;
        }
        if !step.idle {
            let previous = index.checked_sub(1).map(|previous| &steps[previous]);
            for row in step.state.iter().filter(|row| previous.is_none_or(|before| !before.state.contains(row))) {
                let entries: Vec<_> = row.entries.iter().map(|entry| entry.text.as_str()).collect();
                writeln!(
                    out,
                    "  {}: {}",
                    row.label,
                    if entries.is_empty() { "none".into() } else { entries.join(", ") }
                )?;
            }
            let revisions = Pair::new(previous.unwrap_or(step).document.clone(), step.document.clone());
            for &global in &step.functions {
                for hunk in diff::patch(&revisions, global, CONTEXT) {
                    writeln!(out, "  in {}:", step.document.name_text("@", step.document.name(global)))?;
                    write_hunk(&hunk, out)?;
                }
            }
            writeln!(out, "  verifier: {}", step.validity())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Of each run of changed rows, the lines before come first.
fn write_hunk(hunk: &[Row], out: &mut dyn Write) -> io::Result<()> {
    for run in hunk.chunk_by(|above, below| above.change.is_some() == below.change.is_some()) {
        let signs: &[_] =
            if run[0].change.is_some() { &[(Side::Before, '-'), (Side::After, '+')] } else { &[(Side::After, ' ')] };
        for &(side, sign) in signs {
            let mut cells = run.iter().filter_map(|row| row.cells[side].as_ref());
            cells.try_for_each(|cell| writeln!(out, "  {sign} {}", cell.text))?;
        }
    }
    Ok(())
}
