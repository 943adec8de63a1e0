//! What must hold of an outlined binary, beside the plain one.

use std::collections::BTreeSet;

use super::binary::Binary;
use super::frames::Frames;
use super::link_map::LinkMap;
use super::outcome::{StackGrowth, WhyPlain};
use super::plan::{Move, Plan};
use crate::ir::printable;
use crate::legality::frame_limit;

/// A binary, and what its link has told of it.
pub struct Linked {
    pub binary: Binary,
    pub frames: Frames,
    pub map: Option<LinkMap>,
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

/// The symbols of the functions that must not give up code after all.
pub fn harmed_functions(plan: &Plan, plain: &Linked, outlined: &Linked) -> BTreeSet<String> {
    let is_harmed = |Move { from, to }: &Move| {
        let home = outlined.map.as_ref().and_then(|map| map.sections_of(to).or_else(|| map.usual_sections()));
        // A function that was merged may be gone.
        let own = [&outlined.map, &plain.map].into_iter().flatten().find_map(|map| map.sections_of(from));
        let frames = plain.frames.of(from).zip(outlined.frames.of(plan.home_of(from)));
        own.is_some_and(|own| Some(own) != home) || frames.is_some_and(|(old, new)| new > frame_limit(old))
    };
    plan.moves().filter(is_harmed).map(|harmed| harmed.from).collect()
}

impl StackGrowth {
    pub fn of(plan: &Plan, plain: &Frames, outlined: &Frames) -> Self {
        let shared = plan.shared_functions().filter_map(|shared| outlined.of(plan.home_of(shared))).max();
        let mut most = Self { shared: shared.unwrap_or(0), ..Self::default() };
        for Move { from, .. } in plan.moves() {
            if let Some((before, after)) = plain.of(&from).zip(outlined.of(plan.home_of(&from)))
                && after.saturating_sub(before) > most.after - most.before
            {
                most = Self { function: Some(from), before, after, ..most };
            }
        }
        most
    }
}
