//! What a search has found, and how that differs from the last one.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::origins::{SourceOrigin, SourceTexts, origin_of};
use crate::outline::{Finding, MemberKey, Survey, Verdict};
use crate::pair::Sides;
use crate::similar::Body;
use crate::syntax::abbreviate;
use crate::transform::Outline;
use crate::tui::context::RevisionId;
use crate::tui::subject::Subject;
use crate::tui::tools::Measurement;
use crate::wording::{Tense, counted, listed};
use crate::workspace::{Coverage, title};

/// How many groups that changed in place get a phrase each.
const MOST_TOLD: usize = 2;
const WIDEST_NAME: usize = 40;

/// A survey, with what the screens would otherwise work out in each frame.
pub struct Results {
    /// The revision that was surveyed.
    pub revision: RevisionId,
    pub survey: Arc<Survey>,
    /// For each group, the longer one that it is only a part of, or else itself.
    pub heads: Vec<usize>,
    /// For each group, those that are only a part of it.
    pub shorter: Vec<Vec<usize>>,
    /// How many groups are a part of no other. Only these count as groups on screen.
    pub head_count: usize,
    /// For each function of the sequence, its symbol and its demangled name, in lower case.
    pub host_names: Vec<String>,
    /// For each group, where in the source it comes from, once that has been worked out.
    pub origins: Vec<OnceLock<SourceOrigin>>,
    texts: SourceTexts,
    /// Whether `llc` is at work on these groups.
    pub is_measuring: AtomicBool,
    pub coverage: Arc<Coverage>,
    /// What the winners save together.
    pub gain: i64,
    /// The real sizes before and after all outlining, once they are measured.
    pub measured: OnceLock<Measurement>,
    /// For each group, the bytes that it alone was measured to save.
    pub saved: Vec<Arc<OnceLock<i64>>>,
}

impl Results {
    pub fn of(revision: RevisionId, survey: Arc<Survey>, texts: SourceTexts) -> Self {
        let (heads, gain) = (survey.heads(), survey.winners().iter().filter_map(Finding::gain).sum());
        let mut shorter = vec![Vec::new(); heads.len()];
        heads
            .iter()
            .enumerate()
            .filter(|&(group, &head)| group != head)
            .for_each(|(group, &head)| shorter[head].push(group));
        let names = |body: &Body| {
            let document = survey.document();
            format!("{} {}", document.pool.spelling(document.name(body.global)), title(document, body.global))
                .to_lowercase()
        };
        let results = Self {
            revision,
            head_count: heads.len() - shorter.iter().map(Vec::len).sum::<usize>(),
            shorter,
            host_names: survey.sequence().bodies().par_iter().map(names).collect(),
            origins: heads.iter().map(|_| OnceLock::new()).collect(),
            texts,
            is_measuring: AtomicBool::new(false),
            coverage: Arc::new(Coverage::of(survey.clone(), &heads)),
            gain,
            measured: OnceLock::new(),
            saved: heads.iter().map(|_| Arc::default()).collect(),
            survey,
            heads,
        };
        results.find_origins(&Vec::from_iter(0..results.survey.winners().len()));
        results
    }

    /// Works out where these groups come from.
    pub fn find_origins(&self, groups: &[usize]) {
        let find = |group: usize| origin_of(&self.survey, &self.survey.findings()[group], &self.texts);
        groups.par_iter().for_each(|&group| _ = self.origins[group].get_or_init(|| find(group)));
    }

    /// Takes over what was measured in `old`, for the outlined groups whose regions are the same.
    pub fn keep_measurements(&mut self, old: &Self) {
        if old.revision != self.revision || old.survey.options().policy != self.survey.options().policy {
            return;
        }
        let regions = |finding: &Finding| Vec::from_iter(finding.regions());
        let known: FxHashMap<_, _> = old.survey.winners().iter().map(regions).zip(&old.saved).collect();
        for (finding, saved) in self.survey.findings().iter().zip(&mut self.saved) {
            if matches!(finding.verdict(), Verdict::Outlined | Verdict::Excluded) {
                known.get(&regions(finding)).inspect(|&&old| *saved = old.clone());
            }
        }
    }

    /// How many groups have been measured.
    pub fn measured_count(&self) -> usize {
        self.saved.iter().filter(|saved| saved.get().is_some()).count()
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
        self.survey.with_key(old.key(&old.findings()[group]))
    }

    /// What became of the group with these indices in `old` and here.
    fn group_change(&self, old: &Self, Sides { before, after }: Sides<usize>) -> Option<String> {
        let sides =
            [(&old.survey, before), (&self.survey, after)].map(|(survey, group)| (survey, &survey.findings()[group]));
        let [then, now] = sides.map(|(survey, finding)| survey.member_keys(finding));
        let only = |ours: &[MemberKey], theirs: &[MemberKey], verb| {
            let theirs: FxHashSet<_> = theirs.iter().collect();
            let mut names = ours
                .iter()
                .filter(|key| !theirs.contains(key))
                .map(|key| abbreviate(&key.function, WIDEST_NAME))
                .peekable();
            names.peek().is_some().then(|| format!("{} {verb} this group", listed(names)))
        };
        let gains = sides[0].1.gain().zip(sides[1].1.gain()).filter(|(then, now)| then != now);
        let gain = gains.map(|(then, now)| format!("gain {then} to {now}"));
        let parts: Vec<_> =
            [only(&now, &then, "joined"), only(&then, &now, "left"), gain].into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// How the group at the cursor, and then the winners, differ from those of `old`.
    pub fn changes(&self, old: &Self, chosen: Option<Sides<usize>>) -> Vec<String> {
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
            let host = |region| abbreviate(&title(survey.document(), survey.window(region).body.global), WIDEST_NAME);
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
