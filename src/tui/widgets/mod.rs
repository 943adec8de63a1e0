//! The parts that the screens are made of.

mod buffer;
mod code;
mod cursor;
mod focus;
mod graph;
pub mod pair;
mod text;

pub use buffer::{REACH, TextBuffer, TextPosition};
pub use code::{CodePane, Gutter, Lights, matches};
pub use cursor::{Cursor, ListRow, distance};
pub use focus::Panes;
pub use graph::GraphPane;
pub use text::TextPane;
