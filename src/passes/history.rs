//! The steps of one function, from the dumps that show it.
//!
//! A dump after a pass is compared with the last dump of the same code. A dump before a pass shows what the previous pass
//! has left, which is news only if the log has no dump after that one.

use std::sync::Arc;

use super::banner::Moment;
use super::log::{Content, Dump, FunctionId, Log, Record};
use super::loops::{Earlier, LoopDumps};
use super::step::{Effect, Step};
use super::types::Types;
use super::version::Version;
use crate::pair::Sides;
use crate::wording::listed;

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
        let (whole, loops, partial, awaited) = Default::default();
        let mut builder = Builder { history, is_created: function.is_created, whole, loops, partial, awaited };
        let idle = Vec::from_iter(module.idle.iter().map(|&dump| Record { dump, content: Content::Nothing }));
        let mut records = Vec::from_iter(function.records.iter().chain(&idle));
        records.sort_by_key(|record| record.dump);
        records.into_iter().for_each(|record| builder.add(&self.dumps[record.dump], &record.content));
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
    /// The last version of the whole function, and the step that gave it.
    whole: Option<(Arc<Version>, usize)>,
    loops: Option<LoopDumps>,
    /// The steps since that one which changed the function without showing all of it.
    partial: Vec<usize>,
    /// The dump before a pass whose result has not been seen.
    awaited: Option<&'a Dump>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, dump: &'a Dump, content: &Content) {
        let awaited = std::mem::replace(&mut self.awaited, (dump.moment == Moment::Before).then_some(dump));
        let pass = match dump.moment {
            Moment::Start => None,
            Moment::Before => awaited.map(|dump| dump.pass.clone()),
            _ => Some(dump.pass.clone()),
        };
        let (before, base) = self.whole.clone().unzip();
        let versions = Sides { before: before.clone(), after: before };
        let mut step = Step { pass, line: dump.line, effect: Effect::Idle, versions, base, includes: Vec::new() };
        match content {
            Content::Function(version) => self.show_function(&mut step, Some(version)),
            Content::Gone => self.show_function(&mut step, None),
            Content::Loop(blocks) => self.show_loop(&mut step, blocks),
            Content::Nothing if base.is_none() => return,
            Content::Nothing if dump.moment == Moment::Invalidated => step.effect = Effect::NotPrinted,
            Content::Nothing if dump.is_of_loop => self.loops.iter().for_each(|loops| loops.show_last(&mut step)),
            Content::Nothing => {}
        }
        if step.effect == Effect::NotPrinted || step.effect != Effect::Idle && step.loop_header().is_some() {
            self.partial.push(self.history.steps.len());
        }
        if step.effect != Effect::Idle || step.pass.is_some() {
            self.history.steps.push(step);
        }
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
            self.whole = after.map(|after| (after.clone(), self.history.steps.len()));
        }
    }

    fn show_loop(&mut self, step: &mut Step, blocks: &Arc<[u8]>) {
        let History { symbol, steps, types } = &self.history;
        let loops = self.loops.get_or_insert_with(|| LoopDumps::new(symbol, self.whole.clone(), types));
        let (after, earlier) = loops.add(blocks, step.pass.clone(), steps.len());
        (step.effect, step.base) = (Effect::First, None);
        step.versions = Sides { before: None, after: Some(after.clone()) };
        if let Some(Earlier { version, step: base, includes }) = earlier {
            step.effect = if Arc::ptr_eq(&version, &after) { Effect::Idle } else { Effect::Changed };
            (step.versions.before, step.base) = (Some(version), Some(base));
            step.includes = if step.effect == Effect::Idle { Vec::new() } else { includes };
        }
    }
}
