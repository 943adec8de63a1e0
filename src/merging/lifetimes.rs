//! Ends the lifetimes of one function's locals where only the other function goes on.
//!
//! The code generator lets two locals share their memory if no path has both alive. It cannot know that two branches on
//! the flag go the same way, so it sees a path that starts a local in one gap and passes by its end in the next. On that
//! path the local would live on for ever, and the frame would grow by its size:
//!
//! ```text
//! first:    lifetime.start %a
//! both:     br %is_first, %first1, %second1
//! first1:   lifetime.end %a
//! second1:  lifetime.end %a                      added here
//! ```

use std::collections::BTreeMap;

use cranelift_entity::EntitySet;

use super::listing::{SIDES, marked_local};
use super::merged::Merged;
use crate::analysis::{Marker, marker};
use crate::ir::{Block, Inst, InstData, Name, Origin, Position, Use};

/// The markers of one local.
#[derive(Default)]
struct Markers {
    /// The last one in each block.
    last: BTreeMap<Block, Marker>,
    any_end: Option<Inst>,
}

pub fn end_at_forks(merged: &mut Merged) {
    let mut ends = BTreeMap::<(Block, usize), Vec<Inst>>::new();
    for (local, markers) in markers_by_local(merged) {
        let Some(end) = markers.any_end else { continue };
        let alive = SIDES.map(|side| alive_at_ends(merged, side, local, &markers));
        for side in SIDES {
            let stale = alive[1 - side].iter().filter(|&it| !alive[side].contains(it) && merged.fork(it).is_some());
            stale.for_each(|fork| ends.entry((fork, side)).or_default().push(end));
        }
    }
    for ((fork, side), ends) in ends {
        let (target, function) = (merged.successors(side, fork)[0], &mut merged.function);
        let way = function.add_block(Name::None, Origin::New, function.next_block(fork));
        ends.into_iter().for_each(|end| _ = function.insert(Position::End(way), function[end].clone()));
        function.insert(Position::End(way), InstData::jump(target));
        let branch = function.terminator(fork).expect("it branches on the flag");
        function.set_operand(Use { inst: branch, index: 1 + side as u32 }, way);
        merged.origins[way][side] = merged.origins[fork][side];
    }
}

fn markers_by_local(Merged { function, .. }: &Merged) -> BTreeMap<Inst, Markers> {
    let mut all = BTreeMap::<Inst, Markers>::new();
    for inst in function.all_insts() {
        if let Some((local, (marker, _))) = marked_local(function, inst).zip(marker(function.pool(), &function[inst])) {
            let markers = all.entry(local).or_default();
            markers.last.insert(function.block_of(inst), marker);
            markers.any_end = markers.any_end.or((marker == Marker::End).then_some(inst));
        }
    }
    all
}

/// The blocks at whose end the function of this `side` may have `local` alive.
fn alive_at_ends(merged: &Merged, side: usize, local: Inst, markers: &Markers) -> EntitySet<Block> {
    let is_own = |block: Block| merged.sources[local][side].is_some() && merged.origins[block][side].is_some();
    let starts = markers.last.iter().filter(|(block, marker)| **marker == Marker::Start && is_own(**block));
    let (mut alive, mut open) = (EntitySet::new(), Vec::from_iter(starts.map(|(&block, _)| block)));
    while let Some(block) = open.pop() {
        if alive.insert(block) {
            open.extend(merged.successors(side, block).into_iter().filter(|it| !markers.last.contains_key(it)));
        }
    }
    alive
}
