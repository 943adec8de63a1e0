//! The state of the screen, and the work that it has done aside.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::comparison::Comparison;
use super::pipeline_state::ShownRun;
use crate::graph;
use crate::pair::diff::{Difference, Row};
use crate::pair::{Changed, Discrepancy, Outcome, Side, Validated, validate};
use crate::syntax::{Detail, Document};
use crate::toolchain::Stamp;
use crate::tui::context::{Context, RevisionId, ScreenId};
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::jobs::Lane;
use crate::tui::widgets::pair::{Graphs, Page, PairView};
use crate::tui::widgets::{Cursor, Panes};

// A comparison holds both of its modules, so it outlasts the revision in use.
const PAGE: Lane = Lane::new("diff page").holding_input().outlasting_revision();
const GRAPHS: Lane = Lane::new("diff graphs").holding_input().outlasting_revision();
const VALIDATION: Lane = Lane::new("validation").outlasting_revision();

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pane {
    List,
    Side(Side),
}

impl Default for Pane {
    fn default() -> Self {
        Self::Side(Side::After)
    }
}

/// One difference of a comparison.
pub struct Chosen {
    pub comparison: Arc<Comparison>,
    pub index: usize,
}

impl Chosen {
    pub fn difference(&self) -> &Difference {
        &self.comparison.differences[self.index]
    }

    fn symbol(&self) -> Option<String> {
        self.comparison.symbol(self.index)
    }

    fn page(&self, detail: Detail) -> Page {
        let Comparison { pair, names, titles, is_validated, .. } = &*self.comparison;
        let rows = self.difference().rows(pair, detail);
        let mut page = Page::new(pair.clone(), titles[self.index].clone(), names.clone(), rows);
        if !is_validated {
            page.short_names = names.clone();
        }
        page
    }
}

/// Picks a row of a page that is still to be printed.
type Arrival = Box<dyn FnOnce(&Page) -> Option<usize>>;

/// The state of the screen.
#[derive(Default)]
pub struct Diff {
    pub(super) comparison: Option<Arc<Comparison>>,
    /// What validation says, by the place in the list, once that is known.
    pub(super) outcomes: Option<BTreeMap<usize, Outcome>>,
    /// What it says of the settings of the modules, if they differ.
    pub(super) module_outcome: Option<Outcome>,
    pub(super) list: Cursor,
    /// The difference in view. It stays until the next is printed.
    chosen: Option<Chosen>,
    pub(super) view: PairView,
    laid_out: Derived<(ByAddress<[Row]>, graph::Options)>,
    printed: Derived<(ByAddress<Comparison>, usize, Detail)>,
    /// Where the cursor goes on the next page.
    arrival: Option<Arrival>,
    pub(super) panes: Panes<Pane>,
    /// The screen to go back to, while the comparison is not that of the two files.
    pub(super) origin: Option<ScreenId>,
    pub(super) files: Files,
    /// The run of the user's passes that the comparison is of, if it is.
    pub(super) run: Option<ShownRun>,
    pub(super) last_pipeline: Option<String>,
}

/// The two files of the command line. The later one is the module that all screens share.
#[derive(Default)]
pub struct Files {
    pub before: Option<Document>,
    /// Why the earlier file could not be read again.
    pub unreadable: Option<String>,
    /// The version of it that was last asked for.
    pub read: Derived<Option<Stamp>>,
    pub compared: Derived<RevisionId>,
    /// The function that the command line names, until it has been shown.
    pub wanted: Option<String>,
}

impl Diff {
    /// Shows a comparison. If it has the function that was in view, the cursor stays where it was.
    pub(super) fn open(&mut self, cx: &mut Context, comparison: Comparison) {
        let comparison = Arc::new(comparison);
        let symbol = self.comparison.as_ref().and_then(|old| old.symbol(self.list.at));
        let same =
            (0..comparison.differences.len()).find(|&index| symbol.is_some() && comparison.symbol(index) == symbol);
        self.list.at = same.unwrap_or(0);
        self.view.page.take_if(|_| same.is_none());
        self.comparison = Some(comparison.clone());
        cx.jobs.cancel(PAGE);
        self.withdraw_outcomes(cx);
        if comparison.is_validated {
            let work = move |_: &_| {
                let mut results = validate(&comparison.pair);
                let of_module = results.pop_if(|last| last.before.is_none() && last.after.is_none());
                let listed = |it: Validated| {
                    Some((comparison.position(Changed { before: it.before, after: it.after })?, it.outcome))
                };
                Ok((Some(results.into_iter().filter_map(listed).collect()), of_module.map(|it| it.outcome)))
            };
            cx.spawn_for(VALIDATION, "", work, |this: &mut Self, _, all| (this.outcomes, this.module_outcome) = all);
        }
    }

