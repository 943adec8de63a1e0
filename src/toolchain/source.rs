//! Reading the source files that debug info names. Such a path is text from a module, so nothing about it is trusted.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::load::{LoadError, LoadProblem};
use super::paths::display_name;
use crate::ir::printable;
use crate::origins::SourceTexts;

/// The most bytes that a source file may have.
const LARGEST_SOURCE: u64 = 64 << 20;

/// A source file.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct SourceFile {
    /// Where it was found.
    pub path: PathBuf,
    /// Its lines, safe to show but for tabs.
    pub lines: Vec<String>,
}

/// Reads the regular file at `path`. If there is none, the build may have been elsewhere: ever shorter ends of the
/// path are then tried in the folder of the `module`.
pub fn read_source(path: &Path, module: Option<&Path>) -> Result<SourceFile, LoadError> {
    let names: Vec<_> = path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    let folder = module.and_then(Path::parent);
    let moved = (0..names.len()).filter_map(|start| Some(folder?.join(names[start..].iter().collect::<PathBuf>())));
    let found =
        [path.to_owned()].into_iter().chain(moved).find(|path| path.is_file()).unwrap_or_else(|| path.to_owned());
    let bytes = read(&found).map_err(|problem| LoadError { name: display_name(path), problem })?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| printable(line.trim_ascii_end()).into_owned());
    Ok(SourceFile { path: found, lines: lines.collect() })
}

fn read(path: &Path) -> Result<Vec<u8>, LoadProblem> {
    // Merely opening a pipe or a device can block or have an effect.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(LoadProblem::NotRegular);
    }
    if metadata.len() > LARGEST_SOURCE {
        return Err(LoadProblem::SourceTooLarge);
    }
    // The kernel's own files claim to be regular and empty, and some never end.
    let mut bytes = Vec::new();
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The source files of `module`, which are read as they are needed.
pub fn source_texts(module: Option<&Path>) -> SourceTexts {
    let module = module.map(Path::to_owned);
    SourceTexts::new(move |file| Some(read_source(file, module.as_deref()).ok()?.lines))
}
