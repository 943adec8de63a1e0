//! What a policy is given: the module, the user's options and choices, and where to report progress.

mod choices;
mod context;
mod exclusions;
mod keys;
mod options;
mod progress;

pub use self::choices::{Choice, Choices, GroupChoice, Overrides};
pub(super) use self::context::Context;
pub(super) use self::exclusions::ExcludedCode;
pub use self::exclusions::{Exclusion, ExclusionKind};
pub use self::keys::{GroupKey, MemberKey};
pub use self::options::{Costs, Explained, Options, Policy, Slowdown};
pub use self::progress::{Cancelled, Progress};
