//! The steps of merging one pair.

use super::estimate::Entrance;
use super::listing::SIDES;
use super::plan::{FunctionPair, Merging};
use crate::ir::{Inst, Value};
use crate::syntax::{Document, Global};
use crate::trace::{Entry, Phase, StateRow, Step};
use crate::wording::{counted, listed};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Before,
    Align,
    Build,
    Thunks,
    Callers,
}

/// The phases of merging, in order.
pub const PHASES: [Phase; 6] = [
    Phase::BEFORE,
    Phase { name: "align", title: "Align the functions" },
    Phase { name: "build", title: "Build the function" },
    Phase { name: "thunks", title: "Leave thunks" },
    Phase { name: "callers", title: "Redirect the callers" },
    Phase::CHECK,
];

/// How many entries a row of the state lists.
const MOST_ENTRIES: usize = 24;

pub(super) struct Narrator<'a> {
    pub merging: &'a Merging,
    pub pair: &'a FunctionPair,
}

impl Narrator<'_> {
    /// `made` are the merged functions so far, of which the first is this pair's.
    pub fn step(&self, document: &Document, made: &[Global], stage: Stage) -> Step {
        let [first, second] = self.pair.functions;
        let caller =
            self.pair.callers().find(|&caller| document.lookup(self.merging.document().name(caller)).is_some());
        let functions = match (stage, made.first()) {
            (Stage::Callers, Some(&merged)) if self.pair.callers().next().is_some() => {
                caller.into_iter().chain([merged]).collect()
            }
            (_, Some(&merged)) => vec![first, merged],
            (_, None) => vec![first, second],
        };
        let idle = stage == Stage::Callers && self.pair.callers().next().is_none();
        Step {
            idle,
            functions,
            state: self.state(stage),
            ..Step::new(PHASES[stage as usize], document, self.note(stage))
        }
    }

    fn note(&self, stage: Stage) -> String {
        let (pair, [first, second]) = (self.pair, self.pair.functions.map(|it| self.merging.document().title(it)));
        match stage {
            Stage::Before => format!("{first} and {second} have much of their code in common."),
            Stage::Align => format!(
                "Their instructions are aligned so that most bytes are shared: {}. The estimate is that merging {}.",
                self.merging.alignment_text(pair),
                self.merging.effect(pair)
            ),
            Stage::Build => format!(
                "The merged function takes a flag, which is true for {first}. It has {} on the flag around the gaps, and {} where only an operand differs.",
                counted(pair.tests.branches, "branch"),
                counted(pair.tests.selects, "select")
            ),
            Stage::Thunks => "Each of the two keeps its name and its address, and only calls the merged function with its flag.".into(),
            Stage::Callers if self.pair.callers().next().is_none() => {
                "Both thunks stay: each may be named from elsewhere, or has so many calls that the flag would cost more there.".into()
            }
            Stage::Callers => {
                let gone = SIDES.into_iter().filter(|&side| matches!(pair.entrances[side], Entrance::Direct(_)));
                format!(
                    "Nothing takes the address of {}. So the flag is passed in {}, and no thunk is needed.",
                    listed(gone.map(|side| self.merging.document().title(pair.functions[side]))),
                    counted(self.pair.callers().count(), "call")
                )
            }
        }
    }

    fn state(&self, stage: Stage) -> Vec<StateRow> {
        let (pair, document) = (self.pair, self.merging.document());
        let Some(merged) = pair.merged.as_ref().filter(|_| stage > Stage::Before) else { return Vec::new() };
        let only_in = |side: usize| {
            let (global, function) = (pair.functions[side], document.function(pair.functions[side]).ok()?);
            let is_own =
                |inst: &Inst| merged.copies[side][*inst].is_some_and(|copy| merged.sources[copy][1 - side].is_none());
            let entry = |inst: Inst| {
                let is_named = function[inst].ty != crate::ir::Type::VOID;
                let text = if is_named { function.local_text(inst) } else { function[inst].op.keyword().into() };
                Entry { text, subject: Some((global, Value::Inst(inst))) }
            };
            let own: Vec<_> = function.all_insts().filter(is_own).collect();
            let more = own.len().checked_sub(MOST_ENTRIES + 1).map(|more| format!("and {} more", more + 1).into());
            let label = ["first only", "second only"][side];
            Some(StateRow::new(label, own.into_iter().take(MOST_ENTRIES).map(entry).chain(more)))
        };
        let cost = pair.cost.items.iter().map(|item| format!("{:+} {}", item.gain, item.what));
        SIDES.into_iter().filter_map(only_in).chain([StateRow::new("bytes", cost)]).collect()
    }
}
