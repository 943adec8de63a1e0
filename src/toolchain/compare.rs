//! Asking `opt` to do what we have done.

use std::ffi::OsString;
use std::io::Write;

use super::llvm::Llvm;
use super::process::{Cancel, Invocation, RunError, Tool};
use crate::analysis::verify_module;
use crate::outline::Progress;
use crate::syntax::{Diagnostic, Document, Global, GlobalKind};
use crate::trace::Trace;
use crate::transform::{self, Applied, Counterpart, DropReason, FileOption, Transform};
use crate::wording::counted;

/// What `opt` made of a module.
#[derive(Clone, Debug)]
pub struct OptRun {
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

/// Our result and that of `opt`, from the same input.
#[derive(Clone, Debug)]
pub struct BothResults {
    /// Ours, as `opt` prints it.
    pub ours: Document,
    /// Theirs.
    pub theirs: OptRun,
    /// The functions of the input that are worth comparing.
    pub hosts: Vec<Global>,
    /// What each side did, in a sentence or two.
    pub summary: String,
}

impl Llvm {
    /// Applies a transformation, and has `opt` do the same.
    pub fn compare(&self, transform: &dyn Transform, cancel: &Cancel) -> anyhow::Result<BothResults> {
        let counterpart = transform.counterpart().map_err(anyhow::Error::msg)?;
        let theirs = self.run_opt(&counterpart, cancel)?;
        let ours = transform::run(&*counterpart.ours, &Progress::default(), &mut Trace::off())?;
        let summary = summary(&ours, &theirs);
        Ok(BothResults { ours: self.respell(&ours.document, cancel)?, theirs, hosts: counterpart.hosts, summary })
    }

    /// Runs `opt` as a transformation's counterpart says.
    pub fn run_opt(&self, counterpart: &Counterpart, cancel: &Cancel) -> Result<OptRun, RunError> {
        let mut opt = self.find(Tool::Opt)?;
        let mut file = None;
        if let Some(FileOption { prefix, content }) = &counterpart.file_option {
            let file = file.insert(tempfile::NamedTempFile::new().map_err(|error| opt.could_not_run(error))?);
            file.write_all(content).map_err(|error| opt.could_not_run(error))?;
            opt = opt.with([OsString::from_iter([prefix.as_ref(), file.path().as_os_str()])]);
        }
        run_pass(opt.with(&counterpart.flags), counterpart.pass, counterpart.ours.input(), cancel)
    }

    /// The module as `opt` prints it, with the defaults and the upgrades that its own results have too.
    pub fn respell(&self, document: &Document, cancel: &Cancel) -> Result<Document, RunError> {
        self.find(Tool::Opt)?.with(["-S", "-disable-verify"]).output(&document.to_bytes(), cancel).map(Document::open)
    }
}

fn summary(ours: &Applied, theirs: &OptRun) -> String {
    let document = &ours.document;
    let is_new = |&global: &Global| document.is_added(global) && document.kind(global) == GlobalKind::Definition;
    let (we_made, they_made) = (document.edited().filter(is_new).count(), theirs.added.len());
    match ours.dropped.first().map(|dropped| &dropped.reason) {
        Some(DropReason::Refused { refusal, .. }) if we_made == 0 => {
            let theirs = if they_made == 0 { "LLVM refuses too." } else { "LLVM goes ahead." };
            format!("irx-tui refuses: {refusal}. {theirs} {}", refusal.reason.llvm_errs().unwrap_or_default())
        }
        _ if we_made > 0 && they_made == 0 => {
            format!("irx-tui makes {}. LLVM refuses, and does not say why.", counted(we_made, "function"))
        }
        _ => format!("In all, irx-tui makes {} and LLVM makes {they_made}.", counted(we_made, "function")),
    }
}

fn run_pass(opt: Invocation, pass: &'static str, input: &Document, cancel: &Cancel) -> Result<OptRun, RunError> {
    // A broken result is the one most worth seeing.
    let opt = opt.with(["-S", &format!("-passes={pass}"), "-disable-verify"]);
    let text = opt.output(&input.to_bytes(), cancel).map_err(|error| match error {
        RunError::Failed { command, messages, .. } if lacks_pass(&messages) => RunError::MissingPass { command, pass },
        other => other,
    })?;
    let document = Document::open(text);
    let added = document.definitions().filter(|&global| input.namesake(&document, global).is_none()).collect();
    Ok(OptRun { command: opt.to_string(), input: input.clone(), added, faults: verify_module(&document), document })
}

fn lacks_pass(messages: &str) -> bool {
    messages.contains("unknown pass name") || messages.contains("Unknown command line argument")
}
