//! Lifetime markers. They must stand in the function that owns the alloca.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Departure, Done, Extraction, Region};
use crate::analysis::{Marker, marker, strip_casts};
use crate::ir::{Block, Function, Inst, Name, Op, Position};
use crate::syntax::Document;

/// The users of an alloca, sorted.
#[derive(Default)]
pub(super) struct Markers {
    pub starts: Vec<Inst>,
    pub ends: Vec<Inst>,
    /// Casts that serve markers alone, as typed pointers need them.
    pub casts: Vec<Inst>,
    pub other_users: Vec<Inst>,
}

pub(super) fn markers_of(function: &Function, alloca: Inst) -> Markers {
    let kind = |inst: Inst| marker(function.pool(), &function[inst]).map(|(kind, _)| kind);
    let mut found = Markers::default();
    let mut open = vec![alloca];
    while let Some(pointer) = open.pop() {
        for user in function.users(pointer) {
            match kind(user) {
                Some(Marker::Start) => found.starts.push(user),
                Some(Marker::End) => found.ends.push(user),
                None if strip_casts(function, user.into()) == alloca.into() => {
                    let mut users = function.users(user).peekable();
                    let serves_markers = users.peek().is_some() && users.all(|user| kind(user).is_some());
                    if serves_markers { &mut found.casts } else { &mut found.other_users }.push(user);
                    open.push(user);
                }
                None => found.other_users.push(user),
            }
        }
    }
    found
}

/// Erases the region's markers on objects that stay behind, and brings in the ends of those that move.
pub(super) fn move_markers(extraction: &mut Extraction, document: &Document) -> Done {
    let Extraction { parent, region, sunk, restarts, departures, .. } = extraction;
    let moving: FxHashSet<_> = sunk.iter().map(|sunk| sunk.alloca).collect();
    let on_staying_object = |inst: Inst| {
        let (kind, pointer) = marker(&document.pool, &parent[inst])?;
        let object = strip_casts(parent, pointer).inst()?;
        (matches!(parent[object].op, Op::Alloca { .. }) && !moving.contains(&object)).then_some((inst, kind, object))
    };
    let found: Vec<_> = region.insts(parent).filter_map(on_staying_object).collect();
    let mut erased: Vec<_> = found.iter().map(|&(inst, ..)| inst).collect();
    let mut seen = FxHashSet::default();
    for &(start, _, object) in found.iter().filter(|&&(_, kind, object)| kind == Marker::Start && seen.insert(object)) {
        let markers = markers_of(parent, object);
        if may_live_on_entry(parent, region, &markers) {
            // A start before the call would wipe it. Without any markers, it lives as long as its function.
            erased.extend(markers.starts.iter().chain(&markers.ends).filter(|&&inst| !region.holds(parent, inst)));
            departures.push(Departure::LiveOnEntry(object));
        } else {
            restarts.push((parent[start].clone(), object));
        }
    }
    erased.iter().for_each(|&inst| parent.remove(inst));
    let restarted = restarts.iter().map(|&(_, object)| object).collect();
    Done::MovedMarkers { erased: erased.len(), restarted, hoisted: hoist_ends(extraction) }
}

/// Whether some path comes to the header from a start, without passing an end.
fn may_live_on_entry(function: &Function, region: &Region, markers: &Markers) -> bool {
    let kinds = [(&markers.starts, Marker::Start), (&markers.ends, Marker::End)];
    let kinds: FxHashMap<_, _> =
        kinds.into_iter().flat_map(|(insts, kind)| insts.iter().map(move |&inst| (inst, kind))).collect();
    let marked: FxHashSet<_> = kinds.keys().map(|&inst| function.block_of(inst)).collect();
    let mut open: Vec<_> = function.predecessors(region.header).filter(|&from| !region.contains(from)).collect();
    let mut seen: FxHashSet<_> = open.iter().copied().collect();
    while let Some(block) = open.pop() {
        if !marked.contains(&block) {
            open.extend(function.predecessors(block).filter(|&from| seen.insert(from)));
        } else if function.insts(block).filter_map(|inst| kinds.get(&inst)).last() == Some(&Marker::Start) {
            return true;
        }
    }
    false
}

/// Moves the ends that are outside to the one block that leaves the region. If that block may also go on inside,
/// they wait for the exit's stub.
fn hoist_ends(extraction: &mut Extraction) -> usize {
    let Extraction { parent, region, sunk, exits, departures, .. } = extraction;
    let count = sunk.iter().filter(|sunk| sunk.end.is_some()).count();
    let Some(exit) = exits.first_mut().filter(|_| count > 0) else { return 0 };
    let leaving: FxHashSet<Block> = parent.predecessors(*exit).filter(|&from| region.contains(from)).collect();
    let last = match leaving.iter().next() {
        Some(&only) if leaving.len() == 1 => only,
        _ => {
            let top = parent.insts_and_records(*exit).next().expect("a block is never empty");
            let (emptied, body) = (*exit, parent.split_block(top, Name::None));
            parent.redirect_edges(emptied, body, |from| !region.contains(from));
            region.push(emptied);
            *exit = body;
            emptied
        }
    };
    match parent.terminator(last).filter(|&branch| parent[branch].targets().all(|to| to == *exit)) {
        Some(branch) => {
            let ends = sunk.iter_mut().filter_map(|sunk| sunk.end.take());
            ends.for_each(|end| parent.move_to(end, Position::Before(branch)));
        }
        None => departures.push(Departure::EndsEarly(last)),
    }
    count
}
