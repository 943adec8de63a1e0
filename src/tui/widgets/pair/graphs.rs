//! The graphs of a page. Each side shows the function that the cursor's code is in, so it follows moved code.

use std::collections::BTreeMap;

use super::page::Page;
use crate::graph::{self, Drawing};
use crate::ir::Block;
use crate::pair::diff::{Change, Row, block_changes};
use crate::pair::{Pair, Side, Sides};
use crate::syntax::Global;
use crate::tui::widgets::graph::GraphPane;

/// For each side, the function that is compared and those that its code was followed into.
#[derive(Default)]
pub struct Graphs(Sides<BTreeMap<Global, Graph>>);

pub struct Graph {
    pub pane: GraphPane,
    pub changes: Vec<(Block, Change)>,
}

impl Graphs {
    pub fn of(pair: &Pair, rows: &[Row], options: &graph::Options) -> Self {
        Self(Sides::new(|side| {
            let graph = |(global, changes): (Global, BTreeMap<_, _>)| {
                let (document, mut pane) = (pair.document(side), GraphPane::default());
                let function = document.function(global).ok().filter(|function| function.entry().is_some())?;
                pane.set(Some(Drawing::new(document, function, options)), None, None);
                Some((global, Graph { pane, changes: changes.into_iter().collect() }))
            };
            block_changes(rows, side).into_iter().filter_map(graph).collect()
        }))
    }

    /// The graph that one side shows, with its function and the cursor's block.
    pub fn in_view(&mut self, page: &Page, side: Side) -> Option<(&mut Graph, Global, Block)> {
        let place = page.place(side)?;
        let entry = || page.pair.document(side).function(place.global).ok()?.entry();
        Some((self.0[side].get_mut(&place.global)?, place.global, place.block.or_else(entry)?))
    }
}

impl Page {
    /// Moves to a block of the function that one side shows. Where its code has moved into a callee on the other side,
    /// that is where the cursor goes.
    pub fn go_to_block(&mut self, side: Side, global: Global, block: Block) {
        let place = |row: usize| self.rows[row].cells[side].as_ref().map(|cell| cell.place);
        let rows = (0..self.rows.len())
            .filter(|&row| place(row).is_some_and(|it| (it.global, it.block) == (global, Some(block))));
        // A shared function is laid in once for each call.
        let rank = |&row: &usize| (!self.rows[row].changes_function(), row.abs_diff(self.row()));
        if let Some(row) = rows.min_by_key(rank) {
            self.go(row);
        }
    }

    /// The nearest row of the callee that follows the cursor's block; or in a callee, the row of its call.
    pub fn across_call(&self, side: Side) -> Option<usize> {
        let (here, place) = (self.place(side)?, |row: usize| Some((row, self.rows[row].cells[side].as_ref()?.place)));
        let mut above = (0..=self.row()).rev().filter_map(place);
        if here.depth > 0 {
            return above.find(|(_, it)| it.depth < here.depth).map(|(row, _)| row);
        }
        let start = above.take_while(|(_, it)| it.depth > 0 || it.block == here.block).last()?.0;
        let below =
            (start..self.rows.len()).filter_map(place).take_while(|(_, it)| it.depth > 0 || it.block == here.block);
        below.filter(|(_, it)| it.depth > 0).map(|(row, _)| row).min_by_key(|&row| !self.rows[row].changes_function())
    }
}
