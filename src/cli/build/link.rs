//! `irx-tui link`.

use std::ffi::OsString;

use super::report::{self, BinaryReport};
use super::{BinaryArgs, ResultArgs, save_module};
use crate::linking::{Scratch, clang};

#[derive(clap::Args)]
pub struct Args {
    /// The command that links, with clang or lld. One that only compiles is run as it is
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    result: ResultArgs,
    #[command(flatten)]
    binary: BinaryArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Some(outcome) = clang::run(&args.command, |binary| args.binary.options(binary))? else { return Ok(()) };
    let (binary, scratch) = (outcome.binary.clone(), args.result.explores().then(Scratch::new).transpose()?);
    let module =
        scratch.as_ref().map(|it| it.path().join(binary.file_name().unwrap_or_default()).with_added_extension("ll"));
    module.iter().try_for_each(|module| save_module(&outcome, module))?;

    let report =
        BinaryReport::of(binary.display().to_string(), outcome, args.binary.budget, args.result.report.is_some());
    report.summarize();
    let written = args.result.report.iter().try_for_each(|path| report::write(path, std::slice::from_ref(&report)));
    let explored =
        module.iter().try_for_each(|module| args.result.explore(module, &args.binary.choices.file(&binary).path));
    args.binary.enforce_budget(&binary, &report).and(written).and(explored)
}
