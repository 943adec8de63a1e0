//! Running the search aside, and again whenever the module or the options change.

use std::sync::Arc;

use super::results::Results;
use super::state::Candidates;
use crate::outline::Survey;
use crate::tui::context::{Context, ScreenId};
use crate::tui::files;
use crate::tui::jobs::{Control, Lane};
use crate::tui::screens::explore::Explore;
use crate::tui::screens::steps::Steps;

pub const SURVEY: Lane = Lane::new("survey").stoppable();

impl Candidates {
    /// Does `then` once the module is surveyed: at once if it is.
    pub(super) fn with_results(
        &mut self,
        cx: &mut Context,
        then: impl FnOnce(&mut Self, &mut Context, Arc<Results>) + 'static,
    ) {
        if let Some(results) = self.current(cx).cloned() {
            return then(self, cx, results);
        }
        self.waiting.set(cx.revision(), Box::new(|this, cx| this.with_results(cx, then)));
        if !cx.jobs.is_busy(SURVEY) {
            self.search(cx);
        }
    }

    /// Searches again if the module or the options are others. Nothing is searched unless it was before.
    pub(super) fn refresh_results(&mut self, cx: &mut Context) {
        let is_wanted = self.results.is_some() || cx.shows::<Self>();
        if is_wanted && self.searched.key() != Some(&self.survey_key(cx)) {
            self.search(cx);
        }
    }

    pub(super) fn search(&mut self, cx: &mut Context) {
        let Some(document) = cx.document().cloned() else { return };
        self.searched.rekey(self.survey_key(cx));
        let (key, old, group) = (self.survey_key(cx), self.results.clone(), self.list.group());
        let search = move |control: &Control| {
            let survey = Survey::new(&document, &key.options.0, &control.progress())?;
            let results = Results::of(key, Arc::new(survey));
            let comparable = old.as_ref().filter(|old| old.survey.options().policy == results.survey.options().policy);
            let same = old.as_ref().zip(group).and_then(|(old, group)| results.namesake(&old.survey, group));
            let changes = comparable.map(|old| results.changes(old, group.zip(same))).unwrap_or_default();
            Ok((Arc::new(results), same, changes))
        };
        cx.spawn_for(SURVEY, "looking for candidates", search, |this: &mut Self, cx, (results, same, changes)| {
            let old = this.results.replace(results.clone());
            this.list.renumber(same);
            this.relist(same);
            match old {
                _ if changes.is_empty() => {}
                Some(old) if old.key.revision != results.key.revision => files::note_changes(cx, changes),
                _ => cx.say(changes.join("; ")),
            }
            let subject = same.map(|group| results.subject(group));
            let subject = subject.ok_or_else(|| "The group that was stepped through is gone".into());
            cx.send(|steps: &mut Steps, cx| steps.follow(cx, ScreenId::of::<Self>(), subject));
            cx.send(move |explore: &mut Explore, _| explore.coverage = Some(results.coverage.clone()));
            this.waiting.take(&cx.revision()).into_iter().for_each(|update| update(this, cx));
        });
    }
}
