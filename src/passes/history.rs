//! The steps of one function, from the dumps that show it.
//!
//! A dump after a pass is compared with the last dump of the same code. A dump before a pass shows what the previous pass
//! has left, which is news only if the log has no dump after that one.

use std::sync::Arc;

use super::banner::Moment;
use super::log::{Content, Dump, FunctionId, Log, Record};
use super::loops::{Earlier, LoopDumps, Visit, WholeFunction};
use super::step::{Effect, Step};
use super::types::Types;
use super::version::Version;
use crate::pair::Sides;
use crate::wording::listed;

/// A log does not say whether it has all passes. With fewer than this, one that follows itself is the sign of `-print-after=PASS`.
const FEWEST_PASSES: usize = 8;

/// What the passes did to one function.
#[derive(Clone, Debug)]
pub struct History {
    /// The function's symbol.
    pub symbol: Arc<str>,
    /// In the order in which the passes ran.
    pub steps: Vec<Step>,
    pub(super) types: Arc<Types>,
}

impl Log {
    /// The history of a function, as far as the log has been read.
    pub fn history(&self, id: FunctionId) -> History {
        let function = &self.functions[id];
        let module = &self.modules[function.module];
        let history = History { symbol: function.symbol.clone(), steps: Vec::new(), types: module.types.clone() };
        let (whole, loops, partial, awaited, first_loop_pass, visit) = Default::default();
        let is_created = function.is_created;
        let mut builder = Builder { history, is_created, whole, loops, partial, awaited, first_loop_pass, visit };
        // `-filter-print-funcs` has left out the passes over this function, and does not compare it either.
        let is_filtered_out = self.names_functions && !function.is_named && !function.is_created;
        let idle =
            Vec::from_iter(module.idle.iter().map(|&dump| Record { dump, content: Content::Nothing, is_named: true }));
        let mut records = Vec::from_iter(function.records.iter().chain(&idle));
        records.retain(|record| !is_filtered_out || !matches!(record.content, Content::Nothing));
        records.sort_by_key(|record| record.dump);

        let dumps = || records.iter().map(|record| &self.dumps[record.dump]);
        let repeats =
            dumps().zip(dumps().skip(1)).any(|(one, next)| (&one.pass, one.moment) == (&next.pass, next.moment));
        let has_gaps = is_filtered_out || repeats && self.pass_names.len() < FEWEST_PASSES;
        records.iter().for_each(|record| builder.add(&self.dumps[record.dump], record, has_gaps));
        builder.history
    }
}

impl History {
    /// The indices of the steps that are not idle.
    pub fn changes(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.steps.len()).filter(|&index| self.steps[index].effect != Effect::Idle)
    }

    /// The names of the passes of these steps, each once, as in "LICMPass and LoopRotatePass".
    pub fn titles(&self, steps: &[usize]) -> String {
        let mut seen = rustc_hash::FxHashSet::default();
        listed(steps.iter().map(|&index| self.steps[index].title()).filter(|it| seen.insert(*it)).map(String::from))
    }
}

struct Builder<'a> {
    history: History,
    is_created: bool,
    /// The last version of the whole function.
    whole: Option<WholeFunction>,
    loops: Option<LoopDumps>,
    /// The steps since that one which changed the function without showing all of it.
    partial: Vec<usize>,
    /// The dump before a pass whose result has not been seen.
    awaited: Option<&'a Dump>,
    /// The pass that starts each visit to a loop, while a group of loop passes runs.
    first_loop_pass: Option<&'a str>,
    /// How the next dump of a loop stands to the last.
    visit: Visit,
}

