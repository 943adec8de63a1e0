//! Searching the function's text, and the module's for what the function lacks.

use super::functions::pick_function;
use super::references::mention_item;
use super::state::{Explore, Pane};
use crate::tui::context::{Context, on};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Picker, Prompt};
use crate::workspace::references;

/// How many matches in the module are listed.
const MOST_LISTED: usize = 10_000;

impl Explore {
    pub(super) fn ask_search(&mut self, cx: &mut Context) {
        if self.panes.focus == Pane::Functions {
            return pick_function(cx);
        }
        let start = self.code.row();
        let preview = move |this: &mut Self, cx: &mut Context, text: String| {
            let Some(sheet) = &this.sheet else { return };
            this.code.go(start.min(sheet.listing.rows().len() - 1));
            this.code.find(&sheet.listing, &text, start, Action::NextMatch);
            cx.viewing.search = text;
        };
        let confirm = move |this: &mut Self, cx: &mut Context, text: String| {
            preview(this, cx, String::new());
            this.note_jump();
            cx.viewing.search = text;
            this.next_match(cx, Action::NextMatch);
        };
        cx.open(Prompt::new("/", "", on(confirm)).live(move |cx, text| on(preview)(cx, text)));
    }

    pub(super) fn next_match(&mut self, cx: &mut Context, action: Action) {
        let Some(sheet) = self.sheet.clone() else { return };
        let code = &mut self.code;
        if cx.viewing.search.is_empty() {
            cx.say_no_match();
        } else if code.find(&sheet.listing, &cx.viewing.search, code.row(), action) {
            self.extend_range(cx);
        } else {
            search_module(cx);
        }
    }
}

fn search_module(cx: &mut Context) {
    let (Some(document), text) = (cx.document().cloned(), cx.viewing.search.clone()) else { return };
    let find = move |_: &_| {
        let found = references::occurrences(&document, &text).take(MOST_LISTED);
        Ok(found.map(|mention| mention_item(&document, mention)).collect())
    };
    cx.spawn(Lane::QUERY, "searching the module", find, |cx, items: Vec<_>| match items.is_empty() {
        true => cx.fail(format!("\"{}\" is in no function", cx.viewing.search)),
        false => cx.open(Picker::new(
            format!("\"{}\" in the whole module", cx.viewing.search),
            items,
            on(Explore::go_to_offset),
        )),
    });
}
