//! Which files a result must not be written to: the inputs, and the files of other results.
//!
//! Files are compared by identity, so no link, other spelling or redirected stream hides that two are one.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::load::Stored;
use super::paths::{display_name, is_standard_stream};
use super::save::{folder_of, regular_file};

/// A file that is read or written.
#[derive(Clone, Copy, Debug)]
pub struct FileUse<'a> {
    /// Its path, or `-` for standard input or output.
    pub path: &'a Path,
    /// What it holds, or is to hold.
    pub content: Content,
}

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Content {
    /// A whole module, as text.
    Module,
    /// A whole module, as bitcode.
    Bitcode,
    /// Anything else, as a message names it: "the report".
    Other(&'static str),
}

/// A write that would destroy something.
#[derive(Debug, thiserror::Error)]
#[error("{new} would overwrite {old} in {name}; name another file")]
pub struct Overwrite {
    new: Content,
    old: Content,
    name: String,
}

impl Content {
    /// The file at `path` with this content.
    pub fn at(self, path: &Path) -> FileUse<'_> {
        FileUse { path, content: self }
    }
}

impl From<Stored> for Content {
    fn from(stored: Stored) -> Self {
        if stored == Stored::Bitcode { Self::Bitcode } else { Self::Module }
    }
}

impl fmt::Display for Content {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Module => "the module's text",
            Self::Bitcode => "the bitcode",
            Self::Other(name) => name,
        })
    }
}

/// Fails if two outputs are one file, or if an output is an input. Only a module's text may replace a module's text.
pub fn refuse_overwrites(inputs: &[FileUse], outputs: &[FileUse]) -> Result<(), Overwrite> {
    for (index, new) in outputs.iter().enumerate() {
        let Some(file) = FileId::of(new.path, Handle::stdout) else { continue };
        let is_same = |old: &FileUse, stream| FileId::of(old.path, stream).as_ref() == Some(&file);
        // What goes to a stream is added to the file behind it, and does not replace it.
        let is_stream = is_standard_stream(new.path) || regular_file(new.path).is_none();
        let may_replace = |old: &FileUse| !is_stream && [old.content, new.content] == [Content::Module; 2];
        let may_follow = |old: &FileUse| is_stream && old.path == new.path;
        let input = inputs.iter().find(|old| is_same(old, Handle::stdin) && !may_replace(old));
        let output = outputs[..index].iter().find(|old| is_same(old, Handle::stdout) && !may_follow(old));
        if let Some(old) = input.or(output) {
            let named = [new.path, old.path].into_iter().find(|path| !is_standard_stream(path));
            let name = named.map_or_else(|| "the file behind standard output".into(), display_name);
            return Err(Overwrite { new: new.content, old: old.content, name });
        }
    }
    Ok(())
}

/// What makes a regular file the one that it is.
#[derive(PartialEq)]
enum FileId {
    Existing(Handle),
    /// The path that it will have, free of links and of `..`.
    Future(PathBuf),
}

impl FileId {
    /// The file that `path` leads to, or for `-` the one behind `stream`. A pipe or a device keeps nothing, and is none.
    fn of(path: &Path, stream: fn() -> io::Result<Handle>) -> Option<Self> {
        if is_standard_stream(path) {
            let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|found| found.is_file());
            stream().ok().filter(is_file).map(Self::Existing)
        } else if path.is_file() {
            Handle::from_path(path).ok().map(Self::Existing)
        } else {
            let path = regular_file(path)?;
            Some(Self::Future(folder_of(&path).canonicalize().ok()?.join(path.file_name()?)))
        }
    }
}
