//! Pictures of a function's control flow on a grid of characters.
//!
//! A [`Drawing`] is laid out once, in time close to linear in the number of edges, and holds only rectangles and
//! paths. Any part of it is then painted into a [`Canvas`], whose cells have roles in place of colours.
//!
//! ```
//! use irx_tui::graph::{Drawing, Options};
//! use irx_tui::syntax::Document;
//!
//! let document = Document::open("define void @f() {\nentry:\n  ret void\n}\n".into());
//! let function = document.function(document.definitions().next().unwrap()).unwrap();
//! let drawing = Drawing::new(&document, function, &Options::default());
//! assert_eq!(drawing.text(), "┌───────┐\n│ entry │\n└─ ret ─┘\n");
//! ```

mod dot;
mod drawing;
mod geometry;
mod layout;
mod listing;
mod model;
mod paint;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub use dot::dot;
pub use drawing::Drawing;
pub use geometry::{Direction, Point, Rect, Size};
pub use model::{foldable, outermost_loops};
pub use paint::{Canvas, Emphasis, Highlights, Role, Run};
pub use text::shorten;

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
