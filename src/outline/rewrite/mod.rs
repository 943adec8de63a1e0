//! The rewrite: each region is extracted, the first child becomes the shared function, and all calls go to that.

mod addresses;
mod body;
mod calls;
mod debug;
mod host;
mod lifetimes;
mod memory;
mod narration;
mod registers;
mod shared;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::body::weaken_to_all;
pub use self::debug::{Locations, SharedFrames};
use self::host::{ExtractedRegion, Host, MemberId};
pub use self::narration::PHASES;
use self::narration::{Scene, Stage};
use crate::analysis::Sources;

use self::shared::SharedFunction;
use super::plan::{Convention, Merge};
use crate::extract::glue;
use crate::legality::Legality;
use crate::parallel::largest_first;
use crate::syntax::{Document, Global};
use crate::trace::Trace;

type PhaseFn = fn(&mut SharedFunction, &Document);

/// Carries out `merges`, and gives the function that each one made. A trace tells of the first.
/// `document` is a copy of the one that `rules` are for.
pub fn rewrite(document: &mut Document, rules: &Legality, merges: &[Merge], trace: &mut Trace) -> Vec<Global> {
    let mut hosts = hosts(rules, merges);
    let tell = |trace: &mut Trace, document: &Document, hosts: &[Host], shared: Option<&SharedFunction>, stage| {
        merges.iter().take(1).for_each(|merge| trace.record(|| Scene { document, merge, hosts, shared }.step(stage)));
    };

    hosts.par_iter_mut().with_max_len(4).for_each(Host::split);
    tell(trace, document, &hosts, None, Stage::Split);
    tell(trace, document, &hosts, None, Stage::Interface);
    tell(trace, document, &hosts, None, Stage::Extract);
    if let Some((first, others)) = hosts.split_first_mut() {
        let extract_others = || {
            largest_first(others, |host| host.function.inst_capacity())
                .for_each(|host| host.extract(document, &mut Trace::off()))
        };
        rayon::join(|| trace.nested(|trace| first.extract(document, trace)), extract_others);
    }
    hosts.par_iter_mut().with_max_len(4).for_each(Host::reattach);
    tell(trace, document, &hosts, None, Stage::Reattach);

    let mut parts: Vec<Vec<&ExtractedRegion>> =
        merges.iter().map(|merge| Vec::with_capacity(merge.members.len())).collect();
    hosts.iter().flat_map(|host| &host.parts).for_each(|part| parts[part.merge].push(part));
    let frames_of = |sources: &mut Sources, merge| SharedFrames::of(rules.document, merge, sources);
    let frames: Vec<_> = merges.par_iter().map_init(|| Sources::new(rules.document), frames_of).collect();
    let begin = |(index, (merge, parts))| SharedFunction::new(document, rules, index, merge, parts, &frames[index]);
    let mut shared: Vec<_> = merges.iter().zip(parts).enumerate().map(begin).collect();
    let phases: [(PhaseFn, _); _] = [
        (body::build, Stage::Build),
        (body::replace_arguments, Stage::Arguments),
        (shared::merge_exit_phis, Stage::ExitPhis),
        (return_outputs, Stage::Outputs),
    ];
    for (phase, stage) in phases {
        shared.par_iter_mut().with_max_len(4).for_each(|shared| phase(shared, document));
        tell(trace, document, &hosts, shared.first(), stage);
    }

    let scene = shared.first().filter(|_| trace.is_recording()).map(|shared| narration::last_words(document, shared));
    let (functions, recipes): (Vec<_>, Vec<_>) = shared.into_par_iter().map(SharedFunction::finish).unzip();
    hosts.par_iter_mut().with_max_len(4).for_each(|host| calls::replace(host, document, &functions, &recipes));
    let made: Vec<_> = functions.into_iter().map(|function| document.add_function(function)).collect();
    for host in hosts {
        document.set_function(host.global, host.function);
        glue::declare(document, host.declarations);
    }
    drop_stale_norecurse(document, rules, merges);
    if let Some(scene) = scene {
        trace.record(|| scene(document, made[0]));
    }
    made
}

fn return_outputs(shared: &mut SharedFunction, document: &Document) {
    match shared.merge.convention {
        Convention::Memory { pointers, selector } => memory::store_outputs(shared, document, pointers, selector),
        Convention::Registers(_) => registers::return_outputs(shared, document),
    }
}

fn drop_stale_norecurse(document: &mut Document, rules: &Legality, merges: &[Merge]) {
    let may_be_reentered = |merge: &&Merge| {
        let first = &merge.members[0];
        rules.document.function(first.host).is_ok_and(|host| rules.may_be_reentered(host, &first.insts))
    };
    let hosts = merges.iter().filter(may_be_reentered).flat_map(|merge| &merge.members).map(|member| member.host);
    drop_norecurse(document, rules, hosts);
}

/// Takes `norecurse` from `hosts` and from all that lead to them, since they now share a function that may be entered again.
pub fn drop_norecurse(document: &mut Document, rules: &Legality, hosts: impl IntoIterator<Item = Global>) {
    let (pool, norecurse) = (&rules.document.pool, rules.document.pool.keyword_attr("norecurse"));
    for global in rules.stale_norecurse(hosts) {
        let mut function = document.take_function(global);
        function.header.attrs =
            pool.attrs_of(pool[function.header.attrs].iter().copied().filter(|&attr| attr != norecurse));
        document.set_function(global, function);
    }
}

/// The functions that give up regions, in module order, each a copy.
fn hosts<'a>(rules: &Legality, merges: &'a [Merge]) -> Vec<Host<'a>> {
    let mut regions = FxHashMap::<Global, Vec<_>>::default();
    for (index, merge) in merges.iter().enumerate() {
        for (member, occurrence) in merge.members.iter().enumerate() {
            regions.entry(occurrence.host).or_default().push(MemberId { merge: index, member });
        }
    }
    let mut regions: Vec<_> = regions.into_iter().collect();
    regions.sort_unstable_by_key(|&(global, _)| global);
    regions.into_par_iter().with_max_len(4).map(|(global, regions)| Host::new(rules, global, merges, regions)).collect()
}
