//! Facts about functions, and the verifier.

mod cfg;
mod dominators;
mod effects;
mod frequency;
mod funclets;
mod loops;
mod module_flags;
mod sources;
mod verify;

pub use crate::trace::check;
pub use cfg::Cfg;
pub(crate) use cfg::reached;
pub use dominators::Dominators;
pub(crate) use effects::with_alignment;
pub use effects::{Marker, call_has_attr, callee_header, marker, strip_casts};
pub use frequency::{Frequencies, entry_count};
pub use funclets::{Funclet, Funclets};
pub use loops::{Loop, Loops};
pub(crate) use module_flags::module_flags;
pub use sources::{SourcePlace, Sources};
pub(crate) use verify::is_valid;
pub use verify::{Problem, Site, verify, verify_function, verify_module, verify_parsed};
