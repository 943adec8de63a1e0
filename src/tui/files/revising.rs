//! Moving on in the module's history, and back.

use anyhow::Result;

use super::lanes::{RELOAD, REVISE};
use super::loading::file_changed;
use crate::syntax::Document;
use crate::trace::Trace;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::jobs::Control;
use crate::tui::layers::Report;
use crate::tui::module::Trigger;
use crate::tui::subject::{Subject, Transformed};
use crate::wording::counted;
use crate::workspace::title;

/// Goes on in the module whose text `make` gives, and then does `then` with what else it gave. `label` says what was done.
fn revise<T: Send + 'static>(
    cx: &mut Context,
    trigger: Trigger,
    label: String,
    make: impl FnOnce(&Control) -> Result<(Vec<u8>, T)> + Send + 'static,
    then: impl FnOnce(&mut Context, T) + 'static,
) {
    // What the file has become is no longer the user's only concern, so they are asked about it afterwards.
    let was_reloading = cx.jobs.cancel(RELOAD);
    let open = |control: &Control| make(control).map(|(text, rest)| (Document::open(text), rest));
    cx.spawn(REVISE, label.clone(), open, move |cx, (document, rest)| {
        let Some(module) = &mut cx.module else { return };
        module.history.push(document, label);
        cx.enter_revision(trigger);
        then(cx, rest);
        if was_reloading {
            file_changed(cx);
        }
    });
}

/// Goes on in the result of a transformation.
pub fn accept(cx: &mut Context, subject: Subject) {
    accept_result(cx, subject.transform.title(), move |control| subject.apply(control, &mut Trace::off()));
}

/// The same for a result that may be at hand. It uses up the marks in view.
pub fn accept_result(
    cx: &mut Context,
    label: String,
    result: impl FnOnce(&Control) -> Result<Transformed> + Send + 'static,
) {
    let said = format!("Accepted: {label}. {} undoes it, {} saves", cx.key(Action::Undo), cx.key(Action::Save));
    let make = |control: &Control| result(control).map(|result| (result.document.to_bytes(), result.dropped));
    revise(cx, Trigger::Command, label, make, |cx, dropped| {
        cx.module.iter_mut().for_each(|module| _ = module.history.marks().remove(&cx.viewing.function));
        cx.act(Action::Explore);
        cx.say(said);
        if !dropped.is_empty() {
            let title = format!("Accepted, without {}", counted(dropped.len(), "part"));
            cx.open(Report::of_notices(title, &dropped));
        }
    });
}

/// Makes a revision of the editor's text if that is changed, and then does `then`.
pub fn revise_with_draft(cx: &mut Context, then: impl FnOnce(&mut Context) + 'static) {
    let draft = cx.module.as_ref().and_then(|module| module.draft.clone());
    let Some(draft) = draft.filter(|draft| draft.is_changed) else { return then(cx) };
    let label = format!("edit {}", title(&draft.document, draft.global));
    revise(cx, Trigger::Edit, label, move |_| Ok((draft.module(), ())), |cx, ()| then(cx));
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
    cx.enter_revision(Trigger::Command);
    cx.say(format!("{done}: {label}"));
}
