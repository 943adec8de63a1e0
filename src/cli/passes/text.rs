//! What the command prints for reading.

use anyhow::Result;
use clap::ColorChoice;
use clap::builder::styling::{AnsiColor, Style};
use rayon::prelude::*;

use super::args::Args;
use super::walk::Walk;
use crate::cli::files::say;
use crate::cli::hunks::{self, CONTEXT, Page};
use crate::cli::mismatch::{self, MOST_SHOWN};
use crate::pair::diff::into_hunks;
use crate::passes::{Effect, Event, Extent, History, Likeness, Parting, Step};
use crate::syntax::Detail;
use crate::toolchain;
use crate::wording::counted;
use crate::workspace::names::readable;

/// One line for each function.
pub fn functions(walks: &[Walk]) -> Result<()> {
    let mut page = Page::new(ColorChoice::Never);
    page.line(Style::new(), " passes  changed   instructions  function");
    for walk in walks {
        let is_machine = |step: &&Step| step.versions.after.as_ref().is_some_and(|it| it.extent == Extent::Machine);
        let mut sizes = walk.history.steps.iter().take_while(|step| !is_machine(step)).filter_map(Step::size);
        let sizes = sizes.next().map(|first| format!("{first} -> {}", sizes.last().unwrap_or(first)));
        let broken = walk.first_broken().map(|index| format!(": invalid after {}", walk.history.steps[index].title()));
        let (runs, sizes, broken) = (walk.runs(), sizes.unwrap_or_default(), broken.unwrap_or_default());
        page.line(
            Style::new(),
            format_args!("{:7}  {:7}  {sizes:>13}  {}{broken}", runs.all, runs.changing, walk.heading()),
        );
    }
    hunks::print(&[page])
}

/// The chosen steps of each function.
pub fn steps(walks: &[Walk], args: &Args) -> Result<()> {
    let blank = Page::new(args.color);
    if walks.is_empty() {
        say("That pass changed no function.");
    }
    for (nth, walk) in walks.iter().enumerate() {
        let (mut head, runs) = (blank.clone(), walk.runs());
        head.put(Style::new(), if nth > 0 { "\n" } else { "" });
        head.put(Style::new().bold(), walk.heading());
        head.line(Style::new(), format_args!(": {} of {} passes changed it", runs.changing, runs.all));
        if let Some(index) = walk.first_broken() {
            let step = &walk.history.steps[index];
            let fault = format_args!("It is first invalid after {}, at line {} of the log.", step.title(), step.line);
            head.line(AnsiColor::Red.on_default(), fault);
        }
        head.put(Style::new(), if args.list { "     line    size  growth  pass\n" } else { "" });
        let print = if args.list { with_line } else { with_diff };
        let mut pages = vec![head];
        pages.par_extend(walk.chosen.par_iter().with_max_len(1).map(|&index| print(blank.clone(), walk, index, args)));
        hunks::print(&pages)?;
    }
    Ok(())
}

fn with_line(mut page: Page, walk: &Walk, index: usize, _: &Args) -> Page {
    let step = &walk.history.steps[index];
    let size = step.size().map(|size| size.to_string()).unwrap_or_default();
    let growth = if step.effect == Effect::Idle { "idle".into() } else { format!("{:+}", step.growth()) };
    let fault = Some(&walk.verified[index]).filter(|it| it.is_broken()).map(|it| format!(": {it}")).unwrap_or_default();
    page.line(Style::new(), format_args!("{:9} {size:>7} {growth:>7}  {}{fault}", step.line, step.full_title()));
    page
}

fn with_diff(mut page: Page, walk: &Walk, index: usize, args: &Args) -> Page {
    let (step, verified) = (&walk.history.steps[index], &walk.verified[index]);
    page.line(Style::new(), "");
    page.put(Style::new().bold(), step.full_title());
    let size = step.size().map(|size| format!("{} ({:+}), ", counted(size, "instruction"), step.growth()));
    page.put(Style::new(), format_args!(", line {}: {}", step.line, size.unwrap_or_default()));
    page.line(if verified.is_broken() { AnsiColor::Red.on_default() } else { Style::new() }, verified);
    let is_shown = step.effect != Effect::Idle && (args.all || step.effect == Effect::Changed);
    let diff = is_shown.then(|| walk.history.diff(index, Detail::Plain));
    walk.history.remark(index, diff.as_ref()).iter().for_each(|remark| page.line(Style::new().dimmed(), remark));
    if let Some(diff) = diff {
        page.hunks(&diff.pair, &if args.all { vec![diff.rows] } else { into_hunks(diff.rows, CONTEXT) });
    }
    page
}

/// What happened to one instruction.
pub fn life(history: &History, events: &[Event]) -> Result<()> {
    let mut page = Page::new(ColorChoice::Never);
    for event in events {
        let line = history.steps[event.line.step].line;
        page.line(Style::new(), format_args!("{}, line {line}\n    {}", history.describe(event), event.text));
    }
    hunks::print(&[page])
}

/// Where two functions part, and why.
pub fn parting(parting: &Parting, histories: [&History; 2], is_whole: bool) -> Result<()> {
    let head = |side: usize| {
        readable(&format!("@{}, line {}", histories[side].symbol, histories[side].steps[parting.steps[side]].line))
    };
    Ok(toolchain::save("-".as_ref(), |out| {
        writeln!(out, "{}", readable(&parting.answer))?;
        if parting.likeness == Likeness::Kept {
            return Ok(());
        }
        let most = if is_whole { usize::MAX } else { MOST_SHOWN };
        mismatch::write(&parting.survey, &parting.survey.compare(parting.ranges), [head(0), head(1)], most, out)
    })?)
}
