//! Code that repeats: tokens, repeats, groups, and the first mismatch of two ranges.
//!
//! A [`Sequence`] lays a module's instructions end to end and gives each a token. `Suffixes` finds the token strings
//! that repeat, and a [`Matcher`] splits the occurrences of one into [`Group`]s with the same data flow.
//!
//! ```
//! use irx_tui::similar::{LlvmTokens, Matching, Sequence, groups};
//! use irx_tui::syntax::Document;
//!
//! let body = "(i32 %n) {\n  %a = add i32 %n, 1\n  %b = mul i32 %a, %n\n  ret i32 %b\n}\n";
//! let document = Document::open(format!("define i32 @f{body}define i32 @g{body}").into());
//! let sequence = Sequence::new(&document, &LlvmTokens::new(&document, Matching::default()));
//! let groups = groups(&sequence);
//! assert_eq!((groups.len(), groups[0].len, groups[0].starts.len()), (1, 2, 2));
//! ```

pub(crate) mod body;
mod candidate;
mod group;
mod llvm;
pub(crate) mod matcher;
pub(crate) mod mismatch;
pub(crate) mod numbers;
mod sequence;
mod suffixes;
mod token;
mod whereabouts;

pub(crate) use body::{Body, Window};
pub use candidate::{Candidate, Group};
pub use group::groups;
pub(crate) use group::heads;
pub use llvm::{LlvmTokens, Matching};
pub(crate) use matcher::{Alignment, Matcher};
pub(crate) use mismatch::{Difference, Mismatch, first_mismatch};
pub(crate) use numbers::Numbers;
pub use sequence::Sequence;
pub(crate) use suffixes::Suffixes;
pub(crate) use token::{Feature, Illegal, Key, Tokens};
pub(crate) use whereabouts::Whereabouts;
