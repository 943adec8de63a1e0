//! Which pass made an instruction, which changed it, and which removed it.
//!
//! Names say nothing, since passes renumber values. The instruction is followed from each version to its neighbour through
//! the matches of the diff. A dump of the whole function that follows loop passes differs by their changes too. There,
//! the instruction is looked for in their dumps, and if it is found, the trail goes on through those.

use std::sync::Arc;

use rayon::prelude::*;

use super::history::History;
use super::step::Effect;
use super::text::{Erased, essence, is_instruction};
use super::version::{Extent, Version};
use crate::ir::Inst;
use crate::pair::diff::{Change, Row};
use crate::pair::{Side, Sides};
use crate::syntax::Detail;

/// An instruction on one side of a step, as the places of its rows name it under [`Detail::Plain`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Line {
    pub step: usize,
    pub side: Side,
    pub inst: Inst,
}

/// Something that happened to an instruction.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Where it shows.
    pub line: Line,
    /// The instruction there.
    pub text: String,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    /// It is in the first dump.
    Present,
    /// A pass made it.
    Made,
    /// A pass changed an operand, a flag or an attribute.
    Changed,
    /// A pass moved it.
    Moved,
    /// A pass removed it, or its function.
    Removed,
    /// Instruction selection turned the function into machine IR.
    Lowered,
    /// It is in the last dump.
    Remains,
}

impl History {
    /// All that happened to an instruction, the earliest first. Nothing has happened to a line that is none.
    pub fn life(&self, line: Line) -> Vec<Event> {
        let is_machine =
            |version: &Option<Arc<Version>>| version.as_ref().is_some_and(|it| it.extent == Extent::Machine);
        let form = is_machine(&self.steps[line.step].versions[line.side]);
        let rows_of = |index: usize| {
            let step = &self.steps[index];
            let has_form = Side::BOTH.iter().any(|&side| is_machine(&step.versions[side]) == form);
            let is_needed = has_form && (step.effect != Effect::Idle || index == line.step);
            if is_needed { self.diff(index, Detail::Plain).rows } else { Vec::new() }
        };
        let trail = Trail { history: self, rows: (0..self.steps.len()).into_par_iter().map(rows_of).collect() };
        if instructions(&trail.rows[line.step], line.side).binary_search(&line.inst).is_err() {
            return Vec::new();
        }
        let mut events = trail.backwards(line);
        events.reverse();
        events.extend(trail.forwards(line));
        events
    }

    /// The first instruction whose text holds `text`, in the latest version that has one.
    pub fn find_instruction(&self, text: &str) -> Option<Line> {
        self.changes().rev().find_map(|step| {
            let rows = self.diff(step, Detail::Plain).rows;
            let mut cells = rows.iter().filter_map(|row| row.cells.after.as_ref());
            Some(Line {
                step,
                side: Side::After,
                inst: cells.find_map(|it| {
                    it.place.inst.filter(|_| it.text.contains(text) && is_instruction(it.text.as_bytes()))
                })?,
            })
        })
    }

    /// An event in words, as in "made by GVNPass".
    pub fn describe(&self, event: &Event) -> String {
        let step = &self.steps[event.line.step];
        let by = match (step.includes.is_empty(), &step.pass) {
            _ if step.follows_gap => format!("{}, or before it by a pass that is not in the log", step.title()),
            (true, _) => step.title().into(),
            (false, None) => format!("one of {}", self.titles(&step.includes)),
            (false, Some(pass)) => format!("{pass}, or before it by {}", self.titles(&step.includes)),
        };
        match event.kind {
            EventKind::Present => "there from the first dump".into(),
            EventKind::Made => format!("made by {by}"),
            EventKind::Changed => format!("changed by {by}"),
            EventKind::Moved => format!("moved by {by}"),
            EventKind::Removed if step.effect == Effect::Deleted => "removed with its function".into(),
            EventKind::Removed => format!("removed by {by}"),
            EventKind::Lowered => format!("still there at {}", step.title()),
            EventKind::Remains => "still there in the last dump".into(),
        }
    }
}

struct Trail<'a> {
    history: &'a History,
    /// Those of each step.
    rows: Vec<Vec<Row>>,
}

/// What a diff says of one instruction.
struct Fate {
    partner: Option<Inst>,
    change: Option<EventKind>,
}

fn fate(rows: &[Row], side: Side, inst: Inst) -> Fate {
    let at = |row: &Row, side: Side| row.cells[side].as_ref().and_then(|cell| cell.place.inst);
    // A `switch` has several rows.
    let own = Vec::from_iter(rows.iter().filter(|row| at(row, side) == Some(inst)));
    let change = own.iter().filter_map(|row| row.change).min();
    Fate {
        partner: own.iter().find_map(|row| at(row, side.other())),
        change: change.map(|change| if change == Change::Moved { EventKind::Moved } else { EventKind::Changed }),
    }
}

/// Those of one side, in their order there.
fn instructions(rows: &[Row], side: Side) -> Vec<Inst> {
    let cells = rows.iter().filter_map(|row| row.cells[side].as_ref());
    let mut insts =
        Vec::from_iter(cells.filter(|it| is_instruction(it.text.as_bytes())).filter_map(|it| it.place.inst));
    insts.sort_unstable();
    insts
}

