//! Asking `opt` to do what we have done.

use std::io::Write;

use super::{Cancel, Invocation, Llvm, RunError, Tool};
use crate::analysis::verify_module;
use crate::extract::Passing;
use crate::ir::{Block, Name, unescape};
use crate::outline::{Costs, Options};
use crate::syntax::{Diagnostic, Document, Global};

/// What `opt` made of a module.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The command, which read the module on standard input.
    pub command: String,
    /// The module that it was given.
    pub input: Document,
    /// Its result.
    pub document: Document,
    /// The functions that it added. There are none if it refused, which it does in silence.
    pub added: Vec<Global>,
    /// What our verifier finds wrong with the result.
    pub faults: Vec<Diagnostic>,
}

impl Llvm {
    /// Runs the `extract-blocks` pass on a region, in a module of that function alone.
    /// The pass finds blocks only by name, so an unnamed block `%7` of the region is first named `bb7`.
    pub fn compare_extraction(
        &self,
        document: &Document,
        global: Global,
        blocks: &[Block],
        passing: Passing,
        cancel: &Cancel,
    ) -> Result<Comparison, RunError> {
        let (opt, mut named) = (self.find(Tool::Opt)?, document.clone());
        let names = name_blocks(&mut named, global, blocks);
        let line = format!("{} {}\n", document.pool.spelling(document.name(global)), names.join(";"));
        let mut list = tempfile::NamedTempFile::new().map_err(|error| opt.could_not_run(error))?;
        list.write_all(&unescape(line.as_bytes())).map_err(|error| opt.could_not_run(error))?;
        let mut option = std::ffi::OsString::from("-extract-blocks-file=");
        option.push(list.path());
        let opt = opt.with([option]).with((passing == Passing::Aggregate).then_some("-aggregate-extracted-args"));
        run_pass(opt, "extract-blocks", &Document::open(named.slice(&[global])), cancel)
    }

    /// The module as `opt` prints it, with the defaults and the upgrades that its own results have too.
    pub fn respell(&self, document: &Document, cancel: &Cancel) -> Result<Document, RunError> {
        self.find(Tool::Opt)?.with(["-S", "-disable-verify"]).output(&document.to_bytes(), cancel).map(Document::open)
    }

    /// Runs the `iroutliner` pass on a whole module.
    pub fn compare_outlining(
        &self,
        document: &Document,
        options: &Options,
        cancel: &Cancel,
    ) -> Result<Comparison, RunError> {
        run_pass(self.find(Tool::Opt)?.with(outliner_flags(options)), "iroutliner", document, cancel)
    }
}

/// The flags that give LLVM's outliner these options.
pub(crate) fn outliner_flags(options: &Options) -> impl Iterator<Item = &'static str> {
    let flags = [
        (options.costs == Costs::Ignored, "-ir-outlining-no-cost"),
        (options.linkonce_odr, "-enable-linkonceodr-ir-outlining"),
        (!options.matching.branches, "-no-ir-sim-branch-matching"),
        (!options.matching.indirect_calls, "-no-ir-sim-indirect-calls"),
        (!options.matching.intrinsics, "-no-ir-sim-intrinsics"),
        (!options.matching.different_callees, "-ir-sim-calls-by-name"),
    ];
    flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag))
}

/// Gives each of `blocks` a name that LLVM's tools can be told, unless it has one, and returns the names.
fn name_blocks(document: &mut Document, global: Global, blocks: &[Block]) -> Vec<String> {
    let (pool, mut function) = (document.pool.clone(), document.take_function(global));
    for &block in blocks {
        let name = function[block].name;
        if !matches!(name, Name::Text(_)) || pool.stem(name).contains([' ', ';', ':', ',', '\\']) {
            let plain: String = pool.spelling(name).chars().filter(char::is_ascii_alphanumeric).collect();
            function.rename(block, pool.name(&format!("bb{plain}")));
        }
    }
    let names = blocks.iter().map(|&block| pool.stem(function[block].name).to_owned()).collect();
    document.set_function(global, function);
    names
}

fn run_pass(opt: Invocation, pass: &'static str, input: &Document, cancel: &Cancel) -> Result<Comparison, RunError> {
    // A broken result is the one most worth seeing.
    let opt = opt.with(["-S", &format!("-passes={pass}"), "-disable-verify"]);
    let text = opt.output(&input.to_bytes(), cancel).map_err(|error| match error {
        RunError::Failed { command, messages, .. } if lacks_pass(&messages) => RunError::MissingPass { command, pass },
        other => other,
    })?;
    let document = Document::open(text);
    let added = document.definitions().filter(|&global| input.namesake(&document, global).is_none()).collect();
    Ok(Comparison { command: opt.to_string(), input: input.clone(), added, faults: verify_module(&document), document })
}

fn lacks_pass(messages: &str) -> bool {
    messages.contains("unknown pass name") || messages.contains("Unknown command line argument")
}
