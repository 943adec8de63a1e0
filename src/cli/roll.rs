//! `irx-tui roll`, and what `why` does under `--policy roll`.

use std::io::{self, Write};

use super::estimates::{self, Answer, Decision};
use super::files::{Input, Output, say};
use super::outline::SharingArgs;
use super::stepping::Stepping;
use crate::outline::Options;
use crate::progress::Progress;
use crate::rolling::{Fate, Rolling};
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

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut trace = args.stepping.trace(&Roll::<Rolling>::phases())?;
    let (source, rolling) =
        args.sharing.plan(&args.input, &args.stepping.outputs(&args.output), Options::default(), Rolling::new)?;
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
    let decision = |index: usize| {
        let planned = &rolling.loops()[index];
        Decision { headline: rolling.headline(planned), fate: rolling.explain(planned), cost: &planned.cost }
    };
    let answer = move |function| Answer {
        outcome: rolling.outcome(function),
        decisions: rolling.loops_of(function).map(decision).collect(),
    };
    estimates::for_functions(rolling.document(), place, most, answer)
}
