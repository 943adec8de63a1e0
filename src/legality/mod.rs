//! Which code may move to a new function. One set of rules serves extraction and both policies of the outliner.
//!
//! Valid IR is not enough. The input went on to be optimised, compiled, linked, loaded and run, and the result must
//! survive all of that too. Lists of dangers never end, so each rule says what is **allowed**, by the tables in
//! [`facts`](crate::facts), and all else stays where it is, with a [`Reason`].
//!
//! | Question | File |
//! |---|---|
//! | May this function give up code, and may these share it? | `hosts` |
//! | May this instruction change its function? | `instructions`, `tail_calls`, `tail_position`, `ties` |
//! | May this constant become a parameter? | `constants`, `helpers`, `awaiting` |
//! | May this direct call become indirect? | `calls` |
//! | May this type cross a call? | `types` |
//! | May all of this region move, with the phis after it? | `region` |
//! | Was all of that true of code that has moved already? | `moved` |
//! | Which attributes does the new function get, and which do the old ones keep? | `attributes`, `recursion` |
//!
//! A *host* is a function that gives up code.

mod attributes;
mod awaiting;
mod calls;
mod code;
mod constants;
mod frames;
mod helpers;
mod hosts;
mod instructions;
mod moved;
mod reason;
mod recursion;
mod region;
mod rules;
mod summaries;
mod tail_calls;
mod tail_position;
mod ties;
mod types;

pub use self::attributes::Goal;
pub(crate) use self::attributes::of_child as child_attributes;
pub(crate) use self::code::{Code, Transfer, is_swift_error};
pub(crate) use self::constants::{holds_block_address, names_local_symbol, names_symbol};
pub(crate) use self::frames::frame_limit;
pub(crate) use self::hosts::HostClass;
pub use self::reason::{Barrier, Reason};
pub(crate) use self::reason::{Violation, require};
pub(crate) use self::rules::{HostRules, Legality};
pub(crate) use self::summaries::Summaries;
pub(crate) use self::summaries::{HostFacts, TailRole};
pub(crate) use self::tail_position::is_tail_call;
pub(crate) use self::ties::parted_resume;
