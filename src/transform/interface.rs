//! The trait that every transformation implements.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::applied::Applied;
use super::command::Command;
use crate::ir::Inst;
use crate::progress::{Cancelled, Progress};
use crate::syntax::{Document, Global};
use crate::trace::{Phase, Trace};

/// A change that is asked for in one module. Making one is cheap: the work is done by [`run`](super::run).
///
/// It consists of *parts*, such as the groups to outline. Any of them can be left out, and the rest still applied.
pub trait Transform: Send + Sync {
    /// The phases that a trace of it may hold.
    fn phases() -> Vec<Phase>
    where
        Self: Sized;

    /// What it does, as in "extract 2 blocks of scan".
    fn title(&self) -> String;

    /// The module that it starts from, which has no edits.
    fn input(&self) -> &Document;

    /// For each part, the functions that it takes code from.
    fn hosts_by_part(&self) -> Vec<Vec<Global>>;

    /// Applies the parts with these indices, which ascend, to a copy of the input. Nothing validates the result, so
    /// this is for the driver to call.
    fn apply(&self, parts: &[usize], progress: &Progress, trace: &mut Trace) -> Result<Applied, Cancelled>;

    /// The same transformation of `slice`, which was [cut out](Document::slice) of the input and holds the hosts.
    fn on_slice(&self, slice: &Document, progress: &Progress) -> Result<Box<dyn Transform>, Cancelled>;

    /// The functions that it takes code from, each once.
    fn hosts(&self) -> Vec<Global> {
        let mut seen = FxHashSet::default();
        self.hosts_by_part().into_iter().flatten().filter(|&host| seen.insert(host)).collect()
    }

    /// The instructions that it starts from, unless it takes whole blocks.
    fn ranges(&self) -> Vec<(Global, RangeInclusive<Inst>)> {
        Vec::new()
    }

    /// What it expects to do to the size, as in "saves 5 bytes".
    fn estimate(&self) -> Option<String> {
        None
    }

    /// The command of ours that applies it, if one does so without another file.
    fn command_line(&self) -> Option<Command> {
        None
    }

    /// All commands that a user may want to take along, ours and LLVM's.
    fn commands(&self) -> Vec<Command> {
        self.command_line().into_iter().collect()
    }

    /// Its regions as a file for `--blocks-file`, if they are whole blocks.
    fn blocks_file(&self) -> Option<String> {
        None
    }

    /// How `opt` is made to do the same, or why it cannot be.
    fn counterpart(&self) -> Result<Counterpart<'_>, &'static str> {
        Err("opt has no pass that does this")
    }
}

/// A run of `opt` that answers to a transformation.
pub struct Counterpart<'a> {
    /// What `-passes=` names.
    pub pass: &'static str,
    /// The other options.
    pub flags: Vec<String>,
    /// An option whose file must be written first.
    pub file_option: Option<FileOption>,
    /// Exactly what `opt` is asked for, which may be more than the transformation itself. `opt` is given its input.
    pub ours: Box<dyn Transform + 'a>,
    /// The functions of that input that are worth comparing.
    pub hosts: Vec<Global>,
}

/// An option of `opt` that takes a file.
pub struct FileOption {
    /// What stands before the path, as in `-extract-blocks-file=`.
    pub prefix: &'static str,
    /// What the file must hold.
    pub content: Vec<u8>,
}
