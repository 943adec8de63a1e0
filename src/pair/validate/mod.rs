//! Validation.

mod outcome;

pub use self::outcome::{Cause, Discrepancy, Location, Outcome, Validated};
use super::modules::Pair;

/// What has become of each function that changed, in the order of [`Pair::changes`].
pub fn validate(pair: &Pair) -> Vec<Validated> {
    let mismatch = pair.shares_ids().then(|| crate::analysis::check(pair.after()).err());
    let changed = pair.changes().into_iter().filter_map(|changed| changed.before.zip(changed.after));
    let outcome = |before| match &mismatch {
        Some(Some(it)) if pair.before().global_at(it.0.span.start).is_none_or(|global| global == before) => {
            Err(Discrepancy::new(Cause::Behaviour, &it.0.message).at(Location::of(before), None))
        }
        Some(_) => Ok(()),
        None => Err(Discrepancy::new(Cause::Unmatched, "two files are not compared yet")),
    };
    changed.map(|(it, after)| Validated { before: Some(it), after: Some(after), outcome: outcome(it).into() }).collect()
}
