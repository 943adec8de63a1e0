//! What extracting the marks would come to, and doing it.

use super::Pane;
use crate::analysis::Site;
use crate::extract::{Interface, Passing, Plan, Refusal};
use crate::ir::{Block, Inst};
use crate::syntax::Diagnostic;
use crate::trace::{Trace, counted};
use crate::tui::app::{App, Screen};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::look::{Rich, Role};
use crate::tui::steps::{Subject, Walk};
use crate::workspace::{Excerpt, Marks, Region, Sheet};

/// How many inputs, outputs, exits or errors are listed.
const MOST_LISTED: usize = 100;

/// The cells that the label of a row takes.
const LABEL: usize = 6;

/// The engine's word on the marks.
pub struct Verdict {
    /// As in "2 blocks".
    extent: String,
    outcome: Result<(Interface, Plan), Refusal>,
    pub faults: Faults,
}

/// What a refusal lights.
#[derive(Clone, Copy, Default)]
pub struct Faults {
    pub block: Option<Block>,
    pub edge: Option<(Block, Block)>,
    pub inst: Option<Inst>,
}

fn record(region: &Region) -> anyhow::Result<Walk> {
    let (mut document, mut trace) = (region.sheet.document.clone(), Trace::recording());
    region.eligible()?.apply(&mut document, &mut trace);
    let result =
        trace.check(&document).map(|()| document).map_err(|mismatch| format!("The result is wrong: {mismatch}"));
    let ranges = match region.marks {
        Marks::Range(first, last) => vec![Excerpt { global: region.sheet.global, first, last }],
        Marks::Blocks(_) => Vec::new(),
    };
    Ok(Walk { title: region.title(), ranges, steps: trace.into_steps(), result })
}

fn judge(region: &Region) -> Verdict {
    let outcome = region.plan().map(|plan| (plan.preview(&region.sheet.document), plan));
    let faults = match (&outcome, &region.sheet.function) {
        (Err(Refusal { site, .. }), Some(function)) => {
            let edge = if let Site::Edge(from, to) = *site { Some((from, to)) } else { None };
            Faults { block: Some(site.block(function)).filter(|_| edge.is_none()), edge, inst: site.inst(function) }
        }
        _ => Faults::default(),
    };
    Verdict { extent: region.extent(), outcome, faults }
}

impl Verdict {
    pub fn is_eligible(&self) -> bool {
        self.outcome.is_ok()
    }

    /// The blocks that are not marked, but go with the marks.
    pub fn implied(&self) -> &[Block] {
        self.outcome.as_ref().map_or(&[], |(_, plan)| plan.implied())
    }
}

impl App {
    /// The marks as a region, or what stands in the way.
    pub(in crate::tui) fn region(&self) -> Result<Region, String> {
        let explore = &self.explore;
        match &explore.sheet {
            Some(sheet) if let Some(error) = sheet.errors.first() => {
                Err(format!("{} has an error: {}", sheet.title, error.message))
            }
            Some(sheet) if !explore.marks.is_empty() => {
                Ok(Region { sheet: sheet.clone(), marks: explore.marks.clone(), passing: explore.passing })
            }
            _ => Err(format!(
                "Mark a region first: {} marks a block, {} offers some",
                self.key(Action::Mark),
                self.key(Action::Regions)
            )),
        }
    }

    /// Brings the verdict up to date, and the steps if they are in view.
    pub(super) fn marks_changed(&mut self) {
        match self.region() {
            Ok(region) => self.spawn(
                Lane::Verdict,
                "judging the region",
                move |_| Ok(judge(&region)),
                |app, verdict| {
                    app.explore.verdict = Some(verdict);
                },
            ),
            Err(_) => {
                self.jobs.cancel(Lane::Verdict);
                self.explore.verdict = None;
            }
        }
        if self.steps.subject == Subject::Region {
            self.steps.outdate();
            if self.screen == Screen::Steps {
                self.step_through_marks();
            }
        }
    }

    pub(in crate::tui) fn switch_aggregate(&mut self) {
        let (passing, how) = match self.explore.passing {
            Passing::Pointers => (Passing::Aggregate, "in one struct"),
            Passing::Aggregate => (Passing::Pointers, "one by one"),
        };
        self.explore.passing = passing;
        self.say(format!("Inputs and outputs are passed {how}"));
        self.marks_changed();
    }

    pub(in crate::tui) fn step_through_marks(&mut self) {
        match self.region() {
            Ok(region) => self.step_through(Subject::Region, move |_| record(&region)),
            Err(reason) if self.screen == Screen::Steps => self.steps.obstruct(reason),
            Err(reason) => self.say(reason),
        }
    }

    pub(super) fn accept_marks(&mut self) {
        match self.region() {
            Ok(region) => self.accept(region.title(), move || region.extract()),
            Err(reason) => self.say(reason),
        }
    }

