//! Watching and stopping a search from another thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

/// How far a search has come.
#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<(&'static str, usize)>,
    done: AtomicUsize,
    cancelled: AtomicBool,
}

/// The search was told to stop.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("the search was cancelled")]
pub struct Cancelled;

impl Progress {
    /// Makes the search end at its next report.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Reports the start of a stage with `total` parts, or 0 if that is not known.
    pub fn begin(&self, stage: &'static str, total: usize) -> Result<(), Cancelled> {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (stage, total);
        self.done.store(0, Relaxed);
        self.advance(0)
    }

    /// Reports that more parts are done.
    pub fn advance(&self, parts: usize) -> Result<(), Cancelled> {
        self.done.fetch_add(parts, Relaxed);
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}

impl std::fmt::Display for Progress {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (stage, total) = *self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        match (self.done.load(Relaxed).min(total) * 100).checked_div(total) {
            Some(percent) => write!(out, "{stage}, {percent}%"),
            None => write!(out, "{stage}"),
        }
    }
}
