//! The marks of the function in view, which are kept in the history.

use super::state::Explore;
use crate::tui::context::Context;
use crate::workspace::{KeptMarks, Marks, Sheet};

impl Explore {
    /// Replaces the marks of the function in view.
    pub fn set_marks(&mut self, cx: &mut Context, marks: Marks) {
        let Some(sheet) = self.sheet.clone() else { return };
        keep_marks(cx, &sheet, marks.kept(&sheet));
        (self.marks, self.lost_marks, self.anchor) = (marks, None, None);
    }

    /// Takes up the marks that were kept for the function in view.
    pub(super) fn recall_marks(&mut self, cx: &mut Context) {
        let (Some(module), Some(sheet)) = (&mut cx.module, &self.sheet) else { return };
        let found = module.history.marks().get(&sheet.symbol).map(|marks| marks.find(sheet));
        ((self.marks, self.lost_marks), self.anchor) = (found.unwrap_or_default(), None);
    }
}

/// Notes a function's marks in the history, where they outlast its sheet.
pub fn keep_marks(cx: &mut Context, sheet: &Sheet, marks: KeptMarks) {
    if let Some(module) = &mut cx.module {
        module.history.marks().insert(sheet.symbol.clone(), marks);
    }
}
