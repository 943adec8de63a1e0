//! What the screen of cold regions makes of each action and of the mouse.

use std::sync::Arc;

use ratatui::layout::Rect;
use strum::VariantArray;

use super::page::Page;
use super::rows::{Results, Row, Verdict};
use super::state::{ColdRegions, Pane};
use crate::tui::context::{Context, Pass, ScreenId};
use crate::tui::derived::ByAddress;
use crate::tui::input::{Action, Input, Scope};
use crate::tui::jobs::Lane;
use crate::tui::layers::Menu;
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::screens::explore::Explore;
use crate::tui::screens::steps::{Arrival, Steps};
use crate::tui::subject::Subject;
use crate::tui::widgets::{TextPane, matches};
use crate::tui::{files, tools};
use crate::workspace::{SavedScreen, SavedSession};
use crate::{graph, split};

/// The page of the row at the cursor, which is that of its plan whatever the revision.
const PAGE: Lane = Lane::new("cold region").outlasting_revision();

impl Screen for ColdRegions {
    fn tab(&self, _: &Context) -> Option<(&'static str, Action)> {
        Some(("Candidates", Action::Candidates))
    }

    fn scope(&self) -> Scope {
        Scope::Candidates
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        match action {
            Action::NextPane | Action::PreviousPane => {
                self.panes.cycle(&[Pane::Regions, Pane::Reason, Pane::Graph], action)
            }
            Action::FilterFate => self.pick_verdict(cx),
            Action::FilterFunction => {
                self.function = self.function.is_none().then(|| cx.viewing.function.clone());
                self.refilter(cx);
            }
            Action::NextMatch | Action::PreviousMatch => self.find_row(cx, action),
            Action::Follow | Action::NextPhase => self.with_results(cx, |this, cx, _| {
                let subject = this.subject(cx);
                cx.send(|steps: &mut Steps, cx| steps.start(cx, ScreenId::of::<Self>(), subject, Arrival::default()));
            }),
            Action::ShowMember => self.with_results(cx, |this, cx, _| this.show_in_function(cx)),
            Action::Why => self.panes.focus = Pane::Reason,
            Action::Accept => self.with_results(cx, |this, cx, results| {
                this.chosen().into_iter().for_each(|row| accept(cx, &results, row.scope))
            }),
            Action::AcceptAll => self.with_results(cx, |_, cx, results| accept(cx, &results, split::Scope::Module)),
            Action::Force | Action::Exclude => {
                cx.say(format!("{} splits the region at the cursor, even at a loss", cx.key(Action::Accept)))
            }
            _ => return self.move_in(self.panes.focus, action),
        }
        true
    }

    fn act_anywhere(&mut self, cx: &mut Context, action: Action, argument: &str) -> bool {
        match action {
            _ if cx.viewing.pass != Pass::Splitter => return false,
            Action::Candidates => {
                cx.show(ScreenId::of::<Self>());
                self.with_results(cx, |_, _, _| {});
            }
            Action::Why if argument.is_empty() => Self::why_here(cx),
            Action::Why => self.why_at(cx, argument),
            Action::Pin => cx.say("The split policy compares no places, so there is nothing to pin"),
            Action::MeasureAll => {
                self.with_results(cx, |_, cx, results| tools::measure(cx, results.subject(split::Scope::Module)))
            }
            Action::NextCandidate | Action::PreviousCandidate => {
                self.with_results(cx, move |_, cx, results| go_to_region(cx, results, action));
            }
            _ => return false,
        }
        true
    }

    fn input(&mut self, _: &mut Context, input: Input) {
        match input {
            Input::Wheel(point, action) if self.panes.at(point) == Some(Pane::Graph) => self.graph.wheel(action),
            Input::Wheel(point, action) if let Some(pane) = self.panes.at(point) => _ = self.move_in(pane, action),
            Input::Click(point) if let Some(pane) = self.panes.at(point) => {
                self.panes.focus = pane;
                match pane {
                    Pane::Regions => self.cursor.click(point, self.listed.len()),
                    Pane::Graph => self.page.cursor = self.graph.click(point).or(self.page.cursor),
                    Pane::Reason => {}
                }
            }
            Input::Drag(point) if self.panes.focus == Pane::Graph => self.graph.drag(point),
            _ => {}
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.refresh_plan(cx);
        if !cx.shows::<Self>() {
            return;
        }
        if cx.viewing.pass != Pass::Splitter {
            return cx.act(Action::Candidates);
        }
        if self.function.as_ref().is_some_and(|symbol| *symbol != cx.viewing.function) {
            self.function = Some(cx.viewing.function.clone());
            self.refilter(cx);
        }
        self.refresh_page(cx);
    }

    fn remember(&self, _: &Context, saved: &mut SavedSession, is_in_view: bool) {
        if is_in_view {
            saved.screen = SavedScreen::Candidates;
        }
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, _: &Context) -> Vec<Action> {
        use Action::*;
        vec![Follow, ShowMember, Policy, FilterFate, Accept, AcceptAll, Measure, Compare, FilterFunction, NextPane]
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        let (results, row) = self.planned.get(&cx.revision()).zip(self.chosen()).ok_or("Choose a region first")?;
        Ok(results.subject(row.scope))
    }
}

impl ColdRegions {
    fn move_in(&mut self, pane: Pane, action: Action) -> bool {
        match pane {
            Pane::Regions => self.cursor.step(action, self.listed.len()),
            Pane::Reason => self.reason.step(action),
            Pane::Graph => {
                let next = self.page.cursor.and_then(|from| self.graph.step(action, from));
                self.page.cursor = next.or(self.page.cursor);
                next.is_some()
            }
        }
    }

