//! Sharing out work whose items differ widely in size, as functions do.

use std::cmp::Reverse;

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
