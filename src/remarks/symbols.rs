//! The symbols in remarks, as a reader and as debug info name them.

use crate::syntax::{abbreviate, demangle, unqualified};

/// A longer name would bury the rest of a message.
const LONGEST_NAME: usize = 48;

/// A symbol as its source spells it, in short if that is long.
pub fn short_name(symbol: &str) -> String {
    abbreviate(&demangle(symbol), LONGEST_NAME)
}

/// `text` with the [`short_name`] of each symbol of C++ or Rust.
pub(super) fn with_short_names(text: &str) -> String {
    let ends_symbol = |it: char| !(it.is_ascii_alphanumeric() || "_$.".contains(it));
    let mut readable = String::with_capacity(text.len());
    for piece in text.split_inclusive(ends_symbol) {
        let word = piece.trim_end_matches(ends_symbol).trim_end_matches('.');
        if word.starts_with("_Z") || word.starts_with("_R") {
            readable.extend([&short_name(word), &piece[word.len()..]]);
        } else {
            readable.push_str(piece);
        }
    }
    readable
}

/// What a symbol has in common with the name that line tables give to its function: `push` for `ring<int>::push<bool>`.
/// The tables leave out the scopes, and spell template arguments in another way.
pub(super) fn unqualified_name(symbol_or_name: &str) -> String {
    unqualified(&demangle(symbol_or_name))
}
