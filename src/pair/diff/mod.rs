//! The one diff: how a function differs between the two modules of a pair.
//!
//! `body` lists the lines of each side, with the callees that `following` chooses laid in after their calls.
//! `matching` finds the same line on both sides, by id or by structure. `alignment` decides what happened to each line,
//! `ranking` does that for a whole pair, and `writer` prints it.

mod alignment;
mod blocks;
mod body;
mod details;
mod following;
mod lines;
mod matching;
mod ranking;
mod rows;
mod shape;
mod wording;
mod words;
mod writer;

pub use self::alignment::{Alignment, Change, Reach};
pub(crate) use self::blocks::block_changes;
pub(crate) use self::lines::{gaps, rows_of_lines};
pub use self::ranking::{Difference, Size, differences};
pub(crate) use self::rows::into_hunks;
pub use self::rows::{Cell, Place, Row};
pub(crate) use self::wording::summary;
pub(crate) use self::words::{differing, ranges, words};
pub use self::writer::patch;
