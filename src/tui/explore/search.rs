//! Searching the function's text.

use super::Pane;
use crate::tui::app::App;
use crate::tui::input::Action;
use crate::tui::layers::Prompt;

impl App {
    pub(super) fn ask_search(&mut self) {
        if self.explore.panes.focus == Pane::Functions {
            return self.pick_function();
        }
        let start = self.explore.code.row();
        let preview = move |app: &mut App, text: &str| {
            let Some(sheet) = app.explore.sheet.clone() else { return };
            app.search = text.into();
            app.explore.code.go(start.min(sheet.listing.rows().len() - 1));
            app.explore.code.find(&sheet.listing, text, start, Action::NextMatch);
        };
        let confirm = move |app: &mut App, text: &str| {
            preview(app, "");
            app.note_jump();
            app.search = text.into();
            app.next_match(Action::NextMatch);
        };
        self.open(Prompt::new("/", "", confirm).live(preview));
    }

    pub(super) fn next_match(&mut self, action: Action) {
        let Some(sheet) = self.explore.sheet.clone() else { return };
        let code = &mut self.explore.code;
        if self.search.is_empty() {
            self.say(format!("Nothing is searched for; {} searches", self.key(Action::Search)));
        } else if code.find(&sheet.listing, &self.search, code.row(), action) {
            self.extend_range();
        } else {
            self.fail(format!("\"{}\" is not in {}", self.search, sheet.title));
        }
    }
}
