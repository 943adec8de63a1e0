//! The outliner's candidates in the function in view, or its cold regions under the split policy.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use super::state::Explore;
use crate::ir::{Block, Inst};
use crate::split::{Fate, FunctionPlan, Splitting};
use crate::tui::input::Action;
use crate::workspace::{Cover, Coverage, Sheet, Start};

/// The plan of a sheet's function, if that is of the same text and so has the same ids.
pub fn plan_of<'a>(splitting: &'a Splitting, sheet: &Sheet) -> Option<&'a FunctionPlan> {
    splitting.function(sheet.global).filter(|_| std::ptr::eq(sheet.document.text(), splitting.document().text()))
}

impl Explore {
    /// The plan for the module. The ids of a draft are not those that were planned on.
    pub(super) fn shown_splitting(&self) -> Option<&Arc<Splitting>> {
        self.splitting.as_ref().filter(|_| self.editor.is_none())
    }

    /// Which blocks are split out, and which are cold but stay.
    pub(super) fn cold_covers(&self) -> SecondaryMap<Block, Option<Cover>> {
        let mut covers = SecondaryMap::new();
        if let Some(plan) = self.shown_splitting().zip(self.sheet.as_ref()).and_then(|(it, sheet)| plan_of(it, sheet)) {
            plan.cold_code().into_iter().for_each(|block| covers[block] = Some(Cover::Candidate));
            let split = plan.sub_regions.iter().filter(|sub_region| sub_region.fate == Fate::Split);
            split.flat_map(|sub_region| &sub_region.blocks).for_each(|&block| covers[block] = Some(Cover::Outlined));
        }
        covers
    }

    /// The candidates and the function that they show in. The ids of a draft are not those that were surveyed.
    pub(super) fn covered(&self) -> Option<(Arc<Coverage>, Arc<Sheet>)> {
        self.coverage.clone().zip(self.sheet.clone()).filter(|_| self.editor.is_none() && self.splitting.is_none())
    }

    /// The sign in the gutter of each instruction of the function in view.
    pub(super) fn candidate_signs(&self) -> impl Fn(Inst) -> &'static str + use<> {
        let (covered, cold) = (self.covered(), self.cold_covers());
        let function = self.shown_splitting().and(self.sheet.as_ref()).and_then(|sheet| sheet.function.clone());
        let coldness = move |inst| cold[function.as_ref()?.block_of(inst)];
        move |inst| match covered.as_ref().map(|(coverage, sheet)| coverage.at(sheet, inst)).or_else(|| coldness(inst))
        {
            Some(Cover::Outlined) => "▌",
            Some(Cover::Candidate) => "┆",
            _ => "",
        }
    }

    /// Moves to the function's next or previous candidate, and gives it.
    pub fn go_to_candidate(&mut self, action: Action) -> Result<Start, &'static str> {
        let (coverage, sheet) = self.covered().ok_or("There is no function here")?;
        let function = sheet.function.as_ref().ok_or("This function does not parse")?;
        // Ids rise in layout order. On a label, a candidate at the start of its block is still ahead.
        let (starts, on_inst) = (coverage.starts(&sheet), self.inst());
        let cursor = on_inst.or_else(|| function.insts(self.block()?).next());
        let found = match action {
            Action::NextCandidate => {
                starts.iter().find(|(first, _)| Some(*first) >= cursor && Some(*first) != on_inst).or(starts.first())
            }
            _ => starts.iter().rfind(|(first, _)| Some(*first) < cursor).or(starts.last()),
        };
        let &(first, start) = found.ok_or("This function has no candidates")?;
        self.go_to_inst(first);
        Ok(start)
    }
}
