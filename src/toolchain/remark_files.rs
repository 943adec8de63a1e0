//! Finding and reading files of optimization remarks.

use std::io;
use std::path::{Path, PathBuf};

use super::load::Stamp;
use super::paths::display_name;
use crate::remarks::{self, ReadError, RemarkFile};

/// The most bytes of remarks that are read at a time.
const MOST_BYTES: u64 = 1 << 30;

/// Files of remarks, each in the version that was found.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct RemarkFiles(Vec<(PathBuf, Stamp)>);

/// Why there are no remarks.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum RemarksError {
    #[error("{0} does not exist")]
    Missing(String),
    #[error("{0} is not a regular file")]
    NotRegular(String),
    #[error("{0} holds no file of remarks, such as NAME.opt.yaml")]
    EmptyFolder(String),
    #[error("{0} cannot be read: {1}")]
    Unreadable(String, io::Error),
    #[error(
        "the remarks are larger than the limit of {} GiB; ask for fewer passes with `-foptimization-record-passes=` \
         or `-pass-remarks-filter=`", MOST_BYTES >> 30
    )]
    TooLarge,
    #[error("{0}:{gap}{1}", gap = if matches!(.1, ReadError::Mistake(_)) { "" } else { " " })]
    Invalid(String, ReadError),
}

impl RemarkFiles {
    /// These files, and those in these folders that are named as compilers name them.
    pub fn at(paths: &[PathBuf]) -> Result<Self, RemarksError> {
        let mut files = Vec::new();
        for path in paths {
            match Stamp::at(path) {
                Some(stamp) => files.push((path.clone(), stamp)),
                None if path.is_dir() => files.extend(in_folder(path)?),
                None if path.exists() => return Err(RemarksError::NotRegular(display_name(path))),
                None => return Err(RemarksError::Missing(display_name(path))),
            }
        }
        Ok(Self(files))
    }

    /// The remarks of all files, as if they were one.
    pub fn read(&self) -> Result<RemarkFile, RemarksError> {
        let paths = || self.0.iter().map(|(path, _)| path);
        if paths().filter_map(|path| Some(path.metadata().ok()?.len())).sum::<u64>() > MOST_BYTES {
            return Err(RemarksError::TooLarge);
        }
        let mut all = RemarkFile::default();
        for path in paths() {
            let bytes = std::fs::read(path).map_err(|error| RemarksError::Unreadable(display_name(path), error))?;
            let file = remarks::read(&bytes).map_err(|error| RemarksError::Invalid(display_name(path), error))?;
            all.remarks.extend(file.remarks);
            all.is_cut_short |= file.is_cut_short;
        }
        Ok(all)
    }
}

/// Whether the user means remarks by `path`, where a module could stand too.
pub fn names_remarks(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|ending| ["yaml", "yml", "bitstream"].iter().any(|it| ending == *it))
}

/// Where clang writes the remarks of the module at `path`.
pub fn remarks_beside(path: &Path) -> PathBuf {
    path.with_extension("opt.yaml")
}

fn in_folder(folder: &Path) -> Result<Vec<(PathBuf, Stamp)>, RemarksError> {
    let entries = folder.read_dir().map_err(|error| RemarksError::Unreadable(display_name(folder), error))?;
    let has_remarks = |name: &str| name.contains(".opt.") && name.ends_with(".yaml");
    let paths = entries.flatten().filter(|entry| has_remarks(&entry.file_name().to_string_lossy())).map(|it| it.path());
    let mut files: Vec<_> = paths.filter_map(|path| Stamp::at(&path).map(|stamp| (path, stamp))).collect();
    files.sort_by(|(one, _), (other, _)| one.cmp(other));
    if files.is_empty() { Err(RemarksError::EmptyFolder(display_name(folder))) } else { Ok(files) }
}
