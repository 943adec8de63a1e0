//! The module's revisions. Undo and redo select one.

use rustc_hash::FxHashMap;

use super::marks::KeptMarks;
use crate::syntax::Document;

/// Marks, by the symbol of their function.
pub type MarksByFunction = FxHashMap<String, KeptMarks>;

/// How many bytes of text the history keeps, beyond the last two revisions.
const BUDGET: usize = 1 << 30;

/// A state of the module.
#[derive(Clone, Debug)]
pub struct Revision {
    /// It has no edits, so every span and line number is that of the text that a save would write.
    pub document: Document,
    /// What made it, as in "extract @scan.loop".
    pub label: String,
    marks: MarksByFunction,
    id: usize,
}

/// The revisions since the file was read.
#[derive(Debug)]
pub struct History {
    past: Vec<Revision>,
    current: Revision,
    future: Vec<Revision>,
    saved: usize,
    made: usize,
}

impl History {
    /// A history that starts with what is on disk.
    pub fn new(document: Document) -> Self {
        let current = Revision { document, label: String::new(), marks: Default::default(), id: 0 };
        Self { past: Vec::new(), current, future: Vec::new(), saved: 0, made: 0 }
    }

    /// The revision in use.
    pub fn current(&self) -> &Revision {
        &self.current
    }

    /// The marks of the revision in use. Undo brings back those that an accepted result has used up.
    pub fn marks(&mut self) -> &mut MarksByFunction {
        &mut self.current.marks
    }

    /// The same, to read.
    pub fn all_marks(&self) -> &MarksByFunction {
        &self.current.marks
    }

    /// Goes on in a new revision, with the same marks.
    pub fn push(&mut self, document: Document, label: String) {
        self.made += 1;
        let marks = self.current.marks.clone();
        self.past.push(std::mem::replace(&mut self.current, Revision { document, label, marks, id: self.made }));
        self.future.clear();
        let mut bytes = 0;
        let kept = self.past.iter().rev().take_while(|revision| {
            bytes += revision.document.text().len();
            bytes < BUDGET
        });
        let kept = kept.count().max(1);
        self.past.drain(..self.past.len() - kept);
    }

    /// Goes back one revision, and gives the label of the one that was left.
    pub fn undo(&mut self) -> Option<String> {
        let left = std::mem::replace(&mut self.current, self.past.pop()?);
        let label = left.label.clone();
        self.future.push(left);
        Some(label)
    }

    /// Goes forward one revision, and gives its label.
    pub fn redo(&mut self) -> Option<String> {
        self.past.push(std::mem::replace(&mut self.current, self.future.pop()?));
        Some(self.current.label.clone())
    }

    /// Notes that this revision is on disk.
    pub fn mark_saved(&mut self, revision: &Revision) {
        self.saved = revision.id;
    }

    /// Gives up the unsaved revisions, so that a reload may replace them.
    pub fn abandon(&mut self) {
        self.saved = self.current.id;
    }

    /// Whether the revision in use is another than the one on disk.
    pub fn is_unsaved(&self) -> bool {
        self.current.id != self.saved
    }
}
