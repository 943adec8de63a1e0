//! The state of the screen of cold regions.

use std::sync::Arc;

use super::page::Page;
use super::rows::{Results, Row, Verdict};
use crate::graph;
use crate::split::Scope;
use crate::syntax::Global;
use crate::tui::context::{Context, Pass, RevisionId, Update};
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::widgets::{Cursor, GraphPane, Panes, TextPane};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Pane {
    #[default]
    Regions,
    Graph,
    Reason,
}

/// The state of the screen.
#[derive(Default)]
pub struct ColdRegions {
    /// The revision and the pass that the Explore screen was last told about.
    pub(super) asked: Derived<(RevisionId, Pass)>,
    /// The last plan, which stays in view while the next one is made.
    pub(super) planned: Derived<RevisionId, Arc<Results>>,
    /// What waits for the plan.
    pub(super) waiting: Derived<RevisionId, Update<Self>>,
    pub(super) verdict: Option<Verdict>,
    /// The symbol of the only function that is listed.
    pub(super) function: Option<String>,
    /// The indices of the rows that pass the filters.
    pub(super) listed: Vec<usize>,
    pub(super) cursor: Cursor,
    /// What the page was last asked for.
    pub(super) printed: Derived<(ByAddress<Results>, Scope, graph::Options)>,
    pub(super) page: Page,
    pub(super) graph: GraphPane,
    pub(super) reason: TextPane,
    pub(super) panes: Panes<Pane>,
}

impl ColdRegions {
    /// The row at the cursor.
    pub(super) fn chosen(&self) -> Option<&Row> {
        self.planned.latest()?.rows.get(*self.listed.get(self.cursor.at)?)
    }

    /// Applies the filters anew, with the cursor on the first row that `is_wanted`, if one passes them.
    pub(super) fn relist(&mut self, cx: &Context, is_wanted: impl Fn(&Row) -> bool) {
        let Some(results) = self.planned.latest() else { return };
        let only: Option<Option<Global>> = self.function.as_ref().map(|symbol| cx.catalog()?.with_symbol(symbol));
        let passes =
            |row: &Row| self.verdict.is_none_or(|it| it == row.verdict) && only.is_none_or(|it| it == Some(row.global));
        self.listed = (0..results.rows.len()).filter(|&index| passes(&results.rows[index])).collect();
        self.cursor.at = self.listed.iter().position(|&index| is_wanted(&results.rows[index])).unwrap_or(0);
    }

    /// Applies the filters anew, and keeps the cursor on its row.
    pub(super) fn refilter(&mut self, cx: &Context) {
        let scope = self.chosen().map(|row| row.scope);
        self.relist(cx, |row| Some(row.scope) == scope);
    }

    /// Puts the cursor on a row, whatever fate was filtered for.
    pub(super) fn choose(&mut self, cx: &Context, scope: Scope) {
        self.verdict = None;
        self.relist(cx, |row| row.scope == scope);
    }
}
