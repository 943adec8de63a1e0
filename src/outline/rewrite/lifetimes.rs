//! The ends of lifetimes in a region. They cannot move into the shared function, so they are repeated after its call.
//! Without them, locals that shared a stack slot would each need their own.

use rustc_hash::FxHashSet;

use crate::analysis::{Marker, marker, strip_casts};
use crate::extract::{Region, glue};
use crate::ir::{Block, Function, Inst, InstData, Op, Origin, Position, Value};
use crate::syntax::Document;

/// A local whose lifetime ends in a region.
pub(super) struct LifetimeEnd {
    pub local: Value,
    marker: InstData,
    /// The exits at which it has surely ended, unless that holds for all of them.
    only_at: Option<Vec<Block>>,
}

impl LifetimeEnd {
    pub fn all_in(function: &Function, region: &Region) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let end = |inst: Inst| {
            let (_, local) =
                event(function, inst).filter(|&(kind, local)| kind == Marker::End && seen.insert(local))?;
            local.inst().filter(|&it| matches!(function[it].op, Op::Alloca { .. }))?;
            let mut alive_at = exits_while_alive(function, region, local, true);
            // Where it lives on some paths only, the others need no end.
            if !alive_at.is_empty()
                && entered_alive(function, local, |_, _| false).is_some_and(|it| !it.contains(&region.header))
            {
                alive_at = exits_while_alive(function, region, local, false);
            }
            let others = || region.exits(function).into_iter().filter(|exit| !alive_at.contains(exit)).collect();
            let marker = InstData { origin: Origin::derived(function[inst].origin), ..function[inst].clone() };
            Some(Self { local, marker, only_at: (!alive_at.is_empty()).then(others) })
        };
        region.insts(function).filter_map(end).collect()
    }

    /// Repeats the marker after the call in `block`, or else in those of its exits where no other edge brings it alive.
    pub fn repeat(self, document: &Document, function: &mut Function, block: Block) {
        let places: Vec<_> = match self.only_at {
            None => function.terminator(block).into_iter().collect(),
            Some(mut exits) => {
                let is_own = |exit: &Block| function.predecessors(*exit).all(|from| from == block);
                if !exits.iter().all(is_own) {
                    let alive_at = entered_alive(function, self.local, |from, to| from == block && exits.contains(&to));
                    exits.retain(|exit| is_own(exit) || alive_at.as_ref().is_some_and(|it| !it.contains(exit)));
                }
                exits.into_iter().filter_map(|exit| function.first_non_phi(exit)).collect()
            }
        };
        for place in places.into_iter().map(Position::Before) {
            let (mut marker, index) = (self.marker.clone(), self.marker.operands.len() - 2);
            let ty = function.type_of(marker.operands[index]);
            marker.operands[index] = glue::cast(document, function, place, self.local, ty);
            function.insert(place, marker);
        }
    }
}

/// What `inst` marks, and for which object.
fn event(function: &Function, inst: Inst) -> Option<(Marker, Value)> {
    marker(function.pool(), &function[inst]).map(|(kind, pointer)| (kind, strip_casts(function, pointer)))
}

fn last_event(function: &Function, block: Block, local: Value) -> Option<Marker> {
    let events = function.insts(block).filter_map(|inst| event(function, inst));
    events.filter(|&(_, object)| object == local).last().map(|(kind, _)| kind)
}

/// The blocks that a start of `local` leads to without passing an end, or an edge on which it `has_ended`. None unless all its
/// starts are known.
fn entered_alive(
    function: &Function,
    local: Value,
    has_ended: impl Fn(Block, Block) -> bool,
) -> Option<FxHashSet<Block>> {
    let is_start = |inst: &Inst| event(function, *inst) == Some((Marker::Start, local));
    let is_alias =
        |inst: Inst| strip_casts(function, inst.into()) == local && function.users(inst).any(|it| is_start(&it));
    let mut open: Vec<_> = function.users(local).filter(is_start).map(|inst| function.block_of(inst)).collect();
    if open.is_empty() || function.users(local).any(is_alias) {
        return None;
    }
    let mut reached = FxHashSet::default();
    while let Some(block) = open.pop() {
        if last_event(function, block, local) != Some(Marker::End) {
            open.extend(function.successors(block).filter(|&next| !has_ended(block, next) && reached.insert(next)));
        }
    }
    Some(reached)
}

/// The exits that a start of `local` leads to without passing an end, or the header if it `may_enter_alive`.
fn exits_while_alive(function: &Function, region: &Region, local: Value, may_enter_alive: bool) -> FxHashSet<Block> {
    let last_event = |block| last_event(function, block, local);
    let starting = region.blocks.iter().copied().filter(|&block| last_event(block) == Some(Marker::Start));
    let mut open: Vec<_> = starting.chain(may_enter_alive.then_some(region.header)).collect();
    let mut reached = FxHashSet::default();
    while let Some(block) = open.pop() {
        if region.contains(block) && last_event(block) != Some(Marker::End) {
            open.extend(function.successors(block).filter(|&next| reached.insert(next)));
        }
    }
    reached.retain(|&block| !region.contains(block));
    reached
}
