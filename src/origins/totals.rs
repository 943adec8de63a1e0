//! The bytes that repeat in a module, by origin, by file and by crate.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::finder::origin_of;
use super::origin::SourceOrigin;
use super::source_texts::SourceTexts;
use crate::ir::printable;
use crate::outline::{Explained, Finding, Options, Slowdown, Survey};
use crate::progress::{Cancelled, Progress};
use crate::similar::{Candidate, Matching};
use crate::syntax::{Document, demangle, outermost_scope};

/// What repeats in a module. Only the groups that are worth sharing count, and no instruction counts twice.
pub struct Totals {
    /// The groups. Unless it was given, they are those that the `size` policy chooses if nothing is ruled out.
    pub survey: Survey,
    /// Each list has the most bytes first.
    pub origins: Vec<OriginTotal>,
    pub files: Vec<Share>,
    /// Rust's crates, and the outermost namespaces of C++.
    pub crates: Vec<Share>,
}

/// All groups of one origin.
pub struct OriginTotal {
    pub origin: SourceOrigin,
    /// The estimated machine code of all members but one of each group.
    pub repeated: i64,
    /// That less the calls and the shared functions.
    pub saving: i64,
    /// The indices of the groups, the best first.
    pub groups: Vec<usize>,
}

/// The part of the repeated bytes that is in one file or crate.
pub struct Share {
    pub name: String,
    pub repeated: i64,
    pub saving: i64,
    /// The indices of the origins that have bytes in it, in ascending order.
    pub origins: Vec<usize>,
}

/// The file and the crate that the code of one member is charged to.
#[derive(Clone)]
struct Home {
    file: Option<String>,
    scope: Option<String>,
}

struct Attributed {
    group: usize,
    origin: SourceOrigin,
    /// One for the whole group, or one for each member.
    homes: Vec<Home>,
}

impl Totals {
    pub fn of(
        document: &Document,
        matching: Matching,
        texts: &SourceTexts,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        // The bytes of hot code and of templates, which are `linkonce_odr`, count whether or not we may move them.
        let (slowdown, explained) = (Slowdown::ANY, Explained::Winners);
        let options = Options { matching, linkonce_odr: true, slowdown, explained, ..Options::default() };
        let survey = Survey::new(document, &options, progress)?;
        progress.begin("tracing repeats to the source", 0)?;
        Ok(Self::of_winners(survey, texts))
    }

    /// The totals of just the groups that `survey` outlines.
    pub fn of_winners(survey: Survey, texts: &SourceTexts) -> Self {
        let attribute = |(group, finding)| Attributed::of(&survey, texts, group, finding);
        let groups: Vec<_> = survey.winners().par_iter().enumerate().map(attribute).collect();
        let origins = by_origin(&survey, &groups);
        let files = shares(&survey, &groups, &origins, |home| &home.file);
        let crates = shares(&survey, &groups, &origins, |home| &home.scope);
        Self { survey, origins, files, crates }
    }

    /// The bytes that repeat in all.
    pub fn repeated(&self) -> i64 {
        self.origins.iter().map(|total| total.repeated).sum()
    }

    /// What sharing them would save.
    pub fn saving(&self) -> i64 {
        self.origins.iter().map(|total| total.saving).sum()
    }

    /// The members of an origin's groups, those of the best first.
    pub fn members<'a>(&'a self, total: &'a OriginTotal) -> impl Iterator<Item = Candidate> + 'a {
        total.groups.iter().flat_map(|&group| self.survey.findings()[group].regions())
    }
}

impl Attributed {
    fn of(survey: &Survey, texts: &SourceTexts, group: usize, finding: &Finding) -> Self {
        let origin = origin_of(survey, finding, texts);
        let path = |file: &std::path::Path| printable(file.as_os_str().as_encoded_bytes()).into_owned();
        let home = |member: Candidate| {
            let header = &survey.window(member).function().header;
            let place =
                header.subprogram.and_then(|subprogram| survey.with_sources(|sources| sources.place(subprogram)));
            let name = demangle(&survey.document().pool.spelling(header.name));
            Home { file: place.map(|place| path(&place.file)), scope: outermost_scope(&name).map(String::from) }
        };
        let defined = |host: Home| Home {
            file: origin.place.as_ref().map(|place| path(&place.file)).or(host.file),
            scope: outermost_scope(&origin.name).map(String::from).or(host.scope),
        };
        let homes = finding.regions().map(home);
        let homes = if origin.is_one_definition() { homes.take(1).map(defined).collect() } else { homes.collect() };
        Self { group, origin, homes }
    }
}

/// A group's repeated bytes and its saving.
fn bytes(survey: &Survey, group: usize) -> [i64; 2] {
    survey.findings()[group].cost.as_ref().map_or([0; 2], |cost| [cost.repeated, cost.gain()])
}

fn by_origin(survey: &Survey, groups: &[Attributed]) -> Vec<OriginTotal> {
    let mut totals = BTreeMap::new();
    for Attributed { group, origin, .. } in groups {
        let empty = || OriginTotal { origin: origin.clone(), repeated: 0, saving: 0, groups: Vec::new() };
        let total = totals.entry((origin.kind, &origin.name, &origin.place, &origin.elsewhere)).or_insert_with(empty);
        let [repeated, saving] = bytes(survey, *group);
        (total.repeated, total.saving) = (total.repeated + repeated, total.saving + saving);
        total.origin.occurrences.extend(&origin.occurrences);
        total.groups.push(*group);
    }
    let mut totals: Vec<_> = totals.into_values().collect();
    totals.sort_by_key(|total| Reverse(total.repeated));
    totals
}

/// None at all if no code has a name of that kind.
fn shares(
    survey: &Survey,
    groups: &[Attributed],
    origins: &[OriginTotal],
    name: fn(&Home) -> &Option<String>,
) -> Vec<Share> {
    let mut shares = BTreeMap::<&Option<String>, Share>::new();
    for (index, total) in origins.iter().enumerate() {
        for Attributed { group, homes, .. } in total.groups.iter().map(|&group| &groups[group]) {
            let count = homes.len() as i64;
            for (nth, home) in (0..).zip(homes) {
                // The parts add up to the whole.
                let [repeated, saving] = bytes(survey, *group).map(|all| all * (nth + 1) / count - all * nth / count);
                let name = name(home);
                let shown = || name.clone().unwrap_or("(unknown)".into());
                let share = shares.entry(name).or_insert_with(|| Share {
                    name: shown(),
                    repeated: 0,
                    saving: 0,
                    origins: Vec::new(),
                });
                (share.repeated, share.saving) = (share.repeated + repeated, share.saving + saving);
                share.origins.extend(Some(index).filter(|index| share.origins.last() != Some(index)));
            }
        }
    }
    let is_known = shares.keys().any(|name| name.is_some());
    let mut shares: Vec<_> = shares.into_values().filter(|_| is_known).collect();
    shares.sort_by_key(|share| Reverse(share.repeated));
    shares
}
