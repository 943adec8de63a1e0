//! Where a user left a module, so that opening it again returns there.

use std::cmp::Reverse;
use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use super::marks::Marks;
use super::sheet::Sheet;
use crate::ir::{Block, Inst};
use crate::outline::{GroupKey, Policy};
use crate::toolchain::save;

/// It is part of a file's name, so that releases with other formats leave each other's files alone.
const VERSION: u32 = 1;
/// How many modules are remembered.
const MOST_SESSIONS: usize = 200;

/// What is remembered of one module.
#[derive(Serialize, Deserialize, Clone, Default, Debug)]
#[serde(default)]
pub struct SavedSession {
    /// The symbol of the function that was open.
    pub function: String,
    pub cursor: Option<SavedPlace>,
    pub marks: Vec<SavedMarks>,
    pub shows_source: bool,
    pub screen: SavedScreen,
    pub policy: Policy,
    pub is_splitting: bool,
    /// The group at the cursor.
    pub group: Option<GroupKey>,
    /// The name of the phase in view, if the screen's subject was being stepped through.
    pub phase: Option<String>,
}

/// The screens that open without running a tool.
#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq, Default, Debug)]
#[serde(rename_all = "lowercase")]
pub enum SavedScreen {
    #[default]
    Explore,
    Candidates,
    Origins,
}

/// A block's label, or one of its instructions.
#[derive(Serialize, Deserialize, Clone, Debug)]
pub struct SavedPlace {
    label: String,
    /// A hash of the block's code.
    code: u64,
    /// How many instructions come before it in the block.
    instruction: Option<usize>,
}

/// The marks of one function.
#[derive(Serialize, Deserialize, Clone, Debug)]
pub struct SavedMarks {
    pub function: String,
    /// The blocks, or the two ends of a range.
    places: Vec<SavedPlace>,
}

impl SavedSession {
    /// What `folder` holds for a module. A session that cannot be read is merely not resumed.
    pub fn load(folder: &Path, module: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(file_for(folder, module)?).ok()?).ok()
    }

    /// Stores it, and forgets the oldest sessions.
    pub fn store(&self, folder: &Path, module: &Path) -> anyhow::Result<()> {
        let Some(file) = file_for(folder, module) else { return Ok(()) };
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        save(&file, |out| Ok(serde_json::to_writer(out, self)?))?;
        let mut sessions: Vec<_> = fs::read_dir(folder)?.flatten().collect();
        sessions.retain(|entry| entry.file_name().to_string_lossy().ends_with(&ending()));
        sessions.sort_by_cached_key(|entry| Reverse(entry.metadata().and_then(|it| it.modified()).ok()));
        Ok(sessions.iter().skip(MOST_SESSIONS).try_for_each(|entry| fs::remove_file(entry.path()))?)
    }
}

fn ending() -> String {
    format!(".v{VERSION}.json")
}

fn file_for(folder: &Path, module: &Path) -> Option<PathBuf> {
    let mut hasher = FnvHasher::default();
    hasher.write(module.canonicalize().ok()?.as_os_str().as_encoded_bytes());
    Some(folder.join(format!("{:016x}{}", hasher.finish(), ending())))
}

impl SavedPlace {
    pub fn of(sheet: &Sheet, block: Block, inst: Option<Inst>) -> Option<Self> {
        let (_, code) = sheet.skeleton.digests().find(|&(other, _)| other == block)?;
        let instruction = sheet.function.as_ref()?.insts(block).position(|other| Some(other) == inst);
        Some(Self { label: sheet.listing.label(block).into(), code, instruction })
    }

    /// The row in this version of the function. A compiler renumbers blocks, so a number alone does not find one.
    pub fn row(&self, sheet: &Sheet) -> Option<usize> {
        let block = self.block(sheet)?;
        let inst = self.instruction.and_then(|nth| sheet.function.as_ref()?.insts(block).nth(nth));
        inst.and_then(|inst| sheet.listing.row_of_inst(inst)).or(sheet.listing.row_of_block(block))
    }

    fn block(&self, sheet: &Sheet) -> Option<Block> {
        let named = sheet.blocks().find(|&block| sheet.listing.label(block) == self.label);
        let alike: Vec<_> = sheet.skeleton.digests().filter(|&(_, code)| code == self.code).map(|it| it.0).collect();
        match alike[..] {
            _ if named.is_some_and(|named| alike.contains(&named)) => named,
            [only] => Some(only),
            _ => named.filter(|_| !self.label.ends_with(|it: char| it.is_ascii_digit())),
        }
    }
}

impl SavedMarks {
    pub fn of(sheet: &Sheet, marks: &Marks) -> Option<Self> {
        let function = sheet.function.as_ref().filter(|_| !marks.is_empty())?;
        let places: Option<_> = match *marks {
            Marks::Blocks(ref blocks) => blocks.iter().map(|&block| SavedPlace::of(sheet, block, None)).collect(),
            Marks::Range(first, last) => [first, last]
                .into_iter()
                .map(|inst| SavedPlace::of(sheet, function.block_of(inst), Some(inst)))
                .collect(),
        };
        Some(Self { function: sheet.symbol.clone(), places: places? })
    }

    /// Those that this version of the function still has.
    pub fn find(&self, sheet: &Sheet) -> Marks {
        match &self.places[..] {
            [first, last] if first.instruction.is_some() => {
                let rows = first.row(sheet).zip(last.row(sheet));
                rows.map(|(first, last)| Marks::between(sheet, first, last)).unwrap_or_default()
            }
            places => places.iter().filter_map(|place| place.block(sheet)).collect(),
        }
    }
}
