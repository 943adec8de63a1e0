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
            let alive_at = exits_while_alive(function, region, local);
            let others = || region.exits(function).into_iter().filter(|exit| !alive_at.contains(exit)).collect();
            let marker = InstData { origin: Origin::derived(function[inst].origin), ..function[inst].clone() };
            Some(Self { local, marker, only_at: (!alive_at.is_empty()).then(others) })
        };
        region.insts(function).filter_map(end).collect()
    }

    /// Repeats the marker after the call in `block`, or else in those of its exits that nothing else leads to.
    pub fn repeat(self, document: &Document, function: &mut Function, block: Block) {
        let is_own = |exit: &Block| function.predecessors(*exit).all(|from| from == block);
        let places: Vec<_> = match self.only_at {
            None => function.terminator(block).into_iter().collect(),
            Some(exits) => exits.into_iter().filter(is_own).filter_map(|exit| function.first_non_phi(exit)).collect(),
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

/// The exits that the header or a start of `local` leads to without passing an end.
fn exits_while_alive(function: &Function, region: &Region, local: Value) -> FxHashSet<Block> {
    let last_event = |block: Block| {
        let events = function.insts(block).filter_map(|inst| event(function, inst));
        events.filter(|&(_, object)| object == local).last().map(|(kind, _)| kind)
    };
    let starting = region.blocks.iter().copied().filter(|&block| last_event(block) == Some(Marker::Start));
    let mut open: Vec<_> = starting.chain([region.header]).collect();
    let mut reached = FxHashSet::default();
    while let Some(block) = open.pop() {
        if region.contains(block) && last_event(block) != Some(Marker::End) {
            open.extend(function.successors(block).filter(|&next| reached.insert(next)));
        }
    }
    reached.retain(|&block| !region.contains(block));
    reached
}
