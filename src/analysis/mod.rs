//! Facts about functions, and the verifier.

pub(crate) mod cfg;
pub(crate) mod dominators;
mod effects;
pub(crate) mod frequency;
mod funclets;
mod loops;
mod module_flags;
mod post_dominators;
pub(crate) mod sources;
mod verify;

pub(crate) use cfg::{Cfg, reached};
pub(crate) use dominators::Dominators;
pub(crate) use effects::{Marker, call_has_attr, callee_header, marker, strip_casts, with_alignment};
pub(crate) use effects::{declares_scopes, is_hint, only_reads, stated_alignment};
pub(crate) use frequency::{Frequencies, branch_weights, entry_count};
pub(crate) use funclets::{Funclet, Funclets, has_funclets};
pub(crate) use loops::{Loop, Loops};
pub(crate) use module_flags::module_flags;
pub(crate) use post_dominators::PostDominators;
pub(crate) use sources::{Frame, KnownSources, SourceFunction, SourcePlace, Sources, file_name};
pub use verify::verify_module;
pub(crate) use verify::{Problem, Site, is_valid, verify, verify_flow, verify_function, verify_parsed};
