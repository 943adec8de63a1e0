//! The real bytes that all outlining saves, and each group alone.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::results::Results;
use super::state::Candidates;
use crate::toolchain::{Llc, Llvm};
use crate::trace::Trace;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::Report;
use crate::tui::look::Rich;
use crate::tui::tools::{Measurement, saving_role};
use crate::wording::{Tense, counted, effect};

/// How many cells the origin of a group has.
const WIDEST_ORIGIN: usize = 68;

/// Opens the report, and has all that it lacks measured while the user reads it.
pub fn measure_all(cx: &mut Context, results: Arc<Results>) {
    if results.survey.winners().is_empty() {
        return cx.say("No group is outlined, so there is nothing to measure");
    }
    let llvm = cx.config.llvm.clone();
    cx.spawn(
        Lane::QUERY,
        "looking for llc",
        move |_| Ok(llvm.llc().map(|_| llvm)?),
        move |cx, llvm| {
            let is_complete =
                results.measured.get().is_some() && measured_groups(&results).len() == results.survey.winners().len();
            if !is_complete && !results.is_measuring.load(Relaxed) {
                start(cx, llvm, results.clone());
            }
            let (watched, key) = (results.clone(), cx.key(Action::MeasureAll));
            let progress = move || {
                (watched.measured_count(), watched.measured.get().is_some(), watched.is_measuring.load(Relaxed))
            };
            cx.open(Report::live(progress, move || report(&results, &key)));
        },
    );
}

/// Says that the groups are being measured for as long as it lives, however the job ends.
struct Measuring(Arc<Results>);

impl Drop for Measuring {
    fn drop(&mut self) {
        self.0.is_measuring.store(false, Relaxed);
    }
}

fn start(cx: &mut Context, llvm: Llvm, results: Arc<Results>) {
    results.is_measuring.store(true, Relaxed);
    let measuring = Measuring(results);
    let work = move |control: &Control| {
        let Measuring(results) = &measuring;
        let whole = || -> Result<()> {
            if results.measured.get().is_none() {
                _ = results.measured.set(Measurement::of(
                    &results.winners(),
                    Llc::measure_modules,
                    &llvm,
                    &control.silent(),
                )?);
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let whole = scope.spawn(whole);
            measure_each(&llvm, results, control)?;
            control.report("compiling the whole module");
            whole.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        Ok(measured_groups(results))
    };
    cx.spawn(Lane::TOOL, "measuring", work, |cx, groups| {
        let (losing, key) = (groups.iter().filter(|(saved, _)| *saved < 0).count(), cx.key(Action::MeasureAll));
        if cx.layers.is_empty() {
            cx.say(format!(
                "Measured {}, of which {losing} add bytes; {key} lists them",
                counted(groups.len(), "group")
            ));
        }
    });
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

/// What is measured so far. `key` goes on after a stop.
fn report(results: &Results, key: &str) -> Report {
    let (survey, groups, is_measuring) =
        (&results.survey, measured_groups(results), results.is_measuring.load(Relaxed));
    let (winners, whole) = (survey.winners(), results.measured.get());
    let title = format!("Measured: {}", counted(winners.len(), "group"));
    let mut report = whole.map_or_else(|| Report::new(&title), |whole| whole.summary(&title));
    let note = |report: &mut Report, text: &str| report.say(Rich::default().dim(text));
    match whole {
        None if is_measuring => note(&mut report, "The whole module is being compiled, before and after."),
        _ if !is_measuring && (whole.is_none() || groups.len() < winners.len()) => {
            note(&mut report, &format!("Measuring has stopped; {key} goes on with it."));
        }
        _ => {}
    }
    report.heading("Each group alone, the worst first");
    if groups.len() < winners.len() {
        note(&mut report, &format!("{} of {} so far.", groups.len(), winners.len()));
    }
    note(&mut report, &format!("{:18}{:24}origin", "measured", "estimated"));
    for (saved, group) in groups {
        let (finding, measured) = (&winners[group], effect(saved, "byte", Tense::Present));
        let estimate = survey.effect(finding.gain().unwrap_or(0), Tense::Present);
        let label = Rich::new(saving_role(saved), format!("{measured:18}")).text(format!("{estimate:24}"));
        report.item(label, results.origins[group].get().map(|it| it.title(WIDEST_ORIGIN)).unwrap_or_default());
        let member = finding.representative().candidate;
        report.link(move |cx| cx.send(move |candidates: &mut Candidates, cx| candidates.show_group_at(cx, member)));
    }
    whole.inspect(|whole| whole.list_functions(&mut report));
    report
}
