//! What must hold of an outlined binary, beside the plain one.

use std::collections::BTreeSet;

use super::binary::Binary;
use super::frames::Frames;
use super::link_map::LinkMap;
use super::outcome::WhyPlain;
use super::program::Plan;
use crate::ir::{printable, unescaped_text};
use crate::legality::frame_limit;
use crate::merging::Merging;
use crate::outline::{Fate, Finding, Survey};
use crate::syntax::{Document, Global};

/// A binary, and what its link has told of it.
pub struct Linked {
    pub binary: Binary,
    pub frames: Frames,
    pub map: Option<LinkMap>,
}

/// What outlining has done to the stack.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct StackGrowth {
    /// The function whose frame grew most, if any grew.
    pub function: Option<String>,
    pub before: u64,
    pub after: u64,
    /// The largest frame of a shared function, which comes on top of its caller's.
    pub shared: u64,
}

/// Fails if the outlined binary differs in a way that no choice of code to share would mend.
pub fn compare(plain: &Linked, outlined: &Linked) -> Result<(), WhyPlain> {
    let changed = |what: String| Err(WhyPlain::Changed(what));
    if let Some(symbol) = plain.binary.exports.symmetric_difference(&outlined.binary.exports).next() {
        return changed(format!("whether {} is exported", printable(symbol)));
    }
    let Some((old, new)) = plain.map.as_ref().zip(outlined.map.as_ref()) else { return Ok(()) };
    match new.moved_since(old) {
        Some(section) => changed(format!("where {} is placed", printable(section.as_bytes()))),
        None if old.constructors != new.constructors => changed("the order of the libraries' constructors".into()),
        None => Ok(()),
    }
}

/// What must not be shared after all.
#[derive(Default)]
pub struct Harm {
    /// By their symbols.
    pub functions: BTreeSet<String>,
    /// The indices of the merged pairs that some of those are in.
    pub pairs: Vec<usize>,
}

impl Harm {
    pub fn of(plan: &Plan, plain: &Linked, outlined: &Linked) -> Self {
        let (mut harm, map) = (Self::default(), outlined.map.as_ref());
        let is_harmed = |function: &str, now: &str, shared: &str| {
            let home = map.and_then(|map| map.sections_of(shared).or_else(|| map.usual_sections()));
            let own = [&outlined.map, &plain.map].into_iter().flatten().find_map(|map| map.sections_of(function));
            let is_swollen = |(old, new): (u64, u64)| new > frame_limit(old);
            own.is_some_and(|own| Some(own) != home)
                || plain.frames.of(function).zip(outlined.frames.of(now)).is_some_and(is_swollen)
        };
        for winner in plan.survey.winners() {
            let shared = shared_symbol(winner);
            harm.functions.extend(hosts(&plan.survey, winner).filter(|host| is_harmed(host, host, &shared)));
        }
        for (index, (functions, merged)) in merged_symbols(&plan.merging).enumerate() {
            if functions.iter().any(|function| is_harmed(function, &merged, &merged))
                || harm.functions.contains(&merged)
            {
                harm.functions.extend(functions);
                harm.pairs.push(index);
            }
        }
        harm
    }
}

impl StackGrowth {
    pub fn of(Plan { survey, merging, .. }: &Plan, plain: &Frames, outlined: &Frames) -> Self {
        let shared = survey.winners().iter().filter_map(|winner| outlined.of(&shared_symbol(winner))).max();
        let mut most = Self { shared: shared.unwrap_or(0), ..Self::default() };
        let hosts = survey.winners().iter().flat_map(|winner| hosts(survey, winner)).map(|host| (host.clone(), host));
        let merged = merged_symbols(merging).flat_map(|(functions, merged)| functions.map(|it| (it, merged.clone())));
        for (function, now) in hosts.chain(merged) {
            if let Some((before, after)) = plain.of(&function).zip(outlined.of(&now))
                && after.saturating_sub(before) > most.after - most.before
            {
                most = Self { function: Some(function), before, after, ..most };
            }
        }
        most
    }
}

pub fn symbol(document: &Document, global: Global) -> String {
    unescaped_text(document.pool.stem(document.name(global)))
}

fn shared_symbol(winner: &Finding) -> String {
    winner.merge.as_ref().and_then(|merge| merge.name.clone()).unwrap_or_default()
}

/// The symbols of the functions that call a winner's shared function.
fn hosts<'a>(survey: &'a Survey, winner: &'a Finding) -> impl Iterator<Item = String> + 'a {
    winner.with_fate(Fate::Outlined).map(|member| symbol(survey.document(), survey.window(member).body.global))
}

/// For each pair that is merged: the symbols of its functions, and that of the merged one.
fn merged_symbols(merging: &Merging) -> impl Iterator<Item = ([String; 2], String)> + '_ {
    merging
        .winners()
        .iter()
        .map(|pair| (pair.functions.map(|it| symbol(merging.document(), it)), merging.name_for(pair)))
}
