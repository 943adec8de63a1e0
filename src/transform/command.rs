//! Command lines as data, before they have a file and are quoted for a shell.

use crate::ir::{Name, unescaped_text};
use crate::syntax::Document;

/// A command that reads a transformation's input.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Command {
    /// What it is for, as in "Extract the region".
    pub purpose: &'static str,
    /// What comes before the name of the file.
    pub program: Program,
    /// What comes after it.
    pub arguments: Vec<String>,
}

/// The start of a [`Command`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Program {
    /// `irx-tui` with this command.
    Batch(&'static str),
    /// `irx-tui` with none.
    Explorer,
    /// `opt` with this pass.
    Opt(&'static str),
    /// `llvm-extract`.
    LlvmExtract,
}

/// A name as LLVM's tools take it, with no escapes. They cannot be told a number.
pub(super) fn raw_name(document: &Document, name: Name) -> Option<String> {
    let Name::Text(symbol) = name else { return None };
    Some(unescaped_text(&document.pool[symbol]))
}
