//! Reading a module from a file or from standard input.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8};

use super::content;
use super::content::Foreign;
use super::llvm::Llvm;
use super::paths::{display_name, is_standard_stream};
use super::process::{Cancel, RunError};
use crate::passes::ReadError;

/// The most bytes that a module may have.
pub const LARGEST_FILE: u64 = 2 << 30;

/// A module's text.
#[derive(Debug)]
pub struct Loaded {
    /// The bytes of the file, unless it was not [stored](Stored) as plain text. A dump's bare banner is made a comment.
    pub text: Vec<u8>,
    /// How the file holds the text.
    pub stored: Stored,
    /// The version of the file that was read. A pipe has none.
    pub stamp: Option<Stamp>,
}

/// How a file holds a module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Stored {
    Text,
    Utf16,
    Bitcode,
}

/// Tells one version of a file from the next.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
    /// Two saves by rename can fall within one tick of the clock.
    #[cfg(unix)]
    inode: u64,
}

impl Stamp {
    /// The version that is at `path` now, if that is a regular file.
    pub fn at(path: &Path) -> Option<Self> {
        Self::of(&path.metadata().ok()?)
    }

    pub(super) fn of(file: &Metadata) -> Option<Self> {
        file.is_file().then(|| Self {
            length: file.len(),
            modified: file.modified().ok(),
            created: file.created().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(file),
        })
    }
}

/// Why a file gives no module.
#[derive(Debug, thiserror::Error)]
#[error("{name} {problem}")]
#[allow(missing_docs)]
pub struct LoadError {
    pub name: String,
    pub problem: LoadProblem,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LoadProblem {
    #[error("does not exist")]
    Missing,
    #[error("is a folder, not a file of LLVM IR")]
    Folder,
    #[error("is larger than the limit of {} GiB; cut it down with `llvm-extract` or `llvm-split`", LARGEST_FILE >> 30)]
    TooLarge,
    #[error("is not a regular file")]
    NotRegular,
    #[error("is too large to be a source file")]
    SourceTooLarge,
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("{0}")]
    Foreign(Foreign),
    #[error("is bitcode, and {0}")]
    Bitcode(RunError),
    #[error("{0}")]
    Log(ReadError),
}

impl From<io::Error> for LoadProblem {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Unreadable(error) }
    }
}

/// Reads the module at `path`, or on standard input if that is `-`. Bitcode goes through `llvm-dis`.
pub fn load(path: &Path, llvm: &Llvm) -> Result<Loaded, LoadError> {
    let loaded = read(path).and_then(|(bytes, stamp)| {
        let (text, stored) = decode(bytes, llvm)?;
        Ok(Loaded { text, stored, stamp })
    });
    loaded.map_err(|problem| LoadError { name: display_name(path), problem })
}

/// The same for a pipe whose `start` has been read.
pub(super) fn load_rest(mut start: Vec<u8>, rest: impl Read, llvm: &Llvm) -> Result<Loaded, LoadProblem> {
    rest.take(LARGEST_FILE + 1).read_to_end(&mut start)?;
    decode(start, llvm).map(|(text, stored)| Loaded { text, stored, stamp: None })
}

fn read(path: &Path) -> Result<(Vec<u8>, Option<Stamp>), LoadProblem> {
    if is_standard_stream(path) {
        return Ok((read_within_limit(io::stdin().lock(), 0)?, None));
    }
    if path.is_dir() {
        return Err(LoadProblem::Folder);
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() > LARGEST_FILE {
        return Err(LoadProblem::TooLarge);
    }
    Ok((read_within_limit(file, metadata.len() as usize)?, Stamp::of(&metadata)))
}

fn read_within_limit(reader: impl Read, expected: usize) -> Result<Vec<u8>, LoadProblem> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected).map_err(io::Error::from)?;
    reader.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(bytes: Vec<u8>, llvm: &Llvm) -> Result<(Vec<u8>, Stored), LoadProblem> {
    let (text, stored) = match Encoding::for_bom(&bytes) {
        Some((encoding, _)) if encoding != UTF_8 => (encoding.decode(&bytes).0.into_owned().into(), Stored::Utf16),
        _ if content::is_bitcode(&bytes) => {
            (llvm.disassemble(&bytes, &Cancel::default()).map_err(LoadProblem::Bitcode)?, Stored::Bitcode)
        }
        _ => (bytes, Stored::Text),
    };
    match content::foreign(&text) {
        Some(foreign) => Err(LoadProblem::Foreign(foreign)),
        None if text.len() as u64 > LARGEST_FILE => Err(LoadProblem::TooLarge),
        None => Ok((content::with_banners_as_comments(text), stored)),
    }
}
