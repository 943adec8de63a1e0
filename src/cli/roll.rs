//! `irx-tui roll`, and what `why` does under `--policy roll`.

use std::io::{self, Write};

use super::estimates::{functions_at, write_estimate};
use super::files::{Input, Output, Source, left_out, say};
use super::outline::SharingArgs;
use super::progress::with_progress;
use super::stepping::Stepping;
use crate::outline::{Options, Progress};
use crate::rolling::{Fate, Rolling};
use crate::toolchain::FileUse;
use crate::transform::{self, Roll, Transform};
use crate::wording::{Tense, counted, effect};
use crate::workspace::Place;
use crate::workspace::names::readable;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub input: Input,
    /// Roll only this function's runs: those that pay, or else those that do not
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    #[command(flatten)]
    pub stepping: Stepping,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub sharing: SharingArgs,
}

/// Reads the module and the choices for it, and plans. Like the module, the result is never freed.
pub fn plan(
    sharing: &SharingArgs,
    input: &Input,
    outputs: &[FileUse],
) -> anyhow::Result<(Source, &'static mut Rolling)> {
    let (source, options) = sharing.open(input, outputs, Options::default())?;
    let rolling = with_progress(|progress| Rolling::new(source.document, &options, progress))?;
    source.require_parsed()?;
    Ok((source, Box::leak(Box::new(rolling))))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut trace = args.stepping.trace(&Roll::<Rolling>::phases())?;
    let (source, rolling) = plan(&args.sharing, &args.input, &args.stepping.outputs(&args.output))?;
    let roll = match &args.function {
        Some(name) => {
            Roll::function(&*rolling, source.definition(name)?).map_err(|why| anyhow::anyhow!(readable(&why)))?
        }
        None => Roll::winners(&*rolling),
    };
    let applied = transform::run(&roll, &Progress::default(), &mut trace)?;
    if let Some(dropped) = applied.dropped.first().filter(|_| args.function.is_some()) {
        return Err(source.fail_for(&dropped.reason));
    }
    for dropped in &applied.dropped {
        source.show_dropped(&dropped.reason);
        let headline = rolling.headline(&rolling.winners()[dropped.part]);
        say(readable(&format!("warning: dropped the loop for {headline}; please report this")));
    }
    let dropped = Vec::from_iter(applied.dropped.iter().map(|dropped| dropped.part));
    let kept = roll.loops().zip(0..).filter(|(_, part)| !dropped.contains(part));
    let gains = Vec::from_iter(kept.map(|(planned, _)| planned.cost.gain()));
    rolling.withdraw(&dropped, Fate::FailedCheck);
    args.stepping.report(|| rolling.report())?;
    args.stepping.write(trace, applied.document, &args.output)?;
    say(match gains.len() {
        0 => "rolled nothing; `irx-tui why --policy roll` says why".into(),
        loops => format!(
            "made {}; the estimate is that this {}",
            counted(loops, "loop"),
            effect(gains.iter().sum(), "byte", Tense::Present)
        ),
    });
    Ok(())
}

/// What `why` prints of the functions at `place`: at most `most` runs of each.
pub fn answer(
    rolling: &Rolling,
    place: &Place,
    most: usize,
) -> anyhow::Result<impl FnOnce(&mut dyn Write) -> io::Result<()>> {
    let functions = functions_at(rolling.document(), place)?;
    Ok(move |out: &mut dyn Write| {
        for (nth, &function) in functions.iter().enumerate() {
            writeln!(out, "{}{}", if nth > 0 { "\n" } else { "" }, readable(&rolling.outcome(function)))?;
            for planned in rolling.loops_of(function).take(most).map(|index| &rolling.loops()[index]) {
                write_estimate(out, &rolling.headline(planned), &rolling.explain(planned), &planned.cost)?;
            }
            left_out(rolling.loops_of(function).count().saturating_sub(most), "\n", out)?;
        }
        Ok(())
    })
}
