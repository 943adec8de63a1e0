//! The printed steps around the chosen one, so that the next key finds its page ready.

use crate::pair::Sides;
use crate::pair::diff::Size;
use crate::passes::{Effect, History, Line};
use crate::syntax::{Detail, demangle};
use crate::tui::jobs::Lane;
use crate::tui::widgets::pair::Page;

/// Which step is printed, and how.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub function: usize,
    pub step: usize,
    pub detail: Detail,
}

/// A step as it shows.
#[derive(Clone)]
pub struct Printed {
    pub key: Key,
    pub page: Page,
    pub size: Size,
    pub remark: Option<String>,
}

/// The steps that have been printed, and the one that shows.
#[derive(Default)]
pub struct Pages {
    pub ready: Vec<Printed>,
    pub shown: Option<Printed>,
    /// What is being printed, and in which lane.
    pub awaited: Option<(Key, Lane)>,
    /// Where the cursor goes once that step shows.
    pub target: Option<Target>,
}

/// An instruction in a step of the function with this index.
pub struct Target {
    pub function: usize,
    pub line: Line,
}

impl Printed {
    pub fn of(history: &History, key: Key) -> Self {
        let (step, diff) = (&history.steps[key.step], history.diff(key.step, key.detail));
        let (size, remark) = (diff.size(), history.remark(key.step, Some(&diff)));
        let title = format!("{} · {}", step.full_title(), demangle(&history.symbol));
        let mut page = Page::new(diff.pair, title, Sides { before: "before".into(), after: "after".into() }, diff.rows);
        // Two columns of the same text would say nothing more.
        page.is_present.before &= !matches!(step.effect, Effect::First | Effect::Idle | Effect::NotPrinted);
        Self { key, page, size, remark }
    }
}
