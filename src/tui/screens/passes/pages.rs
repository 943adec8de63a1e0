//! The printed steps around the chosen one, so that the next key finds its page ready.

use crate::graph;
use crate::pair::Sides;
use crate::pair::diff::Size;
use crate::passes::{Effect, History, Line};
use crate::syntax::{Detail, demangle};
use crate::tui::jobs::Lane;
use crate::tui::widgets::pair::{Graphs, Page};

/// The steps that have been printed.
#[derive(Default)]
pub struct Pages {
    /// The one whose page is in the view.
    pub shown: Option<Summary>,
    /// The others.
    pub ready: Vec<Printed>,
    /// What is being printed, and in which lane.
    pub awaited: Option<(Key, Lane)>,
    /// Where the cursor goes once that step shows.
    pub target: Option<Target>,
}

/// Which step is printed, and how.
#[derive(Clone, PartialEq)]
pub struct Key {
    pub function: usize,
    pub step: usize,
    pub detail: Detail,
    /// How its graphs are drawn, if they show.
    pub graphs: Option<graph::Options>,
}

/// A step as it shows.
pub struct Printed {
    pub summary: Summary,
    pub page: Page,
    pub graphs: Graphs,
}

/// What is said below a step.
pub struct Summary {
    pub key: Key,
    pub size: Size,
    pub remark: Option<String>,
}

/// An instruction in a step of the function with this index.
pub struct Target {
    pub function: usize,
    pub line: Line,
}

impl Printed {
    pub fn of(history: &History, key: Key) -> Self {
        let (step, diff) = (&history.steps[key.step], history.diff(key.step, key.detail));
        let graphs = key.graphs.as_ref().map(|options| Graphs::of(&diff.pair, &diff.rows, options)).unwrap_or_default();
        let summary = Summary { size: diff.size(), remark: history.remark(key.step, Some(&diff)), key };
        let title = format!("{} · {}", step.full_title(), demangle(&history.symbol));
        let mut page = Page::new(diff.pair, title, Sides { before: "before".into(), after: "after".into() }, diff.rows);
        // Two columns of the same text would say nothing more.
        page.is_present.before &= !matches!(step.effect, Effect::First | Effect::Idle | Effect::NotPrinted);
        Self { summary, page, graphs }
    }
}
