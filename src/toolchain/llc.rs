//! The user's `llc`, and what it is given.

use std::ffi::OsString;

use super::llvm::Llvm;
use super::process::{Cancel, Invocation, RunError, Tool};
use crate::analysis::module_flags;
use crate::pair::Sides;
use crate::syntax::{Document, Global, GlobalKind};

/// The user's `llc`.
#[derive(Clone, Debug)]
pub struct Llc(Invocation);

/// Which of the passes that work across functions are in `llc`'s pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct ModulePasses {
    pub machine_outliner: bool,
    /// It addresses variables that are used together from one base.
    pub global_merge: bool,
}

impl Llvm {
    /// Finds `llc`.
    pub fn llc(&self) -> Result<Llc, RunError> {
        self.find(Tool::Llc).map(Llc)
    }
}

impl Llc {
    /// The command with these options, and with those that `document` calls for.
    pub(super) fn with_options(
        &self,
        document: &Document,
        options: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Invocation {
        let is_pic = module_flags(document).any(|flag| flag.name == "PIC Level");
        self.0.clone().with(options).with(is_pic.then_some("-relocation-model=pic"))
    }
}

impl ModulePasses {
    /// Asks `command` what it runs for the target of `document`.
    pub(super) fn of(command: &Invocation, document: &Document, cancel: &Cancel) -> Result<Self, RunError> {
        let listing = command.clone().with(["-debug-pass=Structure"]).succeed(&document.slice(&[]), cancel)?.messages;
        let has = |pass| listing.lines().any(|line| line.trim() == pass);
        Ok(Self { machine_outliner: has("Machine Outliner"), global_merge: has("Merge internal globals") })
    }
}

/// The functions that differ between a document and an edited clone of it.
pub(super) fn changed_functions(before: &Document, after: &Document) -> Sides<Vec<Global>> {
    let differs = |&global: &_| {
        let is_known = !after.is_added(global) || before.lookup(after.name(global)) == Some(global);
        !is_known || before.printed(global) != after.printed(global)
    };
    let new: Vec<_> =
        after.edited().filter(differs).filter(|&global| after.kind(global) == GlobalKind::Definition).collect();
    let is_replaced = |&global: &_| new.binary_search(&global).is_ok() || after.lookup(before.name(global)).is_none();
    let old: Vec<_> = before.definitions().filter(is_replaced).collect();
    Sides { before: old, after: new }
}
