//! Paths as a user gives and reads them.

use std::path::Path;

use crate::ir::printable;

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path as messages give it: safe to show, and `<stdin>` for `-`.
pub fn display_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { printable(path.as_os_str().as_encoded_bytes()).into() }
}
