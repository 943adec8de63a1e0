//! The splitter's options as flags, for our command line and for `opt`.

use crate::split::{ColdCount, Joins, Options, Unlikely};

/// An option that is not at its default.
struct Flag {
    ours: String,
    theirs: String,
}

fn flags(options: &Options) -> Vec<Flag> {
    let default = Options::default();
    let valued = |ours, theirs, value: &dyn std::fmt::Display| Flag {
        ours: format!("--{ours}={value}"),
        theirs: format!("-{theirs}={value}"),
    };
    let unlikely = match options.unlikely {
        Unlikely::OneIn(count) => valued("cold-probability-denom", "hotcoldsplit-cold-probability-denom", &count),
        Unlikely::OtherPercent(it) => valued("predictable-branch-threshold", "predictable-branch-threshold", &it),
    };
    let cold_count = match options.cold_count {
        ColdCount::Cutoff(cutoff) => valued("cold-cutoff", "profile-summary-cutoff-cold", &cutoff),
        ColdCount::Fixed(count) => valued("cold-count", "profile-summary-cold-count", &count),
    };
    let no_static = Flag { ours: "--no-static-analysis".into(), theirs: "-hot-cold-static-analysis=false".into() };
    let all = [
        (options.threshold != default.threshold, valued("threshold", "hotcoldsplit-threshold", &options.threshold)),
        (
            options.max_params != default.max_params,
            valued("max-params", "hotcoldsplit-max-params", &options.max_params),
        ),
        (!options.static_analysis, no_static),
        (options.unlikely != default.unlikely, unlikely),
        (options.cold_count != default.cold_count, cold_count),
    ];
    let section =
        options.cold_section.iter().map(|name| valued("cold-section", "hotcoldsplit-cold-section-name", name));
    all.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).chain(section).collect()
}

pub(super) fn our_flags(options: &Options) -> impl Iterator<Item = String> {
    let joins = (options.joins == Joins::Split).then(|| "--split-joins".into());
    flags(options).into_iter().map(|flag| flag.ours).chain(joins)
}

pub(super) fn opt_flags(options: &Options) -> Vec<String> {
    let section = options.cold_section.as_ref().map(|_| "-enable-cold-section".into());
    flags(options).into_iter().map(|flag| flag.theirs).chain(section).collect()
}
