//! The module that is open, and how it stands to its file.

use std::path::PathBuf;
use std::sync::Arc;

use crate::ir::Span;
use crate::syntax::{Diagnostic, Document};
use crate::toolchain::{Loaded, LogFile, Opened, Stamp, Stored};
use crate::workspace::{Catalog, Draft, History, Notice};

/// A file that has just been opened.
pub enum OpenFile {
    Module(Box<OpenModule>),
    Log(Arc<LogFile>),
}

/// The module, from when its file was last read.
pub struct OpenModule {
    pub history: History,
    /// What is known of the revision in use.
    pub current: RevisionState,
    /// The text in the editor, for as long as that is open. Taking it away closes the editor.
    pub draft: Option<Draft>,
    /// What reading the file changed, if it had been read before.
    pub changes: Vec<Notice>,
    /// The version of the file that was last read or written.
    pub stamp: Option<Stamp>,
    pub stored: Stored,
    /// Where a module without a file of its own was last written, and that version of the file.
    pub copy: Option<(PathBuf, Stamp)>,
}

/// What is known of one revision. The next revision has a state of its own.
pub struct RevisionState {
    pub trigger: Trigger,
    pub catalog: Arc<Catalog>,
    pub check: Check,
}

/// Why the module became another revision.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Trigger {
    Reload,
    Edit,
    /// An accepted result, an undo or a redo, which has said what it did.
    Command,
}

/// How far the whole module has been verified.
pub enum Check {
    Due,
    Started,
    /// With the errors, in file order.
    Done(Vec<Diagnostic>),
}

/// Why the module may not be what the user expects.
#[derive(Default)]
pub struct LoadState {
    pub build: Option<BuildProblem>,
    /// Why the file gave no module.
    pub unreadable: Option<String>,
    /// Whether changes on disk are noticed.
    pub is_watched: bool,
}

/// Why the last build may have left no new module.
pub enum BuildProblem {
    /// With what it said.
    Failed(String),
    Cancelled,
}

impl From<Opened> for OpenFile {
    fn from(opened: Opened) -> Self {
        match opened {
            Opened::Module(loaded) => Self::Module(OpenModule::of(loaded).into()),
            Opened::Log(log) => Self::Log(log),
        }
    }
}

impl OpenModule {
    /// Indexes what was read.
    pub fn of(Loaded { text, stored, stamp }: Loaded) -> Self {
        let document = Document::open(text);
        let (current, history) = (RevisionState::of(&document, Trigger::Reload), History::new(document));
        Self { history, current, draft: None, changes: Vec::new(), stamp, stored, copy: None }
    }

    /// The revision in use. It has no edits, so its spans are those of its text.
    pub fn document(&self) -> &Document {
        &self.history.current().document
    }

    /// Whether leaving it would lose something.
    pub fn is_unsaved(&self) -> bool {
        self.history.is_unsaved() || self.draft.as_ref().is_some_and(|draft| draft.is_changed)
    }

    /// The errors, if they are known.
    pub fn errors(&self) -> Option<&[Diagnostic]> {
        if let Check::Done(errors) = &self.current.check { Some(errors) } else { None }
    }

    /// The errors that are known to lie in this span.
    pub fn errors_within(&self, span: Span) -> &[Diagnostic] {
        let errors = self.errors().unwrap_or_default();
        let before = |offset| errors.partition_point(|error| error.span.start < offset);
        &errors[before(span.start)..before(span.end + 1)]
    }
}

impl RevisionState {
    pub fn of(document: &Document, trigger: Trigger) -> Self {
        Self { trigger, catalog: Arc::new(Catalog::of(document)), check: Check::Due }
    }
}
