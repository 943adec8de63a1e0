//! The command line.

mod build;
mod cfg;
mod check;
mod choices;
mod diff;
mod estimates;
#[cfg(feature = "explorer")]
mod explore;
mod extract;
mod files;
mod hunks;
mod matching;
mod merge;
mod mismatch;
mod origins;
mod outline;
mod pair_input;
mod passes;
mod progress;
mod roll;
mod similar;
mod split;
mod stepping;
mod validate;
mod why;

use std::io::Write;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use self::files::{Reported, Usage, say};
use crate::ir::printable;
use crate::linking::BuildFailed;
use crate::syntax::likely_meant;
use crate::toolchain::{self, SaveError};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "explorer")]
    #[command(flatten)]
    explore: explore::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Parse and verify a whole module
    Check(check::Args),
    /// Draw a function's control-flow graph
    Cfg(cfg::Args),
    /// Move blocks into a function of their own
    Extract(extract::Args),
    /// List the code that repeats
    Similar(similar::Args),
    /// Replace repeated code by calls of shared functions
    Outline(outline::Args),
    /// Make one function of each two that are much alike
    Merge(merge::Args),
    /// Make a loop of each run of near-equal code
    Roll(roll::Args),
    /// Run a link command of clang's, and outline the whole program in it
    Link(build::link::Args),
    /// Run cargo, and outline the binaries that it builds
    Cargo(build::cargo::Args),
    /// Move cold code into functions of its own, as LLVM's hot/cold splitting does
    Split(split::Args),
    /// Explain what outlining, merging or splitting makes of one place, or why two places do not match
    Why(why::Args),
    /// Show how the functions of two modules differ
    Diff(diff::Args),
    /// Prove that the functions of a module still do what they did, after code has moved or been merged
    Validate(validate::Args),
    /// Show what each pass did to a function, from a log that -print-after-all or -print-changed wrote
    Passes(passes::Args),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

fn parse() -> Cli {
    let parsed = Cli::try_parse();
    let mistake = match &parsed {
        #[cfg(feature = "explorer")]
        Ok(cli) if cli.explore.is_pair() => misspelt_command().or_else(misplaced_command),
        Ok(_) => None,
        Err(error) => misspelt_command().or_else(|| surplus_word(error)),
    };
    match mistake {
        Some(message) => Cli::command().error(ErrorKind::UnknownArgument, message).exit(),
        None => parsed.unwrap_or_else(|error| error.exit()),
    }
}

/// The arguments, each of them only if it names no file.
fn words() -> impl Iterator<Item = Option<String>> {
    std::env::args_os().skip(1).map(|word| (!Path::new(&word).exists()).then(|| word.to_string_lossy().into_owned()))
}

/// Clap takes a misspelt command for the explorer's first file.
fn misspelt_command() -> Option<String> {
    let (cli, first) = (Cli::command(), words().next()??);
    let likely = likely_meant(&first, cli.get_subcommands().map(clap::Command::get_name))?;
    (likely != first).then(|| format!("no such command; did you mean `{likely}`?"))
}

/// It takes a command after a file for the second file.
fn misplaced_command() -> Option<String> {
    let cli = Cli::command();
    let command = words().skip(1).flatten().find(|word| cli.find_subcommand(word).is_some())?;
    Some(format!("the command `{command}` must come first"))
}

/// It takes any word after the explorer's files for a command.
fn surplus_word(error: &clap::Error) -> Option<String> {
    let is_explorer = words().next()?.is_none_or(|first| Cli::command().find_subcommand(first).is_none());
    let is_surplus = matches!(error.kind(), ErrorKind::ArgumentConflict | ErrorKind::UnknownArgument);
    misplaced_command().filter(|_| is_explorer && is_surplus).or_else(|| {
        let word = error.get(ContextKind::InvalidSubcommand).filter(|_| is_surplus)?.to_string();
        Some(format!("unexpected argument '{}'; the explorer opens one file, or two", printable(word.as_bytes())))
    })
}

/// Runs the command that the process's arguments name, and ends the process.
pub fn main() -> ! {
    toolchain::use_small_pages();
    if let Some(result) = build::cargo::wrap_rustc() {
        exit(result, 0, 1);
    }
    let cli = parse();
    // As with diff(1), 1 says that the modules differ, so trouble is 2.
    let (mut success, failure) = (0, if matches!(cli.command, Some(Command::Diff(_))) { 2 } else { 1 });
    let result = match cli.command {
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Cfg(args)) => cfg::run(args),
        Some(Command::Extract(args)) => extract::run(args),
        Some(Command::Similar(args)) => similar::run(args),
        Some(Command::Outline(args)) => outline::run(args),
        Some(Command::Merge(args)) => merge::run(args),
        Some(Command::Roll(args)) => roll::run(args),
        Some(Command::Link(args)) => build::link::run(args),
        Some(Command::Cargo(args)) => build::cargo::run(args),
        Some(Command::Split(args)) => split::run(args),
        Some(Command::Why(args)) => why::run(args),
        Some(Command::Diff(args)) => diff::run(args).map(|differ| success = differ.into()),
        Some(Command::Validate(args)) => validate::run(args).map(|status| success = status),
        Some(Command::Passes(args)) => passes::run(args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "irx-tui", &mut script);
            toolchain::save("-".as_ref(), |out| out.write_all(&script)).map_err(Into::into)
        }
        Some(Command::Man) => {
            toolchain::save("-".as_ref(), |out| clap_mangen::Man::new(Cli::command()).render(out)).map_err(Into::into)
        }
        #[cfg(feature = "explorer")]
        None => explore::run(cli.explore),
        #[cfg(not(feature = "explorer"))]
        None => Err(anyhow::anyhow!("this build has no explorer; --help lists its commands")),
    };
    exit(result, success, failure)
}

/// Ends the process with one of these two statuses, unless the error calls for another.
fn exit(result: anyhow::Result<()>, success: i32, failure: i32) -> ! {
    let status = match result {
        Ok(()) => success,
        Err(error) if error.downcast_ref().is_some_and(SaveError::is_closed_pipe) => 0,
        Err(error) if error.is::<Reported>() => failure,
        Err(ref error) if let Some(BuildFailed(status)) = error.downcast_ref() => status.code().unwrap_or(failure),
        Err(error) => {
            say(format_args!("error: {error:#}"));
            if error.is::<Usage>() { 2 } else { failure }
        }
    };
    // An ordinary exit has the allocator tidy its heap first, which takes milliseconds.
    _ = std::io::stdout().flush();
    signal_hook::low_level::exit(status)
}
