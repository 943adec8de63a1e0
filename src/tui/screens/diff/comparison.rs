//! What the screen shows: a pair, what differs in it, and what is known of where it came from.

use rustc_hash::FxHashMap;

use crate::pair::diff::{self, Difference};
use crate::pair::{Changed, Pair, Side, Sides};
use crate::syntax::Global;
use crate::tui::look::Rich;
use crate::workspace::title;

/// A pair with its differences. Making one takes a while.
pub struct Comparison {
    pub pair: Pair,
    /// What the two modules are called.
    pub names: Sides<String>,
    /// The largest first.
    pub differences: Vec<Difference>,
    /// The demangled name of each.
    pub titles: Vec<String>,
    /// The paragraphs that stand above the panes.
    pub heading: Vec<Rich>,
    /// Whether the later module is meant to do what the earlier does, so that validation has something to say.
    pub is_validated: bool,
    positions: FxHashMap<(Side, Global), usize>,
}

impl Comparison {
    /// These changes of a pair, under a heading that counts them.
    pub fn new(pair: Pair, names: Sides<String>, changes: Vec<Changed>) -> Self {
        let differences = diff::differences(&pair, changes);
        let latest = differences.iter().map(|difference| difference.changed.latest());
        let positions = latest.clone().zip(0..).collect();
        let titles = latest.map(|(side, global)| title(pair.document(side), global)).collect();
        let heading = vec![diff::summary(&pair, &differences).into()];
        Self { pair, names, differences, titles, heading, is_validated: true, positions }
    }

    /// Where a function or a variable stands in the list.
    pub fn position(&self, changed: Changed) -> Option<usize> {
        self.positions.get(&changed.latest()).copied()
    }

    /// The symbol of a difference, by which it is known in another comparison.
    pub fn symbol(&self, index: usize) -> Option<String> {
        let (side, global) = self.differences.get(index)?.changed.latest();
        let document = self.pair.document(side);
        Some(document.name_text("@", document.name(global)))
    }
}
