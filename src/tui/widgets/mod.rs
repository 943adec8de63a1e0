//! The parts that the screens are made of.

mod buffer;
mod code;
mod cursor;
mod focus;
mod graph;
mod text;

pub use buffer::{REACH, TextBuffer};
pub use code::{CodePane, Gutter, Lights, matches};
pub use cursor::{Cursor, distance};
pub use focus::Panes;
pub use graph::{GraphPane, role_of_change};
pub use text::TextPane;
