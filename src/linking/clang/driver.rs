//! The jobs that a compiler driver runs for a command, as `-###` lists them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::arguments::{Flavor, LinkCommand, Role};
use crate::linking::outcome::{BuildFailed, WhyPlain};
use crate::linking::scratch::Scratch;
use crate::toolchain::Invocation;

/// The options that stop a driver before it links.
const STOPS: [&str; 6] = ["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"];

/// A program and its arguments.
type Job = Vec<String>;

pub enum Plan {
    /// The command makes no executable or shared library.
    NoLink,
    /// It links this file, in a way that leaves us no part.
    Plain(PathBuf, WhyPlain),
    Lld(Jobs),
}

pub struct Jobs {
    /// Those that compile the sources in the command.
    before: Vec<Job>,
    pub link: LinkCommand,
    original_link: Job,
    /// Those that rewrite the binary, such as `wasm-opt`.
    rewriting: Vec<Job>,
    /// Those that only read it, such as `dsymutil`.
    after: Vec<Job>,
}

/// Whether `command` plainly links nothing, which saves asking the driver.
pub fn only_compiles(command: &[OsString]) -> bool {
    let is_stop =
        |pair: &[OsString]| !pair[0].as_encoded_bytes().starts_with(b"-X") && STOPS.iter().any(|stop| pair[1] == *stop);
    Flavor::of(command[0].as_ref()).is_none() && command.windows(2).any(is_stop)
}

pub fn plan(command: &[OsString], scratch: &Scratch) -> anyhow::Result<Plan> {
    let (mut jobs, mut warnings) = (Vec::new(), Vec::new());
    if Flavor::of(command[0].as_ref()).is_some() {
        jobs.push(command.iter().map(|word| word.to_string_lossy().into_owned()).collect());
    } else {
        let listing = scratch.path().join("jobs");
        let driver =
            Invocation::new(&command[0]).with(&command[1..]).with(["-###"]).with_variable("TMPDIR", scratch.path());
        if !driver.run_for_all_output(&listing)?.success() {
            return Ok(Plan::NoLink);
        }
        for line in String::from_utf8_lossy(&std::fs::read(listing)?).lines() {
            match line.strip_prefix(' ') {
                Some("(in-process)") => {}
                Some(job) => jobs.extend(shlex::split(job).filter(|job| !job.is_empty())),
                None => warnings.extend(line.contains(": warning: ").then(|| line.to_owned())),
            }
        }
    }
    let Some(index) = jobs.iter().position(|job: &Job| is_linker(job[0].as_ref())) else { return Ok(Plan::NoLink) };
    let (later, original_link) = (jobs.split_off(index + 1), jobs.remove(index));
    let link = LinkCommand::parse(&original_link);
    let is_device = link.output.metadata().is_ok_and(|found| !found.is_file()) || link.output == Path::new("-");
    if is_device || link.find(Role::NoBinary).is_some() {
        return Ok(Plan::NoLink);
    }
    let is_mangled =
        jobs.iter().chain([&original_link]).flatten().any(|word| word.contains(char::REPLACEMENT_CHARACTER));
    let why = match link.find(Role::Unsupported) {
        _ if link.flavor.is_none() => WhyPlain::NotLld,
        _ if is_mangled => WhyPlain::Unsupported("an argument that is not UTF-8".into()),
        Some(option) => WhyPlain::Unsupported(crate::toolchain::quote(&option.words[0])),
        None => {
            warnings.iter().for_each(|warning| eprintln!("{}", crate::ir::printable(warning.as_bytes())));
            let rewrites = |job: &Job| job.windows(2).any(|pair| pair[0] == "-o" && Path::new(&pair[1]) == link.output);
            let (rewriting, after) = later.into_iter().partition(rewrites);
            return Ok(Plan::Lld(Jobs { before: jobs, link, original_link, rewriting, after }));
        }
    };
    Ok(Plan::Plain(link.output, why))
}

fn is_linker(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.split(['-', '.']).any(|part| ["ld", "ld64", "lld", "mold", "collect2"].contains(&part))
}

fn invocation(job: &[String]) -> Invocation {
    Invocation::new(&job[0]).with(&job[1..])
}

fn run_all<'a>(jobs: impl IntoIterator<Item = &'a Job>) -> anyhow::Result<()> {
    jobs.into_iter().try_for_each(|job| Ok(BuildFailed::unless_success(invocation(job).run_in_place()?)?))
}

impl Jobs {
    pub fn compile(&self) -> anyhow::Result<()> {
        run_all(&self.before)
    }

    /// Makes the binary just as the driver would.
    pub fn link_verbatim(&self) -> anyhow::Result<()> {
        run_all([&self.original_link].into_iter().chain(&self.rewriting))
    }

    /// Rewrites `binary` as the driver would rewrite its own output.
    pub fn rewrite(&self, binary: &Path) -> anyhow::Result<()> {
        let renamed = |word: &String| {
            if Path::new(word) == self.link.output { binary.display().to_string() } else { word.clone() }
        };
        run_all(&Vec::from_iter(self.rewriting.iter().map(|job| job.iter().map(renamed).collect())))
    }

    pub fn finish(&self) -> anyhow::Result<()> {
        run_all(&self.after)
    }
}
