//! The options of the command.

use std::path::PathBuf;

use clap::ColorChoice;

#[derive(clap::Args)]
#[command(after_help = "With neither --function nor --pass, the functions of the log are listed.")]
pub struct Args {
    /// What clang, opt, llc or rustc wrote to standard error; `-` is standard input
    pub log: PathBuf,
    /// Show the passes over this function
    #[arg(short, long, value_name = "F")]
    pub function: Option<String>,
    /// Show only the runs of this pass, such as gvn or GVNPass
    #[arg(short, long, value_name = "NAME")]
    pub pass: Option<String>,
    /// Print one line for each pass, and no diffs
    #[arg(short, long)]
    pub list: bool,
    /// Also show the passes that changed nothing, and all lines of the function
    #[arg(long)]
    pub all: bool,
    /// Say after which pass the function stops matching this one, and why
    #[arg(long, value_name = "G", requires = "function", conflicts_with_all = ["pass", "list"])]
    pub against: Option<String>,
    /// Say which passes made, changed and removed the instruction that holds this text
    #[arg(long, value_name = "TEXT", requires = "function", conflicts_with_all = ["against", "pass", "list"])]
    pub instruction: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// When to use colours
    #[arg(long, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Format {
    /// For reading
    #[default]
    Text,
    /// The same without the diffs
    Json,
}
