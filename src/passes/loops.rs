//! Finds what the dump of a loop is to be compared with.
//!
//! A loop pass prints only its loop, and the banner does not tell unnamed loops apart. Nor can the dump be put back into
//! its function: the pass may have changed blocks that it does not print, and that shifts the numbers of all values. So a
//! loop is compared with itself, in its own previous dump or else in the last dump of the whole function.
//!
//! LLVM runs all passes of a group on one loop before it goes on to the next, so the first pass of the group marks a new
//! *visit*. Within a visit, a dump most likely shows the loop of the previous one. A new visit is most likely to a loop that
//! has had none. The lines that two dumps have in common settle it. Where that leaves a doubt, as for a loop that a pass
//! has just cloned, the step is said to include all earlier changes of loops.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::excerpt::{Excerpt, cut_out_loops};
use super::step::Step;
use super::text::lines;
use super::types::Types;
use super::version::{Extent, Version};
use crate::ir::Block;
use crate::pair::Sides;

/// The dumps of loops that follow one dump of their function.
pub struct LoopDumps {
    /// The `define` line.
    signature: Vec<u8>,
    /// The loops of the function that no dump has shown.
    waiting: Vec<Known>,
    /// The others, that of the last dump last.
    visited: Vec<Known>,
    last_dump: Option<Arc<[u8]>>,
    changes: Vec<LoopChange>,
}

/// A step that changed a loop.
struct LoopChange {
    step: usize,
    /// The blocks that the loop had in the function. Empty if those are not known.
    blocks: Arc<FxHashSet<Block>>,
}

/// A version of the whole function, and the step that gave it.
#[derive(Clone)]
pub struct WholeFunction {
    pub version: Arc<Version>,
    pub step: usize,
}

/// How a dump stands to the previous dump of a loop.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Visit {
    /// The group of passes has started again since.
    #[default]
    New,
    /// It has not, as far as the log shows.
    Continued,
    /// That was the dump before this very pass.
    SamePass,
}

/// The earlier state of a loop.
pub struct Earlier {
    /// The very version after, if nothing has changed.
    pub version: Arc<Version>,
    pub step: usize,
    /// The other steps whose changes may lie between the two.
    pub includes: Vec<usize>,
}

/// The latest state of a loop, and the step that gave it.
struct Known {
    excerpt: Excerpt,
    step: usize,
}

impl LoopDumps {
    pub fn new(symbol: &str, whole: Option<WholeFunction>, types: &Types) -> Self {
        let whole = whole.filter(|whole| whole.version.extent == Extent::Function);
        let first_line = whole.as_ref().and_then(|whole| lines(whole.version.text()).next());
        let signature = first_line.map_or_else(|| format!("define void @\"{symbol}\"() {{").into(), Vec::from);
        let waiting = whole.iter().flat_map(|&WholeFunction { ref version, step }| {
            cut_out_loops(version, &signature, types).into_iter().flatten().map(move |excerpt| Known { excerpt, step })
        });
        Self { waiting: waiting.collect(), signature, visited: Vec::new(), last_dump: None, changes: Vec::new() }
    }

    /// Makes an idle step show the loop of the last dump.
    pub fn show_last(&self, step: &mut Step) {
        if let Some(last) = self.visited.last() {
            step.versions = Sides::new(|_| Some(last.excerpt.version.clone()));
            step.base = Some(last.step);
        }
    }

    /// Notes a step that may have changed any loop, and printed nothing.
    pub fn add_unprinted(&mut self, step: usize) {
        self.changes.push(LoopChange { step, blocks: Arc::default() });
    }

    /// Takes the next dump, which is to be the step with this index. Gives its version, and the loop's earlier state.
    pub fn add(&mut self, dump: &Arc<[u8]>, visit: Visit, step: usize) -> (Arc<Version>, Option<Earlier>) {
        let is_repeat = self.last_dump.replace(dump.clone()).is_some_and(|last| Arc::ptr_eq(&last, dump));
        if let Some(Known { excerpt, step }) = self.visited.last().filter(|_| is_repeat) {
            let version = excerpt.version.clone();
            return (version.clone(), Some(Earlier { version, step: *step, includes: Vec::new() }));
        }
        let mut excerpt = Excerpt::of_dump(&self.signature, dump);
        let earlier =
            self.take_earlier(&excerpt, visit).map(|(known, is_sure)| self.compare(known, is_sure, &mut excerpt));
        let same = earlier.as_ref().filter(|earlier| Arc::ptr_eq(&earlier.version, &excerpt.version));
        if same.is_none() {
            self.changes.push(LoopChange { step, blocks: excerpt.blocks.clone() });
        }
        let (version, step) = (excerpt.version.clone(), same.map_or(step, |earlier| earlier.step));
        self.visited.push(Known { excerpt, step });
        (version, earlier)
    }

    /// The loop that `dumped` most likely is, and whether that is beyond doubt.
    fn take_earlier(&mut self, dumped: &Excerpt, visit: Visit) -> Option<(Known, bool)> {
        let best = |loops: &[Known]| loops.iter().map(|known| dumped.likeness(&known.excerpt)).zip(0..).max();
        let last = self.visited.last().map(|last| dumped.likeness(&last.excerpt));
        let waiting = (visit != Visit::SamePass || last.is_none()).then(|| best(&self.waiting)).flatten();
        if let Some(last) = last.filter(|&last| visit != Visit::New && waiting.is_none_or(|(other, _)| last >= other)) {
            return Some((self.visited.pop()?, visit == Visit::SamePass || last.is_high()));
        }
        match (waiting, best(&self.visited)) {
            (Some((likeness, index)), visited)
                if likeness.is_high() || visited.is_none_or(|(other, _)| likeness >= other) =>
            {
                Some((self.waiting.remove(index), likeness.is_high()))
            }
            (_, visited) => visited.map(|(_, index)| (self.visited.remove(index), false)),
        }
    }

    fn compare(&self, known: Known, is_sure: bool, dumped: &mut Excerpt) -> Earlier {
        let Known { excerpt, step } = known;
        let since = Vec::from_iter(self.changes.iter().filter(|change| change.step > step));
        // Once another loop has changed, the numbers of the values say nothing.
        let is_same = if since.is_empty() { excerpt.lines == dumped.lines } else { excerpt.shapes == dumped.shapes };
        let overlaps = |blocks: &FxHashSet<Block>| {
            blocks.is_empty() || excerpt.blocks.is_empty() || !blocks.is_disjoint(&excerpt.blocks)
        };
        let includes = match is_sure {
            true => since.iter().filter(|change| overlaps(&change.blocks)).map(|change| change.step).collect(),
            false => self.changes.iter().map(|change| change.step).collect(),
        };
        if is_sure {
            dumped.blocks = excerpt.blocks.clone();
        }
        Earlier { version: if is_same { dumped.version.clone() } else { excerpt.version }, step, includes }
    }
}
