//! One phase, printed: its functions, with what the phase changed in them.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::walk::Walk;
use crate::graph::{Drawing, Options};
use crate::ir::{Block, Function, Inst};
use crate::pair::diff::{Alignment, Change, Reach};
use crate::pair::{Changed, Pair};
use crate::syntax::{Detail, Document, Global};
use crate::trace::Validity;
use crate::tui::input::Action;
use crate::workspace::{ComparedLine, Listing, ListingRow, LocalNames, RowKind, title};

/// What the user has chosen to see of every phase.
#[derive(Clone, Copy, PartialEq)]
pub struct SceneOptions {
    pub detail: Detail,
    /// Which of the callers is on the left, counted round.
    pub caller: usize,
}

/// What shows of one step.
pub struct Scene {
    /// The step's place in the walk.
    pub index: usize,
    /// A caller, then the last of the step's functions if that is another.
    pub pages: Vec<Page>,
    pub validity: Validity,
    document: Document,
}

/// One function after a phase.
pub struct Page {
    pub global: Global,
    pub title: String,
    pub listing: Listing,
    /// What happened to each row.
    pub changes: Vec<Option<Change>>,
    /// The old and the new text of each line that has changed, by row.
    pub compared: FxHashMap<usize, ComparedLine>,
    /// The blocks of the region that are in it, sorted.
    pub region: Vec<Block>,
    /// The parts of those blocks that are meant, until they are split there.
    ranges: Vec<RangeInclusive<Inst>>,
    /// The blocks that have a change.
    pub changed: Vec<Block>,
    /// The blocks that the region led to, while the block that takes its place has no branch yet.
    pending_exits: Vec<Block>,
    function: Arc<Function>,
}

impl Scene {
    /// Prints and verifies a step.
    pub fn of(walk: &Walk, index: usize, view: SceneOptions) -> Self {
        let step = &walk.steps[index];
        let shown = match step.functions.split_last() {
            Some((&last, callers)) if !callers.is_empty() => vec![callers[view.caller % callers.len()], last],
            _ => step.functions.clone(),
        };
        let validity = step.validity();
        let pages =
            shown.into_iter().filter_map(|global| Page::of(walk, index, global, view.detail, &validity)).collect();
        Self { index, pages, validity, document: step.document.clone() }
    }

    /// The graph of each page.
    pub fn drawings(&self, options: &Options) -> Vec<Drawing> {
        let options = |page: &Page| Options { pending_exits: page.pending_exits.clone(), ..options.clone() };
        self.pages.iter().map(|page| Drawing::new(&self.document, &page.function, &options(page))).collect()
    }
}

impl Page {
    fn of(walk: &Walk, index: usize, global: Global, detail: Detail, validity: &Validity) -> Option<Self> {
        let (step, before) = (&walk.steps[index], &walk.steps[index.saturating_sub(1)]);
        let function = step.document.function(global).ok()?.clone();
        let old = before.document.function(global).ok().map(|old| &**old);
        let revisions = Pair::new(before.document.clone(), step.document.clone());
        let changed = Changed { before: old.map(|_| global), after: Some(global) };
        let alignment = Alignment::of(&revisions, changed, Reach::Function)?;
        let mut listing = Listing::of_function(&step.document, &function, detail, &[]);
        if let Some(old) = old.filter(|&old| !std::ptr::eq(old, &*function)) {
            listing = listing.with_removed(&Listing::of_function(&before.document, old, detail, &[]));
        }
        if let Validity::Broken(problems) = validity {
            let own = problems.iter().filter(|problem| problem.0 == global).map(|problem| &problem.1);
            listing = listing.with_problems(&function, own);
        }
        let of_row = |row: &ListingRow| match row.kind {
            RowKind::Inst(inst) => alignment.change_of(inst),
            RowKind::Label => alignment.change_of(row.block?),
            _ => None,
        };
        let mut changes: Vec<_> = listing.rows().iter().map(of_row).collect();
        changes[listing.row_of_header()] = alignment.change_of_header();
        let (compared, pending_exits) = (compare_versions(&listing), walk.exits_before(index, global));
        let mut changed: Vec<_> =
            listing.rows().iter().zip(&changes).filter_map(|(row, change)| change.and(row.block)).collect();
        changed.dedup();
        let mut region: Vec<_> = step.blocks.iter().filter(|block| block.0 == global).map(|block| block.1).collect();
        region.sort_unstable();
        let is_unsplit = walk.steps[0].document.function(global).is_ok_and(|first| Arc::ptr_eq(first, &function));
        let ranges = walk.ranges.iter().filter(|it| is_unsplit && it.0 == global).map(|it| it.1.clone()).collect();
        Some(Self {
            global,
            title: title(&step.document, global),
            listing,
            changes,
            compared,
            region,
            ranges,
            changed,
            pending_exits,
            function,
        })
    }

