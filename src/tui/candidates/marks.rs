//! Where candidates lie in the function that is open.

use std::sync::Arc;

use super::search::Results;
use super::why::reason;
use crate::ir::{Block, Inst};
use crate::outline::{Fate, Survey};
use crate::similar::Body;
use crate::syntax::Global;
use crate::tui::app::App;
use crate::tui::input::Action;

/// The best that is said of an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cover {
    None,
    Candidate,
    Outlined,
}

/// The candidates by position, less those of groups that are only another's tail.
pub struct Coverage {
    covers: Vec<Cover>,
    /// Where each one starts, with the indices of its group and of the member, in ascending order.
    starts: Vec<(u32, usize, usize)>,
}

impl Coverage {
    pub fn of(survey: &Survey, heads: &[usize]) -> Self {
        let (mut covers, mut starts) = (vec![Cover::None; survey.sequence().tokens().len()], Vec::new());
        let shown = survey.findings().iter().enumerate().filter(|&(group, _)| heads[group] == group);
        for (group, finding) in shown {
            for (index, member) in finding.members.iter().enumerate() {
                let cover = if member.fate == Fate::Outlined { Cover::Outlined } else { Cover::Candidate };
                covers[member.candidate.range()].iter_mut().for_each(|known| *known = cover.max(*known));
                starts.push((member.candidate.start, group, index));
            }
        }
        starts.sort_unstable();
        starts.dedup_by_key(|start| start.0);
        Self { covers, starts }
    }

    fn at(&self, body: &Body, inst: Inst) -> Cover {
        body.index_of(inst).map_or(Cover::None, |index| self.covers[body.start as usize + index])
    }
}

impl App {
    /// The results and the function in view, if the ids of both are the same.
    fn surveyed_function(&self) -> Option<(&Arc<Results>, Global)> {
        let (results, sheet) = (self.candidates.current()?, self.explore.sheet.as_ref()?);
        let is_same = std::ptr::eq(sheet.document.text(), results.survey.document().text());
        (is_same && self.explore.editor.is_none()).then_some((results, sheet.global))
    }

    /// The blocks of the function in view that code is outlined from.
    pub(in crate::tui) fn candidate_blocks(&self) -> Vec<Block> {
        let Some((results, global)) = self.surveyed_function() else { return Vec::new() };
        let Some(body) = results.survey.sequence().body_of(global) else { return Vec::new() };
        let covers = body.insts().iter().zip(&results.coverage.covers[body.start as usize..]);
        let mut blocks: Vec<_> =
            covers.filter(|it| *it.1 == Cover::Outlined).map(|it| body.function.block_of(*it.0)).collect();
        blocks.dedup();
        blocks
    }

    /// The sign in the gutter of each instruction of the function in view.
    pub(in crate::tui) fn candidate_signs(&self) -> impl Fn(Inst) -> &'static str + use<> {
        let surveyed = self.surveyed_function().map(|(results, global)| (results.clone(), global));
        move |inst| {
            let cover = |(results, global): &(Arc<Results>, Global)| {
                Some(results.coverage.at(results.survey.sequence().body_of(*global)?, inst))
            };
            match surveyed.as_ref().and_then(cover) {
                Some(Cover::Outlined) => "▌",
                Some(Cover::Candidate) => "┆",
                _ => "",
            }
        }
    }

    /// Moves to the function's next or previous candidate, and makes its group the chosen one.
    pub(in crate::tui) fn go_to_candidate(&mut self, action: Action) {
        let Some((results, global)) = self.surveyed_function().map(|(results, global)| (results.clone(), global))
        else {
            return;
        };
        let (survey, starts) = (&results.survey, &results.coverage.starts);
        let Some(body) = survey.sequence().body_of(global) else { return self.fail("This function does not parse") };
        let below = |position: u32| starts.partition_point(|start| start.0 < position);
        let here = &starts[below(body.start)..below(body.start + body.insts().len() as u32)];
        let position = |inst| Some(body.start + body.index_of(inst)? as u32);
        let on_inst = self.explore.inst().and_then(position);
        let cursor =
            on_inst.or_else(|| position(body.function.insts(self.explore.block()?).next()?)).unwrap_or(body.start);
        let found = match action {
            Action::NextCandidate => {
                here.iter().find(|it| it.0 >= cursor + u32::from(on_inst.is_some())).or(here.first())
            }
            _ => here.iter().rfind(|it| it.0 < cursor).or(here.last()),
        };
        let Some(&(_, group, index)) = found else { return self.say("This function has no candidates") };
        let (finding, member) = (&survey.findings()[group], survey.findings()[group].members[index]);
        self.explore.go_to_inst(survey.window(member.candidate).first());
        self.choose(group, index);
        self.say(format!("{}. {}", finding.extent(), reason(survey, finding, member)));
    }

    /// Puts the cursors of the Candidates screen on a member, whatever the filters were.
    pub(super) fn choose(&mut self, group: usize, member: usize) {
        self.candidates.list.verdict = None;
        self.relist(Some(group));
        self.candidates.members.at = member;
        self.show_group();
    }
}
