//! What must hold of an outlined binary, beside the plain one.

use std::collections::BTreeSet;

use super::binary::Binary;
use super::frames::Frames;
use super::link_map::LinkMap;
use super::outcome::WhyPlain;
use crate::ir::{printable, unescaped_text};
use crate::outline::{Fate, Finding, Survey};
use crate::syntax::Global;

/// A frame may grow by this many bytes, or by this part of itself if that is more.
const FRAME_SLACK: u64 = 64;
const FRAME_SLACK_DIVISOR: u64 = 4;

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

/// The functions that must not give up code after all.
pub fn harmed_functions(survey: &Survey, plain: &Linked, outlined: &Linked) -> BTreeSet<Global> {
    let mut harmed = BTreeSet::new();
    for winner in survey.winners() {
        let map = outlined.map.as_ref();
        let home = map.and_then(|map| map.sections_of(&shared_symbol(winner)).or_else(|| map.usual_sections()));
        for (host, symbol) in hosts(survey, winner) {
            let is_elsewhere = map.and_then(|map| map.sections_of(&symbol)).is_some_and(|own| Some(own) != home);
            let is_swollen = |(old, new): (u64, u64)| new > old + FRAME_SLACK.max(old / FRAME_SLACK_DIVISOR);
            if is_elsewhere || plain.frames.of(&symbol).zip(outlined.frames.of(&symbol)).is_some_and(is_swollen) {
                harmed.insert(host);
            }
        }
    }
    harmed
}

impl StackGrowth {
    pub fn of(survey: &Survey, plain: &Frames, outlined: &Frames) -> Self {
        let shared = survey.winners().iter().filter_map(|winner| outlined.of(&shared_symbol(winner))).max();
        let mut most = Self { shared: shared.unwrap_or(0), ..Self::default() };
        for (_, symbol) in survey.winners().iter().flat_map(|winner| hosts(survey, winner)) {
            if let Some((before, after)) = plain.of(&symbol).zip(outlined.of(&symbol))
                && after.saturating_sub(before) > most.after - most.before
            {
                most = Self { function: Some(symbol), before, after, ..most };
            }
        }
        most
    }
}

fn shared_symbol(winner: &Finding) -> String {
    winner.merge.as_ref().and_then(|merge| merge.name.clone()).unwrap_or_default()
}

/// The functions that call a winner's shared function, each with its symbol.
fn hosts<'a>(survey: &'a Survey, winner: &'a Finding) -> impl Iterator<Item = (Global, String)> + 'a {
    let (document, hosts) = (survey.document(), winner.with_fate(Fate::Outlined));
    let with_symbol = move |host| (host, unescaped_text(document.pool.stem(document.name(host))));
    hosts.map(|member| survey.window(member).body.global).map(with_symbol)
}
