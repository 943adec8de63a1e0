//! What the explorer is started with.

use std::path::{Path, PathBuf};

use crate::toolchain::{ChoicesFile, display_name, is_standard_stream, remarks_beside};

/// What the command line asks for.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The module, or `-`. Without one, the demo opens.
    pub file: Option<PathBuf>,
    /// An earlier version of the module, to compare it with.
    pub before: Option<PathBuf>,
    /// The files and folders of remarks. Without any, clang's file beside the module is read if it is there.
    pub remarks: Vec<PathBuf>,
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
    /// The file of forced and excluded code, in place of the nearest `irx.toml`.
    pub choices: Option<PathBuf>,
}

impl Options {
    /// The module's file, if it can be read again.
    pub(super) fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| can_be_read_again(path))
    }

    /// The files that are read again when they change.
    pub(super) fn watched_files(&self) -> Vec<PathBuf> {
        let modules = self.file.iter().chain(&self.before).filter(|path| can_be_read_again(path));
        let choices = self.path().and(self.choices_file()).map(|file| file.path);
        modules.cloned().chain(self.remark_paths()).chain(choices).filter(|_| !self.no_watch).collect()
    }

    /// Where choices are kept. The demo has no such place.
    pub(super) fn choices_file(&self) -> Option<ChoicesFile> {
        self.choices.clone().map(|path| ChoicesFile { path }).or_else(|| self.file.as_deref().map(ChoicesFile::near))
    }

    /// Whether the command line says what to show first.
    pub(super) fn names_a_place(&self) -> bool {
        self.function.is_some() || self.at.is_some() || !self.marks.is_empty() || self.before.is_some()
    }

    /// Where the remarks are, or would be.
    pub(super) fn remark_paths(&self) -> Vec<PathBuf> {
        if self.remarks.is_empty() { Vec::from_iter(self.path().map(remarks_beside)) } else { self.remarks.clone() }
    }

    /// The module's file as the user named it.
    pub(super) fn file_name(&self) -> String {
        self.file.as_deref().map_or_else(|| "demo.ll".into(), display_name)
    }

    /// A name beside the module's file, as in `ring.out.ll`.
    pub(super) fn suggested_path(&self, ending: &str) -> String {
        let fallback = if self.file.is_some() { "module" } else { "demo" };
        self.path().unwrap_or(Path::new(fallback)).with_extension(ending).display().to_string()
    }
}

fn can_be_read_again(path: &Path) -> bool {
    !is_standard_stream(path) && (path.is_file() || !path.exists())
}
