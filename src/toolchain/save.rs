//! Writing a file so that it is never seen, or left, half written.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::load::Stamp;
use super::paths::{display_name, is_standard_stream};
use crate::ir::printable;

/// How many symbolic links in a row are followed, as on Linux.
const MOST_LINKS: usize = 40;

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {name}: {problem}")]
#[allow(missing_docs)]
pub struct SaveError {
    pub name: String,
    pub problem: SaveProblem,
}

/// What went wrong with a save.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum SaveProblem {
    #[error("it has changed on disk since it was read")]
    ChangedOnDisk,
    #[error("{error}; the new text is kept in {}", display_name(kept))]
    Interrupted { error: io::Error, kept: PathBuf },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl SaveError {
    /// Whether the reader of a pipe has left, which is no reason to complain.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&self.problem, SaveProblem::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// Saves what `write` writes to `path`, or to standard output if that is `-`.
///
/// A file is replaced only once its new text is complete, and keeps its permissions and links.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), SaveError> {
    if is_standard_stream(path) {
        let failed = |error: io::Error| SaveError { name: "to standard output".into(), problem: error.into() };
        return to_stream(io::stdout().lock(), write).map_err(failed);
    }
    let saved = match regular_file(path) {
        Some(file) => replace(&file, write, |_| Ok(())),
        None => File::options().append(true).open(path).and_then(|stream| to_stream(stream, write)).map_err(Into::into),
    };
    saved.map_err(|problem| SaveError { name: display_name(path), problem })
}

/// Like [`save`], unless the file at `path` is another version than `expected`. A file that is gone is made again,
/// and `None` refuses any file. The text reaches the disk before this returns the stamp of the new version.
pub fn save_unless_changed(
    path: &Path,
    expected: Option<Stamp>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Option<Stamp>, SaveError> {
    let Some(file) = regular_file(path) else { return save(path, write).map(|()| None) };
    let last_check = |draft: &File| {
        draft.sync_data()?;
        let now = Stamp::at(&file);
        if now.is_none() || now == expected { Ok(()) } else { Err(SaveProblem::ChangedOnDisk) }
    };
    replace(&file, write, last_check).map_err(|problem| SaveError { name: display_name(path), problem })?;
    Ok(Stamp::at(&file))
}

/// A module's strings and comments may hold escape sequences, which a terminal must only show.
fn to_stream(out: impl Write + IsTerminal, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if !out.is_terminal() {
        return buffered(out, write);
    }
    let mut text = Vec::new();
    write(&mut text)?;
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    buffered(out, |out| lines.try_for_each(|line| writeln!(out, "{}", printable(line.trim_ascii_end()))))
}

fn buffered(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(128 << 10, out);
    write(&mut out)?;
    out.flush()
}

/// `path` and each path that it leads to as a symbolic link. The last need not exist.
pub(super) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

/// The file, old or new, that `path` leads to. A device, a pipe or an open descriptor is none.
pub(super) fn regular_file(path: &Path) -> Option<PathBuf> {
    let is_descriptor = |path: PathBuf| path.starts_with("/proc") || path.starts_with("/dev/fd");
    let is_stream = path.metadata().is_ok_and(|found| !found.is_file()) || link_chain(path).any(is_descriptor);
    link_chain(path).last().filter(|last| !is_stream && !last.is_symlink())
}

/// The folder that `file` is in.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    last_check: impl FnOnce(&File) -> Result<(), SaveProblem>,
) -> Result<(), SaveProblem> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only").into());
    }
    // Made by `File`, so that the umask decides the permissions of a new file.
    let create = |draft: &Path| File::options().read(true).write(true).create_new(true).open(draft);
    let draft = tempfile::Builder::new().prefix(".irx-tui-").make_in(folder_of(path), create)?;
    if let Some(old) = &old {
        keep_owner(draft.as_file(), old);
        fs::set_permissions(draft.path(), old.permissions())?;
    }
    buffered(draft.as_file(), write)?;
    last_check(draft.as_file())?;
    if old.as_ref().is_some_and(has_hard_links) {
        return copy_over(draft, path);
    }
    draft.persist(path).map(drop).map_err(|failure| failure.error.into())
}

/// A rename would part a file from its other names, so it is overwritten. The draft stays until that has worked.
fn copy_over(mut draft: NamedTempFile, path: &Path) -> Result<(), SaveProblem> {
    let mut file = File::options().write(true).open(path)?;
    draft.rewind()?;
    match io::copy(draft.as_file_mut(), &mut file).and_then(|length| file.set_len(length)) {
        Ok(()) => Ok(()),
        Err(error) => Err(SaveProblem::Interrupted { error, kept: draft.keep().map_err(|failure| failure.error)?.1 }),
    }
}

#[cfg(unix)]
fn has_hard_links(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_hard_links(_: &Metadata) -> bool {
    false
}

/// Only root may give a file away, so each of the two changes is merely tried.
#[cfg(unix)]
fn keep_owner(draft: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(draft, None, Some(old.gid()));
    _ = fchown(draft, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
