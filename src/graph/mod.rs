//! Pictures of a function's control flow on a grid of characters.
//!
//! A [`Drawing`] is laid out once, in time close to linear in the number of edges, and holds only rectangles and
//! paths. Any part of it is then painted into a `Canvas`, whose cells have roles in place of colours.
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

mod builder;
mod cases;
mod contents;
mod dot;
mod drawing;
mod focus;
pub(crate) mod geometry;
mod layout;
mod listing;
mod model;
mod notes;
mod options;
pub(crate) mod paint;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub(crate) use builder::{foldable, outermost_loops};
pub(crate) use cases::{Case, cases_of};
pub(crate) use dot::dot;
pub use drawing::Drawing;
pub(crate) use focus::{blocks_of_case, neighbourhood};
pub(crate) use geometry::{Direction, Point, Rect, Size};
pub use options::{Boxes, Charset, Frequency, Options, View};
pub(crate) use paint::{Highlights, Role, Run};
pub(crate) use text::shorten;
