//! Where the outliner's candidates lie in each function.

use std::sync::Arc;

use super::sheet::Sheet;
use crate::ir::{Block, Inst};
use crate::outline::{Fate, Survey};
use crate::similar::Body;

/// The best that is said of an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    /// It is in no candidate.
    None,
    /// It is in one that stays.
    Candidate,
    /// It is outlined.
    Outlined,
}

/// Where a member of a group starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Start {
    position: u32,
    /// The index of the group.
    pub group: usize,
    /// The index of the member in it.
    pub member: usize,
}

/// The candidates by their position in the survey's sequence, less those of groups that are only another's tail.
pub struct Coverage {
    survey: Arc<Survey>,
    covers: Vec<Cover>,
    /// In ascending order.
    starts: Vec<Start>,
}

impl Coverage {
    /// `heads` gives for each group the longest one that it is only the tail of.
    pub fn of(survey: Arc<Survey>, heads: &[usize]) -> Self {
        let (mut covers, mut starts) = (vec![Cover::None; survey.sequence().tokens().len()], Vec::new());
        let shown = survey.findings().iter().enumerate().filter(|&(group, _)| heads[group] == group);
        for (group, finding) in shown {
            for (index, member) in finding.members.iter().enumerate() {
                let cover = if member.fate == Fate::Outlined { Cover::Outlined } else { Cover::Candidate };
                covers[member.candidate.range()].iter_mut().for_each(|known| *known = cover.max(*known));
                starts.push(Start { position: member.candidate.start, group, member: index });
            }
        }
        starts.sort_unstable();
        starts.dedup_by_key(|start| start.position);
        Self { survey, covers, starts }
    }

    /// The survey's copy of a function, if that is of the same text and so has the same ids.
    fn body(&self, sheet: &Sheet) -> Option<&Body> {
        let is_same = std::ptr::eq(sheet.document.text(), self.survey.document().text());
        self.survey.sequence().body_of(sheet.global).filter(|_| is_same)
    }

    /// What is said of an instruction.
    pub fn at(&self, sheet: &Sheet, inst: Inst) -> Cover {
        let position = self.body(sheet).and_then(|body| Some(body.start as usize + body.index_of(inst)?));
        position.map_or(Cover::None, |position| self.covers[position])
    }

    /// The blocks that code is outlined from.
    pub fn outlined_blocks(&self, sheet: &Sheet) -> Vec<Block> {
        let Some(body) = self.body(sheet) else { return Vec::new() };
        let covers = body.insts().iter().zip(&self.covers[body.start as usize..]);
        let outlined = covers.filter(|(_, cover)| **cover == Cover::Outlined);
        let mut blocks: Vec<_> = outlined.map(|(&inst, _)| body.function.block_of(inst)).collect();
        blocks.dedup();
        blocks
    }

    /// The candidates of a function in layout order, each with its first instruction.
    pub fn starts(&self, sheet: &Sheet) -> Vec<(Inst, Start)> {
        let Some(body) = self.body(sheet) else { return Vec::new() };
        let later = &self.starts[self.starts.partition_point(|start| start.position < body.start)..];
        let first = |start: &Start| body.insts().get((start.position - body.start) as usize);
        later.iter().map_while(|start| Some((*first(start)?, *start))).collect()
    }
}
