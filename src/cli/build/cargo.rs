//! `irx-tui cargo`. It runs cargo with this program as the wrapper of rustc for the workspace's own crates.

use std::ffi::OsString;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::report::{self, BinaryReport};
use super::{BinaryArgs, ResultArgs, save_module};
use crate::cli::files::say;
use crate::linking::rustc::{self, Built, Call};
use crate::linking::{BuildFailed, Scratch};
use crate::toolchain::{self, Invocation};

/// The variable that holds the [`Settings`]. Cargo builds a binary again when it changes.
const SETTINGS: &str = "IRX_TUI_CARGO";

const WRAPPER: &str = "RUSTC_WORKSPACE_WRAPPER";

#[derive(clap::Args)]
pub struct Args {
    /// Cargo's own command and options, such as `build --release`
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "ARGUMENTS")]
    arguments: Vec<OsString>,
    #[command(flatten)]
    result: ResultArgs,
    #[command(flatten)]
    binary: BinaryArgs,
}

/// What the wrapper is told.
#[derive(Serialize, Deserialize)]
struct Settings {
    binary: BinaryArgs,
    /// The hash of our version and of `irx.toml`.
    revision: u64,
    /// The wrapper that the user had set.
    inner_wrapper: Option<PathBuf>,
    /// Where each binary's report goes, and its module if that is wanted.
    results: Option<PathBuf>,
    saves_module: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let choices_file = args.binary.choices.file(Path::new("Cargo.toml"));
    let choices = args.binary.choices.read(Path::new("Cargo.toml"))?;
    let content = choices.file.as_ref().map(std::fs::read).transpose()?;
    let wants_results = args.result.report.is_some() || args.result.explores();
    let scratch = wants_results.then(Scratch::new).transpose()?;
    let settings = Settings {
        binary: BinaryArgs { choices: args.binary.choices.pinned_to(choices.file.as_deref())?, ..args.binary.clone() },
        revision: fnv::FnvBuildHasher::default().hash_one((env!("CARGO_PKG_VERSION"), content)),
        inner_wrapper: std::env::var_os(WRAPPER)
            .filter(|_| std::env::var_os(SETTINGS).is_none())
            .filter(|it| !it.is_empty())
            .map(Into::into),
        results: scratch.as_ref().map(|scratch| scratch.path().into()),
        saves_module: args.result.explores(),
    };
    let cargo = Invocation::new("cargo").with(&args.arguments).with_variable(WRAPPER, std::env::current_exe()?);
    let status = cargo.with_variable(SETTINGS, serde_json::to_string(&settings)?).run_in_place()?;

    let results = |extension: &str| {
        let files = settings.results.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
        std::collections::BTreeSet::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == extension)))
    };
    if let Some(path) = &args.result.report {
        let read = |file| anyhow::Ok(serde_json::from_slice(&std::fs::read(file)?)?);
        report::write(path, &results("json").into_iter().map(read).collect::<Result<Vec<_>, _>>()?)?;
    }
    if args.result.explores() {
        let largest = results("ll").into_iter().max_by_key(|module| module.metadata().map_or(0, |it| it.len()));
        largest.iter().try_for_each(|module| args.result.explore(module, &choices_file.path))?;
    }
    Ok(BuildFailed::unless_success(status)?)
}

/// Does the wrapper's part, if cargo has called us for that.
pub fn wrap_rustc() -> Option<anyhow::Result<()>> {
    let (settings, words) = (std::env::var(SETTINGS).ok()?, Vec::from_iter(std::env::args_os().skip(1)));
    // A program that cargo runs has the variable too, and may call us for anything else.
    let (compiler, arguments) =
        words.split_first().filter(|(it, _)| Path::new(it).file_stem().is_some_and(|it| it == "rustc"))?;
    let settings =
        serde_json::from_str(&settings).with_context(|| format!("{SETTINGS} is not as `irx-tui cargo` sets it"));
    Some(settings.and_then(|settings| compile(&settings, compiler, arguments)))
}

fn compile(settings: &Settings, rustc: &OsString, arguments: &[OsString]) -> anyhow::Result<()> {
    let wrapped = |wrapper| Invocation::new(wrapper).with([rustc]);
    let compiler = settings.inner_wrapper.as_ref().map_or_else(|| Invocation::new(rustc), wrapped);
    let call = Call { compiler, arguments, variable: SETTINGS };
    let Some(Built { outcome, name, has_lto }) = rustc::run(&call, || settings.binary.options(Path::new("-")))? else {
        return Ok(());
    };
    let (binary, is_optimised) = (outcome.binary.clone(), outcome.survey.is_some());
    let result = settings.results.as_ref().zip(binary.file_name()).map(|(folder, file)| folder.join(file));
    if let Some(result) = result.as_ref().filter(|_| settings.saves_module) {
        save_module(&outcome, &result.with_added_extension("ll"))?;
    }
    let report = BinaryReport::of(name, outcome, settings.binary.budget, result.is_some());
    report.summarize();
    if is_optimised && !has_lto {
        say("note: without LTO only this crate's own code is shared; add `lto = true` to the profile in Cargo.toml");
    }
    if let Some(result) = result {
        toolchain::save(&result.with_added_extension("json"), |out| Ok(serde_json::to_writer(out, &report)?))?;
    }
    settings.binary.enforce_budget(&binary, &report)
}
