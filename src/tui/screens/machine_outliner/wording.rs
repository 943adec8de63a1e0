//! How the screen puts a run, a group and a place.

use super::state::Fate;
use crate::machine::{Decision, MachineGroup, Occurrence, Origin, Untold};
use crate::syntax::{Detail, demangle};
use crate::toolchain::{ENABLE_OUTLINER, OutlinerMode, OutlinerRun, WhyEnabled};
use crate::tui::look::{Rich, Role};
use crate::wording::{Tense, counted, effect};

/// Whether the run is what a build does.
pub fn mode(run: &OutlinerRun) -> Rich {
    let why = match run.mode {
        OutlinerMode::Default { minsize } => {
            let functions = counted(minsize, "minsize function");
            return Rich::from(format!("This is what llc does by default, to the module's {functions}."));
        }
        OutlinerMode::Missing => return Rich::new(Role::Warning, "This llc has no machine outliner for this target."),
        OutlinerMode::Enabled(WhyEnabled::Asked) => "Not the default",
        OutlinerMode::Enabled(WhyEnabled::OffForTarget) => "The outliner is off by default on this target",
        OutlinerMode::Enabled(WhyEnabled::NoMinsize) => "No function is minsize (-Oz), so by default none is outlined",
        OutlinerMode::Enabled(WhyEnabled::NothingByDefault) => "By default the outliner finds nothing here",
    };
    Rich::new(Role::Warning, format!("{why}. This is what {ENABLE_OUTLINER} would do."))
}

/// A warning if the figures count instructions, although they say bytes.
pub fn nominal_costs(run: &OutlinerRun) -> Option<Rich> {
    let is_nominal = run.groups.last().is_some_and(MachineGroup::has_nominal_costs);
    is_nominal.then(|| Rich::new(Role::Warning, "On this target, llc counts every instruction as one byte."))
}

/// A fate as a sign and a word, so that it does not rest on colour.
pub fn badge(fate: Fate) -> Rich {
    let (sign, role) = if fate == Fate::Outlined { ('✓', Role::Good) } else { ('·', Role::Dim) };
    Rich::new(role, format!("{sign} {:<9}", fate.to_string()))
}

/// The functions that a group's places are in, as far as they are known.
pub fn hosts(group: &MachineGroup) -> impl Iterator<Item = String> {
    let runs = group.occurrences.chunk_by(|one, next| one.function == next.function);
    runs.filter_map(|run| run[0].function.as_deref()).map(demangle)
}

/// A group's instructions, each with its line ending.
pub fn instructions(group: &MachineGroup) -> String {
    group.instructions.iter().flatten().map(|line| line.printed(Detail::Plain) + "\n").collect()
}

/// What a search finds a group by.
pub fn searched_text(group: &MachineGroup) -> String {
    hosts(group).fold(instructions(group), |text, host| text + &host + "\n")
}

/// A place within its function, as in `ring.c:60` or `%loop`.
pub fn whereabouts(place: &Occurrence) -> String {
    match &place.origin {
        Some(Origin::Location(location)) => format!("{}:{}", location[0].file, location[0].line),
        Some(Origin::Block(block)) => format!("%{block}"),
        None => String::new(),
    }
}

/// The decision, with its figures.
pub fn reason(group: &MachineGroup) -> Vec<Rich> {
    let places =
        format!("{} in {}", counted(group.length, "machine instruction"), counted(group.occurrences.len(), "place"));
    match &group.decision {
        Decision::Outlined { function, benefit } => {
            let gain = effect(*benefit, "byte", Tense::Present);
            vec![Rich::from(format!("{places} became {function}. That ")).with(Role::Good, gain).text(".")]
        }
        Decision::Missed { outlining_cost, not_outlining_cost } => {
            let gain = effect(group.gain(), "byte", Tense::Conditional);
            vec![
                Rich::from(format!("Outlining {places} ")).with(Role::Warning, gain).text("."),
                Rich::from(format!("{not_outlining_cost:4} bytes ")).dim("as it is"),
                Rich::from(format!("{outlining_cost:4} bytes ")).dim("outlined, with the calls"),
            ]
        }
    }
}

/// Why a group has no instructions.
pub fn why_no_instructions(run: &OutlinerRun, untold: Untold) -> String {
    format!("The instructions are not known: {}", run.not_located.clone().unwrap_or_else(|| format!("{untold}.")))
}
