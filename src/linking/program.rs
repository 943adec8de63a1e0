//! The whole program: merging and outlining it, and linking it until the result passes its checks.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::checks::{self, Harm, Linked, StackGrowth};
use super::outcome::{Outlined, WhyPlain};
use crate::merging::{self, Merging};
use crate::outline::{Options, Progress, Survey};
use crate::syntax::Document;
use crate::toolchain::{Cancel, Invocation, Release, RunError, Tool};
use crate::trace::Trace;
use crate::transform::{self, Applied, Merge, Outline, Transform};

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
    Options { icf: mode == Some("all"), llvm_release: Some(release), ..options.clone() }
}

/// A program whose similar functions are merged, and whose repeats are then outlined.
pub struct Plan {
    pub merging: Merging,
    /// Of the module with the functions merged.
    pub survey: Survey,
    /// The symbols of the functions that give up no code, since a link has shown harm.
    spared: BTreeSet<String>,
}

/// A program that has been outlined and linked once.
pub struct Program {
    plan: Plan,
    attempt: Result<Linked, WhyPlain>,
}

impl Program {
    /// The first attempt needs nothing of the plain link but its module, so both can generate their code at once.
    pub fn outline(module: Vec<u8>, options: &Options, build: &impl Relink) -> Self {
        let mut merging =
            Merging::new(&Document::open(module), options, &Progress::default()).expect("nothing cancels it");
        let mut plan = Plan { survey: merge_and_survey(&mut merging), merging, spared: BTreeSet::new() };
        Self { attempt: plan.link(build), plan }
    }

    /// Links it again without the functions that were harmed, until none is. The last link is then the outlined one.
    pub fn settle(self, plain: &Linked, build: &impl Relink) -> (Survey, Result<(Linked, Outlined), WhyPlain>) {
        let Self { mut plan, attempt: first } = self;
        let result = first.and_then(|mut linked| {
            for attempts in 1.. {
                checks::compare(plain, &linked)?;
                let harm = Harm::of(&plan, plain, &linked);
                if harm.functions.is_empty() {
                    break;
                } else if attempts == MOST_ATTEMPTS {
                    return Err(WhyPlain::Unsettled);
                }
                plan.spare(harm, attempts + 2 >= MOST_ATTEMPTS);
                linked = plan.link(build)?;
            }
            let (bytes, stack) = (linked.binary.bytes, StackGrowth::of(&plan, &plain.frames, &linked.frames));
            let outlined = Outlined { bytes, stack, spared: plan.spared.len(), merged: plan.merging.winners().len() };
            (bytes < plain.binary.bytes).then_some((linked, outlined)).ok_or(WhyPlain::NotSmaller(bytes))
        });
        (plan.survey, result)
    }
}

impl Plan {
    fn link(&mut self, build: &impl Relink) -> Result<Linked, WhyPlain> {
        let applied = apply(&Outline::winners(&self.survey));
        self.survey.withdraw(&dropped_parts(&applied));
        if self.survey.winners().is_empty() && self.merging.winners().is_empty() {
            return Err(WhyPlain::NothingToShare);
        }
        build.relink(&applied.document)
    }

    /// Without a pair, the module is another, and outlining it anew may harm other functions. So when the attempts are
    /// `running_out`, and a pair has to go, all do.
    fn spare(&mut self, Harm { functions, mut pairs }: Harm, running_out: bool) {
        //TEMP
        if std::env::var_os("IRX_DEBUG").is_some() {
            eprintln!("harm: {} functions, {} pairs", functions.len(), pairs.len());
        }
        //END
        self.spared.extend(functions);
        if !pairs.is_empty() {
            pairs = if running_out { (0..self.merging.winners().len()).collect() } else { pairs };
            self.merging.withdraw(&pairs, merging::Fate::Spared);
            self.survey = merge_and_survey(&mut self.merging);
        }
        let document = self.survey.document();
        let spared = document.definitions().filter(|&global| self.spared.contains(&checks::symbol(document, global)));
        self.survey.spare(&spared.collect());
    }
}

fn merge_and_survey(merging: &mut Merging) -> Survey {
    let applied = apply(&Merge::winners(&*merging));
    merging.withdraw(&dropped_parts(&applied), merging::Fate::FailedCheck);
    let merged =
        if merging.winners().is_empty() { applied.document } else { Document::open(applied.document.to_bytes()) };
    Survey::new(&merged, merging.options(), &Progress::default()).expect("nothing cancels it")
}

fn apply(transform: &dyn Transform) -> Applied {
    transform::run(transform, &Progress::default(), &mut Trace::off()).expect("nothing cancels it")
}

fn dropped_parts(applied: &Applied) -> Vec<usize> {
    applied.dropped.iter().map(|dropped| dropped.part).collect()
}
