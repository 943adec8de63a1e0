//! The command line.

mod cfg;
mod check;
#[cfg(feature = "explorer")]
mod explore;
mod extract;
mod outline;
mod similar;
mod why;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    /// Explain what the outliner makes of one place, or why two places do not match
    Why(why::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Cfg(args)) => cfg::run(args),
        Some(Command::Extract(args)) => extract::run(args),
        Some(Command::Similar(args)) => similar::run(args),
        Some(Command::Outline(args)) => outline::run(args),
        Some(Command::Why(args)) => why::run(args),
        #[cfg(feature = "explorer")]
        None => explore::run(cli.explore),
        #[cfg(not(feature = "explorer"))]
        None => Err(anyhow::anyhow!("this build has no explorer; --help lists its commands")),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
