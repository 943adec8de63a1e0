//! The whole program: outlining and merging it, and linking it until the result passes its checks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::checks::{self, Linked};
use super::outcome::{Outlined, StackGrowth, WhyPlain};
use super::plan::Plan;
use crate::outline::{Options, Survey};
use crate::syntax::Document;
use crate::toolchain::{Cancel, Invocation, Release, RunError, Tool};

/// Each attempt runs the code generator on the whole program.
const MOST_ATTEMPTS: usize = 6;

/// A build that can be finished with another module in the place of its own.
pub trait Relink {
    fn relink(&self, module: &Document) -> Result<Linked, WhyPlain>;
}

/// The tools that turn a compiler's bitcode into text.
pub struct BitcodeReader {
    disassembler: Invocation,
    linker: Invocation,
}

impl BitcodeReader {
    pub fn of(release: &Release) -> Result<Self, RunError> {
        Ok(Self { disassembler: release.find(Tool::LlvmDis)?, linker: release.find(Tool::LlvmLink)? })
    }

    /// The text of one module that holds all of these, in this order.
    pub fn read(&self, modules: &[PathBuf], cancel: &Cancel) -> Result<Vec<u8>, RunError> {
        let tool = if modules.len() == 1 { self.disassembler.clone() } else { self.linker.clone().with(["-S"]) };
        let as_argument = |module: &PathBuf| OsString::from(Path::new(".").join(module));
        tool.with(["-o", "-"]).with(modules.iter().map(as_argument)).output(&[], cancel)
    }
}

/// The `options` for a program that this `release` of LLVM compiles, and that is linked with these arguments.
pub fn options_for<'a>(options: &Options, release: u32, arguments: impl Iterator<Item = &'a str>) -> Options {
    // They may be those of a compiler's driver, with several in one `-Wl,`.
    let words = Vec::from_iter(arguments.flat_map(|argument| argument.split([',', '='])));
    let mode = words.windows(2).rfind(|two| matches!(two[0], "--icf" | "-icf")).map(|two| two[1]);
    Options { icf: matches!(mode, Some("all" | "safe")), llvm_release: Some(release), ..options.clone() }
}

/// A program that has been outlined and linked once.
pub struct Program {
    plan: Plan,
    attempt: Result<Linked, WhyPlain>,
}

impl Program {
    /// The first attempt needs nothing of the plain link but its module, so both can generate their code at once.
    pub fn outline(module: Vec<u8>, options: &Options, build: &impl Relink) -> Self {
        let mut plan = Plan::new(&Document::open(module), options);
        Self { attempt: attempt(&mut plan, build), plan }
    }

    /// Links it again without the functions that were harmed, until none is. The last link is then the outlined one.
    pub fn settle(self, plain: &Linked, build: &impl Relink) -> (Survey, Result<(Linked, Outlined), WhyPlain>) {
        let Self { mut plan, attempt: first } = self;
        let result = first.and_then(|mut linked| {
            let mut spared = 0;
            for attempts in 1.. {
                checks::compare(plain, &linked)?;
                let harmed = checks::harmed_functions(&plan, plain, &linked);
                if harmed.is_empty() {
                    break;
                } else if attempts == MOST_ATTEMPTS {
                    return Err(WhyPlain::Unsettled);
                }
                spared += harmed.len();
                plan.spare(&harmed);
                linked = attempt(&mut plan, build)?;
            }
            let (bytes, stack) = (linked.binary.bytes, StackGrowth::of(&plan, &plain.frames, &linked.frames));
            let outlined = Outlined { bytes, stack, spared, merged: plan.merged_pairs(), rolled: plan.rolled_loops() };
            (bytes < plain.binary.bytes).then_some((linked, outlined)).ok_or(WhyPlain::NotSmaller(bytes))
        });
        (plan.survey, result)
    }
}

fn attempt(plan: &mut Plan, build: &impl Relink) -> Result<Linked, WhyPlain> {
    build.relink(&plan.apply().ok_or(WhyPlain::NothingToShare)?)
}
