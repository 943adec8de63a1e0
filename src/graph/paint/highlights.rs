//! What stands out in a picture.

use crate::ir::{Block, Inst};
use crate::pair::diff::Change;

/// What stands out in a picture.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Highlights<'a> {
    /// Its edges are lit too.
    pub cursor: Option<Block>,
    pub marked: &'a [Block],
    pub changed: &'a [Block],
    /// Each of these boxes has the sign of its change.
    pub changes: &'a [(Block, Change)],
    pub faulty: &'a [Block],
    pub faulty_edges: &'a [(Block, Block)],
    /// These are lit in detailed boxes.
    pub insts: &'a [Inst],
}
