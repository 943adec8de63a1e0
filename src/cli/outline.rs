//! `irx-tui outline`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::choices::{self, ChoicesArgs};
use super::files::{Input, Output, Source, Usage, say};
use super::matching::MatchingArgs;
use super::progress::{PATIENCE, with_progress};
use super::split::{self, SplittingArgs};
use super::stepping::{Remarks, Stepping};
use crate::outline::{Costs, Explained, Finding, Options, OutlinedTotals, Policy, Slowdown, Survey, Tally};
use crate::progress::{Cancelled, Progress};
use crate::similar::Candidate;
use crate::syntax::Document;
use crate::toolchain::{self, Content, FileUse, Llc};
use crate::trace::Trace;
use crate::transform::{self, Dropped, Outline, Transform};
use crate::wording::{Tense, counted};
use crate::workspace::Place;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Outline only the best group at this place, even if it does not pay: @function, @function:block, lines of the
    /// IR (120-134) or a source line (ring.c:60)
    #[arg(long, value_name = "PLACE")]
    group: Option<Place>,
    /// Compile with llc, and keep only what really saves bytes
    #[arg(long, conflicts_with = "group")]
    measure: bool,
    /// Write the items behind the estimates, for benches/calibrate
    #[arg(long, value_name = "FILE", hide = true)]
    tally: Option<PathBuf>,
    #[command(flatten)]
    remarks: Remarks,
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
    /// Whose rules to follow
    #[arg(long, value_enum, default_value_t)]
    policy: AnyPolicy,
    #[command(flatten)]
    matching: MatchingArgs,
    #[command(flatten)]
    pub sharing: SharingArgs,
    #[command(flatten)]
    pub splitting: SplittingArgs,
}

/// The options that outlining and merging have in common.
#[derive(clap::Args)]
pub struct SharingArgs {
    /// Share all that can be, whether or not it pays
    #[arg(long)]
    no_cost: bool,
    #[command(flatten)]
    speed: SpeedArgs,
    /// Also take code from linkonce_odr functions
    #[arg(long)]
    linkonce_odr: bool,
    /// Leave identical functions to the linker, which folds them as with --icf=all
    #[arg(long)]
    icf: bool,
    #[command(flatten)]
    choices: ChoicesArgs,
}

impl SharingArgs {
    fn options(&self, others: Options) -> Options {
        let costs = if self.no_cost { Costs::Ignored } else { Costs::Counted };
        Options { costs, slowdown: self.speed.slowdown(), linkonce_odr: self.linkonce_odr, icf: self.icf, ..others }
    }

    /// Reads the module and the choices for it, and plans. Like the module, the result is never freed.
    pub fn plan<P>(
        &self,
        input: &Input,
        outputs: &[FileUse],
        others: Options,
        plan: fn(&Document, &Options, &Progress) -> Result<P, Cancelled>,
    ) -> anyhow::Result<(Source, &'static mut P)> {
        let options = Options { choices: self.choices.read(&input.file)?, ..self.options(others) };
        let source = input.open_beside(choices::file_of(&options.choices), outputs)?;
        let planned = with_progress(|progress| plan(source.document, &options, progress))?;
        source.require_parsed()?;
        Ok((source, Box::leak(Box::new(planned))))
    }
}

#[derive(Clone, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct SpeedArgs {
    /// How much slower a loop may get for the sake of bytes, in code that is not compiled for size; 100 sets no limit
    #[arg(long, value_name = "PERCENT", default_value_t = Slowdown::default().0)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
    slowdown: u8,
}

impl SpeedArgs {
    pub fn slowdown(&self) -> Slowdown {
        Slowdown(self.slowdown)
    }
}

/// The outliner's policies, merging, rolling and splitting.
#[derive(Clone, Copy, PartialEq, Default, clap::ValueEnum)]
pub enum AnyPolicy {
    /// Save as many bytes as possible
    #[default]
    Size,
    /// Make the choices of LLVM 22's IR outliner, wherever they are sound
    Llvm,
    /// Make one function of each two that are much alike
    Merge,
    /// Make a loop of each run of near-equal code
    Roll,
    /// Move cold code out, as LLVM 22's hot/cold splitting does
    Split,
}

