//! The options that `extract` and `outline` share: phases as text, the module at one phase, the plan as JSON.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use similar::TextDiff;

use super::Usage;
use super::files::{Output, say};
use crate::ir::printable;
use crate::syntax::{Document, Global, Numbering, Printer};
use crate::toolchain::{self, Content, FileUse};
use crate::trace::{Phase, Step, Trace};

#[derive(clap::Args)]
pub struct Stepping {
    /// Print what each phase does instead of the module
    #[arg(long)]
    trace: bool,
    /// Print the module as this phase leaves it
    #[arg(long, value_name = "PHASE", conflicts_with = "trace")]
    stop_after: Option<String>,
    /// Write the plan as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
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
            writeln!(out, "{warning}")?;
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
            for &global in &step.functions {
                let before =
                    previous.map_or_else(|| text_of(&step.document, global), |step| text_of(&step.document, global));
                let after = text_of(&step.document, global);
                let diff = TextDiff::from_lines(&before, &after);
                for hunk in diff.unified_diff().context_radius(2).iter_hunks() {
                    writeln!(out, "  in {}:", step.document.name_text("@", step.document.name(global)))?;
                    hunk.iter_changes().try_for_each(|line| write!(out, "  {} {}", line.tag(), line.value()))?;
                }
            }
            writeln!(out, "  verifier: {}", step.verdict())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A function without comments and with the file's numbers, so that only real changes show in a diff.
fn text_of(document: &Document, global: Global) -> String {
    let Ok(function) = document.function(global) else { return String::new() };
    let printer = Printer::new(document, function, Numbering::AsInFile);
    let mut text = printer.header() + "\n";
    for block in function.blocks() {
        text += &format!("{}:\n", printer.label(block));
        function.insts_and_records(block).for_each(|inst| text += &format!("  {}\n", printer.inst(inst)));
    }
    text
}
