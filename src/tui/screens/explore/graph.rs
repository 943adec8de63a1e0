//! How the graph is drawn: its view, its boxes and its folds.

use super::candidates::plan_of;
use super::state::{Explore, Notes, Pane};
use crate::analysis::{Dominators, Loops};
use crate::graph::{self, Drawing, Frequency, Options, View};
use crate::tui::context::Context;
use crate::tui::derived::ByAddress;
use crate::tui::jobs::Lane;
use crate::tui::layers::Menu;
use crate::tui::tools::Export;
use crate::workspace::{KeptBlocks, Sheet};

pub const DRAWING: Lane = Lane::new("drawing");

/// What the pane's title calls a view, unless it is the usual one.
pub fn view_name(view: View) -> &'static str {
    match view {
        View::Flow => "",
        View::Listing => "listing",
        View::Dominators => "dominators",
        View::Loops => "loops",
    }
}

pub fn pick_view(cx: &mut Context) {
    let show = |view: View| {
        move |cx: &mut Context| {
            cx.viewing.graph_view = view;
            cx.send(|explore: &mut Explore, cx| {
                explore.graph.overview = false;
                explore.redraw(cx);
            });
        }
    };
    let overview = |cx: &mut Context| cx.send(|explore: &mut Explore, _| explore.switch_overview());
    let menu = Menu::new("View")
        .choice('c', "Control flow", show(View::Flow))
        .choice('l', "Listing, with arrows in the gutter", show(View::Listing))
        .choice('d', "Dominator tree", show(View::Dominators))
        .choice('n', "Loop nest", show(View::Loops))
        .choice('o', "Overview", overview);
    cx.open(menu);
}

pub fn switch_frequencies(cx: &mut Context) {
    let (frequency, word) = match cx.viewing.frequency {
        Frequency::Hidden => (Frequency::Shown, "shown"),
        Frequency::Shown => (Frequency::Hidden, "hidden"),
    };
    cx.viewing.frequency = frequency;
    cx.say(format!("Block frequencies are {word}"));
}

impl Explore {
    /// The graph in view, with its folds.
    pub(super) fn graph_exports(&self, cx: &Context) -> Vec<Export> {
        let Some(sheet) = &self.sheet else { return Vec::new() };
        let Some(function) = sheet.function.clone() else { return Vec::new() };
        let (document, options) = (sheet.document.clone(), self.options_with_folds(cx, &sheet.symbol)(sheet));
        let dot = {
            let (document, function, options) = (document.clone(), function.clone(), options.clone());
            move |_: &_| Ok(graph::dot(&document, &function, &options).into())
        };
        let draw = move |_: &_| {
            let mut text = Vec::new();
            Drawing::new(&document, &function, &options).write(&mut text)?;
            Ok(text)
        };
        vec![Export::new('d', "The graph as DOT", "dot", dot), Export::new('t', "The graph as text", "txt", draw)]
    }

    /// What lays out any version of the function with this symbol, off the drawing thread.
    pub(super) fn drawer(&self, cx: &Context, symbol: &str) -> impl Fn(&Sheet) -> Option<Drawing> + Send + use<> {
        let options = self.options_with_folds(cx, symbol);
        move |sheet| Some(Drawing::new(&sheet.document, sheet.function.as_ref()?, &options(sheet)))
    }

    fn options_with_folds(&self, cx: &Context, symbol: &str) -> impl Fn(&Sheet) -> Options + Send + use<> {
        let visit = self.visits.get(symbol);
        let folded = visit.map(|visit| visit.folded.clone()).unwrap_or_default();
        let focus = visit.and_then(|visit| Some(visit.focus.as_ref()?.blocks.clone())).unwrap_or_default();
        let options = Options { frequency: cx.viewing.frequency, ..cx.graph_options() };
        let splitting = self.shown_splitting().cloned();
        move |sheet| {
            let cold = splitting.as_ref().and_then(|it| plan_of(it, sheet)).map(|plan| plan.cold_code());
            let [folded, focus] = [&folded, &focus].map(|blocks| Vec::from_iter(blocks.find(sheet)));
            Options { folded, focus, cold: cold.unwrap_or_default(), ..options.clone() }
        }
    }

    /// Lays the graph out again if its notes are others. A sheet may have been drawn before its plan was made.
    pub(super) fn refresh_notes(&mut self, cx: &mut Context) {
        let (frequency, splitting) = (cx.viewing.frequency, self.shown_splitting().cloned().map(ByAddress));
        let sheet = self.sheet.clone().filter(|_| frequency == Frequency::Shown || splitting.is_some());
        if self.noted.rekey(sheet.map(|sheet| Notes { sheet: ByAddress(sheet), frequency, splitting })) {
            self.redraw(cx);
        }
    }

    pub(super) fn redraw(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone().filter(|sheet| sheet.function.is_some()) else { return };
        let draw = self.drawer(cx, &sheet.symbol);
        let work = move |_: &_| Ok(draw(&sheet));
        cx.spawn_for(DRAWING, "laying out the graph", work, |this: &mut Self, _, drawing| {
            let block = this.block();
            this.graph.set(drawing, block, block);
        });
    }

    pub(super) fn switch_overview(&mut self) {
        self.graph.overview = !self.graph.overview;
        self.panes.focus = Pane::Graph;
    }

    pub(super) fn switch_boxes(&mut self, cx: &mut Context) {
        cx.viewing.boxes = cx.viewing.boxes.switched();
        self.redraw(cx);
    }

    pub(super) fn fold(&mut self, cx: &mut Context) {
        let Some((sheet, block)) = self.sheet.clone().zip(self.block()) else { return };
        let shown = self.graph.drawing().and_then(|drawing| drawing.shown_as(block)).unwrap_or(block);
        let folded = &mut self.visits.entry(sheet.symbol.clone()).or_default().folded;
        let mut headers = folded.find(&sheet);
        if !headers.remove(&shown) {
            let Some(header) = sheet.function.as_ref().and_then(|function| graph::foldable(function, block)) else {
                return cx.say("This block is in no loop");
            };
            headers.insert(header);
        }
        *folded = KeptBlocks::of(&sheet, headers);
        self.redraw(cx);
    }

    /// Unfolds all, or folds each loop but one that is most of a large function, as in an interpreter.
    pub(super) fn fold_all(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone() else { return };
        let Some(cfg) = &sheet.cfg else { return };
        let loops = Loops::of(cfg, &Dominators::of(cfg));
        let count = sheet.blocks().count();
        let hides_most = |&this: &_| count > 50 && loops.blocks(this).len() > count / 2;
        let folded = &mut self.visits.entry(sheet.symbol.clone()).or_default().folded;
        let is_unfolded = folded.find(&sheet).is_empty();
        let headers = loops.all().filter(|this| is_unfolded && !hides_most(this)).map(|this| loops.header(this));
        *folded = KeptBlocks::of(&sheet, headers);
        if loops.all().next().is_none() {
            cx.say("This function has no loops");
        }
        self.redraw(cx);
    }
}
