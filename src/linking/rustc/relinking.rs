//! Running rustc's link command again.

use std::path::{Path, PathBuf};

use super::link_arguments;
use crate::linking::binary::Binary;
use crate::linking::checks::Linked;
use crate::linking::frames::Frames;
use crate::linking::link_map::LinkMap;
use crate::linking::outcome::WhyPlain;
use crate::linking::program::Relink;
use crate::linking::scratch::Scratch;
use crate::syntax::Document;
use crate::toolchain::{Cancel, Invocation, RunError};

pub struct Relinker {
    /// Settings of the environment, the linker, and its arguments.
    words: Vec<String>,
    pub output: PathBuf,
    folder: PathBuf,
}

/// A [`Relinker`] with the code generator for its module.
pub struct Build<'a> {
    relinker: &'a Relinker,
    llc: Invocation,
}

impl Relinker {
    /// `printed` is what `--print=link-args` wrote.
    pub fn new(printed: &str, scratch: &Scratch) -> Option<Self> {
        let words = link_arguments::parse(printed.lines().next_back()?)?;
        let output = words.windows(2).rfind(|pair| pair[0] == "-o")?[1].clone().into();
        Some(Self { words, output, folder: scratch.path().into() })
    }

    /// The bitcode of the objects that rustc has just made.
    pub fn modules(&self) -> Vec<PathBuf> {
        self.words.iter().filter_map(|word| bitcode_of(word)).collect()
    }

    pub fn with_code_generator(&self, llc: Invocation) -> Build<'_> {
        Build { relinker: self, llc }
    }

    fn object(&self) -> PathBuf {
        self.folder.join("outlined.o")
    }

    /// The command with the outlined object in the place of rustc's.
    fn outlined_command(&self) -> Invocation {
        let mut object = Some(self.object());
        let replace = |word: &String| if bitcode_of(word).is_some() { object.take() } else { Some(word.into()) };
        Invocation::new("env").with(self.words.iter().filter_map(replace))
    }

    /// Links once more without our options, so that the user's map is that of the binary.
    pub fn link_for_good(&self, is_outlined: bool) -> anyhow::Result<()> {
        let command = if is_outlined { self.outlined_command() } else { Invocation::new("env").with(&self.words) };
        Ok(command.output(&[], &Cancel::default()).map(drop)?)
    }

    fn has_linker_script(&self) -> bool {
        let mut options = self.words.iter().flat_map(|word| word.split(','));
        options.any(|option| option.starts_with("-T") || option.starts_with("--script"))
    }

    /// Whether the linker is run through a C compiler.
    fn has_driver(&self) -> bool {
        self.words.iter().any(|word| word.starts_with("-Wl,"))
    }
}

fn bitcode_of(word: &str) -> Option<PathBuf> {
    Some(Path::new(word).with_extension("bc")).filter(|bitcode| word.ends_with(".rcgu.o") && bitcode.exists())
}

impl Build<'_> {
    fn compile(&self, module: &[u8], object: &Path) -> Result<Frames, RunError> {
        let (remarks, mut frames) = (object.with_extension("remarks"), Frames::default());
        let source = object.with_extension("ll");
        let llc = self.llc.clone().with([source.as_path(), "-o".as_ref(), object]);
        let status = std::fs::write(&source, module)
            .map_err(|error| llc.could_not_run(error))
            .and_then(|()| llc.run_for_all_output(&remarks))?;
        let printed = String::from_utf8_lossy(&std::fs::read(remarks).unwrap_or_default()).into_owned();
        let messages = Vec::from_iter(
            printed.lines().filter(|line| !frames.note(line)).map(|it| crate::ir::printable(it.as_bytes())),
        )
        .join("\n");
        if status.success() { Ok(frames) } else { Err(RunError::Failed { command: llc.to_string(), status, messages }) }
    }

    /// The frames of the plain module, which rustc does not tell.
    pub fn frames_of(&self, module: &[u8]) -> Result<Frames, RunError> {
        self.compile(module, &self.relinker.folder.join("plain.o"))
    }
}

impl Relink for Build<'_> {
    fn relink(&self, module: &Document) -> Result<Linked, WhyPlain> {
        let (relinker, object) = (self.relinker, self.relinker.object());
        let frames = self.compile(&module.to_bytes(), &object)?;
        let map_file = relinker.folder.join("map");
        let ask_for_map =
            [relinker.has_driver().then(|| "-Xlinker".into()), Some(format!("-Map={}", map_file.display()))];
        relinker.outlined_command().with(ask_for_map.into_iter().flatten()).output(&[], &Cancel::default())?;
        let map = LinkMap::parse(&String::from_utf8_lossy(&std::fs::read(map_file)?), |file| Path::new(file) == object);
        if map.is_none() && relinker.has_linker_script() {
            return Err(WhyPlain::UnknownPlacement);
        }
        Ok(Linked { binary: Binary::read(&relinker.output)?, frames, map })
    }
}
