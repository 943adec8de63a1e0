//! Verifying the whole module, beyond the function in view.

use std::thread;
use std::time::Duration;

use crate::analysis::verify_function;
use crate::tui::context::Context;
use crate::tui::jobs::{Control, Lane};
use crate::tui::module::Check;

const CHECK: Lane = Lane::new("check");

/// From this many bytes on, a check would take cores from the terminal while that shows the new frame.
const LARGE: usize = 8 << 20;

/// How long such a check waits.
const HEAD_START: Duration = Duration::from_millis(150);

/// Checks each revision, once all that the user waits for is on screen.
pub fn check_when_quiet(cx: &mut Context) {
    if cx.module.as_ref().is_some_and(|module| matches!(module.current.check, Check::Due)) && !cx.jobs.hold_input() {
        check(cx, |_| {});
    }
}

/// Checks the module, and then does `then`.
pub fn check(cx: &mut Context, then: fn(&mut Context)) {
    let Some(module) = &mut cx.module else { return };
    let document = module.document().clone();
    module.current.check = Check::Started;
    // One function at a time, which leaves the other cores to the keys and to the next save.
    let find = move |control: &Control| {
        if document.text().len() > LARGE {
            thread::sleep(HEAD_START);
        }
        let wanted = document.definitions().take_while(|_| !control.cancel.is_cancelled());
        let mut errors: Vec<_> = wanted.flat_map(|global| verify_function(&document, global)).collect();
        if !control.cancel.is_cancelled() {
            errors.extend(document.check_items());
        }
        errors.sort_by_key(|error| error.span);
        Ok(errors)
    };
    cx.spawn(CHECK, "", find, move |cx, errors| {
        let Some(module) = &mut cx.module else { return };
        module.current.check = Check::Done(errors);
        then(cx);
    });
}
