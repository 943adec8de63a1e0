//! Where in the source a group of repeated code comes from, and how many bytes each such place costs.
//!
//! Debug info gives each instruction a stack of frames: its own line, then each call that it was inlined at. If most
//! members of a group lie mostly in one source function, and each in another copy of it, that function is the origin.
//! Of several such functions the outermost is taken, since one change there removes the whole repeat:
//!
//! ```text
//! member 1   parse  > Vec::push > RawVec::grow
//! member 2   render > Vec::push > RawVec::grow      origin: Vec::push, inlined 2 times
//! ```
//!
//! Otherwise the lines decide: they may expand one macro, be the very same lines, or just be alike. Without debug info,
//! the names of the members' functions and blocks have to do.

mod by_debug_info;
mod by_names;
mod finder;
mod macros;
mod majority;
mod origin;
mod source_texts;
mod totals;

pub use self::finder::origin_of;
pub use self::origin::{OriginKind, SourceOrigin};
pub use self::source_texts::SourceTexts;
pub use self::totals::{OriginTotal, Share, Totals};
