//! How a fault of LLVM's is marked, wherever it shows.

use super::rich::Rich;
use super::theme::Role;
use crate::trace::{LlvmError, Severity};
use crate::workspace::names::readable;

/// `!` if the result is invalid or wrong, and `?` if it only might go wrong.
pub fn severity_sign(severity: Severity) -> Rich {
    if severity == Severity::Risk { Rich::new(Role::Warning, "?") } else { Rich::new(Role::Error, "!") }
}

/// The sign, and what LLVM does.
pub fn llvm_error(error: &LlvmError) -> Rich {
    severity_sign(error.severity).text(" ").text(readable(&error.text))
}
