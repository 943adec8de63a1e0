//! A recursive-descent parser for one top-level item at a time.

mod attributes;
mod body;
mod by_pattern;
mod call;
mod constant;
mod excerpt;
mod expression;
mod foreign;
mod groups;
mod instruction;
mod item;
mod local_names;
mod locals;
mod memory;
mod metadata;
mod patterns;
mod spelling;
mod state;
mod types;

pub(super) use self::groups::Groups;
pub(super) use self::patterns::Patterns;
pub use self::state::DEEPEST_NESTING;
pub(super) use self::state::{Context, Mention, Outcome, Parser};
