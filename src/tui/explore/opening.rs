//! Bringing a function into view, as the user left it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Pane;
use crate::graph::Drawing;
use crate::syntax::Global;
use crate::tui::app::{App, Effect, Screen};
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker};
use crate::workspace::{Bookmark, KeptBlocks, KeptMarks, RowKind, Sheet};

/// What is remembered of a function.
#[derive(Default)]
pub struct Visit {
    cursor: Option<Bookmark>,
    /// The headers of its folded loops.
    pub folded: KeptBlocks,
}

impl App {
    /// Opens what the command line asked for.
    pub(in crate::tui) fn open_first(&mut self) {
        if let Some(place) = self.options.at.take() {
            return self.go_to_place(&place);
        }
        let Some(document) = self.document().cloned() else { return };
        let global = match self.options.function.take() {
            Some(name) => match document.definition_named(&name) {
                Ok(global) => Some(global),
                Err(error) => return self.effects.push(Effect::Abort(error.to_string())),
            },
            None => document.definitions().next(),
        };
        let Some(global) = global else { return };
        self.open_function(global, |app| {
            let (names, Some(sheet)) = (std::mem::take(&mut app.options.marks), app.explore.sheet.clone()) else {
                return;
            };
            if names.is_empty() {
                return;
            }
            let Some(function) = &sheet.function else {
                // They apply once the function is mended.
                let labels = names.iter().map(|name| name.trim_start_matches('%').to_owned()).collect();
                return app.keep_marks(&sheet, KeptMarks::Labels(labels));
            };
            match names.iter().map(|name| sheet.document.block_named(function, name)).collect::<Result<Vec<_>, _>>() {
                Ok(blocks) => {
                    app.explore.go_to_block(blocks[0]);
                    app.set_marks(blocks.into_iter().collect());
                }
                Err(error) => app.effects.push(Effect::Abort(error.to_string())),
            }
        });
    }

    /// Reads the function in view again, from the revision in use.
    pub(in crate::tui) fn reopen(&mut self) {
        let Some(catalog) = self.module.as_ref().map(|module| module.catalog.clone()) else { return };
        self.explore.source.forget_files();
        let same_place = || catalog.global(self.explore.functions.at.min(catalog.count().saturating_sub(1)));
        match catalog.with_symbol(&self.explore.wanted).or_else(same_place) {
            // Keys that are meant as text must not turn into commands.
            Some(global) => self.read(global, App::resume_editing),
            None => {
                (self.explore.sheet, self.explore.editor) = (None, None);
                self.explore.graph.set(None, None, None);
                self.marks_changed();
            }
        }
    }

    /// Brings a function into view, and then does `arrive`.
    pub(in crate::tui) fn open_function(&mut self, global: Global, arrive: impl FnOnce(&mut App) + Send + 'static) {
        let Some(document) = self.document() else { return };
        self.explore.wanted = document.pool.spelling(document.name(global)).into();
        if self.explore.sheet.as_ref().is_some_and(|sheet| sheet.global == global) && !self.jobs.is_busy(Lane::Sheet) {
            return arrive(self);
        }
        self.read(global, arrive);
    }

    fn read(&mut self, global: Global, arrive: impl FnOnce(&mut App) + Send + 'static) {
        let Some(module) = &self.module else { return };
        let (document, detail) = (module.history.current().document.clone(), self.detail);
        self.explore.functions.at = module.catalog.position(global).unwrap_or(0);
        let draw = self.drawer(&document.pool.spelling(document.name(global)));
        let work = move |_: &_| {
            let sheet = Sheet::open(&document, global, detail);
            Ok((draw(&sheet), sheet))
        };
        self.jobs.cancel(Lane::Draft);
        self.spawn(Lane::Sheet, "laying out the function", work, |app, (drawing, sheet)| {
            app.show_sheet(sheet, drawing);
            arrive(app);
        });
    }

    /// Puts a sheet in place of the one in view, with the cursor and the marks that its function last had.
    pub(super) fn show_sheet(&mut self, sheet: Sheet, drawing: Option<Drawing>) {
        self.jobs.cancel(Lane::Drawing);
        let explore = &mut self.explore;
        let old_block = explore.block();
        let old = explore.sheet.take();
        if let Some(old) = old.as_ref().filter(|old| old.function.is_some()) {
            explore.visits.entry(old.symbol.clone()).or_default().cursor = Some(Bookmark::at(old, explore.code.row()));
        }
        let is_same = old.as_ref().is_some_and(|old| old.symbol == sheet.symbol);
        let (visit, listing) = (explore.visits.entry(sheet.symbol.clone()).or_default(), &sheet.listing);
        let first = |kind| listing.rows().iter().position(|row| row.kind == kind);
        let kept = visit.cursor.as_ref().filter(|_| sheet.function.is_some()).map(|cursor| cursor.nearest(&sheet));
        let row = kept.or(first(RowKind::Error).map(|row| row - 1)).or(first(RowKind::Label)).unwrap_or(0);
        if is_same {
            explore.code.shift_to(row)
        } else {
            explore.code.go(row)
        }
        // A function that no longer parses keeps its last good graph.
        if drawing.is_some() || !is_same {
            explore.graph.set(drawing, old_block.filter(|_| is_same), explore.code.block(listing));
        }
        if !is_same && sheet.function.is_none() {
            explore.source.forget_files();
        }
        if !is_same {
            explore.verdict = None;
        }
        explore.sheet = Some(Arc::new(sheet));
        self.map_source();
        self.recall_marks();
    }

    pub(super) fn open_listed(&mut self) {
        if let Some(global) = self.module.as_ref().and_then(|module| module.catalog.global(self.explore.functions.at)) {
            self.open_function(global, |_| {});
        }
    }

    /// Opens the function with this symbol or demangled name.
    pub(in crate::tui) fn open_named(&mut self, name: &str) {
        match self.document().map(|document| document.definition_named(name)) {
            Some(Ok(global)) => self.jump(global, |_| {}),
            Some(Err(error)) => self.fail(error.to_string()),
            None => {}
        }
    }

    pub(in crate::tui) fn pick_function(&mut self) {
        let Some(catalog) = self.module.as_ref().map(|module| module.catalog.clone()) else { return };
        let list = move |_: &_| {
            let mut namesakes = FxHashMap::<&str, usize>::default();
            (0..catalog.count()).for_each(|index| *namesakes.entry(&catalog.describe(index).0).or_default() += 1);
            let item = |index| {
                let (title, lines) = catalog.describe(index);
                let is_overloaded = namesakes[title.as_str()] > 1;
                let label = if is_overloaded { catalog.signature(index) } else { title.clone() };
                Some(Item::new(label, lines.to_string(), catalog.global(index)?))
            };
            Ok((0..catalog.count()).filter_map(item).collect())
        };
        self.spawn(Lane::Query, "listing the functions", list, |app, items| {
            app.open(Picker::new("Functions", items, |app, global| {
                app.show(Screen::Explore);
                if app.explore.panes.focus == Pane::Functions {
                    app.explore.panes.focus = Pane::Graph;
                }
                app.jump(global, |_| {});
            }));
        });
    }
}