    /// Moves to the function's first error, or to what the region is refused for.
    pub(super) fn go_to_fault(&mut self) {
        let explore = &mut self.explore;
        let (Some(sheet), faults) = (explore.sheet.clone(), explore.faults()) else { return };
        match (sheet.errors.first(), faults.inst, faults.block) {
            (Some(error), ..) => explore.code.go(sheet.listing.row_at(error.span.start)),
            (_, Some(inst), _) => explore.go_to_inst(inst),
            (_, _, Some(block)) => explore.go_to_block(block),
            _ => return self.act(Action::Steps),
        }
        explore.panes.focus = Pane::Code;
    }

    /// The pane's title, and its paragraphs with their indents.
    pub(super) fn verdict_text(&self) -> (Rich, Vec<(Rich, usize)>) {
        let Some(sheet) = &self.explore.sheet else { return Default::default() };
        if !sheet.errors.is_empty() {
            let error = |error: &Diagnostic| {
                let line = Some(sheet).filter(|_| self.explore.editor.is_none()).map(|it| it.line_of(error.span.start));
                let place = Rich::default().dim(line.map_or(String::new(), |line| format!("line {line}  ")));
                (
                    place
                        .text(&error.message)
                        .dim(error.help.as_ref().map_or(String::new(), |help| format!("; {help}"))),
                    2,
                )
            };
            let title = Rich::new(Role::Error, counted(sheet.errors.len(), "error"));
            return (title, sheet.errors.iter().take(MOST_LISTED).map(error).collect());
        }
        let (title, mut paragraphs) = self.region_text(sheet);
        paragraphs.splice(..0, self.explore.lost_marks.iter().map(|loss| (warning(loss), 2)));
        (title, paragraphs)
    }

    fn region_text(&self, sheet: &Sheet) -> (Rich, Vec<(Rich, usize)>) {
        let key = |action| Rich::new(Role::Accent, self.key(action));
        let Some(Verdict { extent, outcome, .. }) = &self.explore.verdict else {
            let advice = key(Action::Mark).dim(" marks a block, ").then(key(Action::MarkLoop)).dim(" a loop and ");
            let advice = advice
                .then(key(Action::MarkRange))
                .dim(" a range; ")
                .then(key(Action::Regions))
                .dim(" offers regions. Then ");
            return (
                "Region".into(),
                vec![(advice.then(key(Action::NextPhase)).dim(" steps through their extraction."), 0)],
            );
        };
        let title = Rich::from("Region").dim(" · ").text(extent).dim(" · ");
        match outcome {
            Ok((interface, plan)) => (title.with(Role::Good, "eligible"), describe(sheet, plan, interface)),
            Err(refusal) => {
                let why = Rich::from(format!("{refusal}. "))
                    .then(key(Action::Mend))
                    .dim(" looks for the nearest eligible region.");
                let paragraphs = std::iter::once(why).chain(refusal.reason.llvm_errs().map(warning));
                (title.with(Role::Error, "not eligible"), paragraphs.map(|text| (text, 0)).collect())
            }
        }
    }
}

fn warning(text: impl AsRef<str>) -> Rich {
    Rich::new(Role::Warning, "! ").text(text)
}

fn describe(sheet: &Sheet, plan: &Plan, interface: &Interface) -> Vec<(Rich, usize)> {
    let inputs = list("in", &interface.inputs, |input| Rich::from(&input.name));
    let outputs = list("out", &interface.outputs, |output| {
        Rich::from(&output.name).dim(format!(" (used in {})", output.used_in.trim_start_matches('%')))
    });
    let exits = list("exit", &interface.exits, |exit| {
        Rich::from(exit.name.trim_start_matches('%'))
            .dim(exit.code.as_ref().map_or(String::new(), |code| format!(" ({code})")))
    });
    let mut signature = interface.signature.clone();
    if sheet.title != sheet.symbol {
        signature = signature.replacen(&sheet.symbol, &sheet.title, 1);
    }
    signature.truncate(signature.floor_char_boundary(2_000));
    let gap = || Rich::from("     ");
    let mut paragraphs =
        vec![(Rich::default().code(signature), 4), (inputs.then(gap()).then(outputs).then(gap()).then(exits), 4)];
    if !plan.implied().is_empty() {
        let pads = list("with", plan.implied(), |&pad| sheet.listing.label(pad).into());
        paragraphs.push((pads.dim(" (a landing pad goes with its invoke)"), LABEL));
    }
    if !interface.sunk.is_empty() {
        paragraphs.push((list("local", &interface.sunk, Rich::from).dim(" (only the region uses it)"), LABEL));
    }
    paragraphs.extend(interface.llvm_errs.iter().map(|text| (warning(text), 2)));
    paragraphs
}

fn list<'a, T>(label: &str, items: &'a [T], show: impl Fn(&'a T) -> Rich) -> Rich {
    let mut text = Rich::new(Role::Strong, label).text("  ");
    for (index, item) in items.iter().take(MOST_LISTED).enumerate() {
        text = text.text(if index > 0 { ", " } else { "" }).then(show(item));
    }
    match items.len() {
        0 => text.dim("none"),
        1..=MOST_LISTED => text,
        count => text.dim(format!(" and {} more", count - MOST_LISTED)),
    }
}
