//! The whole program: outlining it, and linking it until the result passes its checks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::checks::{self, Linked, StackGrowth};
use super::outcome::{Outlined, WhyPlain};
use crate::outline::{Options, Progress, Survey};
use crate::syntax::Document;
use crate::toolchain::{Cancel, Invocation, Release, RunError, Tool};
use crate::trace::Trace;
use crate::transform::{self, Outline};

/// Each attempt runs the code generator on the whole program.
const MOST_ATTEMPTS: usize = 4;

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

/// A program that has been outlined and linked once.
pub struct Program {
    survey: Survey,
    attempt: Result<Linked, WhyPlain>,
}

impl Program {
    /// The first attempt needs nothing of the plain link but its module, so both can generate their code at once.
    pub fn outline(module: Vec<u8>, options: &Options, build: &impl Relink) -> Self {
        let survey = Survey::new(&Document::open(module), options, &Progress::default());
        let mut survey = survey.expect("nothing cancels it");
        Self { attempt: attempt(&mut survey, build), survey }
    }

    /// Links it again without the functions that were harmed, until none is. The last link is then the outlined one.
    pub fn settle(self, plain: &Linked, build: &impl Relink) -> (Survey, Result<(Linked, Outlined), WhyPlain>) {
        let Self { mut survey, attempt: first } = self;
        let result = first.and_then(|mut linked| {
            let mut spared = 0;
            for attempts in 1.. {
                checks::compare(plain, &linked)?;
                let harmed = checks::harmed_functions(&survey, plain, &linked);
                if harmed.is_empty() {
                    break;
                } else if attempts == MOST_ATTEMPTS {
                    return Err(WhyPlain::Unsettled);
                }
                spared += harmed.len();
                survey.spare(&harmed);
                linked = attempt(&mut survey, build)?;
            }
            let (bytes, stack) = (linked.binary.bytes, StackGrowth::of(&survey, &plain.frames, &linked.frames));
            let is_smaller = bytes < plain.binary.bytes;
            is_smaller.then_some((linked, Outlined { bytes, stack, spared })).ok_or(WhyPlain::NotSmaller(bytes))
        });
        (survey, result)
    }
}

fn attempt(survey: &mut Survey, build: &impl Relink) -> Result<Linked, WhyPlain> {
    let applied = transform::run(&Outline::winners(&*survey), &Progress::default(), &mut Trace::off());
    let applied = applied.expect("nothing cancels it");
    survey.withdraw(&Vec::from_iter(applied.dropped.iter().map(|dropped| dropped.part)));
    if survey.winners().is_empty() {
        return Err(WhyPlain::NothingToShare);
    }
    build.relink(&applied.document)
}
