//! Returning to the function, the cursor and the marks that a module was left with.

use super::marks::keep_marks;
use super::state::Explore;
use crate::syntax::Detail;
use crate::tui::context::{Context, Request};
use crate::workspace::{KeptMarks, SavedMarks, SavedPlace, SavedSession, Sheet};

impl Explore {
    pub(super) fn remember_places(&self, cx: &Context, saved: &mut SavedSession) {
        let (Some(module), Some(sheet)) = (&cx.module, &self.sheet) else { return };
        (saved.function, saved.shows_source) = (sheet.symbol.clone(), self.source.shows);
        saved.cursor = self.block().and_then(|block| SavedPlace::of(sheet, block, self.inst()));
        let marks = |(symbol, kept): (&String, &KeptMarks)| {
            let sheet = sheet_of(cx, symbol)?;
            SavedMarks::of(&sheet, &kept.find(&sheet).0)
        };
        saved.marks = module.history.all_marks().iter().filter_map(marks).collect();
    }

    /// Opens the function of the saved session, and says whether there is one.
    pub(super) fn resume_function(&mut self, cx: &mut Context) -> bool {
        let Some(saved) = cx.saved_session.take() else { return false };
        for marks in &saved.marks {
            sheet_of(cx, &marks.function).inspect(|sheet| keep_marks(cx, sheet, marks.find(sheet).kept(sheet)));
        }
        let Some(global) = cx.catalog().and_then(|catalog| catalog.with_symbol(&saved.function)) else { return false };
        self.source.shows = saved.shows_source;
        self.open_function(cx, global, |this, cx| {
            let row = saved.cursor.as_ref().zip(this.sheet.as_ref()).and_then(|(cursor, sheet)| cursor.row(sheet));
            row.inspect(|&row| this.code.go(row));
            cx.requests.push_back(Request::Resume(saved.into()));
        });
        true
    }
}

fn sheet_of(cx: &Context, symbol: &str) -> Option<Sheet> {
    Some(Sheet::open(cx.document()?, cx.catalog()?.with_symbol(symbol)?, Detail::Plain))
}
