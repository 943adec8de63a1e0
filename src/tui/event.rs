//! What passes between the outer loop and the explorer's state.

use std::path::PathBuf;

use super::jobs::{Done, Job};

/// Something that happened.
pub enum Event {
    /// The first event.
    Started,
    /// A key, a click, a paste or a new size.
    Input(crossterm::event::Event),
    /// One of the watched modules was touched.
    FileChanged,
    /// A path that the build depends on was touched.
    SourceChanged,
    /// Changes on disk will go unnoticed, for this reason.
    CannotWatch(String),
    /// A job has ended.
    Done(Done),
    /// `$EDITOR` has ended, or says why it did not run.
    Edited(Result<(), String>),
    /// A signal asks us to suspend.
    Stopped,
    /// A signal asks us to end, or the terminal is gone.
    Terminated,
}

/// Something that the outer loop has to do.
pub enum Effect {
    /// Start a thread.
    Run(Job),
    /// Watch these paths, and no others.
    Watch {
        /// Their changes are an [`Event::FileChanged`].
        modules: Vec<PathBuf>,
        /// Their changes are an [`Event::SourceChanged`].
        sources: Vec<PathBuf>,
    },
    /// Put text on the clipboard.
    Copy(String),
    /// Open `$EDITOR` at a line.
    Edit(PathBuf, usize),
    /// Suspend to the shell.
    Suspend,
    /// End with success.
    Quit,
    /// End with this error, once unsaved work is rescued.
    Abort(String),
}
