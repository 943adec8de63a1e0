//! Running the search aside, and again whenever the module or the options change.

use std::sync::Arc;

use super::results::Results;
use super::state::Candidates;
use crate::outline::Survey;
use crate::pair::Sides;
use crate::similar::Candidate;
use crate::toolchain::source_texts;
use crate::tui::context::{Context, Pass, ScreenId};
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
        let is_wanted = self.results.is_some() && cx.viewing.pass == Pass::Outliner || cx.shows::<Self>();
        if is_wanted && self.searched.rekey((cx.revision(), self.options.clone())) && self.current(cx).is_none() {
            self.search(cx);
        }
    }

    pub(super) fn search(&mut self, cx: &mut Context) {
        let Some(document) = cx.document().cloned() else { return };
        let (revision, options, old, group) =
            (cx.revision(), self.options.clone(), self.results.clone(), self.list.group());
        self.searched.rekey((revision, options.clone()));
        let texts = source_texts(cx.options.file.as_deref());
        let search = move |control: &Control| {
            let survey = Survey::new(&document, &options, &control.progress())?;
            let mut results = Results::of(revision, Arc::new(survey), texts);
            old.iter().for_each(|old| results.keep_measurements(old));
            let comparable = old.as_ref().filter(|old| old.survey.options().policy == options.policy);
            let same = comparable.zip(group).and_then(|(old, group)| results.namesake(&old.survey, group));
            let chosen = group.zip(same).map(|(before, after)| Sides { before, after });
            let changes = comparable.map(|old| results.changes(old, chosen)).unwrap_or_default();
            Ok((Arc::new(results), same, changes))
        };
        cx.spawn_for(SURVEY, "looking for candidates", search, |this: &mut Self, cx, (results, same, changes)| {
            match this.show_results(cx, results.clone(), same) {
                _ if changes.is_empty() => this.last_choice = None,
                Some(old) if old.revision != results.revision => files::note_changes(cx, changes),
                _ => cx.say(this.last_choice.take().unwrap_or_default() + &changes.join("; ")),
            }
            let subject = same.map(|group| results.subject(group));
            let subject = subject.ok_or_else(|| "The group that was stepped through is gone".into());
            cx.send(|steps: &mut Steps, cx| steps.follow(cx, ScreenId::of::<Self>(), subject));
            this.waiting.take(&cx.revision()).into_iter().for_each(|update| update(this, cx));
        });
    }

    /// Lists other results with the cursor on `group`, and gives the last ones.
    pub(super) fn show_results(
        &mut self,
        cx: &mut Context,
        results: Arc<Results>,
        group: Option<usize>,
    ) -> Option<Arc<Results>> {
        let coverage = results.coverage.clone();
        cx.send(|explore: &mut Explore, _| explore.coverage = Some(coverage));
        let old = self.results.replace(results);
        self.list.renumber(group);
        self.relist(group);
        old
    }

    /// Shows this screen, with the cursor on the best group that has a member in `range`.
    pub fn show_group_at(&mut self, cx: &mut Context, range: Candidate) {
        cx.show(ScreenId::of::<Self>());
        self.with_results(cx, move |this, cx, results| {
            let survey = &results.survey;
            let member = |group: usize| survey.findings()[group].candidates().position(|it| it == range);
            let exact = (0..survey.findings().len()).find(|&group| member(group).is_some());
            match exact.or_else(|| survey.groups_at(&[range]).first().copied()) {
                Some(group) => this.choose(group, member(group).unwrap_or(0)),
                None => cx.say(format!("The {} policy has no group there", survey.options().policy)),
            }
        });
    }
}
