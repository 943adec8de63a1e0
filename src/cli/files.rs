//! What every command does with files: read a module, point at faults in it, write a result.

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use crate::syntax::{Diagnostic, Document, Global};
use crate::toolchain::{self, Content, FileUse, Llvm};
use crate::transform::DropReason;

/// More faults than this are counted, not shown.
const MOST_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Input {
    /// A module of LLVM IR, as text or bitcode; `-` is standard input
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
}

#[derive(clap::Args)]
pub struct Output {
    /// Where to write the result
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    pub output: PathBuf,
}

/// An open module.
pub struct Source {
    /// Never freed: the process is about to end, and freeing a large module takes a while.
    pub document: &'static Document,
    pub name: String,
}

/// A failure that has been told to the user already.
#[derive(Debug, thiserror::Error)]
#[error("reported above")]
pub struct Reported;

/// A mistake in the arguments that shows only once the command runs.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

impl Input {
    /// Reads the module, and fails if one of the command's `outputs` would destroy it or another output.
    pub fn open(&self, outputs: &[FileUse]) -> anyhow::Result<Source> {
        self.open_beside(None, outputs)
    }

    /// The same, for a command that reads another file too.
    pub fn open_beside(&self, other: Option<FileUse>, outputs: &[FileUse]) -> anyhow::Result<Source> {
        toolchain::fit_pages_to(&self.file);
        // This thread works too, which saves handing each stage over. The others start while the file is read.
        rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
        let loaded = toolchain::load(&self.file, &Llvm::default())?;
        let inputs = Vec::from_iter(other.into_iter().chain([Content::from(loaded.stored).at(&self.file)]));
        toolchain::refuse_overwrites(&inputs, outputs).map_err(|error| Usage(error.to_string()))?;
        let document = Box::leak(Box::new(Document::open(loaded.text)));
        Ok(Source { document, name: toolchain::display_name(&self.file) })
    }
}

impl Source {
    /// The function with a body that the user means by `name`.
    pub fn definition(&self, name: &str) -> anyhow::Result<Global> {
        Ok(self.document.definition_named(name)?)
    }

    /// Prints faults with their places on standard error.
    pub fn show(&self, faults: &[Diagnostic]) {
        let colour = takes_colours(&io::stderr());
        for fault in faults.iter().take(MOST_SHOWN) {
            say(fault.render(self.document, &self.name, colour));
        }
        if faults.len() > MOST_SHOWN {
            say(format_args!("and {} more errors", faults.len() - MOST_SHOWN));
        }
    }

    /// Prints faults, and gives the error that ends the command.
    pub fn fail(&self, faults: &[Diagnostic]) -> anyhow::Error {
        self.show(faults);
        Reported.into()
    }

    /// Prints why a part of a transformation was dropped.
    pub fn show_dropped(&self, reason: &DropReason) {
        match reason {
            DropReason::Refused { diagnostic, .. } | DropReason::FailedCheck(diagnostic) => {
                self.show(std::slice::from_ref(diagnostic));
            }
            DropReason::Impossible(why) => say(format_args!("error: {why}")),
        }
    }

    /// The same, and gives the error that ends the command.
    pub fn fail_for(&self, reason: &DropReason) -> anyhow::Error {
        self.show_dropped(reason);
        Reported.into()
    }

    /// Fails unless every function parses. Call it once they have been read, as this reads them one by one.
    pub fn require_parsed(&self) -> anyhow::Result<()> {
        let faults = self.document.definitions().filter_map(|global| self.document.function(global).err());
        self.require_none(&faults.flatten().cloned().collect::<Vec<_>>())
    }

    /// Fails if there are any faults.
    pub fn require_none(&self, faults: &[Diagnostic]) -> anyhow::Result<()> {
        if faults.is_empty() { Ok(()) } else { Err(self.fail(faults)) }
    }
}

impl Output {
    /// The file, where it is to hold `what` and no module.
    pub fn of(&self, what: &'static str) -> FileUse<'_> {
        Content::Other(what).at(&self.output)
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        Ok(toolchain::save(&self.output, write)?)
    }

    /// Writes a module, which like [`Source::document`] is not worth freeing.
    pub fn write_module(&self, document: Document) -> anyhow::Result<()> {
        let document = ManuallyDrop::new(document);
        self.write(|out| document.write(out))
    }
}

/// Whether a stream is a terminal, and the user has not turned colours off.
pub fn takes_colours(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Says how many items of a list are not shown, if any.
pub fn left_out(count: usize, margin: &str, out: &mut dyn Write) -> io::Result<()> {
    if count > 0 { writeln!(out, "{margin}and {count} more, which --all shows") } else { Ok(()) }
}

/// Prints a line on standard error, where a closed pipe is no reason to panic.
pub fn say(line: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{line}");
}
