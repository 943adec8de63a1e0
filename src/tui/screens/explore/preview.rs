//! What extracting the marks would come to.

use crate::analysis::Site;
use crate::extract::{Interface, Plan, Refusal};
use crate::ir::{Block, Inst};
use crate::syntax::Diagnostic;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Paragraph, Rich, Role, llvm_error};
use crate::wording::counted;
use crate::workspace::{MarkedRegion, Sheet};

/// How many inputs, outputs, exits or errors are listed.
const MOST_LISTED: usize = 100;

/// The cells that the label of a row takes.
const LABEL: usize = 6;

/// The plan for the marks with the interface that it gives, or why there is none.
pub struct Preview {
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

/// What the pane below the graph and the IR says.
#[derive(Default)]
pub struct PaneText {
    pub title: Rich,
    pub paragraphs: Vec<Paragraph>,
}

impl Preview {
    pub fn of(region: &MarkedRegion) -> Self {
        let outcome = region.plan().map(|plan| (plan.preview(&region.sheet.document), plan));
        let faults = match (&outcome, &region.sheet.function) {
            (Err(Refusal { site, .. }), Some(function)) => {
                let edge = if let Site::Edge(from, to) = *site { Some((from, to)) } else { None };
                Faults { block: Some(site.block(function)).filter(|_| edge.is_none()), edge, inst: site.inst(function) }
            }
            _ => Faults::default(),
        };
        Self { extent: region.extent(), outcome, faults }
    }

    pub fn is_eligible(&self) -> bool {
        self.outcome.is_ok()
    }

    /// The blocks that are not marked, but go with the marks.
    pub fn implied(&self) -> &[Block] {
        self.outcome.as_ref().map_or(&[], |(_, plan)| plan.implied())
    }
}

/// The errors of a function. A draft has no lines in the file.
pub fn describe_errors(sheet: &Sheet, is_draft: bool) -> PaneText {
    let paragraph = |error: &Diagnostic| {
        let place = if is_draft { String::new() } else { format!("line {}  ", sheet.line_of(error.span.start)) };
        let help = error.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
        Rich::default().dim(place).text(&error.message).dim(help).hanging(2)
    };
    let title = Rich::new(Role::Error, counted(sheet.errors.len(), "error"));
    PaneText { title, paragraphs: sheet.errors.iter().take(MOST_LISTED).map(paragraph).collect() }
}

/// What extracting the marks comes to, or how to make some.
pub fn describe_marks(cx: &Context, sheet: &Sheet, preview: Option<&Preview>) -> PaneText {
    let key = |action| Rich::new(Role::Accent, cx.key(action));
    let Some(Preview { extent, outcome, .. }) = preview else {
        let advice = key(Action::Mark).dim(" marks a block, ").then(key(Action::MarkLoop)).dim(" a loop and ");
        let advice = advice
            .then(key(Action::MarkRange))
            .dim(" a range; ")
            .then(key(Action::Regions))
            .dim(" offers regions. Then ");
        let advice = advice.then(key(Action::NextPhase)).dim(" steps through their extraction.");
        return PaneText { title: "Region".into(), paragraphs: vec![Paragraph::new(advice)] };
    };
    let title = Rich::from("Region").dim(" · ").text(extent).dim(" · ");
    match outcome {
        Ok((interface, plan)) => {
            PaneText { title: title.with(Role::Good, "eligible"), paragraphs: describe(sheet, plan, interface) }
        }
        Err(refusal) => {
            let why = Rich::from(format!("{refusal}. "))
                .then(key(Action::Mend))
                .dim(" looks for the nearest eligible region.");
            let paragraphs = std::iter::once(why).chain(refusal.reason.llvm_errs().map(warning));
            PaneText {
                title: title.with(Role::Error, "not eligible"),
                paragraphs: paragraphs.map(Paragraph::new).collect(),
            }
        }
    }
}

pub fn warning(text: impl AsRef<str>) -> Rich {
    Rich::new(Role::Warning, "! ").text(text)
}

fn describe(sheet: &Sheet, plan: &Plan, interface: &Interface) -> Vec<Paragraph> {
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
    let mut paragraphs = vec![
        Rich::default().code(signature).hanging(4),
        inputs.then(gap()).then(outputs).then(gap()).then(exits).hanging(4),
    ];
    if !plan.implied().is_empty() {
        let pads = list("with", plan.implied(), |&pad| sheet.listing.label(pad).into());
        paragraphs.push(pads.dim(" (a landing pad goes with its invoke)").hanging(LABEL));
    }
    if !interface.sunk.is_empty() {
        paragraphs.push(list("local", &interface.sunk, Rich::from).dim(" (only the region uses it)").hanging(LABEL));
    }
    paragraphs.extend(interface.warnings.iter().map(|text| warning(text).hanging(2)));
    paragraphs.extend(interface.llvm_errs.iter().map(|error| llvm_error(error).hanging(2)));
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
