//! What a policy is given: the module, and the user's options and choices.

mod choices;
mod context;
mod exclusions;
mod identical;
mod keys;
mod options;

pub use self::choices::{Choice, Choices, Exclusion, ExclusionKind, GroupChoice, Overrides};
pub(crate) use self::context::Context;
pub(crate) use self::exclusions::{ExcludedBy, ExcludedCode};
pub use self::keys::{GroupKey, MemberKey};
pub use self::options::{Costs, Explained, Options, Policy, Slowdown};