    /// Shows a comparison in place of that of the two files, with a way back to the screen in view.
    pub(super) fn open_on_top(&mut self, cx: &mut Context, comparison: Comparison) {
        let origin = self.origin.filter(|_| cx.shows::<Self>()).unwrap_or(cx.screen());
        self.close(cx);
        self.origin = Some(origin);
        self.open(cx, comparison);
        cx.show(ScreenId::of::<Self>());
    }

    /// Stops showing what validation says, since a module is no longer the one that it was said of.
    pub(super) fn withdraw_outcomes(&mut self, cx: &mut Context) {
        (self.outcomes, self.module_outcome) = (None, None);
        cx.jobs.cancel(VALIDATION);
    }

    /// Forgets the comparison.
    pub(super) fn close(&mut self, cx: &mut Context) {
        [PAGE, GRAPHS, VALIDATION].into_iter().for_each(|lane| _ = cx.jobs.cancel(lane));
        (self.comparison, self.outcomes, self.view.page, self.view.graphs) = Default::default();
        (self.printed, self.laid_out, self.origin, self.files.compared) = Default::default();
        (self.module_outcome, self.run) = (None, None);
    }

    /// Chooses a difference, and goes to the row of it that `row` gives.
    pub(super) fn choose(&mut self, index: usize, row: impl FnOnce(&Page) -> Option<usize> + 'static) {
        self.list.at = index;
        let is_shown = self.chosen.as_ref().is_some_and(|chosen| chosen.index == index);
        match self.view.page.as_mut().filter(|_| is_shown) {
            Some(page) => row(page).into_iter().for_each(|row| page.go(row)),
            None => self.arrival = Some(Box::new(row)),
        }
    }

    /// Prints the chosen difference, and draws its graphs, unless that has been done.
    pub(super) fn refresh_page(&mut self, cx: &mut Context) {
        let (index, detail) = (self.list.at, cx.viewing.detail);
        let Some(comparison) = self.comparison.clone().filter(|it| index < it.differences.len()) else { return };
        if self.printed.rekey((ByAddress(comparison.clone()), index, detail)) {
            let chosen = Chosen { comparison, index };
            cx.spawn_for(PAGE, "printing", move |_| Ok((chosen.page(detail), chosen)), Self::show_page);
        }
        if let Some((page, options)) = self.view.page.as_ref().zip(self.view.graph_options(cx.graph_options()))
            && self.laid_out.rekey((ByAddress(page.rows.clone()), options.clone()))
        {
            let (pair, rows) = (page.pair.clone(), page.rows.clone());
            self.view.graphs = Graphs::default();
            let lay_out = move |_: &_| Ok(Graphs::of(&pair, &rows, &options));
            cx.spawn_for(GRAPHS, "drawing the graphs", lay_out, |this: &mut Self, _, graphs| this.view.graphs = graphs);
        }
    }

    fn show_page(&mut self, _: &mut Context, (mut page, chosen): (Page, Chosen)) {
        let row = self.arrival.take().and_then(|row| row(&page));
        match self.shown().filter(|(old, _)| row.is_none() && old.symbol() == chosen.symbol()) {
            Some((_, old)) => page.continue_from(old),
            None => page.go(row.or(page.runs.first().map(|run| run.start)).unwrap_or(0)),
        }
        (self.view.page, self.chosen) = (Some(page), Some(chosen));
    }

    /// The difference in view, with its page.
    pub(super) fn shown(&self) -> Option<(&Chosen, &Page)> {
        self.chosen.as_ref().zip(self.view.page.as_ref())
    }

    /// What validation says of a difference.
    pub(super) fn outcome(&self, index: usize) -> Option<&Outcome> {
        self.outcomes.as_ref()?.get(&index)
    }

    /// The side whose graph gets the keys.
    pub(super) fn side(&self) -> Side {
        if let Pane::Side(side) = self.panes.focus { side } else { Side::After }
    }
}

/// The row at which validation says that the two sides part.
pub fn row_of(page: &Page, discrepancy: &Discrepancy) -> usize {
    let places = [(Side::After, discrepancy.after), (Side::Before, discrepancy.before)];
    let insts = places.into_iter().filter_map(|(side, place)| Some((side, place.filter(|it| it.inst.is_some())?)));
    let rows: Vec<_> = insts.map(|(side, place)| page.find(side, place)).collect();
    // A shared function is laid in once for each call, so the place before says which one is meant.
    let is_both = |row: usize| {
        page.rows[row].cells.after.as_ref().map(|cell| cell.place.inst) == discrepancy.after.map(|it| it.inst)
    };
    let exact = rows.last().copied().flatten().filter(|&row| is_both(row));
    exact.or(rows.into_iter().flatten().next()).unwrap_or(0)
}
