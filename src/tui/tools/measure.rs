//! Real bytes, beside the estimate.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::syntax::Document;
use crate::toolchain::{Change, Llc, Llvm, Sizes};
use crate::trace::{Tense, counted};
use crate::tui::context::Context;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::Report;
use crate::tui::look::{Rich, Role};
use crate::tui::subject::{Group, Subject};
use crate::workspace::names::readable;

/// How many functions are listed from either end, by how they have changed.
const MOST_LISTED: usize = 15;

pub fn measure(cx: &mut Context, subject: Subject) {
    let (Some(before), llvm) = (cx.document().cloned(), cx.config.llvm.clone()) else { return };
    let work = move |control: &Control| {
        let after = subject.apply()?;
        let change = llc(&llvm, &before, control)?.measure_change(&before, &after, &control.cancel)?;
        let mut report = match subject {
            Subject::Region(_) => summary("Measured: the extraction", &change, None),
            Subject::Group(Group { survey, index, saved }) => {
                _ = saved[index].set(change.saved());
                let estimate = survey.findings()[index].gain().map(|gain| survey.effect(gain, Tense::Present));
                summary("Measured: this group alone", &change, estimate)
            }
        };
        list_functions(&mut report, &change);
        Ok(report)
    };
    cx.spawn(Lane::TOOL, "measuring", work, Context::open);
}

/// Finds `llc`, and shows its command while it runs.
pub fn llc(llvm: &Llvm, document: &Document, control: &Control) -> Result<Llc> {
    let llc = llvm.llc()?;
    control.report(llc.command(document).to_string());
    Ok(llc)
}

/// The sizes before and after, and what the `estimate` was.
pub fn summary(title: &str, change: &Change, estimate: Option<String>) -> Report {
    let mut report = Report::new(title);
    let bytes = counted(change.saved().unsigned_abs() as usize, "byte");
    let verdict = match change.saved() {
        1.. => Rich::new(Role::Good, format!("Saves {bytes}.")),
        0 => Rich::from("The size stays the same."),
        ..0 => Rich::new(Role::Warning, format!("Adds {bytes}.")),
    };
    report.say(verdict.text(estimate.map_or(String::new(), |effect| format!(" By the estimate, it {effect}."))));
    report.say(Rich::default().dim(format!("$ {}", change.command)));
    report.gap();
    report.say(columns(""));
    let parts = |sizes: &Sizes| [sizes.code, sizes.unwind, sizes.data, sizes.total()];
    let names = ["code", "unwind tables", "data", "total"];
    for (name, (before, after)) in names.into_iter().zip(parts(&change.before).into_iter().zip(parts(&change.after))) {
        report.item(figures(before, after), name);
    }
    report
}

/// Lists the functions whose code has grown or shrunk the most.
pub fn list_functions(report: &mut Report, change: &Change) {
    let mut sizes = BTreeMap::<&str, [u64; 2]>::new();
    for (side, measured) in [&change.before, &change.after].into_iter().enumerate() {
        measured.functions.iter().for_each(|(name, size)| sizes.entry(name).or_default()[side] = *size);
    }
    let mut changed: Vec<_> = sizes.into_iter().filter(|(_, [before, after])| before != after).collect();
    changed.sort_by_key(|&(_, [before, after])| before.cast_signed() - after.cast_signed());
    report.gap();
    report.say(columns("code of"));
    let hidden = MOST_LISTED..changed.len().saturating_sub(MOST_LISTED);
    for (index, &(name, [before, after])) in changed.iter().enumerate() {
        if !hidden.contains(&index) {
            report.item(figures(before, after), readable(name));
        } else if index == hidden.start {
            report.say(Rich::default().dim(format!("{:29}{} more", "", hidden.len())));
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