impl DecidingArgs {
    /// The policy. This fails if an option is given that only another policy has.
    pub fn policy(&self) -> anyhow::Result<AnyPolicy> {
        let (matching, sharing) = (self.matching.options(Policy::Size), &self.sharing);
        let mistake = match self.policy {
            AnyPolicy::Split if sharing.options(matching.clone()) != Options::default() => {
                "--no-cost, --slowdown, --linkonce-odr, --icf and the options for matching do not go with --policy split"
            }
            AnyPolicy::Split if sharing.choices != ChoicesArgs::default() => {
                "choices and exclusions do not go with --policy split"
            }
            AnyPolicy::Split => return Ok(self.policy),
            AnyPolicy::Merge | AnyPolicy::Roll if matching != Options::default() => {
                "the options for matching do not go with --policy merge or --policy roll"
            }
            AnyPolicy::Llvm if sharing.speed.slowdown() != Slowdown::default() => "--slowdown needs --policy size",
            AnyPolicy::Llvm if sharing.icf => "--icf needs --policy size",
            _ if self.splitting.options() != Default::default() => {
                "the options for hot/cold splitting need --policy split"
            }
            policy => return Ok(policy),
        };
        bail!(Usage(mistake.into()))
    }

    /// Reads the module and the choices for it, and surveys it.
    pub fn survey(
        &self,
        input: &Input,
        outputs: &[FileUse],
        explained: Explained,
    ) -> anyhow::Result<(Source, &'static mut Survey)> {
        let policy = if self.policy == AnyPolicy::Llvm { Policy::Llvm } else { Policy::Size };
        self.sharing.plan(input, outputs, Options { explained, ..self.matching.options(policy) }, Survey::new)
    }
}

/// Keeps what really saves bytes, with a bar that moves on with each compilation.
fn measure(survey: &mut Survey, llc: &Llc) -> anyhow::Result<u64> {
    let style = ProgressStyle::with_template("{spinner} {bar:24} {msg} ({elapsed})")?;
    let bar = ProgressBar::new(Survey::MEASURING_ROUNDS as u64 + 1).with_style(style);
    bar.enable_steady_tick(PATIENCE / 2);
    let progress = Progress::observed(|stage| {
        bar.inc(1);
        bar.set_message(stage.to_owned());
        Ok(())
    });
    let saved = survey.measure(llc, &progress);
    bar.finish_and_clear();
    Ok(saved?)
}

/// The ranges at `place`, of which there is at least one.
pub fn locate(survey: &Survey, place: &Place) -> anyhow::Result<Vec<Candidate>> {
    let excerpts = place.resolve(survey.document())?;
    Ok(excerpts.into_iter().filter_map(|excerpt| excerpt.in_sequence(survey.sequence())).collect())
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.deciding.policy()? {
        AnyPolicy::Split => return split(args),
        AnyPolicy::Merge => bail!(Usage("to merge functions, run `irx-tui merge`".into())),
        AnyPolicy::Roll => bail!(Usage("to roll loops, run `irx-tui roll`".into())),
        AnyPolicy::Size | AnyPolicy::Llvm => {}
    }
    let mut trace = args.stepping.trace(&Outline::<Survey>::phases())?;
    let mut outputs = args.stepping.outputs(&args.output);
    outputs.extend(args.remarks.output());
    outputs.extend(args.tally.as_deref().map(|path| Content::Other("the tally").at(path)));

    let llc = args.measure.then(|| toolchain::Llvm::default().llc()).transpose()?;
    let wants_losers = args.group.is_some() || args.remarks.output().is_some() || args.stepping.wants_report();
    let explained = if wants_losers { Explained::All } else { Explained::Winners };
    let (source, survey) = args.deciding.survey(&args.input, &outputs, explained)?;
    let measured = llc.map(|llc| measure(survey, &llc)).transpose()?;
    let Some(place) = &args.group else {
        let winners = survey.winners().len();
        let result = outline_winners(survey, &source, &mut trace)?;
        write_reports(survey, &args)?;
        args.tally.iter().try_for_each(|path| write_tally(survey, path))?;
        args.stepping.write(trace, result, &args.output)?;
        // What was measured is the module with all of them.
        summarize(survey, measured.filter(|_| survey.winners().len() == winners));
        return Ok(());
    };
    write_reports(survey, &args)?;
    let group = best_group(survey, place)?;
    let applied = with_progress(|progress| transform::run(&Outline::group(&*survey, group), progress, &mut trace))?;
    if applied.dropped.is_empty() || trace.is_recording() {
        args.stepping.write(trace, applied.document, &args.output)?;
    }
    if let Some(dropped) = applied.dropped.first() {
        return Err(source.fail_for(&dropped.reason));
    }
    let finding = &survey.findings()[group];
    let effect = finding.gain().map(|gain| format!(", which {}", survey.effect(gain, Tense::Present)));
    say(format_args!("outlined only the group of {}{}", finding.extent(), effect.unwrap_or_default()));
    Ok(())
}

