//! `irx-tui split`, and what `outline` and `why` do under `--policy split`.

use std::io::{self, Write};
use std::num::NonZeroU32;

use anyhow::Context;
use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;

use super::files::{Input, Output, Source, left_out, say};
use super::stepping::{Remarks, Stepping};
use crate::ir::Block;
use crate::progress::Progress;
use crate::split::{Change, Children, ColdCount, Fate, FunctionFate, Joins, Options, Scope, Splitting};
use crate::split::{SubRegionId, Unlikely};
use crate::syntax::Global;
use crate::transform::{self, Split, Transform};
use crate::wording::counted;
use crate::workspace::Place;
use crate::workspace::names::readable;

/// How many of LLVM's errors the summary names.
const MOST_NOTES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub input: Input,
    /// Split only this function
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Split only the sub-region at this place, even if it does not pay: @function:block, lines of the IR (120-134) or a
    /// source line (ring.c:60)
    #[arg(long, value_name = "PLACE", conflicts_with = "function")]
    pub region: Option<Place>,
    #[command(flatten)]
    pub remarks: Remarks,
    #[command(flatten)]
    pub stepping: Stepping,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub splitting: SplittingArgs,
}

/// The options that decide what is split.
#[derive(clap::Args)]
#[command(next_help_heading = "Hot/cold splitting")]
pub struct SplittingArgs {
    /// The base penalty; at 0 or less it is the whole penalty, and parameters have no limit [default: 2]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threshold: Option<i32>,
    /// The most inputs and outputs that a cold function may have [default: 4]
    #[arg(long, value_name = "N")]
    max_params: Option<u32>,
    /// Take no block for cold because of a pad, a `cold` call or `unreachable`
    #[arg(long)]
    no_static_analysis: bool,
    /// An edge is unlikely if it is taken at most once in N times
    #[arg(long, value_name = "N", conflicts_with = "predictable_branch_threshold")]
    cold_probability_denom: Option<NonZeroU32>,
    /// An edge is unlikely if the other is taken at least N times in 100 [default: 99]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=100))]
    predictable_branch_threshold: Option<u32>,
    /// Put the cold functions in a section of their own, by default __llvm_cold
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = Options::COLD_SECTION, value_parser = NonEmptyStringValueParser::new())]
    cold_section: Option<String>,
    /// With a profile, blocks are cold beyond the hottest that make up N millionths of it [default: 999999]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=1_000_000))]
    cold_cutoff: Option<u32>,
    /// With a profile, blocks are cold up to this count
    #[arg(long, value_name = "N", conflicts_with = "cold_cutoff")]
    cold_count: Option<u64>,
    /// Take the target of an unlikely edge for cold even if the likely path joins it there, as LLVM does
    #[arg(long)]
    split_joins: bool,
}

impl SplittingArgs {
    pub fn options(&self) -> Options {
        let default = Options::default();
        let unlikely = self.predictable_branch_threshold.map(Unlikely::OtherPercent);
        let cold_count = self.cold_count.map(ColdCount::Fixed).or(self.cold_cutoff.map(ColdCount::Cutoff));
        Options {
            threshold: self.threshold.unwrap_or(default.threshold),
            max_params: self.max_params.unwrap_or(default.max_params),
            static_analysis: !self.no_static_analysis,
            unlikely: self.cold_probability_denom.map(Unlikely::OneIn).or(unlikely).unwrap_or(default.unlikely),
            cold_section: self.cold_section.clone(),
            cold_count: cold_count.unwrap_or(default.cold_count),
            joins: if self.split_joins { Joins::Split } else { Joins::Kept },
        }
    }

    /// Plans the module. Like the module, the result is never freed.
    pub fn plan(&self, source: &Source) -> anyhow::Result<&'static mut Splitting> {
        let splitting = Splitting::new(source.document, &self.options(), &Progress::default())?;
        source.require_parsed()?;
        if splitting.lacks_cold_count() {
            say("warning: the profile summary has no row for the cutoff, so no count is cold; --cold-count sets one");
        }
        Ok(Box::leak(Box::new(splitting)))
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut trace = args.stepping.trace(&Split::<Splitting>::phases())?;
    let mut outputs = args.stepping.outputs(&args.output);
    outputs.extend(args.remarks.output());
    let source = args.input.open(&outputs)?;
    let splitting = args.splitting.plan(&source)?;
    let scope = match (&args.region, &args.function) {
        (Some(place), _) => Scope::SubRegion(sub_region_at(splitting, place)?),
        (None, Some(name)) => Scope::Function(source.definition(name)?),
        (None, None) => Scope::Module,
    };
    let split = Split::new(&*splitting, scope);
    let mut applied = transform::run(&split, &Progress::default(), &mut trace)?;
    let (children, changes) = (split.children(&mut applied), split.changes().to_vec());
    if let (Scope::SubRegion(_), Some(dropped)) = (scope, applied.dropped.first()) {
        if trace.is_recording() {
            args.stepping.write(trace, applied.document, &args.output)?;
        }
        return Err(source.fail_for(&dropped.reason));
    }
    for dropped in &applied.dropped {
        source.show_dropped(&dropped.reason);
        let function = source.document.name_text("@", source.document.name(changes[dropped.part].function()));
        say(format_args!("warning: dropped a change of {function}; please report this"));
        splitting.withdraw(changes[dropped.part]);
    }
    args.stepping.report(|| splitting.report(&children))?;
    args.remarks
        .write(|out| splitting.remarks(&applied.document, &children).iter().try_for_each(|it| it.write(out)))?;
    args.stepping.write(trace, applied.document, &args.output)?;
    summarize(splitting, scope, &children);
    Ok(())
}

