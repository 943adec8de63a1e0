//! `irx-tui outline`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use indicatif::ProgressBar;

use super::files::{Input, Output, Source};
use super::similar::MatchingArgs;
use super::stepping::Stepping;
use crate::outline::{Costs, Options, Progress, Survey};
use crate::similar::Candidate;
use crate::toolchain;
use crate::workspace::Place;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Write optimization remarks, as LLVM does
    #[arg(long, value_name = "YAML")]
    remarks: Option<PathBuf>,
    #[command(flatten)]
    stepping: Stepping,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    deciding: DecidingArgs,
}

/// The options that decide what is outlined.
#[derive(clap::Args)]
pub struct DecidingArgs {
    #[command(flatten)]
    matching: MatchingArgs,
    /// Outline all that can be, whether or not it pays
    #[arg(long)]
    no_cost: bool,
    /// Also take code from linkonce_odr functions
    #[arg(long)]
    linkonce_odr: bool,
}

impl DecidingArgs {
    /// Surveys the module. Like the module, the result is never freed.
    pub fn survey(&self, source: &Source) -> anyhow::Result<&'static Survey> {
        let costs = if self.no_cost { Costs::Ignored } else { Costs::Counted };
        let options = Options { costs, linkonce_odr: self.linkonce_odr, ..self.matching.options() };
        let survey = with_progress(|progress| Survey::new(source.document, &options, progress))?;
        source.require_parsed()?;
        Ok(Box::leak(Box::new(survey)))
    }
}

/// Runs `work`, and shows its progress on a terminal if it takes a while.
fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let bar = ProgressBar::new_spinner();
            while ended.recv_timeout(Duration::from_millis(250)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_message(progress.to_string());
            }
            bar.finish_and_clear();
        });
        work(progress)
    })
}

/// The ranges at `place`, of which there is at least one.
pub fn locate(survey: &Survey, place: &Place) -> anyhow::Result<Vec<Candidate>> {
    let excerpts = place.resolve(survey.document())?;
    Ok(excerpts.into_iter().filter_map(|excerpt| excerpt.in_sequence(survey.sequence())).collect())
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = args.input.open()?;
    let survey = args.deciding.survey(&source)?;
    args.stepping.report(|| survey.report())?;
    if let Some(path) = &args.remarks {
        toolchain::save(path, |out| survey.write_remarks(out))?;
    }
    anyhow::bail!("not built yet")
}
