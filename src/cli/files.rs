//! What every command does with files: read a module, point at faults in it, write a result.

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::Usage;
use crate::syntax::{Diagnostic, Document, Global};
use crate::toolchain::{self, Llvm, Stored};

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
    stored: Stored,
}

/// A failure that has been told to the user already.
#[derive(Debug, thiserror::Error)]
#[error("reported above")]
pub struct Reported;

impl Input {
    pub fn open(&self) -> anyhow::Result<Source> {
        toolchain::fit_pages_to(&self.file);
        // This thread works too, which saves handing each stage over. The others start while the file is read.
        rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
        let loaded = toolchain::load(&self.file, &Llvm::default())?;
        let document = Box::leak(Box::new(Document::open(loaded.text)));
        Ok(Source { document, name: toolchain::display_name(&self.file), stored: loaded.stored })
    }

    /// The same, unless the result would put text in the place of this file's bitcode.
    pub fn open_to_rewrite(&self, output: &Output) -> anyhow::Result<Source> {
        let source = self.open()?;
        let is_replaced = || self.file.canonicalize().is_ok_and(|file| output.output.canonicalize().ok() == Some(file));
        if source.stored == Stored::Bitcode && is_replaced() {
            anyhow::bail!(Usage(format!("{} is bitcode and the result is text; name another output", source.name)));
        }
        Ok(source)
    }
}

impl Source {
    /// The function with a body that the user means by `name`.
    pub fn definition(&self, name: &str) -> anyhow::Result<Global> {
        Ok(self.document.definition_named(name)?)
    }

    /// Prints faults with their places on standard error.
    pub fn show(&self, faults: &[Diagnostic]) {
        let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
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
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        Ok(toolchain::save(&self.output, write)?)
    }

    /// Writes a module, which like [`Source::document`] is not worth freeing.
    pub fn write_module(&self, document: Document) -> anyhow::Result<()> {
        let document = ManuallyDrop::new(document);
        self.write(|out| document.write(out))
    }
}

/// Prints a line on standard error, where a closed pipe is no reason to panic.
pub fn say(line: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{line}");
}
