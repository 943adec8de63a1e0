//! Showing on a terminal that work goes on.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::progress::Progress;

/// Work that is done sooner shows no progress.
pub const PATIENCE: Duration = Duration::from_millis(250);

/// Runs `work`, and shows its progress on a terminal if it takes a while.
pub fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (bar, start) = (ProgressBar::new_spinner(), Instant::now());
    if bar.is_hidden() {
        return work(&Progress::default());
    }
    let result = work(&Progress::observed(|stage| {
        if start.elapsed() > PATIENCE {
            bar.set_message(stage.to_owned());
        }
        Ok(())
    }));
    bar.finish_and_clear();
    result
}
