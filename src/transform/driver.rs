//! Applies a transformation, validates the result, and drops the parts that fail.
//!
//! Validation names functions, and one function may give code to many parts. So the parts that touch a failed
//! function are applied again, fewer each time, to find by bisection the first that makes it fail. Then all that is left
//! is applied and validated anew, so only a module that has passed as a whole is ever returned.

use super::applied::{Applied, DropReason, Dropped};
use super::interface::Transform;
use crate::progress::{Cancelled, Progress};
use crate::syntax::{Diagnostic, Document, Global};
use crate::trace::{CheckError, Trace, Unproved};

/// Applies all parts of `transform` that are proved right.
///
/// The trace tells of the result. If no part is left, it tells of the last attempt, which shows what went wrong.
pub fn run(transform: &dyn Transform, progress: &Progress, trace: &mut Trace) -> Result<Applied, Cancelled> {
    let hosts = transform.hosts_by_part();
    let (mut parts, mut failed) = (Vec::from_iter(0..hosts.len()), Vec::new());
    let start = trace.clone();
    let mut applied = loop {
        *trace = start.clone();
        let applied = transform.apply(&parts, progress, trace)?;
        if !parts.is_empty() && applied.dropped.len() == parts.len() {
            break applied;
        }
        let faults = faults(&applied.document, trace);
        if faults.is_empty() {
            break applied;
        }
        assert!(!parts.is_empty(), "a transformation without parts changes nothing");
        let culprits = culprits(transform, &hosts, &parts, faults, progress)?;
        parts.retain(|&part| culprits.iter().all(|culprit| culprit.part != part));
        failed.extend(culprits);
        if parts.is_empty() {
            break Applied::new(transform.input().clone());
        }
    };
    applied.dropped.extend(failed);
    applied.dropped.sort_by_key(|dropped| dropped.part);
    Ok(applied)
}

/// Why a transformation does not give all that was asked for.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Failure {
    #[error(transparent)]
    Dropped(Box<DropReason>),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Like [`run`], for a caller that wants all parts or none.
pub fn result_of(transform: &dyn Transform, progress: &Progress, trace: &mut Trace) -> Result<Document, Failure> {
    let Applied { document, dropped, .. } = run(transform, progress, trace)?;
    dropped.into_iter().next().map_or(Ok(document), |first| Err(Failure::Dropped(first.reason.into())))
}

fn faults(document: &Document, trace: &mut Trace) -> Vec<Unproved> {
    trace.check(document).map_or_else(|CheckError(faults)| faults, |()| Vec::new())
}

/// At least one of `parts`, which have given these faults together, and at most one for each fault.
fn culprits(
    transform: &dyn Transform,
    hosts: &[Vec<Global>],
    parts: &[usize],
    found: Vec<Unproved>,
    progress: &Progress,
) -> Result<Vec<Dropped>, Cancelled> {
    let first_fault = |parts: &[usize]| {
        let applied = transform.apply(parts, progress, &mut Trace::off())?;
        Ok(faults(&applied.document, &mut Trace::off()).into_iter().next())
    };
    let mut culprits = Vec::<Dropped>::new();
    for fault in &found {
        let touches = |&part: &usize| fault.function.is_some_and(|function| hosts[part].contains(&function));
        if culprits.iter().any(|culprit| touches(&culprit.part)) {
            continue;
        }
        let suspects: Vec<_> = parts.iter().copied().filter(touches).collect();
        if (1..parts.len()).contains(&suspects.len())
            && let Some(fault) = first_fault(&suspects)?
        {
            culprits.push(bisect(&suspects, fault.diagnostic, first_fault)?);
        }
    }
    // The hosts narrow nothing down if all parts touch the function, or if the fault lies in a new one.
    if culprits.is_empty() {
        culprits.push(bisect(parts, found[0].diagnostic.clone(), first_fault)?);
    }
    Ok(culprits)
}

/// The first of `parts` that fails when it is added to those before it. All of them together give `diagnostic`.
fn bisect(
    parts: &[usize],
    mut diagnostic: Diagnostic,
    first_fault: impl Fn(&[usize]) -> Result<Option<Unproved>, Cancelled>,
) -> Result<Dropped, Cancelled> {
    let (mut passing, mut failing) = (0, parts.len());
    while failing - passing > 1 {
        let middle = passing.midpoint(failing);
        match first_fault(&parts[..middle])? {
            Some(fault) => (failing, diagnostic) = (middle, fault.diagnostic),
            None => passing = middle,
        }
    }
    Ok(Dropped { part: parts[failing - 1], reason: DropReason::FailedCheck(diagnostic) })
}