/// Does what `irx-tui split` does.
fn split(Args { input, group, measure, tally, remarks, stepping, output, deciding }: Args) -> anyhow::Result<()> {
    if measure || tally.is_some() {
        bail!(Usage("--measure does not go with --policy split, which is not meant to save bytes".into()));
    }
    let splitting = deciding.splitting;
    split::run(split::Args { input, function: None, region: group, remarks, stepping, output, splitting })
}

/// The module with the winners outlined. Any that fail their check are reported, and are winners no more.
fn outline_winners(survey: &mut Survey, source: &Source, trace: &mut Trace) -> anyhow::Result<Document> {
    let applied = transform::run(&Outline::winners(&*survey), &Progress::default(), trace)?;
    for Dropped { part, reason } in &applied.dropped {
        source.show_dropped(reason);
        let finding = &survey.findings()[*part];
        let place = survey.whereabouts(finding.representative().candidate);
        say(format_args!("warning: dropped the group of {}, at {place}; please report this", finding.extent()));
    }
    survey.withdraw(&applied.dropped.iter().map(|dropped| dropped.part).collect::<Vec<_>>());
    Ok(applied.document)
}

fn write_reports(survey: &Survey, args: &Args) -> anyhow::Result<()> {
    args.stepping.report(|| survey.report())?;
    args.remarks.write(|out| survey.write_remarks(out))
}

fn write_tally(survey: &Survey, path: &Path) -> anyhow::Result<()> {
    let Tally { functions, changes } = survey.tally()?;
    let tally = serde_json::json!({ "functions": functions, "changes": changes });
    Ok(toolchain::save(path, |out| Ok(serde_json::to_writer(out, &tally)?))?)
}

/// The group with a member at exactly these instructions, or else the best that has one among them.
fn best_group(survey: &Survey, place: &Place) -> anyhow::Result<usize> {
    let ranges = locate(survey, place)?;
    let exact = survey.findings().iter().position(|finding| finding.candidates().any(|member| member == ranges[0]));
    let best = exact.or_else(|| survey.groups_at(&ranges).first().copied());
    best.with_context(|| format!("no candidate covers {place}: {}", survey.why_no_candidate(ranges[0])))
}

fn summarize(survey: &Survey, measured: Option<u64>) {
    let (OutlinedTotals { functions, regions, gain }, options) = (survey.totals(), survey.options());
    let gain = options.policy.amount(gain);
    let gain = match (measured, options.costs) {
        (Some(bytes), _) => format!(", saving a measured {}", counted(bytes as usize, "byte")),
        (None, Costs::Counted) => format!(", saving an estimated {gain}"),
        (None, Costs::Ignored) => String::new(),
    };
    match functions {
        0 => say("nothing was outlined; `irx-tui why` or --report says why"),
        count => say(format_args!("outlined {} into {}{gain}", counted(regions, "region"), counted(count, "function"))),
    }
    survey.warnings().iter().for_each(|warning| say(format_args!("warning: {warning}")));
    let mut groups = BTreeMap::<_, usize>::new();
    survey.findings().iter().flat_map(Finding::all_hazards).for_each(|hazard| *groups.entry(hazard).or_default() += 1);
    for (hazard, count) in groups {
        say(format_args!("note: in {}, {}", counted(count, "group"), hazard.warning()));
    }
}
