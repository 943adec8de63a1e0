//! A module before and after something: what changed, and whether it still does the same.

mod changes;
mod comparer;
pub mod diff;
mod modules;
mod sides;
mod validate;

pub use self::changes::Changed;
pub use self::modules::Pair;
pub use self::sides::{Side, Sides};
pub use self::validate::{Cause, Discrepancy, Location, Outcome, Validated, validate};