/// The blocks at `place`, function by function.
fn blocks_at(splitting: &Splitting, place: &Place) -> anyhow::Result<Vec<(Global, Vec<Block>)>> {
    let document = splitting.document();
    let excerpts = place.resolve(document)?;
    let of_function = excerpts.chunk_by(|first, second| first.global == second.global).map(|excerpts| {
        let function = document.function(excerpts[0].global).expect("a place lies in functions that parse");
        let blocks = excerpts.iter().flat_map(|excerpt| excerpt.blocks(function));
        (excerpts[0].global, blocks.collect())
    });
    Ok(of_function.collect())
}

/// The first sub-region with a block at `place`. One that starts there goes first, and then one that is split.
fn sub_region_at(splitting: &Splitting, place: &Place) -> anyhow::Result<SubRegionId> {
    let mut found = Vec::new();
    for (function, blocks) in blocks_at(splitting, place)? {
        let fates = splitting.block_fates(function);
        for block in blocks {
            let ids = fates[block].sub_regions.iter().map(|&index| SubRegionId { function, index });
            found.extend(ids.map(|id| (splitting[id].blocks[0] != block, splitting[id].fate != Fate::Split, id)));
        }
    }
    let best = found.into_iter().min().map(|(.., id)| id);
    best.with_context(|| format!("no sub-region holds {place}; `irx-tui why --policy split` says why"))
}

fn summarize(splitting: &Splitting, scope: Scope, children: &Children) {
    let plans = || splitting.functions().iter().filter(|plan| scope.function().is_none_or(|it| it == plan.global));
    let cold_blocks = counted(plans().map(|plan| plan.cold_blocks.len()).sum(), "cold block");
    let marked = splitting.changes_in(scope).into_iter().filter(|change| matches!(change, Change::Mark(_))).count();
    let marked = (marked > 0).then(|| format!(", and marked {} as cold", counted(marked, "whole function")));
    match (children.len(), marked) {
        (0, None) => say(format_args!("found {cold_blocks} and split nothing; `irx-tui why --policy split` says why")),
        (count, marked) => {
            say(format_args!(
                "found {cold_blocks}, split {}{}",
                counted(count, "sub-region"),
                marked.unwrap_or_default()
            ));
        }
    }
    let broken = plans().filter(|plan| plan.fate == FunctionFate::Broken).count();
    if broken > 0 {
        say(format_args!(
            "warning: left {} alone; `irx-tui check` shows the faults",
            counted(broken, "invalid function")
        ));
    }
    let errors = splitting.llvm_errs(scope, children);
    for (place, error) in errors.iter().take(MOST_NOTES) {
        say(readable(&format!("note: {place}: {}", error.text)));
    }
    if errors.len() > MOST_NOTES {
        say(format_args!("note: and {} more, which --report lists", errors.len() - MOST_NOTES));
    }
}

/// What `why` prints of `place`: at most `most` paragraphs.
pub fn answer(
    splitting: &Splitting,
    place: &Place,
    most: usize,
) -> anyhow::Result<impl FnOnce(&mut dyn Write) -> io::Result<()>> {
    let functions = blocks_at(splitting, place)?;
    Ok(move |out: &mut dyn Write| {
        let mut count = 0_usize;
        for (words, blocks) in
            functions.iter().filter_map(|(global, blocks)| Some((splitting.explain(*global)?, blocks)))
        {
            let paragraphs = words.answer(blocks);
            let total = count + paragraphs.len();
            for (index, paragraph) in (count..most).zip(paragraphs) {
                writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, readable(&paragraph.heading))?;
                paragraph.lines.iter().try_for_each(|line| writeln!(out, "  {}", readable(line)))?;
            }
            count = total;
        }
        left_out(count.saturating_sub(most), "\n", out)
    })
}
