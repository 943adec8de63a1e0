//! The source files that debug info names, each read once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

type Reader = dyn Fn(&Path) -> Option<Vec<String>> + Send + Sync;

/// Filled by the first thread that needs the file. Others that need it wait, and those that need another file do not.
type Slot = OnceLock<Option<Arc<SourceText>>>;

/// Source files, for all threads. Debug info does not say which code is a macro's, and these do.
pub struct SourceTexts {
    read: Box<Reader>,
    known: Mutex<FxHashMap<PathBuf, Arc<Slot>>>,
}

/// One file, with its preprocessor's lines.
pub struct SourceText {
    lines: Vec<String>,
    /// The lines of the `#define`s, by name.
    pub(super) defines: FxHashMap<String, Vec<u32>>,
    /// The files that it includes in quotes.
    pub(super) includes: Vec<Include>,
}

pub(super) struct Include {
    pub line: u32,
    pub file: String,
}

impl SourceTexts {
    /// Texts whose lines `read` gives when they are first needed.
    pub fn new(read: impl Fn(&Path) -> Option<Vec<String>> + Send + Sync + 'static) -> Self {
        Self { read: Box::new(read), known: Mutex::default() }
    }

    /// The text of a file, if that is at hand.
    pub fn get(&self, file: &Path) -> Option<Arc<SourceText>> {
        let slot = self.known.lock().unwrap_or_else(PoisonError::into_inner).entry(file.into()).or_default().clone();
        slot.get_or_init(|| (self.read)(file).map(SourceText::of).map(Arc::new)).clone()
    }
}

impl SourceText {
    fn of(lines: Vec<String>) -> Self {
        let (mut defines, mut includes) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (number, line) in (1..).zip(&lines) {
            let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim_start) else { continue };
            if let Some(rest) = directive.strip_prefix("define") {
                defines.entry(first_word(rest.trim_start()).to_owned()).or_default().push(number);
            } else if directive.starts_with("include") {
                includes.extend(directive.split('"').nth(1).map(|file| Include { line: number, file: file.into() }));
            }
        }
        Self { lines, defines, includes }
    }

    /// The line with this number, from 1.
    pub fn line(&self, number: u32) -> Option<&str> {
        self.lines.get(number.checked_sub(1)? as usize).map(String::as_str)
    }
}

/// The identifier that `text` starts with, which may be empty.
pub(super) fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default()
}
