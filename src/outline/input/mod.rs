//! What a policy is given: the module, the user's options and choices, and where to report progress.

mod choices;
mod context;
mod exclusions;
mod identical;
mod keys;
mod options;
mod progress;

pub use self::choices::{Choice, Choices, GroupChoice, Overrides};
pub(crate) use self::context::Context;
pub(crate) use self::exclusions::ExcludedCode;
pub use self::exclusions::{Exclusion, ExclusionKind};
pub use self::keys::{GroupKey, MemberKey};
pub use self::options::{Costs, Explained, Options, Policy, Slowdown};
pub use self::progress::{Cancelled, Progress};