    /// Has the page of the row at the cursor made, unless it is.
    fn refresh_page(&mut self, cx: &mut Context) {
        let (Some(results), Some(scope)) = (self.planned.latest().cloned(), self.chosen().map(|row| row.scope)) else {
            return;
        };
        let options = graph::Options { frequency: cx.viewing.frequency, ..cx.graph_options() };
        if self.printed.rekey((ByAddress(results.clone()), scope, options.clone())) {
            let index = self.listed[self.cursor.at];
            let print = move |_: &_| Ok(Page::of(&results.splitting, &results.rows[index], options));
            cx.spawn_for(PAGE, "", print, |this: &mut Self, _, (page, drawing)| {
                (this.page, this.reason) = (page, TextPane::default());
                this.graph.set(drawing, None, None);
            });
        }
    }

    fn pick_verdict(&mut self, cx: &mut Context) {
        let Some(results) = self.planned.latest() else { return };
        let fates = Verdict::VARIANTS.iter().map(|&verdict| (verdict, results.count(verdict)));
        cx.open(Menu::of_fates(results.rows.len(), fates, |this: &mut Self, cx, verdict| {
            this.verdict = verdict;
            this.refilter(cx);
        }));
    }

    /// Goes to the next row that has the text in the name of its function or its header.
    fn find_row(&mut self, cx: &mut Context, action: Action) {
        let Some(results) = self.planned.latest() else { return };
        let has = |row: &Row| [&row.function, &row.header].iter().any(|it| !matches(it, &cx.viewing.search).is_empty());
        if !self.cursor.find(action, self.listed.len(), |at| has(&results.rows[self.listed[at]])) {
            cx.say_no_match();
        }
    }

    /// Opens the row's function, with its blocks marked.
    fn show_in_function(&self, cx: &mut Context) {
        let Some(Row { global, blocks, .. }) = self.chosen().cloned() else { return };
        let arrive = move |explore: &mut Explore, cx: &mut Context| {
            if let Some(&header) = blocks.first() {
                explore.go_to_block(header);
                explore.mark_on_arrival(cx, blocks.into_iter().collect());
            }
        };
        cx.send(move |explore: &mut Explore, cx| explore.jump(cx, global, arrive));
    }
}

fn accept(cx: &mut Context, results: &Results, scope: split::Scope) {
    match results.splitting.changes_in(scope)[..] {
        [] => cx.fail("Splitting changes nothing here, so there is nothing to accept"),
        _ => files::accept(cx, results.subject(scope)),
    }
}

/// Moves the Explore screen to its function's next or previous cold region, and makes that the chosen row.
fn go_to_region(cx: &mut Context, results: Arc<Results>, action: Action) {
    cx.send(move |explore: &mut Explore, cx| {
        let here = cx.catalog().and_then(|catalog| catalog.with_symbol(&cx.viewing.function));
        let mut rows: Vec<_> =
            results.rows.iter().filter(|it| Some(it.global) == here && !it.blocks.is_empty()).collect();
        // Ids rise in layout order.
        rows.sort_by_key(|row| row.blocks[0]);
        let cursor = explore.block();
        let found = match action {
            Action::NextCandidate => rows.iter().find(|row| Some(row.blocks[0]) > cursor).or(rows.first()),
            _ => rows.iter().rfind(|row| Some(row.blocks[0]) < cursor).or(rows.last()),
        };
        let Some(&&Row { scope, verdict, ref blocks, ref header, .. }) = found else {
            return cx.say("This function has no cold regions");
        };
        explore.go_to_block(blocks[0]);
        cx.say(format!("The cold region at {header}: {verdict}. {} says why", cx.key(Action::Why)));
        cx.send(move |this: &mut ColdRegions, cx| this.choose(cx, scope));
    });
}
