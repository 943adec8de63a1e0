//! How the panes follow each other's cursors, and how Explore follows them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::page::{Ir, Page, SourceLine};
use super::state::{AssemblyScreen, Pane};
use crate::ir::Inst;
use crate::machine::Origin;
use crate::pair::Side;
use crate::syntax::Global;
use crate::tui::context::Context;
use crate::tui::screens::explore::Explore;
use crate::tui::widgets::Cursor;
use crate::workspace::RowKind;

impl AssemblyScreen {
    pub(super) fn shown_ir(&self) -> Option<&Ir> {
        self.page.as_ref()?.ir(self.side())
    }

    /// Puts a page in view. Another page of the same function keeps the place.
    pub(super) fn show_page(&mut self, page: Page) {
        let (side, old) = (self.side(), self.page.take());
        let old = old.filter(|old| old.name() == page.name());
        match old {
            Some(old) if Arc::ptr_eq(&old.assembly, &page.assembly) => {
                let line = old.rows.iter().skip(self.rows.at).find_map(|row| row.lines[side]);
                self.rows.shift_to(page.rows.iter().position(|row| row.lines[side] >= line).unwrap_or(0));
                let inst = old.ir(side).and_then(|ir| ir.inst(self.ir.row()));
                let row = page.ir(side).and_then(|ir| ir.sheet.listing.row_of_inst(inst?));
                row.inspect(|&row| self.ir.shift_to(row));
            }
            Some(_) => {}
            None => {
                (self.rows, self.left, self.source_file) = (Cursor::default(), 0, None);
                let has_origin = |row| page.origin(Side::After, row).is_some();
                let change = page.rows.iter().position(|row| row.is_changed);
                self.rows.at = change.or_else(|| (0..page.rows.len()).position(has_origin)).unwrap_or(0);
                self.ir.go(0);
            }
        }
        self.page = Some(Arc::new(page));
        self.focus(self.panes.focus);
        let start = self.start.take().zip(self.shown_ir()).filter(|(start, ir)| start.0 == ir.sheet.global);
        match start.and_then(|((_, inst), ir)| ir.sheet.listing.row_of_inst(inst)) {
            Some(row) => self.open_at(row),
            None => self.follow(Pane::Assembly(self.side())),
        }
    }

    /// Goes to a row of the IR, and to the assembly of the first from there on that has any.
    fn open_at(&mut self, row: usize) {
        let Some((shown, ir)) = self.shown().zip(self.shown_ir()) else { return };
        let compiled: FxHashSet<_> = shown.origins.iter().flatten().collect();
        let has_code = |&row: &usize| ir.origin(row).is_some_and(|origin| compiled.contains(origin));
        self.ir.go((row..ir.sheet.listing.rows().len()).find(has_code).unwrap_or(row));
        self.follow(Pane::Ir);
        self.ir.go(row);
    }

    /// Lights what belongs to the cursor of a pane, and moves the other panes' cursors there.
    pub(super) fn follow(&mut self, leader: Pane) {
        let (Some(page), side) = (self.page.clone(), self.side()) else { return };
        let Some(ir) = page.ir(side) else { return self.lit.clear() };
        let listing = &ir.sheet.listing;
        // The cursor may have been in a longer function.
        if self.ir.row() >= listing.rows().len() {
            self.ir.go(0);
        }
        self.lit = match leader {
            Pane::Assembly(_) => page.origin(side, self.rows.at).into_iter().cloned().collect(),
            Pane::Ir => {
                let at = self.ir.row();
                let label = listing.rows().get(at).filter(|row| row.kind == RowKind::Label).and_then(|row| row.block);
                let rows = label.map_or(at..at + 1, |block| listing.rows_of_block(block));
                rows.filter_map(|row| ir.origin(row)).cloned().collect()
            }
            Pane::Source => {
                let insts = self.source_file.iter().flat_map(|file| ir.source.insts(file, self.source.at + 1));
                insts.filter_map(|&inst| ir.links.of_inst(inst)).cloned().collect()
            }
        };
        let is_lit = |origin: Option<&Origin>| origin.is_some_and(|origin| self.lit.contains(origin));
        // A cursor that is on a lit row already stays there.
        let lit_row = |at: usize, count: usize, is_lit: &dyn Fn(usize) -> bool| {
            [at].into_iter().filter(|&at| at < count).chain(0..count).find(|&row| is_lit(row))
        };
        let assembly_row = lit_row(self.rows.at, page.rows.len(), &|row| is_lit(page.origin(side, row)));
        let ir_row = lit_row(self.ir.row(), listing.rows().len(), &|row| is_lit(ir.origin(row)));
        self.rows.at = assembly_row.unwrap_or(self.rows.at);
        if let Some(row) = ir_row.filter(|_| leader != Pane::Ir) {
            self.ir.go(row);
        }
        let place = match ir_row {
            Some(row) => ir.inst(row).and_then(|inst| ir.source_of_inst(inst)),
            None => {
                page.origin(side, self.rows.at).filter(|it| is_lit(Some(it))).and_then(|it| ir.source_of_origin(it))
            }
        };
        if let Some(SourceLine { file, line }) = place.filter(|_| leader != Pane::Source) {
            (self.source_file, self.source.at) = (Some(file), line as usize - 1);
        }
    }

    /// Goes to the place of the cursor on the Explore screen.
    pub(super) fn open_in_explore(&self, cx: &mut Context) {
        let Some((global, inst)) = self.place_in_module() else {
            return cx.say("This code has no place in the module");
        };
        cx.send(move |explore: &mut Explore, cx| explore.jump_to_code(cx, global, inst));
    }

    /// The code after a transformation is not in the module, so the cursor's origin is looked for in the functions before it.
    fn place_in_module(&self) -> Option<(Global, Option<Inst>)> {
        // A page that waits for the next revision's has the ids of the last one.
        let (functions, page) = (&self.compilation()?.assembly.functions, self.page.as_ref()?);
        if let Some(ir) = self.shown_ir().filter(|_| self.side() == Side::Before) {
            let mut rows = self.ir.row()..ir.sheet.listing.rows().len();
            return Some((ir.sheet.global, rows.find_map(|row| ir.inst(row))));
        }
        let own = functions.get(page.function).into_iter();
        let hosts = own.chain(functions).filter_map(|sides| sides.before.as_ref()?.ir.as_ref());
        let origin = match self.panes.focus {
            Pane::Assembly(_) => page.origin(self.side(), self.rows.at),
            _ => self.shown_ir()?.origin(self.ir.row()),
        };
        let find = |(document, global): &(_, Global)| Some((*global, Some(origin?.first_inst(document, *global)?)));
        hosts.clone().find_map(find).or_else(|| Some((hosts.clone().next()?.1, None)))
    }
}
