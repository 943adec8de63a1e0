//! Planning aside, and again whenever the module changes.

use std::sync::Arc;

use super::rows::{Results, Row};
use super::state::ColdRegions;
use crate::split::{Options, Splitting};
use crate::tui::context::{Context, Pass, ScreenId};
use crate::tui::jobs::{Control, Lane};
use crate::tui::screens::explore::Explore;
use crate::tui::screens::steps::Steps;

pub const PLANNING: Lane = Lane::new("splitting").stoppable();

impl ColdRegions {
    /// Does `then` once the module is planned: at once if it is.
    pub(super) fn with_results(
        &mut self,
        cx: &mut Context,
        then: impl FnOnce(&mut Self, &mut Context, Arc<Results>) + 'static,
    ) {
        if let Some(results) = self.planned.get(&cx.revision()).cloned() {
            return then(self, cx, results);
        }
        self.waiting.set(cx.revision(), Box::new(|this, cx| this.with_results(cx, then)));
        if !cx.jobs.is_busy(PLANNING) {
            self.plan(cx);
        }
    }

    /// Keeps the plan up to date under the split policy, and the Explore screen's copy of it.
    pub(super) fn refresh_plan(&mut self, cx: &mut Context) {
        if self.asked.rekey((cx.revision(), cx.viewing.pass)) {
            if cx.viewing.pass == Pass::Splitter && self.planned.get(&cx.revision()).is_none() {
                self.plan(cx);
            } else {
                self.share_plan(cx);
            }
        }
    }

    fn share_plan(&self, cx: &mut Context) {
        let shown = self.planned.get(&cx.revision()).filter(|_| cx.viewing.pass == Pass::Splitter);
        let splitting = shown.map(|results| results.splitting.clone());
        cx.send(|explore: &mut Explore, _| explore.splitting = splitting);
    }

    fn plan(&mut self, cx: &mut Context) {
        let Some(document) = cx.document().cloned() else { return };
        let plan = move |control: &Control| {
            Ok(Arc::new(Results::of(Splitting::new(&document, &Options::default(), &control.progress())?)))
        };
        cx.spawn_for(PLANNING, "looking for cold regions", plan, Self::show_results);
    }

    fn show_results(&mut self, cx: &mut Context, results: Arc<Results>) {
        let old = self.chosen().cloned();
        let is_same =
            |row: &Row| old.as_ref().is_some_and(|old| old.function == row.function && old.header == row.header);
        self.planned.set(cx.revision(), results.clone());
        self.relist(cx, is_same);
        self.share_plan(cx);
        let subject = self.chosen().filter(|row| is_same(row)).map(|row| results.subject(row.scope));
        let subject = subject.ok_or_else(|| "The region that was stepped through is gone".into());
        cx.send(|steps: &mut Steps, cx| steps.follow(cx, ScreenId::of::<Self>(), subject));
        self.waiting.take(&cx.revision()).into_iter().for_each(|update| update(self, cx));
    }
}
