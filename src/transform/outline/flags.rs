//! The outliner's options as flags, for our command line and for `opt`.

use crate::outline::{Costs, Options, Slowdown};

/// An option that is not at its default.
struct Flag {
    ours: &'static str,
    theirs: &'static str,
}

fn flags(options: &Options) -> impl Iterator<Item = Flag> {
    let all = [
        (options.costs == Costs::Ignored, "--no-cost", "-ir-outlining-no-cost"),
        (options.linkonce_odr, "--linkonce-odr", "-enable-linkonceodr-ir-outlining"),
        (!options.matching.branches, "--no-branches", "-no-ir-sim-branch-matching"),
        (!options.matching.indirect_calls, "--no-indirect-calls", "-no-ir-sim-indirect-calls"),
        (!options.matching.intrinsics, "--no-intrinsics", "-no-ir-sim-intrinsics"),
        (!options.matching.different_callees, "--calls-by-name", "-ir-sim-calls-by-name"),
    ];
    all.into_iter().filter_map(|(is_set, ours, theirs)| is_set.then_some(Flag { ours, theirs }))
}

pub(super) fn our_flags(options: &Options) -> impl Iterator<Item = String> {
    let choices = options.choices.file.iter().map(|file| format!("--choices={}", file.display()));
    [format!("--policy={}", options.policy)]
        .into_iter()
        .chain(flags(options).map(|flag| flag.ours.into()))
        .chain((options.slowdown != Slowdown::default()).then(|| format!("--slowdown={}", options.slowdown.0)))
        .chain(choices)
}

pub(crate) fn outliner_flags(options: &Options) -> impl Iterator<Item = &'static str> {
    flags(options).map(|flag| flag.theirs)
}
