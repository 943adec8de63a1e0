//! The work on the module's file and history, which has to keep out of each other's way.

use crate::tui::context::Context;
use crate::tui::jobs::Lane;

pub const BUILD: Lane = Lane::new("build").stoppable().outlasting_revision();
/// Reading a module for the first time.
pub const LOAD: Lane = Lane::new("load").holding_input().outlasting_revision();
pub const RELOAD: Lane = Lane::new("reload").outlasting_revision();
pub const SAVE: Lane = Lane::new("save").holding_input().outlasting_revision();
/// Making a new revision of the module.
pub const REVISE: Lane = Lane::new("revise").holding_input().outlasting_revision();

/// Whether the user's work is on its way into the history or to a file.
pub fn is_writing(cx: &Context) -> bool {
    cx.jobs.is_busy(SAVE) || cx.jobs.is_busy(REVISE)
}
