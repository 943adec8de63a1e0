//! A link by clang and lld, with link-time optimisation.
//!
//! The [`driver`] says which command it would give the linker. That command is run twice, as [`lld`] tells, each time
//! with stand-ins for its [`inputs`] and into a folder of our own.

mod arguments;
mod driver;
mod inputs;
mod lld;
mod members;
mod side;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Context;

use self::driver::{Jobs, Plan};
use self::lld::{Lld, POLL};
use self::side::Side;
use super::binary::Binary;
use super::outcome::{BuildFailed, Outcome, WhyPlain};
use super::program::{Program, options_for};
use super::scratch::Scratch;
use crate::outline::Options;
use crate::toolchain::{Invocation, concurrently, display_name};

/// Runs `command`, and outlines the program if it links one. `options` gives the settings for a binary.
pub fn run(
    command: &[OsString],
    options: impl FnOnce(&Path) -> anyhow::Result<Options>,
) -> anyhow::Result<Option<Outcome>> {
    let verbatim =
        || anyhow::Ok(BuildFailed::unless_success(Invocation::new(&command[0]).with(&command[1..]).run_in_place()?)?);
    if driver::only_compiles(command) {
        return verbatim().map(|()| None);
    }
    let scratch = Scratch::new().context("cannot make a temporary folder")?;
    match driver::plan(command, &scratch)? {
        Plan::NoLink => verbatim().map(|()| None),
        Plan::Plain(output, why) => verbatim().and_then(|()| plain_outcome(&output, why)).map(Some),
        Plan::Lld(jobs) => {
            let outcome = options(&jobs.link.output).and_then(|options| link(&jobs, &options, &scratch));
            // Or the build would go on with the binary of its last run.
            outcome.inspect_err(|_| _ = std::fs::remove_file(&jobs.link.output)).map(Some)
        }
    }
}

fn plain_outcome(binary: &Path, why: WhyPlain) -> anyhow::Result<Outcome> {
    let before = Binary::read(binary).with_context(|| format!("cannot read {}", display_name(binary)))?.bytes;
    Ok(Outcome { binary: binary.into(), before, result: Err(why), survey: None })
}

fn link(jobs: &Jobs, options: &Options, scratch: &Scratch) -> anyhow::Result<Outcome> {
    jobs.compile()?;
    let outcome = match Lld::prepare(jobs, scratch)? {
        Ok(lld) => link_twice(&lld, jobs, options)?,
        Err(why) => jobs.link_verbatim().and_then(|()| plain_outcome(&jobs.link.output, why))?,
    };
    jobs.finish().map(|()| outcome)
}

fn link_twice(lld: &Lld, jobs: &Jobs, options: &Options) -> anyhow::Result<Outcome> {
    let words = jobs.link.arguments.iter().flat_map(|argument| &argument.words).map(String::as_str);
    let options = &options_for(options, lld.release, words);
    let outline = |modules: &[_]| Ok::<_, WhyPlain>(Program::outline(lld.read(modules)?, options, lld));
    // With full LTO there is one module, which lld saves before it generates code.
    let outline_early = || {
        let module = std::iter::from_fn(|| lld.is_linking().then(|| std::thread::sleep(POLL)))
            .find_map(|()| lld.early_module())?;
        outline(&[module]).ok()
    };
    let (plain, early) = concurrently(|| lld.link_plain(), outline_early);
    let (plain, modules) = (plain?, lld.modules());
    let program = match early.filter(|_| modules.len() == 1) {
        Some(program) => Ok(program),
        None if modules.is_empty() => Err(WhyPlain::NoLto),
        None => outline(&modules),
    };
    let (survey, result) = match program.map(|program| program.settle(&plain, lld)) {
        Ok((survey, result)) => (Some(survey), result),
        Err(why) => (None, Err(why)),
    };
    match &result {
        Ok((linked, _)) => lld.install(Side::Outlined, &linked.binary)?,
        Err(_) if lld.is_installable(&plain.binary)? => lld.install(Side::Plain, &plain.binary)?,
        Err(_) => jobs.link_verbatim()?,
    }
    let result = result.map(|(_, outlined)| outlined);
    Ok(Outcome { binary: jobs.link.output.clone(), before: plain.binary.bytes, result, survey })
}
