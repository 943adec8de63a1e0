//! Searching the function's text, and the module's for what the function lacks.

use super::Pane;
use super::navigate::mention_item;
use crate::tui::app::App;
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Picker, Prompt};
use crate::workspace::references;

/// How many matches in the module are listed.
const MOST_LISTED: usize = 10_000;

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
            self.search_module();
        }
    }

    fn search_module(&mut self) {
        let (Some(document), text) = (self.document().cloned(), self.search.clone()) else { return };
        let find = move |_: &_| {
            let found = references::occurrences(&document, &text).take(MOST_LISTED);
            Ok(found.map(|mention| mention_item(&document, mention)).collect())
        };
        self.spawn(Lane::Query, "searching the module", find, |app, items: Vec<_>| match items.is_empty() {
            true => app.fail(format!("\"{}\" is in no function", app.search)),
            false => app.open(Picker::new(format!("\"{}\" in the whole module", app.search), items, App::go_to_offset)),
        });
    }
}
