//! Reading the two modules that a command compares, and naming their functions.

use std::path::PathBuf;

use anyhow::bail;

use super::files::{Input, Source, Usage};
use crate::ir::printable;
use crate::pair::{Pair, Side, Sides};
use crate::syntax::demangle;
use crate::toolchain::{self, Llvm};

#[derive(clap::Args)]
pub struct PairInput {
    /// The earlier module, as text or bitcode; `-` is standard input
    before: PathBuf,
    /// The later module
    after: PathBuf,
}

/// Two open modules.
pub struct PairSource {
    /// Never freed, like [`Source::document`].
    pub pair: &'static Pair,
    pub sources: Sides<Source>,
}

impl PairInput {
    pub fn open(self) -> anyhow::Result<PairSource> {
        if toolchain::is_standard_stream(&self.before) && toolchain::is_standard_stream(&self.after) {
            bail!(Usage("only one of the two modules can come from standard input".into()));
        }
        let names =
            Sides { before: toolchain::display_name(&self.before), after: toolchain::display_name(&self.after) };
        let reader = std::thread::spawn(move || toolchain::load(&self.after, &Llvm::default()));
        let before = Input { file: self.before }.open(&[])?;
        let after = reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        let pair = &*Box::leak(Box::new(Pair::with_text(before.document.clone(), after.text)));
        let source = |side: Side| Source { document: pair.document(side), name: names[side].clone() };
        Ok(PairSource { pair, sources: Sides::new(source) })
    }
}

/// What follows a symbol in a heading: its demangled name in brackets, if it has one.
pub fn demangled_suffix(symbol: &str) -> String {
    let demangled = demangle(symbol);
    if demangled == symbol { String::new() } else { format!(" ({})", printable(demangled.as_bytes())) }
}
