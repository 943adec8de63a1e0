//! Lifetime markers. They must stand in the function that owns the alloca.

use rustc_hash::FxHashSet;

use crate::analysis::{Marker, marker, strip_casts};
use crate::extract::done::{Departure, Done};
use crate::extract::extraction::{Extraction, Restart};
use crate::extract::glue;
use crate::extract::region::Region;
use crate::ir::{Block, Function, Inst, Name, Op, Origin, Position};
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

/// Gives each marker outside a cast of its own, where it used one of the region's. Through a reload, the code generator
/// could not tell which object it means.
pub(super) fn detach_markers(extraction: &mut Extraction, document: &Document) {
    let Extraction { parent, region, sunk, .. } = extraction;
    let staying_object = |inst: Inst| {
        let object =
            strip_casts(parent, inst.into()).inst().filter(|&object| matches!(parent[object].op, Op::Alloca { .. }))?;
        sunk.iter().all(|sunk| sunk.alloca != object).then_some((inst, object))
    };
    for (cast, object) in region.insts(parent).filter_map(staying_object).collect::<Vec<_>>() {
        for place in parent.uses(cast) {
            if marker(&document.pool, &parent[place.inst]).is_some() && !region.holds(parent, place.inst) {
                let own = glue::cast(document, parent, Position::Before(place.inst), object.into(), parent[cast].ty);
                parent.set_operand(place, own);
            }
        }
    }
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
            restarts.push(Restart { start: parent[start].clone(), alloca: object });
        }
    }
    for &inst in &erased {
        let pointer = marker(&document.pool, &parent[inst]).and_then(|(_, pointer)| pointer.inst());
        parent.remove(inst);
        let is_made_for_it =
            |&cast: &Inst| parent[cast].origin == Origin::New && matches!(parent[cast].op, Op::Cast(_));
        pointer.filter(is_made_for_it).into_iter().for_each(|cast| parent.remove(cast));
    }
    let restarted = restarts.iter().map(|restart| restart.alloca).collect();
    Done::MovedMarkers { erased: erased.len(), restarted, hoisted: hoist_ends(extraction) }
}

/// Whether some path leads from a start into the region, without passing an end.
fn may_live_on_entry(function: &Function, region: &Region, markers: &Markers) -> bool {
    let ends: FxHashSet<_> = markers.ends.iter().copied().collect();
    let ending: FxHashSet<_> = ends.iter().map(|&end| function.block_of(end)).collect();
    let outlives_block = |&&start: &&Inst| {
        let mut rest = std::iter::successors(Some(start), |&inst| function.next(inst));
        !rest.any(|inst| ends.contains(&inst))
    };
    let mut open: Vec<_> =
        markers.starts.iter().filter(outlives_block).map(|&start| function.block_of(start)).collect();
    let mut seen: FxHashSet<_> = open.iter().copied().collect();
    while let Some(block) = open.pop() {
        if !region.contains(block) && function.successors(block).any(|next| next == region.header) {
            return true;
        }
        open.extend(function.successors(block).filter(|next| !ending.contains(next) && seen.insert(*next)));
    }
    false
}

/// Moves the ends that are outside to the one block that leaves the region. If that block may also go on inside, or
/// would have to be taken from another cold region, they wait for the exit's stub.
fn hoist_ends(extraction: &mut Extraction) -> usize {
    let Extraction { parent, region, sunk, exits, departures, settings, .. } = extraction;
    let count = sunk.iter().filter(|sunk| sunk.end.is_some()).count();
    let Some(exit) = exits.first_mut().filter(|_| count > 0) else { return 0 };
    let leaving: FxHashSet<Block> = parent.predecessors(*exit).filter(|&from| region.contains(from)).collect();
    let last = match leaving.iter().next() {
        Some(&only) if leaving.len() == 1 => only,
        _ if settings.cold.as_ref().is_some_and(|cold| cold.siblings.headers.contains(exit)) => return count,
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
