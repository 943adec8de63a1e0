//! Shows the chosen step, and has it and its neighbours printed.

use super::pages::{Key, Printed, Target};
use super::state::Passes;
use crate::tui::context::Context;
use crate::tui::jobs::Lane;

const PRINTING: Lane = Lane::new("step").holding_input();
const PRINTING_AHEAD: Lane = Lane::new("next step");
const GRAPHS: Lane = Lane::new("graphs of a step").holding_input();

/// Which steps are printed, by their distance in the list from the chosen one. The first is the most urgent.
const NEIGHBOURS: [isize; 5] = [0, 1, -1, 2, -2];

impl Passes {
    pub(super) fn refresh_pages(&mut self, cx: &mut Context) {
        let Some(walk) = &self.walk else { return };
        let key = |distance: isize| {
            let step = *walk.listed.get(self.steps.at.checked_add_signed(distance)?)?;
            Some(Key { function: walk.function, step, detail: cx.viewing.detail })
        };
        let (wanted, history) = (Vec::from_iter(NEIGHBOURS.into_iter().filter_map(key)), walk.history.clone());
        self.pages.ready.retain(|printed| wanted.contains(&printed.key));
        let ready = |key: &Key| self.pages.ready.iter().find(|printed| printed.key == *key);
        let missing = wanted.iter().copied().find(|key| ready(key).is_none());
        if let Some(printed) = wanted.first().and_then(ready).cloned() {
            self.show(printed);
        }
        let lane = if missing == wanted.first().copied() { PRINTING } else { PRINTING_AHEAD };
        if let Some(key) = missing.filter(|&key| self.pages.awaited != Some((key, lane))) {
            self.pages.awaited = Some((key, lane));
            cx.spawn_for(
                lane,
                "",
                move |_| Ok(Printed::of(&history, key)),
                |this: &mut Self, _, printed| {
                    this.pages.awaited.take_if(|(key, _)| *key == printed.key);
                    this.pages.ready.push(printed);
                },
            );
        }
        if let Some(lay_out) = self.view.graphs_to_lay_out(cx.graph_options()) {
            cx.spawn_for(
                GRAPHS,
                "drawing the graphs",
                |_| Ok(lay_out()),
                |this: &mut Self, _, it| this.view.graphs = it,
            );
        }
    }

    /// Drops the pages of a log that is no longer the one that is open.
    pub(super) fn forget_pages(&mut self, cx: &mut Context) {
        [PRINTING, PRINTING_AHEAD, GRAPHS].into_iter().for_each(|lane| _ = cx.jobs.cancel(lane));
        (self.view.page, self.pages) = Default::default();
    }

    fn show(&mut self, printed: Printed) {
        let (Key { function, step, .. }, old) = (printed.key, self.pages.shown.as_ref().map(|shown| shown.key));
        if old != Some(printed.key) {
            let mut page = printed.page.clone();
            self.view.fit(&mut page);
            let is_same_step = old.is_some_and(|old| Key { detail: printed.key.detail, ..old } == printed.key);
            match self.view.page.as_ref().filter(|_| is_same_step) {
                Some(old) => page.continue_from(old),
                None => page.go(page.runs.first().map_or(0, |run| run.start)),
            }
            (self.view.page, self.pages.shown) = (Some(page), Some(printed));
        }
        let target = self.pages.target.take_if(|target| (target.function, target.line.step) == (function, step));
        if let Some((Target { line, .. }, page)) = target.zip(self.view.page.as_mut()) {
            page.go_to_inst(line.side, line.inst);
        }
    }
}
