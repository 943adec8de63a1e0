//! Stand-ins for the inputs that hold bitcode.
//!
//! lld saves the modules of ThinLTO beside their inputs, so the plain link gets links to them in a folder of ours. The
//! outlined link has all bitcode in one new module, so it gets the archives without theirs. Each stand-in has the name
//! of its input, which a linker script may match.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::{Object, ReadCache, ReadRef};

use super::arguments::{LinkCommand, Role};
use super::side::Side;
use crate::toolchain::{folder_of, is_bitcode};

/// The folder of the stand-ins for `-l`, which is searched first.
pub const LIBRARIES: &str = "libraries";

/// What a library may be instead of an archive.
const SHARED_EXTENSIONS: [&str; 3] = ["so", "dylib", "tbd"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Object,
    Archive,
    /// Its members are files, whose paths start from its own folder.
    ThinArchive,
    /// A shared library that the linker may prefer to an archive with bitcode.
    SharedLibrary,
}

struct Input {
    path: PathBuf,
    kind: Kind,
    /// Its stand-in, within the folder of either link.
    stand_in: PathBuf,
    /// The index of the argument that names it, unless the linker searches for it.
    argument: Option<usize>,
}

pub struct Inputs {
    all: Vec<Input>,
    has_fat_objects: bool,
}

/// A member of an archive.
pub struct Member {
    pub name: Vec<u8>,
    pub content: Vec<u8>,
}

impl Inputs {
    pub fn of(command: &LinkCommand) -> Self {
        let mut this = Self { all: Vec::new(), has_fat_objects: command.find(Role::FatObjects).is_some() };
        for (index, argument) in command.arguments.iter().enumerate() {
            match (argument.role, &argument.words[..]) {
                (Role::Other, [word]) => this.add_named(word.as_ref(), index),
                (Role::Library, _) => this.add_library(command, &argument.value),
                _ => {}
            }
        }
        this
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    fn add_named(&mut self, path: &Path, argument: usize) {
        let Some((kind, name)) = self.kind_with_bitcode(path).zip(path.file_name()) else { return };
        // An archive that is named twice stays one archive.
        let known = self.all.iter().find(|input| input.path == path).map(|input| input.stand_in.clone());
        let stand_in = known.unwrap_or_else(|| Path::new(&format!("input-{argument}")).join(name));
        self.all.push(Input { path: path.into(), kind, stand_in, argument: Some(argument) });
    }

    fn add_library(&mut self, command: &LinkCommand, library: &str) {
        let name = PathBuf::from(library.strip_prefix(':').map_or_else(|| format!("lib{library}.a"), String::from));
        let folders: Vec<_> = command.all(Role::LibraryFolder).map(|folder| Path::new(&folder.value)).collect();
        let Some(home) = folders.iter().position(|folder| folder.join(&name).is_file()) else { return };
        let Some(kind) = self.kind_with_bitcode(&folders[home].join(&name)) else { return };
        let shared = SHARED_EXTENSIONS.map(|extension| (name.with_extension(extension), Kind::SharedLibrary));
        for (name, kind) in [(name, kind)].into_iter().chain(shared) {
            let found = folders[..=home].iter().map(|folder| folder.join(&name)).find(|path| path.is_file());
            let stand_in = Path::new(LIBRARIES).join(name);
            self.all.extend(found.map(|path| Input { path, kind, stand_in, argument: None }));
        }
    }

    fn kind_with_bitcode(&self, path: &Path) -> Option<Kind> {
        let file = ReadCache::new(File::open(path).ok().filter(|_| path.is_file())?);
        let Ok(archive) = ArchiveFile::parse(&file) else { return self.is_bitcode(&file).then_some(Kind::Object) };
        let mut members = archive.members().map_while(Result::ok);
        if archive.is_thin() {
            members
                .any(|member| self.kind_with_bitcode(&thin_member(path, member.name())).is_some())
                .then_some(Kind::ThinArchive)
        } else {
            let mut ranges = members.map(|member| member.file_range());
            ranges.any(|(start, size)| self.is_bitcode(file.range(start, size))).then_some(Kind::Archive)
        }
    }

    fn is_bitcode<'a>(&self, file: impl ReadRef<'a>) -> bool {
        let is_fat = || object::File::parse(file).is_ok_and(|object| object.section_by_name(".llvm.lto").is_some());
        file.read_bytes_at(0, 4).is_ok_and(is_bitcode) || self.has_fat_objects && is_fat()
    }

    /// Makes the stand-ins for one link in its `folder`.
    pub fn place(&self, side: Side, folder: &Path) -> io::Result<()> {
        for Input { path, kind, stand_in, .. } in &self.all {
            let stand_in = folder.join(stand_in);
            fs::create_dir_all(folder_of(&stand_in))?;
            match (side, kind) {
                _ if stand_in.exists() => {}
                (Side::Outlined, Kind::Object) => {}
                (Side::Outlined, Kind::Archive | Kind::ThinArchive) | (Side::Plain, Kind::ThinArchive) => {
                    let mut archive = ar::Builder::new(io::Cursor::new(Vec::new()));
                    let is_kept = |member: &Member| side == Side::Plain || !self.is_bitcode(&member.content[..]);
                    for Member { name, content } in members(path, |_| true)?.into_iter().filter(is_kept) {
                        archive.append(&ar::Header::new(name, content.len() as u64), &content[..])?;
                    }
                    let bytes = archive.into_inner()?.into_inner();
                    fs::write(stand_in, if bytes.is_empty() { &object::archive::MAGIC[..] } else { &bytes })?;
                }
                _ => link(&std::path::absolute(path)?, &stand_in)?,
            }
        }
        Ok(())
    }

    /// What one link is given in place of the argument at `index`, if that names bitcode.
    pub fn replacement(&self, index: usize, side: Side, folder: &Path) -> Option<Vec<String>> {
        let input = self.all.iter().find(|input| input.argument == Some(index))?;
        let is_dropped = side == Side::Outlined && input.kind == Kind::Object;
        Some(Vec::from_iter((!is_dropped).then(|| folder.join(&input.stand_in).display().to_string())))
    }

    /// Each stand-in in `folder`, with the path of its input.
    pub fn originals(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, &Path)> {
        self.all.iter().map(move |input| (folder.join(&input.stand_in), &*input.path))
    }
}

/// The members of an archive whose names are `wanted`.
pub fn members(path: &Path, wanted: impl Fn(&[u8]) -> bool) -> io::Result<Vec<Member>> {
    let (file, mut found) = (ReadCache::new(File::open(path)?), Vec::new());
    for member in ArchiveFile::parse(&file).map_err(io::Error::other)?.members() {
        let member = member.map_err(io::Error::other)?;
        if wanted(member.name()) {
            let content = match member.is_thin() {
                true => fs::read(thin_member(path, member.name()))?,
                false => member.data(&file).map_err(io::Error::other)?.to_vec(),
            };
            // Readers take a name's length from its header, and would stop at a `/`.
            let name = member.name().rsplit(|&byte| byte == b'/').next().unwrap_or_default().to_vec();
            found.push(Member { name, content });
        }
    }
    Ok(found)
}

fn thin_member(archive: &Path, name: &[u8]) -> PathBuf {
    folder_of(archive).join(&*String::from_utf8_lossy(name))
}

#[cfg(unix)]
fn link(original: &Path, new: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, new)
}

#[cfg(not(unix))]
fn link(original: &Path, new: &Path) -> io::Result<()> {
    fs::copy(original, new).map(drop)
}