    /// Whether a row belongs to the region.
    pub fn is_marked(&self, row: usize) -> bool {
        let row = self.listing.rows()[row];
        let is_in_range = |inst| self.ranges.iter().any(|range| range.contains(&inst));
        row.block.is_some_and(|block| self.region.binary_search(&block).is_ok())
            && (self.ranges.is_empty() || row.inst().is_some_and(is_in_range))
    }

    fn is_changed(&self, row: usize) -> bool {
        self.changes[row].is_some() || !self.listing.rows()[row].kind.is_present()
    }

    /// The row that stands for a row of the same function in another phase. For a block that has left, that is
    /// the first new block.
    pub fn counterpart(&self, other: &Self, row: usize) -> usize {
        let (listing, old) = (&self.listing, other.listing.rows()[row]);
        let same = old.inst().and_then(|inst| listing.row_of_inst(inst)).or_else(|| listing.row_of_block(old.block?));
        let added = || {
            (0..self.changes.len())
                .find(|&row| self.changes[row].is_some() && self.listing.rows()[row].kind == RowKind::Label)
        };
        same.or_else(added).unwrap_or(row.min(listing.rows().len() - 1))
    }

    /// The first row of the region.
    pub fn start(&self) -> Option<usize> {
        (0..self.changes.len()).find(|&row| self.is_marked(row))
    }

    /// The rows to bring into view: from the first line that is new or changed to the last change. The header counts
    /// only if nothing else has changed.
    pub fn changed_rows(&self) -> Option<Range<usize>> {
        let (body, end) = (self.listing.row_of_header() + 1, self.changes.len());
        let first_new = (body..end).find(|&row| self.changes[row].is_some() || self.compared.contains_key(&row));
        let first = first_new.or_else(|| (body..end).chain(0..body).find(|&row| self.is_changed(row)))?;
        Some(first..(first..end).rfind(|&row| self.is_changed(row)).unwrap_or(first) + 1)
    }

    /// The first row of each run of changes.
    pub fn change_starts(&self) -> impl Iterator<Item = usize> {
        (0..self.changes.len()).filter(|&row| self.starts_change(row))
    }

    fn starts_change(&self, row: usize) -> bool {
        self.is_changed(row) && (row == 0 || !self.is_changed(row - 1))
    }

    /// The start of the next run of changes, or of the previous one.
    pub fn next_change(&self, from: usize, action: Action) -> usize {
        let starts = |&row: &usize| self.starts_change(row);
        let found = if action == Action::NextBlock {
            (from + 1..self.changes.len()).find(starts)
        } else {
            (0..from).rfind(starts)
        };
        found.unwrap_or(from)
    }

    /// The function as it shows, without what was removed.
    pub fn text(&self) -> String {
        let is_code = |&row: &usize| self.listing.rows()[row].kind.is_present();
        (0..self.changes.len()).filter(is_code).map(|row| self.listing.lines(row..row + 1)).collect()
    }
}

/// Each changed line, and the old text above it.
fn compare_versions(listing: &Listing) -> FxHashMap<usize, ComparedLine> {
    let mut compared = FxHashMap::default();
    for row in (0..listing.rows().len()).filter(|&row| listing.rows()[row].kind == RowKind::OldText) {
        let is_old = |row: &usize| listing.rows().get(*row).is_some_and(|it| it.kind == RowKind::OldText);
        // An instruction may have several lines.
        let (above, below) = ((0..row).rev().take_while(is_old).count(), (row..).take_while(is_old).count());
        if above < listing.extent(row + below).len() {
            let rows = [row, row + below + above];
            let [mut before, mut after] = rows.map(|row| ComparedLine::new(listing.line(row)));
            before.compare(&mut after, LocalNames::Compared);
            compared.extend(rows.into_iter().zip([before, after]).filter(|(_, line)| !line.differing.is_empty()));
        }
    }
    compared
}
