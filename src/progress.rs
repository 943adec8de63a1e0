//! Watching a search, and stopping it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

/// The observer hears of every so many parts.
const STRIDE: usize = 256;

type Observer<'a> = dyn Fn(&str) -> Result<(), Cancelled> + Sync + 'a;

/// Tells an observer how far a search has come. By default there is none.
#[derive(Default)]
pub struct Progress<'a> {
    observer: Option<Box<Observer<'a>>>,
    stage: Mutex<Stage>,
    done: AtomicUsize,
}

#[derive(Clone, Copy, Default)]
struct Stage {
    name: &'static str,
    total: usize,
}

/// The search was told to stop.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("the search was cancelled")]
pub struct Cancelled;

impl<'a> Progress<'a> {
    /// Reports to `observer` in a few words, from any thread. Its error ends the search.
    pub fn observed(observer: impl Fn(&str) -> Result<(), Cancelled> + Sync + 'a) -> Self {
        Self { observer: Some(Box::new(observer)), ..Self::default() }
    }

    /// Reports the start of a stage with `total` parts, or 0 if that is not known.
    pub fn begin(&self, stage: &'static str, total: usize) -> Result<(), Cancelled> {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = Stage { name: stage, total };
        self.done.store(0, Relaxed);
        self.observer.as_ref().map_or(Ok(()), |observer| observer(stage))
    }

    /// Reports that more parts are done.
    pub fn advance(&self, parts: usize) -> Result<(), Cancelled> {
        let Some(observer) = &self.observer else { return Ok(()) };
        let before = self.done.fetch_add(parts, Relaxed);
        if before / STRIDE == (before + parts) / STRIDE {
            return Ok(());
        }
        let Stage { name: stage, total } = *self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        match ((before + parts).min(total) * 100).checked_div(total) {
            Some(percent) => observer(&format!("{stage}, {percent}%")),
            None => observer(stage),
        }
    }
}
