//! Running the search aside, and again whenever the module or the options change.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::marks::Coverage;
use crate::outline::{Cancelled, Finding, MemberKey, Progress, Survey};
use crate::trace::{Tense, counted, listed};
use crate::tui::app::{App, Cause, Screen};
use crate::tui::jobs::{Control, Lane};
use crate::tui::steps::Subject;
use crate::workspace::names::readable;
use crate::workspace::title;

/// How many groups that changed in place get a phrase each.
const MOST_TOLD: usize = 2;

/// A survey, with what the screens would otherwise work out in each frame.
pub struct Results {
    pub survey: Arc<Survey>,
    /// For each group, the longest one that it is only the tail of.
    pub heads: Vec<usize>,
    /// How many groups are no tails.
    pub head_count: usize,
    pub coverage: Coverage,
    /// What the winners save together.
    pub gain: i64,
}

impl Results {
    fn of(survey: Survey) -> Self {
        let (heads, gain) = (survey.heads(), survey.winners().iter().filter_map(Finding::gain).sum());
        let head_count = heads.iter().enumerate().filter(|&(group, &head)| group == head).count();
        Self { coverage: Coverage::of(&survey, &heads), survey: Arc::new(survey), heads, head_count, gain }
    }

    /// The group with the content of `group` in `old`.
    fn namesake(&self, old: &Survey, group: usize) -> Option<usize> {
        let (finding, survey) = (&old.findings()[group], &self.survey);
        let alike = survey.findings().iter().enumerate().filter(|(_, other)| other.length() == finding.length());
        let key = old.key(finding);
        survey.keys(alike.clone().map(|it| it.1)).zip(alike).find(|it| it.0 == key).map(|(_, (index, _))| index)
    }

