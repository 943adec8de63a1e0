//! When the file and the user's edits have both moved on.

use super::loading::{has_changed_on_disk, load};
use super::revising::keep_draft;
use super::saving::write_module;
use crate::tui::context::Context;
use crate::tui::layers::Menu;

/// Lets the user choose between the file and the edits.
pub fn ask_about_conflict(cx: &mut Context) {
    let drop_edits = |cx: &mut Context| {
        let Some(module) = &mut cx.module else { return };
        module.draft = None;
        module.history.abandon();
        load(cx);
    };
    let name = cx.options.file_name();
    let menu = match has_changed_on_disk(cx) {
        true => Menu::new("Changed on disk").saying(format!("{name} has changed on disk, and you have unsaved edits.")),
        false => Menu::new("Reload").saying(format!("Reloading {name} drops your unsaved edits.")),
    };
    let menu = menu
        .choice('k', "Keep my edits and leave the file alone", |_| {})
        .choice('w', "Write my version to another file", |cx| keep_draft(cx, |cx| write_module(cx, "", |_| {})))
        .choice('r', "Reload and drop my edits", drop_edits);
    cx.layers.clear();
    // The question comes unasked, so a letter that was meant for something else must not answer it.
    cx.open(menu.without_shortcuts());
}
