//! Loading, revising, checking and saving the module.

mod checking;
mod conflict;
mod lanes;
mod loading;
mod opening;
mod revising;
mod saving;

pub use checking::{check, check_when_quiet};
pub use conflict::ask_about_conflict;
pub use lanes::{BUILD, is_writing};
pub use loading::{build, build_ended, cannot_watch, enter, file_changed, list_changes, note_changes, reload, watch};
pub use opening::open;
pub use revising::{accept, accept_result, keep_draft, revise_with_draft, undo_or_redo};
pub use saving::{own_file, quit, rescue, save, with_home, write_file, write_module};
