//! The explorer.
//!
//! [`app`] holds the state: events change it, and a frame is drawn from it. [`explore`], [`steps`] and [`candidates`]
//! are its screens, made of [`widgets`] under [`layers`]. Slow work goes to [`jobs`], and [`runtime`] owns the terminal.

mod app;
mod candidates;
mod config;
mod explore;
mod input;
mod jobs;
mod layers;
mod look;
mod runtime;
mod steps;
mod tools;
mod widgets;

use std::path::{Path, PathBuf};

pub use app::{Effect, Event};
pub use config::Config;
pub use input::Keymap;
pub use runtime::{Session, run};

use crate::toolchain::is_standard_stream;

/// What the command line asks for.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The module, or `-`. Without one, the demo opens.
    pub file: Option<PathBuf>,
    /// The function to open.
    pub function: Option<String>,
    /// The blocks to mark in it.
    pub marks: Vec<String>,
    /// The place to open.
    pub at: Option<String>,
    /// The shell command that makes the module.
    pub build: Option<String>,
    /// The files and folders whose changes run that command.
    pub watch: Vec<PathBuf>,
    /// Whether changes to the module's file go unnoticed.
    pub no_watch: bool,
}

impl Options {
    /// The module's file, if it can be read again.
    fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| !is_standard_stream(path) && (path.is_file() || !path.exists()))
    }

    fn watched_file(&self) -> Option<&Path> {
        self.path().filter(|_| !self.no_watch)
    }
}
