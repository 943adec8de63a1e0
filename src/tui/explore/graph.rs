//! How the graph is drawn: its view, its boxes and its folds.

use super::Pane;
use crate::analysis::{Dominators, Loops};
use crate::graph::{self, Boxes, Charset, Drawing, Options, View};
use crate::tui::app::App;
use crate::tui::jobs::Lane;
use crate::tui::layers::Menu;
use crate::tui::look::Glyphs;
use crate::workspace::{KeptBlocks, Sheet};

const VIEWS: [(char, View, &str, &str); 4] = [
    ('c', View::Flow, "", "Control flow"),
    ('l', View::Listing, "listing", "Listing, with arrows in the gutter"),
    ('d', View::Dominators, "dominators", "Dominator tree"),
    ('n', View::Loops, "loops", "Loop nest"),
];

/// What the user has chosen for all functions.
#[derive(Clone, Copy, Default)]
pub struct GraphStyle {
    view: View,
    boxes: Boxes,
}

impl GraphStyle {
    /// What the pane's title calls the view, unless it is the usual one.
    pub fn name(self) -> &'static str {
        VIEWS.iter().find(|view| view.1 == self.view).map_or("", |view| view.2)
    }
}

impl App {
    /// The user's choices for any drawing.
    pub(in crate::tui) fn graph_options(&self) -> Options {
        let charset = if self.config.glyphs == Glyphs::Ascii { Charset::Ascii } else { Charset::Unicode };
        Options { view: self.explore.style.view, boxes: self.explore.style.boxes, folded: Vec::new(), charset }
    }

    /// The same, with the loops that are folded in this function.
    pub(in crate::tui) fn folded_graph_options(&self, sheet: &Sheet) -> Options {
        self.options_with_folds(&sheet.symbol)(sheet)
    }

    /// What lays out any version of the function with this symbol, off the drawing thread.
    pub(super) fn drawer(&self, symbol: &str) -> impl Fn(&Sheet) -> Option<Drawing> + Send + use<> {
        let options = self.options_with_folds(symbol);
        move |sheet| Some(Drawing::new(&sheet.document, sheet.function.as_ref()?, &options(sheet)))
    }

    fn options_with_folds(&self, symbol: &str) -> impl Fn(&Sheet) -> Options + Send + use<> {
        let folded = self.explore.visits.get(symbol).map(|visit| visit.folded.clone()).unwrap_or_default();
        let options = self.graph_options();
        move |sheet| Options { folded: Vec::from_iter(folded.find(sheet)), ..options.clone() }
    }

    fn redraw(&mut self) {
        let Some(sheet) = self.explore.sheet.clone().filter(|sheet| sheet.function.is_some()) else { return };
        let draw = self.drawer(&sheet.symbol);
        self.spawn(
            Lane::Drawing,
            "laying out the graph",
            move |_| Ok(draw(&sheet)),
            |app, drawing| {
                let block = app.explore.block();
                app.explore.graph.set(drawing, block, block);
            },
        );
    }

    pub(super) fn pick_view(&mut self) {
        let add = |menu: Menu, (key, view, _, label): (char, View, &str, &str)| {
            menu.choice(key, label, move |app| {
                (app.explore.style.view, app.explore.graph.overview) = (view, false);
                app.redraw();
            })
        };
        self.open(VIEWS.into_iter().fold(Menu::new("View"), add).choice('o', "Overview", App::switch_overview));
    }

    pub(super) fn switch_overview(&mut self) {
        self.explore.graph.overview = !self.explore.graph.overview;
        self.explore.panes.focus = Pane::Graph;
    }

    pub(super) fn switch_boxes(&mut self) {
        let boxes = &mut self.explore.style.boxes;
        *boxes = if *boxes == Boxes::Compact { Boxes::Detailed } else { Boxes::Compact };
        self.redraw();
    }

    pub(super) fn fold(&mut self) {
        let Some((sheet, block)) = self.explore.sheet.clone().zip(self.explore.block()) else { return };
        let shown = self.explore.graph.drawing().and_then(|drawing| drawing.shown_as(block)).unwrap_or(block);
        let folded = &mut self.explore.visits.entry(sheet.symbol.clone()).or_default().folded;
        let mut headers = folded.find(&sheet);
        if !headers.remove(&shown) {
            let Some(header) = sheet.function.as_ref().and_then(|function| graph::foldable(function, block)) else {
                return self.say("This block is in no loop");
            };
            headers.insert(header);
        }
        *folded = KeptBlocks::of(&sheet, headers);
        self.redraw();
    }

    /// Unfolds all, or folds each loop but one that is most of a large function, as in an interpreter.
    pub(super) fn fold_all(&mut self) {
        let Some(sheet) = self.explore.sheet.clone() else { return };
        let Some(cfg) = &sheet.cfg else { return };
        let loops = Loops::of(cfg, &Dominators::of(cfg));
        let count = sheet.blocks().count();
        let hides_most = |&this: &_| count > 50 && loops.blocks(this).len() > count / 2;
        let folded = &mut self.explore.visits.entry(sheet.symbol.clone()).or_default().folded;
        let is_unfolded = folded.find(&sheet).is_empty();
        let headers = loops.all().filter(|this| is_unfolded && !hides_most(this)).map(|this| loops.header(this));
        *folded = KeptBlocks::of(&sheet, headers);
        if loops.all().next().is_none() {
            self.say("This function has no loops");
        }
        self.redraw();
    }
}
