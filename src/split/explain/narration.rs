//! The steps of a trace, which follows one cold block from its cause to its extraction.

use super::sentences::{Explainer, attributes};
use crate::extract::Interface;
use crate::ir::{Block, Value};
use crate::split::findings::{ColdBlock, Fate, SubRegion};
use crate::split::scope::Focus;
use crate::split::splitting::Splitting;
use crate::syntax::{Document, Global};
use crate::trace::{Entry, Phase, StateRow, Step, Trace};
use crate::wording::{counted, listed, sentence};

const COLD_BLOCKS: Phase = Phase { name: "cold-blocks", title: "Find cold blocks" };
const GROW: Phase = Phase { name: "grow", title: "Grow the region" };
const CUT: Phase = Phase { name: "cut", title: "Cut into sub-regions" };
const COST: Phase = Phase { name: "cost", title: "Benefit and penalty" };
const EXTRACT: Phase = Phase { name: "extract", title: "Extract" };
const OTHERS: Phase = Phase { name: "others", title: "Extract the others" };
const MARK: Phase = Phase { name: "mark", title: "Mark cold functions" };

/// The phases of splitting, in order. `extract` opens into those of the extractor.
pub const PHASES: [Phase; 9] = [Phase::BEFORE, COLD_BLOCKS, GROW, CUT, COST, EXTRACT, OTHERS, MARK, Phase::CHECK];

/// Tells of one place in a plan.
pub struct Narrator<'a> {
    words: Explainer<'a>,
    cold: Option<&'a ColdBlock>,
    sub_region: Option<&'a SubRegion>,
}

impl<'a> Narrator<'a> {
    /// There is none for a function that does not parse.
    pub(in crate::split) fn new(splitting: &'a Splitting, focus: Focus<'a>) -> Option<Self> {
        let Focus { plan, cold_block, sub_region } = focus;
        Some(Self {
            words: splitting.explain(plan.global)?,
            cold: cold_block.map(|index| &plan.cold_blocks[index]),
            sub_region: sub_region.map(|index| &plan.sub_regions[index]),
        })
    }

    /// The steps that change nothing, as far as the plan got.
    pub fn planning(&self, trace: &mut Trace) {
        let (words, plan) = (&self.words, self.words.plan);
        let note = format!("{} {}.", words.function_name(), words.function());
        trace.record(|| self.step(Phase::BEFORE, note, &[], Vec::new()));
        let Some(cold) = self.cold else { return };

        let found: Vec<_> = plan.cold_blocks.iter().map(|cold| cold.block).collect();
        let mut state = vec![self.row("cold blocks", &found)];
        let note = format!("{} is cold: {}.", words.name(cold.block), words.cause(cold));
        trace.record(|| self.step(COLD_BLOCKS, note, &[cold.block], state.clone()));

        let region: Vec<_> = cold.region().collect();
        let stops: Vec<_> = cold.growth.stops.iter().map(|stop| stop.block).collect();
        state.extend([self.row("region", &region), self.row("stops at", &stops)]);
        let mut sentences = words.growth(cold);
        sentences.extend(cold.sub_regions.is_empty().then(|| sentence(&words.outcome(cold))));
        let step = self.step(GROW, sentences.join(" "), &region, state.clone());
        trace.record(|| Step { llvm_errs: words.cold_block_errs(cold), ..step });
        let Some(sub_region) = self.sub_region else { return };

        let parts = &plan.sub_regions[cold.sub_regions.clone()];
        let rows = parts.iter().zip(1..).map(|(part, number)| self.row(&format!("sub-region {number}"), &part.blocks));
        state.extend(rows.take(StateRow::MOST_REGIONS).chain(StateRow::other_regions(parts.len())));
        let followed =
            (parts.len() > 1).then(|| format!(" This follows the one at {}.", words.name(sub_region.blocks[0])));
        let note = sentence(&words.outcome(cold)) + &followed.unwrap_or_default();
        trace.record(|| self.step(CUT, note, &sub_region.blocks, state.clone()));

        let lines = words.cost(sub_region);
        let label = |index| if index == 0 { "benefit" } else { "penalty" };
        let rows = lines
            .iter()
            .enumerate()
            .map(|(index, it)| StateRow::new(label(index), [format!("{:+} {}", it.gain, it.what)]));
        state.extend(rows);
        let step = self.step(COST, format!("It is {}.", words.fate(sub_region)), &sub_region.blocks, state);
        trace.record(|| Step { llvm_errs: words.sub_region_errs(sub_region, None), ..step });
    }

    /// The step that the extractor's phases are parts of.
    pub fn extraction(&self, trace: &mut Trace) {
        let Some(sub_region) = self.sub_region else { return };
        let forced = if sub_region.fate == Fate::Split { "" } else { "It is extracted all the same, as asked. " };
        let attributes = attributes(sub_region.min_size);
        let note = format!("{forced}The new function gets {attributes}, and its call gets `noinline`.");
        trace.record(|| self.step(EXTRACT, note, &sub_region.blocks, Vec::new()));
    }

    /// The step after all extractions, if there are several.
    pub fn other_extractions(&self, document: &Document, interfaces: &[Interface], trace: &mut Trace) {
        let [_, others @ ..] = interfaces else { return };
        if !others.is_empty() {
            let names = listed(others.iter().map(|other| format!("@{}", other.name)));
            let note = format!("The same happens to {}, for {names}.", counted(others.len(), "more sub-region"));
            self.go_on(Step::new(OTHERS, document, note), trace);
        }
    }

    /// The step after whole functions were marked, if any were.
    pub fn marking(&self, document: &Document, marked: &[Global], trace: &mut Trace) {
        if !marked.is_empty() {
            let names = listed(marked.iter().map(|&global| document.name_text("@", document.name(global))));
            let note = format!("A function that is cold as a whole is only marked so: {names}.");
            self.go_on(Step { llvm_errs: self.words.function_errs(), ..Step::new(MARK, document, note) }, trace);
        }
    }

    /// Records a step that shows what the last one did.
    fn go_on(&self, step: Step, trace: &mut Trace) {
        let Some(Step { functions, blocks, .. }) = trace.last().cloned() else { return };
        trace.record(|| Step { functions, blocks, ..step });
    }

    fn step(&self, phase: Phase, note: String, blocks: &[Block], state: Vec<StateRow>) -> Step {
        let global = self.words.plan.global;
        let blocks = blocks.iter().map(|&block| (global, block)).collect();
        Step { functions: vec![global], blocks, state, ..Step::new(phase, self.words.splitting.document(), note) }
    }

    fn row(&self, label: &str, blocks: &[Block]) -> StateRow {
        let subject = |block: Block| Some((self.words.plan.global, Value::from(block)));
        StateRow::new(
            label,
            blocks.iter().map(|&block| Entry { text: self.words.name(block), subject: subject(block) }),
        )
    }
}
