//! Bringing a function into view, as the user left it.

use std::sync::Arc;

use super::editing::DRAFT;
use super::graph::DRAWING;
use super::state::Explore;
use crate::graph::Drawing;
use crate::syntax::Global;
use crate::tui::context::Context;
use crate::tui::jobs::Lane;
use crate::workspace::{Bookmark, RowKind, Sheet};

const SHEET: Lane = Lane::new("sheet").holding_input();

impl Explore {
    /// Brings a function into view, and then does `arrive`.
    pub(super) fn open_function(
        &mut self,
        cx: &mut Context,
        global: Global,
        arrive: impl FnOnce(&mut Self, &mut Context) + 'static,
    ) {
        let Some(document) = cx.document() else { return };
        self.wanted = document.pool.spelling(document.name(global)).into();
        if self.sheet.as_ref().is_some_and(|sheet| sheet.global == global) && !cx.jobs.is_busy(SHEET) {
            return arrive(self, cx);
        }
        self.read(cx, global, arrive);
    }

    pub(super) fn read(
        &mut self,
        cx: &mut Context,
        global: Global,
        arrive: impl FnOnce(&mut Self, &mut Context) + 'static,
    ) {
        let Some(module) = &cx.module else { return };
        let (document, detail) = (module.document().clone(), cx.viewing.detail);
        self.functions.at = module.current.catalog.position(global).unwrap_or(0);
        let draw = self.drawer(cx, &document.pool.spelling(document.name(global)));
        let work = move |_: &_| {
            let sheet = Sheet::open(&document, global, detail);
            Ok((draw(&sheet), sheet))
        };
        cx.jobs.cancel(DRAFT);
        cx.spawn_for(SHEET, "laying out the function", work, |this: &mut Self, cx, (drawing, sheet)| {
            this.show_sheet(cx, sheet, drawing);
            arrive(this, cx);
        });
    }

    /// Puts a sheet in place of the one in view, with the cursor and the marks that its function last had.
    pub(super) fn show_sheet(&mut self, cx: &mut Context, sheet: Sheet, drawing: Option<Drawing>) {
        cx.jobs.cancel(DRAWING);
        let old_block = self.block();
        let old = self.sheet.take();
        if let Some(old) = old.as_ref().filter(|old| old.function.is_some()) {
            self.visits.entry(old.symbol.clone()).or_default().cursor = Some(Bookmark::at(old, self.code.row()));
        }
        let is_same = old.as_ref().is_some_and(|old| old.symbol == sheet.symbol);
        let (visit, listing) = (self.visits.entry(sheet.symbol.clone()).or_default(), &sheet.listing);
        let first = |kind| listing.rows().iter().position(|row| row.kind == kind);
        let kept = visit.cursor.as_ref().filter(|_| sheet.function.is_some()).map(|cursor| cursor.nearest(&sheet));
        let row = kept.or(first(RowKind::Error).map(|row| row - 1)).or(first(RowKind::Label)).unwrap_or(0);
        self.code.narrow(Vec::new());
        if is_same {
            self.code.shift_to(row)
        } else {
            self.code.go(row)
        }
        // A function that no longer parses keeps its last good graph.
        if drawing.is_some() || !is_same {
            self.graph.set(drawing, old_block.filter(|_| is_same), self.code.block(listing));
        }
        if !is_same && sheet.function.is_none() {
            self.source.forget_files();
        }
        if !is_same {
            self.preview = None;
        }
        cx.viewing.function = sheet.symbol.clone();
        self.sheet = Some(Arc::new(sheet));
        self.narrow_code();
        self.recall_marks(cx);
    }

    pub(super) fn open_listed(&mut self, cx: &mut Context) {
        if let Some(global) = cx.catalog().and_then(|catalog| catalog.global(self.functions.at)) {
            self.open_function(cx, global, |_, _| {});
        }
    }
}
