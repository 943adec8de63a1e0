//! Sharing out work whose items differ widely in size, as functions do.

use std::cmp::Reverse;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// An item with this small a share of the work keeps its place, since neighbours in the file are neighbours in memory.
const SMALL_SHARE: usize = 128;

/// The items for all threads. The large ones start first, so that no thread is left alone with one at the end.
pub fn largest_first<T: Send>(
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> usize,
) -> impl ParallelIterator<Item = T> {
    let mut items = Vec::from_iter(items);
    let small = items.iter().map(&size).sum::<usize>() / SMALL_SHARE;
    items.sort_by_key(|item| Reverse(size(item).max(small)));
    items.into_iter().par_bridge()
}

/// One `T` for each thread, such as a cache that threads need not wait for.
pub(crate) struct PerThread<T>(Vec<Mutex<T>>);

impl<T: Default> PerThread<T> {
    /// One `T` that all threads take turns at. This starts no threads.
    pub fn single() -> Self {
        Self(vec![Mutex::default()])
    }

    pub fn as_many_as<U>(other: &PerThread<U>) -> Self {
        Self(other.0.iter().map(|_| Mutex::default()).collect())
    }

    pub fn for_all_threads() -> Self {
        Self((0..=rayon::current_num_threads()).map(|_| Mutex::default()).collect())
    }

    /// That of the calling thread.
    #[inline]
    pub fn get(&self) -> MutexGuard<'_, T> {
        let thread = rayon::current_thread_index().map_or(0, |index| index + 1);
        self.0[thread.min(self.0.len() - 1)].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> std::fmt::Debug for PerThread<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("PerThread")
    }
}