impl Trail<'_> {
    fn version(&self, step: usize, side: Side) -> Option<&Arc<Version>> {
        let step = &self.history.steps[step];
        step.versions[if step.effect == Effect::First { Side::After } else { side }].as_ref()
    }

    fn text(&self, line: Line) -> &str {
        let mut cells = self.rows[line.step].iter().filter_map(|row| row.cells[line.side].as_ref());
        cells.find(|cell| cell.place.inst == Some(line.inst)).map_or("", |cell| cell.text.trim())
    }

    fn event(&self, kind: EventKind, line: Line) -> Event {
        Event { kind, line, text: self.text(line).into() }
    }

    /// Whether a step turns IR into machine IR, where no instruction has a partner.
    fn lowers(&self, step: usize) -> bool {
        let is_machine = Sides::new(|side| self.version(step, side).map(|it| it.extent == Extent::Machine));
        is_machine.both().is_some_and(|is| is.before != is.after)
    }

    /// The same instruction on a side of another step, if it is there and reads the same but for numbers.
    fn locate(&self, line: Line, step: usize, side: Side) -> Option<Line> {
        let versions = Sides { before: self.version(line.step, line.side)?, after: self.version(step, side)? };
        if Arc::ptr_eq(versions.before, versions.after) {
            // A diff of text numbers the lines otherwise, so the instruction goes by its place.
            let nth = instructions(&self.rows[line.step], line.side).binary_search(&line.inst).ok()?;
            return Some(Line { step, side, inst: *instructions(&self.rows[step], side).get(nth)? });
        }
        let rows = self.history.compare(Sides::new(|side| Some(&**versions[side])), Detail::Plain).rows;
        let found = Line { step, side, inst: fate(&rows, Side::Before, line.inst).partner? };
        let text = |line: Line| essence(self.text(line).as_bytes(), Erased::AllNumbers);
        (text(line) == text(found)).then_some(found)
    }

    /// The events up to `line`, the latest first.
    fn backwards(&self, mut line: Line) -> Vec<Event> {
        let mut events = Vec::new();
        loop {
            let step = &self.history.steps[line.step];
            if line.side == Side::Before && step.effect != Effect::First {
                let Some(earlier) = step.base.and_then(|base| self.locate(line, base, Side::After)) else {
                    return events;
                };
                line = earlier;
                continue;
            }
            if step.effect == Effect::First {
                events.push(self.event(EventKind::Present, line));
                return events;
            }
            let Fate { partner, change } = fate(&self.rows[line.step], Side::After, line.inst);
            let mut loops = step.includes.iter().rev().filter(|&&it| self.history.steps[it].loop_header().is_some());
            if let Some(found) = change.and_then(|_| loops.find_map(|&other| self.locate(line, other, Side::After))) {
                line = found;
                continue;
            }
            let Some(inst) = partner.filter(|_| !self.lowers(line.step)) else {
                events.push(self.event(EventKind::Made, line));
                return events;
            };
            events.extend(change.map(|kind| self.event(kind, line)));
            line = Line { side: Side::Before, inst, ..line };
        }
    }

    /// The events after `start`.
    fn forwards(&self, start: Line) -> Vec<Event> {
        let steps = &self.history.steps;
        let is_loop = |step: usize| steps[step].loop_header().is_some();
        let first = start.step + usize::from(start.side == Side::After || steps[start.step].effect == Effect::First);
        // Where it was last seen, and where that was in the whole function.
        let (mut latest, mut whole) = (start, Some(start).filter(|_| !is_loop(start.step)));
        // A loop's dump cannot tell a removal from a move out of the loop.
        let (mut events, mut left_loop) = (Vec::new(), None);
        for step in
            (first..steps.len()).filter(|&step| !matches!(steps[step].effect, Effect::Idle | Effect::NotPrinted))
        {
            let from = if is_loop(step) { latest } else { whole.unwrap_or(latest) };
            let before = self.locate(from, step, Side::Before);
            let fate = before.map(|before| fate(&self.rows[step], Side::Before, before.inst));
            let after = fate.as_ref().and_then(|fate| Some(Line { step, side: Side::After, inst: fate.partner? }));
            let in_loop = Some(latest).filter(|it| is_loop(it.step) && !is_loop(step) && left_loop.is_none());
            let as_in_loop = in_loop.and_then(|line| self.locate(line, step, Side::After));
            match (before, as_in_loop.or(after)) {
                _ if self.lowers(step) => {
                    events.extend(before.map(|line| self.event(EventKind::Lowered, line)));
                    return events;
                }
                (_, Some(after)) => {
                    let change = fate.and_then(|fate| fate.change).filter(|_| as_in_loop.is_none());
                    events.extend(change.map(|kind| self.event(kind, after)));
                    (latest, left_loop) = (after, None);
                    whole = if is_loop(step) { whole } else { Some(after) };
                }
                (before, None) if is_loop(step) => left_loop = left_loop.or(before),
                (before, None) => {
                    let line = Line { step, side: Side::Before, inst: latest.inst };
                    events.push(match left_loop.or(before) {
                        Some(line) => self.event(EventKind::Removed, line),
                        None => Event { line, ..self.event(EventKind::Removed, latest) },
                    });
                    return events;
                }
            }
        }
        events.push(
            left_loop.map_or_else(|| self.event(EventKind::Remains, latest), |it| self.event(EventKind::Removed, it)),
        );
        events
    }
}
