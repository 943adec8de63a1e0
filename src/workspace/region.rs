//! Marks that are ready for the extractor.

use std::sync::Arc;

use super::marks::Marks;
use super::sheet::Sheet;
use crate::extract::{Passing, Plan, Refusal, mend_within};
use crate::ir::Inst;
use crate::transform::Extract;
use crate::wording::counted;

/// Marks in a function that verifies: all that an extraction needs, on any thread.
#[derive(Clone)]
pub struct MarkedRegion {
    /// The function.
    pub sheet: Arc<Sheet>,
    /// What is to leave it.
    pub marks: Marks,
    /// How values get there and back.
    pub passing: Passing,
}

impl PartialEq for MarkedRegion {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sheet, &other.sheet) && (&self.marks, self.passing) == (&other.marks, other.passing)
    }
}

impl MarkedRegion {
    /// The plan, or why there is none.
    pub fn plan(&self) -> Result<Plan, Refusal> {
        Plan::new(&self.sheet.document, self.sheet.global, self.marks.selection(), self.passing)
    }

    /// The longest range that is eligible among the marked instructions of the first block.
    pub fn eligible_part(&self) -> Option<Marks> {
        let Sheet { document, global, listing, .. } = &*self.sheet;
        let (function, block) = (self.sheet.function.as_ref()?, self.marks.blocks(listing).pop_first()?);
        let is_marked = |&inst: &Inst| listing.row_of_inst(inst).is_some_and(|row| self.marks.covers(listing, row));
        let insts: Vec<_> = function.insts(block).filter(is_marked).collect();
        mend_within(document, *global, &insts, self.passing).map(|(first, last)| Marks::Range(first, last))
    }

    /// Its extraction.
    pub fn extraction(&self) -> Extract {
        Extract::new(&self.sheet.document, self.sheet.global, self.marks.selection(), self.passing)
    }

    /// As in "2 blocks".
    pub fn extent(&self) -> String {
        match &self.marks {
            Marks::Blocks(blocks) => counted(blocks.len(), "block"),
            Marks::Range(first, last) => {
                let insts = self.sheet.function.iter().flat_map(|function| function.all_insts());
                counted(insts.filter(|inst| (first..=last).contains(&inst)).count(), "instruction")
            }
        }
    }
}
