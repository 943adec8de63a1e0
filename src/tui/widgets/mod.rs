//! The parts that the screens are made of.

mod buffer;
mod code;
mod cursor;
mod focus;
mod graph;
mod text;

pub use buffer::{REACH, TextBuffer};
pub use code::{CodePane, Gutter, Lights};
pub use cursor::{Cursor, distance};
pub use focus::Panes;
pub use graph::GraphPane;
pub use text::TextPane;
