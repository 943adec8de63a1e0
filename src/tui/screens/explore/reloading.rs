//! Keeping the function in view up with the revision in use.

use super::editing::discard;
use super::places::go_to_place;
use super::state::Explore;
use crate::tui::context::Context;
use crate::tui::module::Trigger;

impl Explore {
    /// Has the function read again if the revision or the detail is another, or if the editor has just closed.
    pub(super) fn refresh_sheet(&mut self, cx: &mut Context) {
        let Some(module) = &cx.module else { return };
        let is_first = self.read_from.key().is_none();
        let has_closed = self.editor.take_if(|_| module.draft.is_none()).is_some();
        // The editor's text is ahead of any sheet, and may not even be one function.
        let is_ahead = self.editor.is_some() && module.current.trigger == Trigger::Edit;
        let is_outdated = self.read_from.rekey((cx.revision(), cx.viewing.detail));
        if is_first && let Some(place) = cx.options.at.take() {
            go_to_place(cx, place);
        } else if is_first {
            self.open_first(cx);
        } else if has_closed || is_outdated && !is_ahead {
            self.reopen(cx);
        }
    }

    /// Reads the function in view again, from the revision in use.
    fn reopen(&mut self, cx: &mut Context) {
        let Some(catalog) = cx.catalog() else { return };
        self.source.forget_files();
        let same_place = || catalog.global(self.functions.at.min(catalog.count().saturating_sub(1)));
        match catalog.with_symbol(&self.wanted).or_else(same_place) {
            // Keys that are meant as text must not turn into commands.
            Some(global) => self.read(cx, global, Self::resume_editing),
            None => {
                (self.sheet, self.editor) = (None, None);
                self.graph.set(None, None, None);
                discard(cx);
            }
        }
    }
}
