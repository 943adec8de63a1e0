//! Going to a function by its name.

use rustc_hash::FxHashMap;

use super::state::{Explore, Pane};
use crate::syntax::abbreviate;
use crate::tui::context::{Context, on};
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker};
use crate::workspace::FunctionSummary;

/// How many cells a name has in the list to pick from.
const WIDEST_LISTED: usize = 72;

impl Explore {
    /// Opens the function with this symbol or demangled name.
    pub(super) fn open_named(&mut self, cx: &mut Context, name: &str) {
        match cx.document().map(|document| document.definition_named(name)) {
            Some(Ok(global)) => self.jump(cx, global, |_, _| {}),
            Some(Err(error)) => cx.fail(error.to_string()),
            None => {}
        }
    }
}

pub fn pick_function(cx: &mut Context) {
    let Some(catalog) = cx.catalog() else { return };
    let list = move |_: &_| {
        let mut namesakes = FxHashMap::<&str, usize>::default();
        (0..catalog.count()).for_each(|index| *namesakes.entry(&catalog.describe(index).title).or_default() += 1);
        let item = |index| {
            let FunctionSummary { title, lines } = catalog.describe(index);
            let is_overloaded = namesakes[title.as_str()] > 1;
            let name = if is_overloaded { catalog.signature(index) } else { title.clone() };
            Some(Item::new(abbreviate(&name, WIDEST_LISTED), lines.to_string(), catalog.global(index)?).found_by(name))
        };
        Ok((0..catalog.count()).filter_map(item).collect())
    };
    let pick = |explore: &mut Explore, cx: &mut Context, global| {
        if explore.panes.focus == Pane::Functions {
            explore.panes.focus = Pane::Graph;
        }
        explore.jump(cx, global, |_, _| {});
    };
    cx.spawn(Lane::QUERY, "listing the functions", list, move |cx, items| {
        cx.open(Picker::new("Functions", items, on(pick)))
    });
}
