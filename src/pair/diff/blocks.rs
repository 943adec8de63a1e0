//! What happened to whole blocks, for the boxes of a graph.

use std::collections::BTreeMap;

use super::alignment::Change;
use super::rows::{Place, Row};
use crate::ir::Block;
use crate::pair::sides::Side;
use crate::syntax::Global;

/// For each function that these rows show on one side, what happened to those of its blocks that are not the same.
///
/// A block has moved if any of its code is in another function on the other side, or it holds the call of that
/// function. Otherwise it goes by its label, or is edited if a line was added to it, removed or changed.
pub fn block_changes(rows: &[Row], side: Side) -> BTreeMap<Global, BTreeMap<Block, Change>> {
    let mut functions = BTreeMap::<_, BTreeMap<_, _>>::new();
    // The block that a line which only the other side has would be in, if that block is on this side too.
    let mut current = None::<Place>;
    for row in rows {
        let own = row.cells[side].as_ref().map(|cell| cell.place);
        let is_label = row.latest().1.place.inst.is_none();
        if let (Some(caller), Some(callee)) = (current, own)
            && callee.depth > caller.depth
        {
            functions.entry(caller.global).or_default().extend(caller.block.map(|block| (block, Change::Moved)));
        }
        current = own.or(current.filter(|_| !is_label));
        let Some(place) = current else { continue };
        let blocks = functions.entry(place.global).or_default();
        let (Some(block), Some(change)) = (place.block, row.change) else { continue };
        if row.changes_function() && !is_label {
            blocks.insert(block, Change::Moved);
        } else {
            blocks.entry(block).or_insert(if is_label { change } else { Change::Edited });
        }
    }
    functions
}
