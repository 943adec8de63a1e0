//! Real bytes, beside the estimate.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::syntax::Document;
use crate::toolchain::{Cancel, Change, Llc, Llvm, RunError, Sizes};
use crate::trace::Trace;
use crate::tui::context::Context;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::Report;
use crate::tui::look::{Rich, Role};
use crate::tui::subject::{Subject, Transformed};
use crate::wording::counted;
use crate::workspace::Notice;
use crate::workspace::names::readable;

/// How many functions are listed from either end, by how they have changed.
const MOST_LISTED: usize = 15;

/// The real sizes before and after a transformation.
pub struct Measurement {
    change: Change,
    estimate: Option<String>,
    /// A sentence on each part that was left out.
    dropped: Vec<Notice>,
}

pub fn measure(cx: &mut Context, subject: Subject) {
    let (llvm, title) = (cx.config.llvm.clone(), format!("Measured: {}", subject.transform.title()));
    let work = move |control: &Control| Measurement::of(&subject, Llc::measure_change, &llvm, control);
    cx.spawn(Lane::TOOL, "measuring", work, move |cx, measurement| {
        let mut report = measurement.summary(&title);
        measurement.list_functions(&mut report);
        cx.open(report);
    });
}

impl Measurement {
    /// Applies the subject, and has `compile` measure both modules. The command shows while it runs.
    pub fn of(
        subject: &Subject,
        compile: fn(&Llc, &Document, &Document, &Cancel) -> Result<Change, RunError>,
        llvm: &Llvm,
        control: &Control,
    ) -> Result<Self> {
        let (before, Transformed { document, dropped }) =
            (subject.transform.input(), subject.apply(control, &mut Trace::off())?);
        let llc = llvm.llc()?;
        control.report(llc.command(before).to_string());
        let change = compile(&llc, before, &document, &control.cancel)?;
        _ = subject.saved.set(change.saved());
        Ok(Self { change, estimate: subject.transform.estimate(), dropped })
    }

    /// The sizes before and after, and what the estimate was.
    pub fn summary(&self, title: &str) -> Report {
        let Self { change, estimate, dropped } = self;
        let mut report = Report::new(title);
        let bytes = counted(change.saved().unsigned_abs() as usize, "byte");
        let outcome = match change.saved() {
            1.. => Rich::new(Role::Good, format!("Saves {bytes}.")),
            0 => Rich::from("The size stays the same."),
            ..0 => Rich::new(Role::Warning, format!("Adds {bytes}.")),
        };
        report.say(
            outcome.text(estimate.as_ref().map_or(String::new(), |effect| format!(" By the estimate, it {effect}."))),
        );
        report.say(Rich::default().dim(format!("$ {}", change.command)));
        dropped.iter().for_each(|notice| report.say(Rich::new(Role::Warning, &notice.text)));
        report.gap();
        report.say(columns(""));
        let parts = |sizes: &Sizes| [sizes.code, sizes.unwind, sizes.data, sizes.total()];
        let names = ["code", "unwind tables", "data", "total"];
        for (name, (before, after)) in
            names.into_iter().zip(parts(&change.before).into_iter().zip(parts(&change.after)))
        {
            report.item(figures(before, after), name);
        }
        report
    }

    /// Lists the functions whose code has grown or shrunk the most.
    pub fn list_functions(&self, report: &mut Report) {
        let mut sizes = BTreeMap::<&str, [u64; 2]>::new();
        for (side, measured) in [&self.change.before, &self.change.after].into_iter().enumerate() {
            measured.functions.iter().for_each(|it| sizes.entry(&it.symbol).or_default()[side] = it.code);
        }
        let mut changed: Vec<_> = sizes.into_iter().filter(|(_, [before, after])| before != after).collect();
        changed.sort_by_key(|&(_, [before, after])| before.cast_signed() - after.cast_signed());
        report.gap();
        report.say(columns("code of"));
        let hidden = MOST_LISTED..changed.len().saturating_sub(MOST_LISTED);
        for (index, &(name, [before, after])) in changed.iter().enumerate() {
            if !hidden.contains(&index) {
                report.item(figures(before, after), readable(name));
                // A new function is not in the module yet.
                if before > 0 {
                    report.link_to_function(name);
                }
            } else if index == hidden.start {
                report.say(Rich::default().dim(format!("{:29}{} more", "", hidden.len())));
            }
        }
    }
}

fn columns(last: &str) -> Rich {
    Rich::default().dim(format!("{:>9}{:>9}{:>9}  {last}", "before", "after", "change"))
}

fn figures(before: u64, after: u64) -> Rich {
    Rich::from(format!("{before:>9}{after:>9}")).then(growth(after.cast_signed() - before.cast_signed())).text("  ")
}

fn growth(bytes: i64) -> Rich {
    Rich::new(saving_role(-bytes), if bytes == 0 { format!("{bytes:>9}") } else { format!("{bytes:>+9}") })
}

pub fn saving_role(saved: i64) -> Role {
    match saved {
        1.. => Role::Good,
        0 => Role::Dim,
        ..0 => Role::Warning,
    }
}
