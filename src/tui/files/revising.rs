//! Moving on in the module's history, and back.

use super::lanes::{RELOAD, REVISE};
use super::loading::file_changed;
use crate::syntax::Document;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::module::Cause;
use crate::workspace::title;

/// Goes on in the module whose text `make` gives, and then does `then`. `label` says what was done.
fn revise(
    cx: &mut Context,
    cause: Cause,
    label: String,
    make: impl FnOnce() -> anyhow::Result<Vec<u8>> + Send + 'static,
    then: impl FnOnce(&mut Context) + 'static,
) {
    // What the file has become is no longer the user's only concern, so they are asked about it afterwards.
    let was_reloading = cx.jobs.cancel(RELOAD);
    let open = |_: &_| make().map(Document::open);
    cx.spawn(REVISE, label.clone(), open, move |cx, document| {
        let Some(module) = &mut cx.module else { return };
        module.history.push(document, label);
        cx.enter_revision(cause);
        then(cx);
        if was_reloading {
            file_changed(cx);
        }
    });
}

/// Goes on in the result of a transformation, which uses up the marks in view.
pub fn accept(cx: &mut Context, label: String, result: impl FnOnce() -> anyhow::Result<Document> + Send + 'static) {
    let said = format!("Accepted: {label}. {} undoes it, {} saves", cx.key(Action::Undo), cx.key(Action::Save));
    let text = || Ok(result()?.to_bytes());
    revise(cx, Cause::Command, label, text, |cx| {
        cx.module.iter_mut().for_each(|module| _ = module.history.marks().remove(&cx.viewing.function));
        cx.act(Action::Explore);
        cx.say(said);
    });
}

/// Makes a revision of the editor's text if that is changed, and then does `then`.
pub fn revise_with_draft(cx: &mut Context, then: impl FnOnce(&mut Context) + 'static) {
    let draft = cx.module.as_ref().and_then(|module| module.draft.clone());
    let Some(draft) = draft.filter(|draft| draft.is_changed) else { return then(cx) };
    let label = format!("edit {}", title(&draft.document, draft.global));
    revise(cx, Cause::Edit, label, move || Ok(draft.module()), then);
}

/// The same, which also closes the editor.
pub fn keep_draft(cx: &mut Context, then: fn(&mut Context)) {
    revise_with_draft(cx, move |cx| {
        cx.module.iter_mut().for_each(|module| module.draft = None);
        then(cx);
    });
}

pub fn undo_or_redo(cx: &mut Context, action: Action) {
    let Some(module) = &mut cx.module else { return };
    let (label, done) = match action {
        Action::Undo => (module.history.undo(), "Undid"),
        _ => (module.history.redo(), "Redid"),
    };
    let Some(label) = label else { return cx.say(format!("Nothing to {action}")) };
    cx.enter_revision(Cause::Command);
    cx.say(format!("{done}: {label}"));
}
