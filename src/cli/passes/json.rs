//! What the command prints for programs.

use anyhow::Result;
use serde::Serialize;

use super::walk::{Runs, Walk};
use crate::passes::{Effect, Event, EventKind, History, Likeness, Log, Parting, Verified};
use crate::toolchain;

#[derive(Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    report: T,
}

#[derive(Serialize)]
struct Walks<'a> {
    crash: Option<String>,
    functions: Vec<Function<'a>>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    module: Option<&'a str>,
    runs: Runs,
    first_invalid: Option<Dump<'a>>,
    passes: Vec<Pass<'a>>,
}

/// A step, by the place of its dump.
#[derive(Serialize)]
struct Dump<'a> {
    pass: Option<&'a str>,
    line: usize,
    /// The earlier passes that may have made the change as well.
    includes: Vec<&'a str>,
    /// Whether so may passes that are not in the log.
    follows_gap: bool,
}

#[derive(Serialize)]
struct Pass<'a> {
    #[serde(flatten)]
    dump: Dump<'a>,
    effect: Effect,
    #[serde(rename = "loop")]
    loop_header: Option<&'a str>,
    instructions: Option<usize>,
    growth: isize,
    valid: Option<bool>,
    fault: Option<&'a str>,
}

#[derive(Serialize)]
struct Life<'a> {
    events: Vec<Happening<'a>>,
}

#[derive(Serialize)]
struct Happening<'a> {
    event: EventKind,
    #[serde(flatten)]
    dump: Dump<'a>,
    text: &'a str,
}

#[derive(Serialize)]
struct Parted<'a> {
    likeness: Likeness,
    answer: &'a str,
    mismatch: Option<String>,
    dumps: [Dump<'a>; 2],
}

fn dump(history: &History, index: usize) -> Dump<'_> {
    let step = &history.steps[index];
    let includes = step.includes.iter().map(|&other| history.steps[other].title()).collect();
    Dump { pass: step.pass.as_deref(), line: step.line, includes, follows_gap: step.follows_gap }
}

fn pass(walk: &Walk, index: usize) -> Pass<'_> {
    let step = &walk.history.steps[index];
    let (valid, fault) = match &walk.verified[index] {
        Verified::Valid => (Some(true), None),
        Verified::Broken { message, .. } => (Some(false), Some(message.as_str())),
        Verified::Unchecked(_) => (None, None),
    };
    let (dump, loop_header) = (dump(&walk.history, index), step.loop_header());
    Pass { dump, effect: step.effect, loop_header, instructions: step.size(), growth: step.growth(), valid, fault }
}

pub fn walks(log: &Log, walks: &[Walk]) -> Result<()> {
    let functions = walks.iter().map(|walk| Function {
        name: &walk.function.symbol,
        module: walk.function.module.as_deref(),
        runs: walk.runs(),
        first_invalid: walk.first_broken().map(|index| dump(&walk.history, index)),
        passes: walk.chosen.iter().map(|&index| pass(walk, index)).collect(),
    });
    print(Walks { crash: log.messages.crash.as_ref().map(ToString::to_string), functions: functions.collect() })
}

pub fn life(history: &History, events: &[Event]) -> Result<()> {
    let events =
        events.iter().map(|it| Happening { event: it.kind, dump: dump(history, it.line.step), text: &it.text });
    print(Life { events: events.collect() })
}

pub fn parting(parting: &Parting, histories: [&History; 2]) -> Result<()> {
    let mismatch = parting.survey.first_mismatch(parting.ranges).filter(|_| parting.likeness != Likeness::Kept);
    let dumps = [0, 1].map(|side| dump(histories[side], parting.steps[side]));
    print(Parted {
        likeness: parting.likeness,
        answer: &parting.answer,
        mismatch: mismatch.map(|it| it.explanation),
        dumps,
    })
}

fn print(report: impl Serialize) -> Result<()> {
    Ok(toolchain::save("-".as_ref(), |out| {
        serde_json::to_writer_pretty(&mut *out, &Versioned { version: 1, report })?;
        writeln!(out)
    })?)
}
