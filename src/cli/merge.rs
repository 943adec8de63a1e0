//! `irx-tui merge`, and what `why` does under `--policy merge`.

use std::io::{self, Write};

use super::estimates::{self, Answer, Decision};
use super::files::{Input, Output, say};
use super::outline::SharingArgs;
use super::stepping::Stepping;
use crate::merging::{Fate, Merging};
use crate::outline::{Explained, Options};
use crate::progress::Progress;
use crate::transform::{self, Merge, Transform};
use crate::wording::counted;
use crate::workspace::Place;
use crate::workspace::names::readable;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub input: Input,
    /// Merge only this function, with the one that is most like it, even if that does not pay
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
    let mut trace = args.stepping.trace(&Merge::<Merging>::phases())?;
    let explained = if args.function.is_some() { Explained::All } else { Explained::Winners };
    let (source, merging) = args.sharing.plan(
        &args.input,
        &args.stepping.outputs(&args.output),
        Options { explained, ..Options::default() },
        Merging::new,
    )?;
    let merge = match &args.function {
        Some(name) => {
            Merge::function(&*merging, source.definition(name)?).map_err(|why| anyhow::anyhow!(readable(&why)))?
        }
        None => Merge::winners(&*merging),
    };
    let applied = transform::run(&merge, &Progress::default(), &mut trace)?;
    let summary = args.function.as_ref().map(|_| {
        format!("merged only {}; that {}", merging.headline(&merge.pairs()[0]), merging.effect(&merge.pairs()[0]))
    });
    if let Some(dropped) = applied.dropped.first().filter(|_| summary.is_some()) {
        return Err(source.fail_for(&dropped.reason));
    }
    for dropped in &applied.dropped {
        source.show_dropped(&dropped.reason);
        let [first, second] =
            merging.winners()[dropped.part].functions.map(|function| merging.document().title(function));
        say(readable(&format!("warning: dropped the merge of {first} and {second}; please report this")));
    }
    merging.withdraw(&Vec::from_iter(applied.dropped.iter().map(|dropped| dropped.part)), Fate::FailedCheck);
    args.stepping.report(|| merging.report())?;
    args.stepping.write(trace, applied.document, &args.output)?;
    say(readable(&summary.unwrap_or_else(|| summarize(merging))));
    Ok(())
}

fn summarize(merging: &Merging) -> String {
    let gain: i64 = merging.winners().iter().map(|pair| pair.cost.gain()).sum();
    match merging.winners().len() {
        0 => "merged nothing; `irx-tui why --policy merge` says why".into(),
        pairs if gain > 0 => format!(
            "merged {} of functions, saving an estimated {}",
            counted(pairs, "pair"),
            counted(gain as usize, "byte")
        ),
        pairs => format!("merged {} of functions", counted(pairs, "pair")),
    }
}

/// What `why` prints of the functions at `place`: at most `most` pairs of each.
pub fn answer(
    merging: &Merging,
    place: &Place,
    most: usize,
) -> anyhow::Result<impl FnOnce(&mut dyn Write) -> io::Result<()>> {
    let decision = |index: usize| {
        let planned = &merging.pairs()[index];
        Decision { headline: merging.headline(planned), fate: merging.explain(planned), cost: &planned.cost }
    };
    let answer = move |function| Answer {
        outcome: merging.outcome(function),
        decisions: merging.pairs_of(function).map(decision).collect(),
    };
    estimates::for_functions(merging.document(), place, most, answer)
}
