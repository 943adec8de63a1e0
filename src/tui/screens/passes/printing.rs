//! Shows the chosen step, and has it and its neighbours printed.

use super::pages::{Key, Printed, Target};
use super::state::Passes;
use crate::tui::context::Context;
use crate::tui::jobs::Lane;

const PRINTING: Lane = Lane::new("step").holding_input();
const PRINTING_AHEAD: Lane = Lane::new("next step");

/// Which steps are printed, by their distance in the list from the chosen one. The first is the most urgent.
const NEIGHBOURS: [isize; 5] = [0, 1, -1, 2, -2];

impl Passes {
    pub(super) fn refresh_pages(&mut self, cx: &mut Context) {
        let Some(walk) = &self.walk else { return };
        let key = |distance: isize| {
            let step = *walk.listed.get(self.steps.at.checked_add_signed(distance)?)?;
            let graphs = self.view.graph_options(cx.graph_options());
            Some(Key { function: walk.function, step, detail: cx.viewing.detail, graphs })
        };
        let (wanted, history) = (Vec::from_iter(NEIGHBOURS.into_iter().filter_map(key)), walk.history.clone());
        if let Some(index) = self.pages.ready.iter().position(|it| Some(&it.summary.key) == wanted.first()) {
            let printed = self.pages.ready.swap_remove(index);
            self.show(printed);
        }
        self.go_to_target();

        let summaries = || self.pages.ready.iter().map(|printed| &printed.summary).chain(&self.pages.shown);
        let Some(missing) = wanted.iter().position(|key| summaries().all(|it| it.key != *key)) else { return };
        let (key, lane) = (wanted[missing].clone(), if missing == 0 { PRINTING } else { PRINTING_AHEAD });
        if self.pages.awaited.replace((key.clone(), lane)) != self.pages.awaited {
            // Freeing a large page takes as long as a frame, so the job does that too.
            let distant = Vec::from_iter(self.pages.ready.extract_if(.., |it| !wanted.contains(&it.summary.key)));
            let print = move |_: &_| {
                drop(distant);
                Ok(Printed::of(&history, key))
            };
            cx.spawn_for(lane, if missing == 0 { "comparing" } else { "" }, print, Self::take_printed);
        }
    }

    fn take_printed(&mut self, _: &mut Context, printed: Printed) {
        let key = &printed.summary.key;
        self.pages.awaited.take_if(|(awaited, _)| awaited == key);
        self.pages.ready.retain(|other| other.summary.key != *key);
        if self.pages.shown.as_ref().is_none_or(|shown| shown.key != *key) {
            self.pages.ready.push(printed);
        }
    }

    /// Drops the pages of a log that is no longer the one that is open.
    pub(super) fn forget_pages(&mut self, cx: &mut Context) {
        [PRINTING, PRINTING_AHEAD].into_iter().for_each(|lane| _ = cx.jobs.cancel(lane));
        (self.view.page, self.pages) = Default::default();
    }

    /// Puts a step in the view, in exchange for the one that was there.
    fn show(&mut self, Printed { summary, mut page, graphs }: Printed) {
        let is_same_step = |old: &Key| (old.function, old.step) == (summary.key.function, summary.key.step);
        let old = self.pages.shown.take().zip(self.view.page.take());
        self.view.fit(&mut page);
        match old.as_ref().filter(|(old, _)| is_same_step(&old.key)) {
            Some((_, old)) => page.continue_from(old),
            None => page.go(page.runs.first().map_or(0, |run| run.start)),
        }
        let graphs = std::mem::replace(&mut self.view.graphs, graphs);
        self.pages.ready.extend(old.map(|(summary, page)| Printed { summary, page, graphs }));
        (self.view.page, self.pages.shown) = (Some(page), Some(summary));
    }

    fn go_to_target(&mut self) {
        let (Some(shown), Some(page)) = (&self.pages.shown, &mut self.view.page) else { return };
        let is_there =
            |target: &mut Target| (target.function, target.line.step) == (shown.key.function, shown.key.step);
        self.pages.target.take_if(is_there).into_iter().for_each(|it| page.go_to_inst(it.line.side, it.line.inst));
    }
}
