//! The cold regions of the function in view, under the split policy.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use super::state::Explore;
use crate::ir::Block;
use crate::split::{Fate, FunctionPlan, Splitting};
use crate::workspace::{Cover, Sheet};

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
}
