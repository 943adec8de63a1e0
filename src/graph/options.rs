//! What to draw, and how.

use crate::ir::Block;

/// What to draw, and how.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub struct Options {
    pub view: View,
    pub boxes: Boxes,
    /// The headers of the loops that are drawn as one box each.
    pub folded: Vec<Block>,
    pub charset: Charset,
    pub frequency: Frequency,
    /// The blocks whose boxes say `cold`.
    pub cold: Vec<Block>,
    /// The only blocks to draw, or none for all. Those that they branch to or from get a box without their edges.
    pub focus: Vec<Block>,
    /// Where a block that has no terminator yet is going to branch to.
    pub pending_exits: Vec<Block>,
}

/// Whether a box says how often its block runs: for each call, or in all if there is a profile.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub enum Frequency {
    #[default]
    Hidden,
    Shown,
}

/// The kind of picture.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum View {
    /// The control-flow graph
    #[default]
    Flow,
    /// The blocks in file order, with arrows in the gutter
    Listing,
    /// The dominator tree
    Dominators,
    /// The loops, each below the loop around it
    Loops,
}

/// What a block's box holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Boxes {
    /// Its name.
    #[default]
    Compact,
    /// Its name. If a compiler made that up, also what the block calls, or else its source line.
    Captioned,
    /// The same, with its phis and the constant that it returns.
    Phis,
    /// Its name and instructions.
    Detailed,
}

/// The characters that lines are made of.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub enum Charset {
    #[default]
    Unicode,
    Ascii,
}

impl Boxes {
    /// The other of the two that a user switches between.
    pub fn switched(self) -> Self {
        if self == Self::Detailed { Self::Captioned } else { Self::Detailed }
    }
}
