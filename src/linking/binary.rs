//! A linked binary.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use object::{BinaryFormat, Object, ObjectSection, ObjectSymbol, SectionFlags};

use crate::toolchain::folder_of;

pub struct Binary {
    pub path: PathBuf,
    /// What is loaded or flashed: code, unwind tables and data, without symbols and debug info.
    pub bytes: u64,
    /// The dynamic symbols that it defines.
    pub exports: BTreeSet<Vec<u8>>,
}

impl Binary {
    pub fn read(path: &Path) -> io::Result<Self> {
        let content = fs::read(path)?;
        // A raw image, as `--oformat=binary` makes it, is loaded whole.
        let (mut bytes, mut exports) = (content.len() as u64, BTreeSet::new());
        if let Ok(file) = object::File::parse(&*content) {
            let loaded = file.sections().filter(|section| is_loaded(file.format(), section));
            bytes = loaded.filter_map(|section| section.file_range()).map(|(_, size)| size).sum();
            let defined = file.dynamic_symbols().filter(|symbol| !symbol.is_undefined());
            exports.extend(defined.filter_map(|symbol| Some(symbol.name_bytes().ok()?.to_vec())));
        }
        Ok(Self { path: path.into(), bytes, exports })
    }

    /// Whether it holds the path of `folder`, as a linker may put into a version table or a debug map.
    pub fn mentions(&self, folder: &Path) -> io::Result<bool> {
        Ok(memchr::memmem::find(&fs::read(&self.path)?, folder.as_os_str().as_encoded_bytes()).is_some())
    }
}

/// Copies a file with its permissions, such that the copy is never seen half written.
pub fn install(from: &Path, to: &Path) -> io::Result<()> {
    let draft = tempfile::Builder::new().prefix(".irx-tui-").tempfile_in(folder_of(to))?.into_temp_path();
    fs::copy(from, &draft)?;
    Ok(draft.persist(to)?)
}

fn is_loaded(format: BinaryFormat, section: &object::Section) -> bool {
    match (format, section.flags()) {
        (_, SectionFlags::Elf { sh_flags, .. }) => sh_flags.contains(object::elf::SHF_ALLOC),
        // Only custom sections have names of their own.
        (BinaryFormat::Wasm, _) => section.name().is_ok_and(|name| name.starts_with('<')),
        _ => section.segment_name() != Ok(Some("__DWARF")),
    }
}
