//! The commands that outline inside a build, and their options.

pub mod cargo;
pub mod link;
mod report;

use std::path::{Path, PathBuf};

use anyhow::ensure;

use self::report::BinaryReport;
use super::choices::ChoicesArgs;
use super::outline::SpeedArgs;
use crate::linking::Outcome;
use crate::outline::{Explained, Options};
use crate::toolchain::{self, Invocation, display_name};
use crate::wording::counted;

/// The options for each binary.
#[derive(Clone, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct BinaryArgs {
    /// Fail, and leave no binary, if it has more code and data than this: 65536, 64KiB or 1.5MB
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    budget: Option<u64>,
    #[command(flatten)]
    speed: SpeedArgs,
    #[command(flatten)]
    choices: ChoicesArgs,
}

/// The options for what follows the build.
#[derive(clap::Args)]
pub struct ResultArgs {
    /// Write a short JSON summary to this file, or to BINARY.json in this folder
    #[arg(long, value_name = "PATH")]
    report: Option<PathBuf>,
    /// Open the whole program in the explorer, as it was before outlining
    #[cfg(feature = "explorer")]
    #[arg(long)]
    explore: bool,
}

impl BinaryArgs {
    fn options(&self, binary: &Path) -> anyhow::Result<Options> {
        let (choices, slowdown) = (self.choices.read(binary)?, self.speed.slowdown());
        // In a whole program, each copy that is left is the one that is linked.
        Ok(Options { choices, slowdown, linkonce_odr: true, explained: Explained::Winners, ..Options::default() })
    }

    /// A binary that is over the budget is removed, or the next build would take it for done.
    fn enforce_budget(&self, binary: &Path, report: &BinaryReport) -> anyhow::Result<()> {
        let Some(budget) = self.budget.filter(|&budget| report.after > budget) else { return Ok(()) };
        std::fs::remove_file(binary)?;
        anyhow::bail!(
            "{} is {} over its budget of {budget}",
            report.shown_name(),
            counted((report.after - budget) as usize, "byte")
        )
    }
}

impl ResultArgs {
    fn explores(&self) -> bool {
        #[cfg(feature = "explorer")]
        return self.explore;
        #[cfg(not(feature = "explorer"))]
        false
    }

    /// Opens the explorer, with the choices that the build has followed.
    fn explore(&self, module: &Path, choices: &Path) -> anyhow::Result<()> {
        ensure!(module.exists(), "there is no module to explore");
        let arguments = [module, "--no-watch".as_ref(), "--choices".as_ref(), choices];
        let status = Invocation::new(std::env::current_exe()?).with(arguments).run_in_place()?;
        ensure!(status.success(), "the explorer could not show {}", display_name(module));
        Ok(())
    }
}

/// Saves the whole program as it was before outlining, if the build came that far.
fn save_module(outcome: &Outcome, path: &Path) -> anyhow::Result<()> {
    Ok(outcome.survey.iter().try_for_each(|survey| toolchain::save(path, |out| survey.document().write(out)))?)
}
