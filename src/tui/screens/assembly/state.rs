//! The state of the Assembly screen.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::page::{Page, PageSide};
use crate::ir::Inst;
use crate::machine::Origin;
use crate::pair::Side;
use crate::syntax::{Detail, Global};
use crate::toolchain::{Assembly, Extent};
use crate::tui::context::{RevisionId, ScreenId};
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::subject::Subject;
use crate::tui::widgets::{CodePane, Cursor, Panes, TextPane};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pane {
    Assembly(Side),
    Ir,
    Source,
}

impl Default for Pane {
    fn default() -> Self {
        Self::Assembly(Side::Before)
    }
}

/// What is compiled.
#[derive(Clone)]
pub enum Request {
    /// The function with this symbol, in any revision.
    Function(String),
    /// A transformation of one revision.
    Change(Subject, RevisionId),
}

/// What a compilation gave.
pub struct Compilation {
    pub assembly: Arc<Assembly>,
    /// A sentence on each part of the transformation that was left out.
    pub dropped: Vec<String>,
}

/// The state of the screen.
#[derive(Default)]
pub struct AssemblyScreen {
    pub(super) request: Option<Request>,
    /// The screen that it was asked for on.
    pub(super) origin: Option<ScreenId>,
    /// The instruction that the next page opens at.
    pub(super) start: Option<(Global, Inst)>,
    pub(super) extent: Extent,
    /// What was last compiled, or why that failed.
    pub(super) compiled: Derived<(RevisionId, Extent), Result<Compilation, String>>,
    /// Which of the compiled functions is chosen.
    pub(super) function: usize,
    /// What the page was last asked for.
    pub(super) printed: Derived<(ByAddress<Assembly>, usize, Detail)>,
    /// It stays in view while the next one is made.
    pub(super) page: Option<Arc<Page>>,
    pub(super) panes: Panes<Pane>,
    /// The side that last had the focus.
    pub(super) focused_side: Option<Side>,
    /// The cursor of both sides' assembly.
    pub(super) rows: Cursor,
    /// How many cells of the assembly are scrolled out of view.
    pub(super) left: usize,
    pub(super) ir: CodePane,
    pub(super) source: Cursor,
    pub(super) source_file: Option<Arc<Path>>,
    pub(super) hides_source: bool,
    /// What the lit lines of all panes belong to.
    pub(super) lit: FxHashSet<Origin>,
    pub(super) failure: TextPane,
}

impl AssemblyScreen {
    pub(super) fn outcome(&self) -> Option<&Result<Compilation, String>> {
        self.compiled.latest()
    }

    pub(super) fn compilation(&self) -> Option<&Compilation> {
        self.outcome()?.as_ref().ok()
    }

    /// The side whose IR and source show.
    pub(super) fn side(&self) -> Side {
        let has = |side: &Side| self.page.as_ref().is_some_and(|page| page.sides[*side].is_some());
        self.focused_side.into_iter().chain(Side::BOTH).find(has).unwrap_or(Side::Before)
    }

    /// The IR and the source of that side, if it has IR.
    pub(super) fn shown(&self) -> Option<&PageSide> {
        self.page.as_ref()?.sides[self.side()].as_ref()
    }

    /// The panes that the page has, in the order of the focus.
    pub(super) fn pane_order(&self) -> Vec<Pane> {
        let sides = self.page.iter().flat_map(|page| Side::BOTH.into_iter().filter(|&side| page.sides[side].is_some()));
        let ir = self.shown().and_then(|shown| shown.ir.as_ref());
        let has_source = !self.hides_source && ir.is_some_and(|ir| ir.links.has_locations());
        sides.map(Pane::Assembly).chain(ir.map(|_| Pane::Ir)).chain(has_source.then_some(Pane::Source)).collect()
    }

    /// Moves the focus to a pane, or to the assembly if the page lacks that pane.
    pub(super) fn focus(&mut self, pane: Pane) {
        self.panes.focus = if self.pane_order().contains(&pane) { pane } else { Pane::Assembly(self.side()) };
        if let Pane::Assembly(side) = self.panes.focus {
            self.focused_side = Some(side);
        }
    }

    pub(super) fn is_change(&self) -> bool {
        matches!(self.request, Some(Request::Change(..)))
    }
}