impl<'a> Builder<'a> {
    fn add(&mut self, dump: &'a Dump, Record { content, is_named, .. }: &Record, has_gaps: bool) {
        let awaited =
            std::mem::replace(&mut self.awaited, (dump.moment == Moment::Before && *is_named).then_some(dump));
        let is_enclosed = dump.moment == Moment::After && awaited.is_some_and(|before| before.pass == dump.pass);
        let pass = match dump.moment {
            Moment::Start => None,
            // The pass ran on another function, and the dump shows this one as it came.
            _ if !is_named && self.whole.is_none() && !self.is_created => None,
            Moment::Before => awaited.map(|dump| dump.pass.clone()),
            _ => Some(dump.pass.clone()),
        };
        self.follow_visits(dump, content, is_enclosed);
        let (before, base) = self.whole.clone().map(|whole| (whole.version, whole.step)).unzip();
        let (versions, follows_gap) =
            (Sides { before: before.clone(), after: before }, has_gaps && !is_enclosed && pass.is_some());
        let mut step =
            Step { pass, line: dump.line, effect: Effect::Idle, versions, base, includes: Vec::new(), follows_gap };
        let index = self.history.steps.len();
        match content {
            Content::Function(version) => self.show_function(&mut step, Some(version)),
            Content::Gone => self.show_function(&mut step, None),
            Content::Loop(blocks) => self.show_loop(&mut step, blocks),
            Content::Nothing if base.is_none() => return,
            Content::Nothing if dump.moment == Moment::Invalidated => {
                step.effect = Effect::NotPrinted;
                self.loop_dumps().add_unprinted(index);
            }
            Content::Nothing if dump.is_of_loop => self.loops.iter().for_each(|loops| loops.show_last(&mut step)),
            Content::Nothing => {}
        }
        if step.effect == Effect::NotPrinted || step.effect != Effect::Idle && step.loop_header().is_some() {
            self.partial.push(index);
        }
        if step.effect != Effect::Idle || step.pass.is_some() {
            self.history.steps.push(step);
        }
    }

    fn follow_visits(&mut self, dump: &'a Dump, content: &Content, is_enclosed: bool) {
        if !dump.is_of_loop && !matches!(content, Content::Loop(_)) {
            (self.first_loop_pass, self.visit) = (None, Visit::New);
        } else if is_enclosed {
            self.visit = Visit::SamePass;
        } else if *self.first_loop_pass.get_or_insert(&dump.pass) == &*dump.pass {
            self.visit = Visit::New;
        }
    }

    fn loop_dumps(&mut self) -> &mut LoopDumps {
        let History { symbol, types, .. } = &self.history;
        self.loops.get_or_insert_with(|| LoopDumps::new(symbol, self.whole.clone(), types))
    }

    fn show_function(&mut self, step: &mut Step, after: Option<&Arc<Version>>) {
        step.versions.after = after.cloned();
        step.effect = match (&step.versions.before, after) {
            (Some(before), Some(after)) if Arc::ptr_eq(before, after) => Effect::Idle,
            (Some(_), Some(_)) => Effect::Changed,
            (None, Some(_)) if self.is_created => Effect::Created,
            (None, Some(_)) => Effect::First,
            (_, None) => Effect::Deleted,
        };
        let partial = std::mem::take(&mut self.partial);
        self.loops = None;
        if step.effect != Effect::Idle {
            step.includes = if step.effect == Effect::Changed { partial } else { Vec::new() };
            self.whole = after.map(|after| WholeFunction { version: after.clone(), step: self.history.steps.len() });
        }
    }

    fn show_loop(&mut self, step: &mut Step, blocks: &Arc<[u8]>) {
        let (visit, index) = (std::mem::replace(&mut self.visit, Visit::Continued), self.history.steps.len());
        let (after, earlier) = self.loop_dumps().add(blocks, visit, index);
        (step.effect, step.base) = (Effect::First, None);
        step.versions = Sides { before: None, after: Some(after.clone()) };
        if let Some(Earlier { version, step: base, includes }) = earlier {
            step.effect = if Arc::ptr_eq(&version, &after) { Effect::Idle } else { Effect::Changed };
            (step.versions.before, step.base) = (Some(version), Some(base));
            step.includes = if step.effect == Effect::Idle { Vec::new() } else { includes };
        }
    }
}
