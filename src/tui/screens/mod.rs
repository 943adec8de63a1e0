//! The screens. One may send updates to those that it imports: Origins to Candidates, most to Explore, and those with a
//! subject to Steps.

mod assembly;
mod candidates;
mod cold_regions;
mod diff;
mod explore;
mod machine_outliner;
mod origins;
mod passes;
mod steps;

use self::assembly::AssemblyScreen;
pub use self::assembly::show_assembly;
use self::candidates::Candidates;
use self::cold_regions::ColdRegions;
use self::diff::Diff;
pub use self::diff::compare_with_opt;
use self::explore::Explore;
use self::machine_outliner::MachineOutliner;
use self::origins::Origins;
use self::passes::Passes;
use self::steps::Steps;
use super::context::ScreenId;
use super::options::Options;
use super::screen::Screen;

/// All screens, in the order of their tabs. Of those that would take an action from anywhere, the last one gets it.
pub fn all() -> Vec<Box<dyn Screen>> {
    vec![
        Box::<Explore>::default(),
        Box::<Steps>::default(),
        Box::<Candidates>::default(),
        Box::<ColdRegions>::default(),
        Box::<MachineOutliner>::default(),
        Box::<Origins>::default(),
        Box::<Diff>::default(),
        Box::<AssemblyScreen>::default(),
        Box::<Passes>::default(),
    ]
}

/// The screen that is in view at the start.
pub fn first(options: &Options) -> ScreenId {
    if options.before.is_some() { ScreenId::of::<Diff>() } else { ScreenId::of::<Explore>() }
}

/// The screen that shows a log of passes.
pub fn for_logs() -> ScreenId {
    ScreenId::of::<Passes>()
}
