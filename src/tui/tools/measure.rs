//! Real bytes, beside the estimate.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::{Group, Target};
use crate::outline::{Progress, Survey};
use crate::syntax::Document;
use crate::toolchain::{Change, Llc, Llvm, Sizes};
use crate::trace::{Tense, Trace, counted, effect};
use crate::tui::app::App;
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::Report;
use crate::tui::look::{Rich, Role};
use crate::workspace::names::readable;

/// With more groups than this, the total is shown first, and the groups are measured while the user reads it.
const FEW_GROUPS: usize = 12;
/// How many functions are listed from either end, by how they have changed.
const MOST_LISTED: usize = 15;

/// What is known of one survey's real sizes.
#[derive(Default)]
pub struct Measurements {
    survey: Option<Arc<Survey>>,
    whole: Option<Change>,
    /// The bytes that each group saves if it alone is outlined, by the index of its finding.
    groups: BTreeMap<usize, i64>,
}

impl Measurements {
    /// The bytes that a finding of `survey` was measured to save.
    pub fn saved(&self, survey: &Arc<Survey>, index: usize) -> Option<i64> {
        self.groups.get(&index).copied().filter(|_| self.is_of(survey))
    }

    fn is_of(&self, survey: &Arc<Survey>) -> bool {
        self.survey.as_ref().is_some_and(|own| Arc::ptr_eq(own, survey))
    }

    fn of(&mut self, survey: &Arc<Survey>) -> &mut Self {
        if !self.is_of(survey) {
            *self = Self { survey: Some(survey.clone()), ..Self::default() };
        }
        self
    }
}

impl App {
    pub(in crate::tui) fn measure(&mut self) {
        let llvm = self.config.llvm.clone();
        match self.target() {
            Err(reason) => self.say(reason),
            Ok(Target::Region(region)) => {
                let work = move |control: &Control| {
                    let (before, after) = (&region.sheet.document, region.extract()?);
                    Ok(llc(&llvm, before, control)?.measure_change(before, &after, &control.cancel)?)
                };
                self.spawn(Lane::Tool, "measuring", work, |app, change| {
                    app.open(report("Measured: the extraction", &change, None));
                });
            }
            Ok(Target::Group(group)) => {
                let Group { survey, index } = group.clone();
                let work =
                    move |control: &Control| group.measure(&llc(&llvm, group.survey.document(), control)?, control);
                self.spawn(Lane::Tool, "measuring", work, move |app, change| {
                    app.measurements.of(&survey).groups.insert(index, change.saved());
                    let estimate = survey.findings()[index].gain().map(|gain| survey.effect(gain, Tense::Present));
                    app.open(report("Measured: this group alone", &change, estimate));
                });
            }
        }
    }

    pub(in crate::tui) fn measure_all(&mut self) {
        self.with_survey(|app, survey| {
            if survey.winners().is_empty() {
                return app.say("No group is outlined, so there is nothing to measure");
            }
            if app.measurements.of(&survey).whole.is_some() {
                app.show_measurements(&survey);
                return app.measure_groups(survey);
            }
            let (llvm, measured) = (app.config.llvm.clone(), survey.clone());
            let work = move |control: &Control| {
                let (before, after) = (measured.document(), measured.outline(&mut Trace::off())?);
                let whole = llc(&llvm, before, control)?.measure_modules(before, &after, &control.cancel)?;
                let is_quick = measured.winners().len() <= FEW_GROUPS;
                Ok((whole, if is_quick { each_group(&llvm, &measured, control)? } else { BTreeMap::new() }))
            };
            app.spawn(Lane::Tool, "measuring", work, move |app, (whole, groups)| {
                let known = app.measurements.of(&survey);
                known.whole = Some(whole);
                known.groups.extend(groups);
                app.show_measurements(&survey);
                app.measure_groups(survey);
            });
        });
    }

