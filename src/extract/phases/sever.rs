//! The phases that give a region one edge in, and one phi edge to each exit.

use rustc_hash::FxHashMap;

use crate::extract::done::Done;
use crate::extract::extraction::Extraction;
use crate::ir::{Block, Function, Inst, InstData, Op, Position, Value};
use crate::syntax::Document;

/// Leaves each `ret` in the parent, so that returning is an exit like any other.
pub(super) fn split_returns(extraction: &mut Extraction, _: &Document) -> Done {
    let Extraction { parent, region, .. } = extraction;
    let split = |&block: &Block| {
        let ret = parent.terminator(block).filter(|&inst| parent[inst].op == Op::Ret)?;
        Some(parent.split_block(ret, parent.derived_name(block, ".ret")))
    };
    Done::SplitReturns(region.blocks.iter().filter_map(split).collect())
}

/// Leaves the choice between several ways in to the parent.
pub(super) fn sever_header(extraction: &mut Extraction, _: &Document) -> Done {
    let Extraction { parent, region, .. } = extraction;
    let old = region.header;
    let phis: Vec<_> = parent.phis(old).collect();
    let ways_in = phis.first().map_or(0, |&phi| parent[phi].incoming().filter(|edge| !region.contains(edge.1)).count());
    let first = parent.first_non_phi(old).filter(|_| ways_in > 1 || parent.entry() == Some(old));
    let Some(first) = first else { return Done::SeveredHeader { old, ways_in, twins: Vec::new() } };

    let new = parent.split_block(parent.with_records_above(first), parent.derived_name(old, ".split"));
    region.replace_header(new);
    let mut twins = Vec::new();
    if parent.predecessors(old).any(|from| region.contains(from)) {
        parent.redirect_edges(old, new, |from| region.contains(from));
        for &phi in &phis {
            let twin = parent.insert(Position::Start(new), twin_of(parent, phi, []));
            parent.replace_uses(phi, twin, |_, _| true);
            let inner = take_edges(parent, phi, |from| region.contains(from));
            let edges = std::iter::once((phi.into(), old)).chain(inner);
            parent.edit(twin, |data| data.operands = InstData::phi(data.ty, edges).operands);
            twins.push(twin);
        }
    }
    Done::SeveredHeader { old, ways_in, twins }
}

/// Exits are numbered before their phis are severed, so that phis have no say in the codes.
pub(super) fn number_exits(extraction: &mut Extraction, _: &Document) -> Done {
    extraction.exits = extraction.region.exits(&extraction.parent);
    Done::NumberedExits
}

/// Takes the choice between several ways to one exit into the region.
pub(super) fn sever_exits(extraction: &mut Extraction, _: &Document) -> Done {
    let Extraction { parent, region, exits, settings, .. } = extraction;
    let mut made = Vec::new();
    let mut edges = FxHashMap::<Block, usize>::default();
    region.blocks.iter().flat_map(|&block| parent.successors(block)).for_each(|to| *edges.entry(to).or_default() += 1);
    for &exit in exits.iter().filter(|exit| edges[exit] > 1) {
        let inner_edges = |parent: &Function, phi: Inst| -> Vec<_> {
            parent[phi].incoming().filter(|edge| region.contains(edge.1)).collect()
        };
        let spared = |parent: &Function, phi: Inst| {
            parent[phi].uniform_incoming(|from| region.contains(from)).filter(|_| settings.spares_uniform_phis)
        };
        let phis: Vec<_> = parent.phis(exit).collect();
        if phis.iter().all(|&phi| spared(parent, phi).is_some()) {
            continue;
        }
        let origin = parent[exit].origin;
        let split = parent.add_block(parent.derived_name(exit, ".split"), origin.derived(), Some(exit));
        parent.redirect_edges(exit, split, |from| region.contains(from));
        for phi in phis {
            let twin = spared(parent, phi).unwrap_or_else(|| {
                parent.insert(Position::End(split), twin_of(parent, phi, inner_edges(parent, phi))).into()
            });
            take_edges(parent, phi, |from| region.contains(from));
            parent.edit(phi, |data| data.operands.extend([twin, split.into()]));
        }
        parent.insert(Position::End(split), InstData::jump(exit).derived_from(origin));
        region.push(split);
        made.push(split);
    }
    Done::SeveredExits(made)
}

fn twin_of(function: &Function, phi: Inst, edges: impl IntoIterator<Item = (Value, Block)>) -> InstData {
    InstData::phi(function[phi].ty, edges).named(function.derived_name(phi, ".ce")).derived_from(function[phi].origin)
}

/// Removes the edges from `chosen` blocks as LLVM does: from last to first, filling each gap with the last edge.
fn take_edges(function: &mut Function, phi: Inst, chosen: impl Fn(Block) -> bool) -> Vec<(Value, Block)> {
    let mut kept: Vec<_> = function[phi].incoming().collect();
    let mut taken = Vec::new();
    for index in (0..kept.len()).rev() {
        if chosen(kept[index].1) {
            taken.push(kept.swap_remove(index));
        }
    }
    function.edit(phi, |data| data.operands = InstData::phi(data.ty, kept).operands);
    taken
}
