//! Bringing a function into view, as the user left it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::editing::{DRAFT, discard};
use super::graph::DRAWING;
use super::marking::keep_marks;
use super::places::go_to_place;
use super::state::{Explore, Pane};
use crate::graph::Drawing;
use crate::syntax::{Global, abbreviate};
use crate::tui::context::{Context, on};
use crate::tui::event::Effect;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker};
use crate::tui::module::Trigger;
use crate::workspace::{Bookmark, KeptMarks, RowKind, Sheet};

const SHEET: Lane = Lane::new("sheet").holding_input();
/// How many cells a name has in the list to pick from.
const WIDEST_LISTED: usize = 72;

impl Explore {
    /// Has the function read again if the revision or the detail is another, or if the editor has just closed.
    pub(super) fn refresh_sheet(&mut self, cx: &mut Context) {
        let Some(module) = &cx.module else { return };
        let is_first = self.read_from.key().is_none();
        let has_closed = self.editor.take_if(|_| module.draft.is_none()).is_some();
        // The editor's text is ahead of any sheet, and may not even be one function.
        let is_ahead = self.editor.is_some() && module.current.trigger == Trigger::Edit;
        let is_outdated = self.read_from.rekey((cx.revision(), cx.viewing.detail));
        if is_first {
            self.open_first(cx);
        } else if has_closed || is_outdated && !is_ahead {
            self.reopen(cx);
        }
    }

    /// Opens what the command line asked for.
    pub(super) fn open_first(&mut self, cx: &mut Context) {
        if let Some(place) = cx.options.at.take() {
            return go_to_place(cx, place);
        }
        let Some(document) = cx.document().cloned() else { return };
        if self.resume_function(cx) {
            return;
        }
        let global = match cx.options.function.take() {
            Some(name) => match document.definition_named(&name) {
                Ok(global) => Some(global),
                Err(error) => return cx.effects.push(Effect::Abort(error.to_string())),
            },
            None => document.definitions().next(),
        };
        let Some(global) = global else { return };
        self.open_function(cx, global, |this, cx| {
            let (names, Some(sheet)) = (std::mem::take(&mut cx.options.marks), this.sheet.clone()) else {
                return;
            };
            if names.is_empty() {
                return;
            }
            let Some(function) = &sheet.function else {
                // They apply once the function is mended.
                let labels = names.iter().map(|name| name.trim_start_matches('%').to_owned()).collect();
                return keep_marks(cx, &sheet, KeptMarks::Labels(labels));
            };
            match names.iter().map(|name| sheet.document.block_named(function, name)).collect::<Result<Vec<_>, _>>() {
                Ok(blocks) => {
                    this.go_to_block(blocks[0]);
                    this.set_marks(cx, blocks.into_iter().collect());
                }
                Err(error) => cx.effects.push(Effect::Abort(error.to_string())),
            }
        });
    }

    /// Reads the function in view again, from the revision in use.
    fn reopen(&mut self, cx: &mut Context) {
        let Some(catalog) = cx.catalog() else { return };
        self.source.forget_files();
        let same_place = || catalog.global(self.functions.at.min(catalog.count().saturating_sub(1)));
        match catalog.with_symbol(&self.wanted).or_else(same_place) {
            // Keys that are meant as text must not turn into commands.
            Some(global) => self.read(cx, global, Self::resume_editing),
            None => {
                (self.sheet, self.editor) = (None, None);
                self.graph.set(None, None, None);
                discard(cx);
            }
        }
    }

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

    fn read(&mut self, cx: &mut Context, global: Global, arrive: impl FnOnce(&mut Self, &mut Context) + 'static) {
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

    /// Opens the function with this symbol or demangled name.
    pub(super) fn open_named(&mut self, cx: &mut Context, name: &str) {
        match cx.document().map(|document| document.definition_named(name)) {
            Some(Ok(global)) => self.jump(cx, global, |_, _| {}),
            Some(Err(error)) => cx.fail(error.to_string()),
            None => {}
        }
    }
}

pub fn pick_function(cx: &mut Context) {
    let Some(catalog) = cx.catalog() else { return };
    let list = move |_: &_| {
        let mut namesakes = FxHashMap::<&str, usize>::default();
        (0..catalog.count()).for_each(|index| *namesakes.entry(&catalog.describe(index).0).or_default() += 1);
        let item = |index| {
            let (title, lines) = catalog.describe(index);
            let is_overloaded = namesakes[title.as_str()] > 1;
            let name = if is_overloaded { catalog.signature(index) } else { title.clone() };
            Some(Item::new(abbreviate(&name, WIDEST_LISTED), lines.to_string(), catalog.global(index)?).found_by(name))
        };
        Ok((0..catalog.count()).filter_map(item).collect())
    };
    let pick = |explore: &mut Explore, cx: &mut Context, global| {
        if explore.panes.focus == Pane::Functions {
            explore.panes.focus = Pane::Graph;
        }
        explore.jump(cx, global, |_, _| {});
    };
    cx.spawn(Lane::QUERY, "listing the functions", list, move |cx, items| {
        cx.open(Picker::new("Functions", items, on(pick)))
    });
}