    /// Measures each outlined group alone, unless that is done or under way.
    fn measure_groups(&mut self, survey: Arc<Survey>) {
        let known = self.measurements.of(&survey);
        if (0..survey.winners().len()).all(|index| known.groups.contains_key(&index)) || self.jobs.is_busy(Lane::Tool) {
            return;
        }
        let (llvm, measured) = (self.config.llvm.clone(), survey.clone());
        self.spawn(
            Lane::Tool,
            "measuring",
            move |control| each_group(&llvm, &measured, control),
            move |app, groups| {
                let (all, losing) =
                    (counted(groups.len(), "group"), groups.values().filter(|&&saved| saved < 0).count());
                app.measurements.of(&survey).groups.extend(groups);
                app.say(format!(
                    "Measured {all}, of which {losing} add bytes; {} lists them",
                    app.key(Action::MeasureAll)
                ));
            },
        );
    }

    fn show_measurements(&mut self, survey: &Survey) {
        let Some(whole) = &self.measurements.whole else { return };
        let winners = survey.winners();
        let estimate = survey.effect(winners.iter().filter_map(|finding| finding.gain()).sum(), Tense::Present);
        let mut report = summary(&format!("Measured: {}", counted(winners.len(), "group")), whole, Some(estimate));
        report.heading("Each group alone, the worst first");
        let mut groups: Vec<_> =
            self.measurements.groups.range(..winners.len()).map(|(&index, &saved)| (saved, index)).collect();
        groups.sort_unstable();
        if groups.len() < winners.len() {
            report.say(
                Rich::default()
                    .dim(format!("These are still being measured; {} shows them then.", self.key(Action::MeasureAll))),
            );
        }
        if !groups.is_empty() {
            report.say(Rich::default().dim(format!("{:18}{:24}group", "measured", "estimated")));
        }
        for (saved, finding) in groups.into_iter().map(|(saved, index)| (saved, &winners[index])) {
            let place = readable(&survey.whereabouts(finding.representative().candidate).to_string());
            let name = survey.outlined_as(finding).unwrap_or_default();
            let estimate = survey.effect(finding.gain().unwrap_or(0), Tense::Present);
            let measured = effect(saved, "byte", Tense::Present);
            let label = Rich::new(role(saved), format!("{measured:18}")).text(format!("{estimate:24}"));
            report.item(label, Rich::from(name).dim(format!("  {place}")));
        }
        list_functions(&mut report, whole);
        self.open(report);
    }
}

impl Group {
    fn measure(&self, llc: &Llc, control: &Control) -> Result<Change> {
        let after = self.survey.dry_run(self.index, &Progress::default(), &mut Trace::off())?;
        Ok(llc.measure_change(self.survey.document(), &after, &control.cancel)?)
    }
}

/// Finds `llc`, and shows its command while it runs.
fn llc(llvm: &Llvm, document: &Document, control: &Control) -> Result<Llc> {
    let llc = llvm.llc()?;
    control.report(llc.command(document).to_string());
    Ok(llc)
}

fn each_group(llvm: &Llvm, survey: &Arc<Survey>, control: &Control) -> Result<BTreeMap<usize, i64>> {
    let (llc, count) = (llvm.llc()?, survey.winners().len());
    let command = llc.command(survey.document());
    let measure = |index| {
        control.report(format!("group {} of {count}: {command}", index + 1));
        Ok((index, Group { survey: survey.clone(), index }.measure(&llc, control)?.saved()))
    };
    (0..count).map(measure).collect()
}

fn report(title: &str, change: &Change, estimate: Option<String>) -> Report {
    let mut report = summary(title, change, estimate);
    list_functions(&mut report, change);
    report
}

fn summary(title: &str, change: &Change, estimate: Option<String>) -> Report {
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
fn list_functions(report: &mut Report, change: &Change) {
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
    Rich::new(role(-bytes), if bytes == 0 { format!("{bytes:>9}") } else { format!("{bytes:>+9}") })
}

fn role(saved: i64) -> Role {
    match saved {
        1.. => Role::Good,
        0 => Role::Dim,
        ..0 => Role::Warning,
    }
}
