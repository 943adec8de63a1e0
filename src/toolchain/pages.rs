//! The size of memory pages. The allocator asks for huge ones, which make a run on a large module about 15% faster.
//! On a small module they save little, and take 15 MB.

use std::path::Path;

const LARGE_MODULE: u64 = 1 << 20;

pub(crate) fn use_small_pages() {
    allow_huge_pages(false);
}

/// Allows huge pages if the module at `path` is large.
pub(crate) fn fit_pages_to(path: &Path) {
    allow_huge_pages(path.metadata().is_ok_and(|file| file.len() >= LARGE_MODULE));
}

#[cfg(target_os = "linux")]
fn allow_huge_pages(allowed: bool) {
    _ = rustix::thread::disable_transparent_huge_pages(!allowed);
}

#[cfg(not(target_os = "linux"))]
fn allow_huge_pages(_: bool) {}
