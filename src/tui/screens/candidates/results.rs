//! What a search has found, and how that differs from the last one.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use crate::outline::{Finding, MemberKey, Survey};
use crate::transform::Outline;
use crate::tui::context::RevisionId;
use crate::tui::subject::Subject;
use crate::tui::tools::Measurement;
use crate::wording::{Tense, counted, listed};
use crate::workspace::names::readable;
use crate::workspace::{Coverage, title};

/// How many groups that changed in place get a phrase each.
const MOST_TOLD: usize = 2;

/// A survey, with what the screens would otherwise work out in each frame.
pub struct Results {
    /// The revision that was surveyed.
    pub revision: RevisionId,
    pub survey: Arc<Survey>,
    /// For each group, the longest one that it is only the tail of.
    pub heads: Vec<usize>,
    /// How many groups are no tails.
    pub head_count: usize,
    pub coverage: Arc<Coverage>,
    /// What the winners save together.
    pub gain: i64,
    /// The real sizes before and after all outlining, once they are measured.
    pub measured: OnceLock<Measurement>,
    /// For each group, the bytes that it alone was measured to save.
    pub saved: Vec<Arc<OnceLock<i64>>>,
}

impl Results {
    pub fn of(revision: RevisionId, survey: Arc<Survey>) -> Self {
        let (heads, gain) = (survey.heads(), survey.winners().iter().filter_map(Finding::gain).sum());
        let head_count = heads.iter().enumerate().filter(|&(group, &head)| group == head).count();
        let (coverage, saved) =
            (Arc::new(Coverage::of(survey.clone(), &heads)), heads.iter().map(|_| Arc::default()).collect());
        Self { revision, survey, heads, head_count, coverage, gain, measured: OnceLock::new(), saved }
    }

    /// The outlining of one group.
    pub fn subject(&self, group: usize) -> Subject {
        Subject { saved: self.saved[group].clone(), ..Subject::new(Outline::group(self.survey.clone(), group)) }
    }

    /// The outlining of all groups that the policy chose.
    pub fn winners(&self) -> Subject {
        Subject::new(Outline::winners(self.survey.clone()))
    }

    /// The group with the content of `group` in `old`.
    pub fn namesake(&self, old: &Survey, group: usize) -> Option<usize> {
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
    pub fn changes(&self, old: &Self, chosen: Option<(usize, usize)>) -> Vec<String> {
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