    /// What became of the group with these indices in `old` and here.
    fn group_change(&self, old: &Self, (before, after): (usize, usize)) -> Option<String> {
        let sides =
            [(&old.survey, before), (&self.survey, after)].map(|(survey, group)| (survey, &survey.findings()[group]));
        let [then, now] = sides.map(|(survey, finding)| survey.member_keys(finding));
        let only = |ours: &[MemberKey], theirs: &[MemberKey], verb| {
            let theirs: FxHashSet<_> = theirs.iter().collect();
            let mut names =
                ours.iter().filter(|key| !theirs.contains(key)).map(|key| readable(key.function())).peekable();
            names.peek().is_some().then(|| format!("{} {verb} this group", listed(names)))
        };
        let gains = sides[0].1.gain().zip(sides[1].1.gain()).filter(|(then, now)| then != now);
        let gain = gains.map(|(then, now)| format!("gain {then} to {now}"));
        let parts: Vec<_> =
            [only(&now, &then, "joined"), only(&then, &now, "left"), gain].into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// How the group at the cursor, and then the winners, differ from those of `old`.
    fn changes(&self, old: &Self, chosen: Option<(usize, usize)>) -> Vec<String> {
        let (now, then) = (self.survey.effect(self.gain, Tense::Present), old.survey.effect(old.gain, Tense::Past));
        let total = (old.gain != self.gain).then(|| format!("outlining now {now}, where it {then}"));
        chosen
            .and_then(|chosen| self.group_change(old, chosen))
            .or(total)
            .into_iter()
            .chain(self.winner_changes(old))
            .collect()
    }

    /// The groups that are outlined here but not in `other`.
    fn won_only_here(&self, other: &Self) -> Vec<Winner> {
        let (survey, winners) = (&self.survey, self.survey.winners());
        let theirs: FxHashSet<_> = other.survey.keys(other.survey.winners().iter()).collect();
        let ours = winners.iter().zip(survey.keys(winners.iter())).filter(|(_, key)| !theirs.contains(key));
        let winner = |(finding, _): (&Finding, _)| {
            let host = |region| title(survey.document(), survey.window(region).body.global);
            let mut hosts: Vec<_> = finding.regions().map(host).collect();
            hosts.dedup();
            Winner { hosts, length: finding.length() }
        };
        ours.map(winner).collect()
    }

    /// Phrases on the groups that are outlined only here or only in `old`. Two in the same functions count as one.
    fn winner_changes(&self, old: &Self) -> Vec<String> {
        let (mut new, mut gone, mut phrases) = (self.won_only_here(old), old.won_only_here(self), Vec::new());
        new.retain(|now| {
            let Some(index) = gone.iter().position(|then| then.hosts == now.hosts) else { return true };
            let how = match (gone.remove(index).length, now.length) {
                (then, now) if then == now => "has other instructions".into(),
                (then, now) => format!("went from {then} to {now} instructions"),
            };
            phrases.push(format!("a group in {} {how}", listed(now.hosts.iter().cloned())));
            false
        });
        let phrase = |(winners, how): (Vec<Winner>, &str)| {
            let (count, mut seen) = (counted(winners.len(), "group"), FxHashSet::default());
            let hosts = winners.into_iter().flat_map(|winner| winner.hosts).filter(|host| seen.insert(host.clone()));
            format!("{count} {how} outlined from {}", listed(hosts))
        };
        let rest = [(new, "newly"), (gone, "no longer")].into_iter().filter(|(winners, _)| !winners.is_empty());
        if phrases.len() > MOST_TOLD {
            phrases = vec![format!("{} groups have other instructions", phrases.len())];
        }
        rest.map(phrase).chain(phrases).collect()
    }
}

/// An outlined group, as two surveys can compare it.
struct Winner {
    hosts: Vec<String>,
    length: u32,
}

/// Reports to the screen, and stops when the job is cancelled.
pub fn progress(control: &Control) -> Progress<'_> {
    Progress::observed(|stage| {
        control.report(stage);
        if control.cancel.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Request,
    Revision(Cause),
}

impl App {
    /// Does `then` once the module is surveyed: at once if it is.
    pub(in crate::tui) fn with_survey(&mut self, then: impl FnOnce(&mut App, Arc<Survey>) + 'static) {
        if let Some(results) = self.candidates.current() {
            return then(self, results.survey.clone());
        }
        self.candidates.waiting = Some(Box::new(|app| app.with_survey(then)));
        if !self.jobs.is_busy(Lane::Survey) {
            self.survey(Occasion::Request);
        }
    }

    /// Notes that the module is another: reloaded, edited, undone or redone. Nothing is searched unless it was before.
    pub(in crate::tui) fn candidates_revised(&mut self, cause: Cause) {
        (self.candidates.pinned, self.candidates.waiting) = (None, None);
        if self.candidates.results.is_some() || self.screen == Screen::Candidates {
            self.survey(Occasion::Revision(cause));
        } else {
            self.jobs.cancel(Lane::Survey);
        }
    }

    /// Notes that the options are others.
    pub(super) fn search_again(&mut self) {
        if self.steps.subject == Subject::Group {
            self.steps.outdate();
        }
        self.survey(Occasion::Request);
    }

    fn survey(&mut self, occasion: Occasion) {
        let Some(document) = self.document().cloned() else { return };
        let state = &mut self.candidates;
        state.is_current = false;
        let (options, old, group) = (state.options.clone(), state.results.clone(), state.list.group());
        let search = move |control: &Control| {
            let results = Results::of(Survey::new(&document, &options, &progress(control))?);
            let comparable = old.as_ref().filter(|old| old.survey.options().policy == options.policy);
            let same = old.as_ref().zip(group).and_then(|(old, group)| results.namesake(&old.survey, group));
            let changes = comparable.map(|old| results.changes(old, group.zip(same))).unwrap_or_default();
            Ok((results, same, changes))
        };
        self.spawn(Lane::Survey, "looking for candidates", search, move |app, (results, same, changes)| {
            app.candidates.list.renumber(same);
            (app.candidates.results, app.candidates.is_current) = (Some(Arc::new(results)), true);
            app.relist(same);
            match occasion {
                _ if changes.is_empty() => {}
                Occasion::Revision(cause) => app.note_changes(cause, changes),
                Occasion::Request => app.say(changes.join("; ")),
            }
            if app.screen == Screen::Steps && app.steps.subject == Subject::Group {
                app.resume_steps(same);
            }
            app.candidates.waiting.take().into_iter().for_each(|deed| deed(app));
        });
    }

    fn resume_steps(&mut self, group: Option<usize>) {
        if group.is_some() && group == self.candidates.list.group() {
            self.step_through_group();
        } else {
            self.steps.obstruct("The group that was stepped through is gone");
        }
    }
}
