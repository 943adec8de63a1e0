//! Showing only a part of a large function: one case of a switch, or the blocks around one.

use std::collections::BTreeSet;

use super::state::{Explore, Focus, FocusKind};
use crate::graph::neighbourhood;
use crate::ir::Block;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::workspace::KeptBlocks;

impl Explore {
    pub(super) fn focus(&self) -> Option<&Focus> {
        self.visits.get(&self.sheet.as_ref()?.symbol)?.focus.as_ref()
    }

    /// Shows only these `blocks`, with the cursor on `start`.
    pub(super) fn focus_on(
        &mut self,
        cx: &mut Context,
        title: String,
        blocks: BTreeSet<Block>,
        start: Block,
        kind: FocusKind,
    ) {
        let Some(sheet) = self.sheet.clone() else { return };
        self.go_to_block(start);
        self.graph.overview = false;
        self.set_focus(cx, Some(Focus { title, blocks: KeptBlocks::of(&sheet, blocks), kind }));
    }

    pub(super) fn set_focus(&mut self, cx: &mut Context, focus: Option<Focus>) {
        let Some(sheet) = &self.sheet else { return };
        self.visits.entry(sheet.symbol.clone()).or_default().focus = focus;
        self.narrow_code();
        self.redraw(cx);
    }

    /// Has the IR show the blocks in focus.
    pub(super) fn narrow_code(&mut self) {
        let Some(sheet) = self.sheet.clone() else { return };
        let blocks = self.focus().map(|focus| focus.blocks.find(&sheet)).unwrap_or_default();
        self.code.narrow(blocks.into_iter().flat_map(|block| sheet.listing.rows_of_block(block)).collect());
    }

    /// Ends the focus once a jump or a search has taken the cursor out of it.
    pub(super) fn refresh_focus(&mut self, cx: &mut Context) {
        if self.focus().is_some() && !self.code.is_narrowed() {
            self.set_focus(cx, None);
        }
    }

    pub(super) fn switch_neighbours(&mut self, cx: &mut Context) {
        match self.block() {
            _ if self.focus().is_some_and(|focus| focus.kind == FocusKind::Neighbourhood) => self.set_focus(cx, None),
            Some(block) => self.focus_around(cx, block),
            None => cx.say("The cursor is in no block"),
        }
    }

    fn focus_around(&mut self, cx: &mut Context, block: Block) {
        let Some(sheet) = self.sheet.clone() else { return };
        let Some(cfg) = &sheet.cfg else { return };
        self.focus_on(
            cx,
            format!("around {}", sheet.listing.label(block)),
            neighbourhood(cfg, block),
            block,
            FocusKind::Neighbourhood,
        );
    }

    /// Moves in the graph, and says whether the action is a move. The boxes around a case are passed over.
    pub(super) fn move_in_graph(&mut self, cx: &mut Context, action: Action, from: Block) -> bool {
        let Some(mut to) = self.graph.step(action, from) else { return false };
        let Some((focus, sheet)) = self.focus().cloned().zip(self.sheet.clone()) else {
            self.go_to_block(to);
            return true;
        };
        let blocks = focus.blocks.find(&sheet);
        if focus.kind == FocusKind::Neighbourhood && !blocks.contains(&to) {
            self.focus_around(cx, to);
            return true;
        }
        while !blocks.contains(&to) {
            to = self.graph.step(action, to).filter(|&next| next != to).unwrap_or(from);
            if to == from {
                break;
            }
        }
        self.go_to_block(to);
        true
    }
}
