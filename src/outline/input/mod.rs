//! What a policy is given: the module, the user's options and overrides, and where to report progress.

mod choices;
mod context;
mod options;
mod progress;

pub use self::choices::{Choice, Choices, GroupKey, MemberKey, Overrides};
pub(super) use self::context::Context;
pub use self::options::{Costs, Explained, Options, Policy};
pub use self::progress::{Cancelled, Progress};
