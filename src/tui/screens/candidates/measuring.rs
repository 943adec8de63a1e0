//! The real bytes that all outlining saves, and each group alone.

use std::sync::Arc;

use anyhow::Result;

use super::results::Results;
use crate::toolchain::{Llc, Llvm};
use crate::trace::Trace;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::look::Rich;
use crate::tui::tools::{Measurement, saving_role};
use crate::wording::{Tense, counted, effect};
use crate::workspace::names::readable;

/// With more groups than this, the total is shown first, and the groups are measured while the user reads it.
const FEW_GROUPS: usize = 12;

pub fn measure_all(cx: &mut Context, results: Arc<Results>) {
    if results.survey.winners().is_empty() {
        return cx.say("No group is outlined, so there is nothing to measure");
    }
    if results.measured.get().is_some() {
        return show(cx, results);
    }
    let llvm = cx.config.llvm.clone();
    let work = move |control: &Control| {
        _ = results.measured.set(Measurement::of(&results.winners(), Llc::measure_modules, &llvm, control)?);
        if results.survey.winners().len() <= FEW_GROUPS {
            measure_each(&llvm, &results, control)?;
        }
        Ok(results)
    };
    cx.spawn(Lane::TOOL, "measuring", work, show);
}

fn measure_each(llvm: &Llvm, results: &Results, control: &Control) -> Result<()> {
    let (llc, before, count) = (llvm.llc()?, results.survey.document(), results.survey.winners().len());
    let command = llc.command(before);
    for index in (0..count).filter(|&index| results.saved[index].get().is_none()) {
        control.report(format!("group {} of {count}: {command}", index + 1));
        // A group that fails its check is listed as dropped, and saves nothing.
        let saved = match results.subject(index).apply(&control.silent(), &mut Trace::off()) {
            Ok(after) => llc.measure_change(before, &after.document, &control.cancel)?.saved(),
            Err(error) if control.cancel.is_cancelled() => return Err(error),
            Err(_) => 0,
        };
        _ = results.saved[index].set(saved);
    }
    Ok(())
}

/// The outlined groups that are measured, by the bytes that they save and their index, the worst first.
fn measured_groups(results: &Results) -> Vec<(i64, usize)> {
    let saved = |index: usize| Some((*results.saved[index].get()?, index));
    let mut groups: Vec<_> = (0..results.survey.winners().len()).filter_map(saved).collect();
    groups.sort_unstable();
    groups
}

/// Shows what is measured, and has the other groups measured unless that is under way.
fn show(cx: &mut Context, results: Arc<Results>) {
    let (Some(whole), survey) = (results.measured.get(), &results.survey) else { return };
    let (winners, groups, key) = (survey.winners(), measured_groups(&results), cx.key(Action::MeasureAll));
    let mut report = whole.summary(&format!("Measured: {}", counted(winners.len(), "group")));
    report.heading("Each group alone, the worst first");
    let is_complete = groups.len() == winners.len();
    if !is_complete {
        report.say(Rich::default().dim(format!("These are still being measured; {key} shows them then.")));
    }
    if !groups.is_empty() {
        report.say(Rich::default().dim(format!("{:18}{:24}group", "measured", "estimated")));
    }
    for (saved, finding) in groups.into_iter().map(|(saved, index)| (saved, &winners[index])) {
        let place = readable(&survey.whereabouts(finding.representative().candidate).to_string());
        let name = survey.outlined_as(finding).unwrap_or_default();
        let estimate = survey.effect(finding.gain().unwrap_or(0), Tense::Present);
        let measured = effect(saved, "byte", Tense::Present);
        let label = Rich::new(saving_role(saved), format!("{measured:18}")).text(format!("{estimate:24}"));
        report.item(label, Rich::from(name).dim(format!("  {place}")));
    }
    whole.list_functions(&mut report);
    cx.open(report);
    if is_complete || cx.jobs.is_busy(Lane::TOOL) {
        return;
    }
    let llvm = cx.config.llvm.clone();
    let work = move |control: &Control| measure_each(&llvm, &results, control).map(|()| measured_groups(&results));
    cx.spawn(Lane::TOOL, "measuring", work, move |cx, groups| {
        let losing = groups.iter().filter(|(saved, _)| *saved < 0).count();
        cx.say(format!("Measured {}, of which {losing} add bytes; {key} lists them", counted(groups.len(), "group")));
    });
}
