//! The two links. The plain one is the user's, and also saves its optimised modules. The outlined one takes a single
//! module in the place of all bitcode, and only generates its code.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, anyhow};
use object::SymbolKind;

use super::arguments::{Flavor, LinkCommand, Role, response_file};
use super::driver::Jobs;
use super::inputs::{Inputs, LIBRARIES};
use super::members::{Extracted, Resolution, declarations};
use super::side::Side;
use crate::ir::{escape, printable};
use crate::linking::binary::{Binary, install};
use crate::linking::checks::Linked;
use crate::linking::frames::{ASK_FOR_FRAMES, Frames};
use crate::linking::link_map::LinkMap;
use crate::linking::outcome::{BuildFailed, WhyPlain};
use crate::linking::program::{BitcodeReader, Relink};
use crate::linking::scratch::Scratch;
use crate::syntax::Document;
use crate::toolchain::{self, Cancel, Finished, Invocation, Release, RunError, Tool, display_name, folder_of};

/// The first release that takes `--lto-CGO`.
const OLDEST_RELEASE: u32 = 17;

/// How often the plain link's module is looked for.
pub const POLL: Duration = Duration::from_millis(5);

/// How the files end in which lld saves what it gives the code generator.
const MODULE_SUFFIX: &str = ".5.precodegen.bc";

pub struct Lld<'a> {
    /// Its release of LLVM.
    pub release: u32,
    jobs: &'a Jobs,
    command: &'a LinkCommand,
    scratch: &'a Scratch,
    inputs: Inputs,
    reader: BitcodeReader,
    assembler: Invocation,
    is_linking: AtomicBool,
    /// Stops the outlined link when the plain one has failed.
    cancel: Cancel,
}

/// What a link has printed on its standard output.
#[derive(Default)]
struct Printed {
    frames: Frames,
    extracted: Extracted,
    /// What the user's own options have asked for.
    rest: String,
}

impl<'a> Lld<'a> {
    /// Finds the bitcode and the tools. It is an error if a tool is missing.
    pub fn prepare(jobs: &'a Jobs, scratch: &'a Scratch) -> Result<Result<Self, WhyPlain>, RunError> {
        let (command, cancel) = (&jobs.link, Cancel::default());
        let inputs = Inputs::of(command);
        if inputs.is_empty() {
            return Ok(Err(WhyPlain::NoLto));
        }
        let version = Invocation::new(&command.program).with(["--version"]).output(&[], &cancel)?;
        let number = match Release::number_after("LLD", &version) {
            Some(number @ OLDEST_RELEASE..) => number,
            Some(number) => return Ok(Err(WhyPlain::OldLld(number, OLDEST_RELEASE))),
            None => return Ok(Err(WhyPlain::NotLld)),
        };
        let program = which::which(&command.program).ok().and_then(|path| path.canonicalize().ok()).unwrap_or_default();

        let release = Release { number, folder: folder_of(&program).into(), installer: None };
        let (reader, assembler) = (BitcodeReader::of(&release)?, release.find(Tool::LlvmAs)?);
        Ok(Ok(Self {
            release: number,
            jobs,
            command,
            scratch,
            inputs,
            reader,
            assembler,
            is_linking: true.into(),
            cancel,
        }))
    }

    fn folder(&self, side: Side) -> PathBuf {
        self.scratch.path().join(side.to_string())
    }

    /// The binary of one link. It has the name of the user's, which the linker may record.
    fn output(&self, side: Side) -> PathBuf {
        self.folder(side).join("out").join(self.command.output.file_name().unwrap_or_default())
    }

    fn beside_output(&self, suffix: &str) -> PathBuf {
        format!("{}{suffix}", self.output(Side::Plain).display()).into()
    }

    fn file(&self, side: Side, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder(side).join(name)).unwrap_or_default()).into_owned()
    }

    pub fn link_plain(&self) -> anyhow::Result<Linked> {
        let linked = self.prepare_folder(Side::Plain).and_then(|()| self.run(Side::Plain));
        self.is_linking.store(false, Ordering::Relaxed);
        let finish = |finished: Finished| {
            if !finished.status.success() {
                self.show_messages(Side::Plain);
            }
            BuildFailed::unless_success(finished.status)?;
            self.linked(Side::Plain)
        };
        linked.and_then(finish).inspect_err(|_| self.cancel.cancel())
    }

    pub fn is_linking(&self) -> bool {
        self.is_linking.load(Ordering::Relaxed)
    }

    /// The module of full LTO, once lld has begun to save it.
    pub fn early_module(&self) -> Option<PathBuf> {
        let module = self.beside_output(&format!(".0{MODULE_SUFFIX}"));
        let size = module.metadata().ok()?.len();
        std::thread::sleep(POLL);
        (size > 0 && module.metadata().ok()?.len() == size).then_some(module)
    }

    /// All that the plain link has saved: those of full LTO, then those of ThinLTO in the order of linking.
    pub fn modules(&self) -> Vec<PathBuf> {
        let partitions = (0..).map(|task| self.beside_output(&format!(".{task}{MODULE_SUFFIX}")));
        let thin = self.resolution().files.into_iter().map(|file| PathBuf::from(file + MODULE_SUFFIX));
        partitions.take_while(|path| path.exists()).chain(thin.filter(|path| path.exists())).collect()
    }

    pub fn read(&self, modules: &[PathBuf]) -> Result<Vec<u8>, RunError> {
        self.reader.read(modules, &self.cancel)
    }

    fn resolution(&self) -> Resolution {
        Resolution::parse(&String::from_utf8_lossy(
            &fs::read(self.beside_output(".resolution.txt")).unwrap_or_default(),
        ))
    }

    fn prepare_folder(&self, side: Side) -> anyhow::Result<()> {
        let folder = self.scratch.folder(side.to_string())?;
        fs::create_dir(folder.join("out"))?;
        self.inputs.place(side, &folder).context("cannot prepare the inputs for linking")
    }

    fn run(&self, side: Side) -> anyhow::Result<Finished> {
        let folder = self.folder(side);
        fs::write(folder.join("arguments"), response_file(&self.arguments(side)))?;
        let linker = Invocation::new(&self.command.program).with([format!("@{}", folder.join("arguments").display())]);
        let finished = linker.run_into(&folder.join("printed"), &self.cancel)?;
        fs::write(folder.join("messages"), &finished.messages)?;
        Ok(finished)
    }

    fn arguments(&self, side: Side) -> Vec<String> {
        let (command, folder) = (self.command, self.folder(side));
        let path = |name: &str| folder.join(name).display().to_string();
        let mut words = Vec::from_iter((side == Side::Outlined).then(|| path("program.bc")));
        words.extend(folder.join(LIBRARIES).exists().then(|| format!("-L{}", path(LIBRARIES))));
        for (index, argument) in command.arguments.iter().enumerate() {
            match (argument.role, side) {
                (Role::Output | Role::Map | Role::Cache, _) | (Role::WithBinary, Side::Plain) => {}
                (Role::AboutInputs | Role::Level | Role::CodegenLevel, Side::Outlined) => {}
                _ => words
                    .extend(self.inputs.replacement(index, side, &folder).unwrap_or_else(|| argument.words.clone())),
            }
        }
        let (output, map) = (self.output(side).display().to_string(), path("map"));
        let is_mach_o = command.flavor == Some(Flavor::MachO);
        words.extend(["-o", &output, "-t", "-mllvm", ASK_FOR_FRAMES].map(String::from));
        words.extend(if is_mach_o { vec!["-map".into(), map] } else { vec![format!("-Map={map}")] });
        if is_mach_o && command.find(Role::FinalOutput).is_none() {
            words.extend(["-final_output".into(), command.output.display().to_string()]);
        }
        let level = |role| command.find(role).and_then(|argument| argument.value.parse::<u8>().ok());
        let codegen_level = level(Role::CodegenLevel).unwrap_or(level(Role::Level).unwrap_or(2).clamp(2, 3));
        words.extend(match (side, command.flavor) {
            (Side::Outlined, _) => vec!["--lto-O0".into(), format!("--lto-CGO{codegen_level}")],
            (_, Some(Flavor::Elf)) => vec!["--save-temps=precodegen".into(), "--save-temps=resolution".into()],
            _ => vec!["-save-temps".into()],
        });
        words
    }

    fn printed(&self, side: Side) -> Printed {
        let (mut printed, shows_inputs) = (Printed::default(), self.command.find(Role::Trace).is_some());
        for line in self.file(side, "printed").lines() {
            if !printed.frames.note(line) && (!printed.extracted.note(line) || shows_inputs) {
                printed.rest.extend([line, "\n"]);
            }
        }
        printed
    }

    /// The symbols that one link has taken from archives for the program's bitcode.
    fn taken_from_archives(&self, side: Side) -> BTreeMap<String, SymbolKind> {
        self.printed(side).extracted.definitions(&self.resolution())
    }

    fn linked(&self, side: Side) -> anyhow::Result<Linked> {
        self.jobs.rewrite(&self.output(side))?;
        let generated = format!("{}.lto.", self.command.output.file_name().unwrap_or_default().display());
        let is_generated = |file: &str| file.contains(&generated);
        let map = LinkMap::parse(&self.restored(side, &self.file(side, "map"), str::to_owned), is_generated);
        Ok(Linked { binary: Binary::read(&self.output(side))?, frames: self.printed(side).frames, map })
    }

    /// `text` with the user's paths in the place of ours. It has its paths as `spelt` gives them.
    fn restored(&self, side: Side, text: &str, spelt: fn(&str) -> String) -> String {
        let (folder, spelling) = (self.folder(side), |path: &Path| spelt(&path.display().to_string()));
        let pairs = self.inputs.originals(&folder).chain([(self.output(side), &*self.command.output)]);
        pairs.fold(text.to_owned(), |text, (ours, theirs)| text.replace(&spelling(&ours), &spelling(theirs)))
    }

    fn show_messages(&self, side: Side) {
        let safe =
            |text: String| String::from_iter(text.lines().flat_map(|it| [printable(it.as_bytes()), "\n".into()]));
        let shown = |text: String| safe(self.restored(side, &text, str::to_owned));
        _ = std::io::stdout().write_all(shown(self.printed(side).rest).as_bytes());
        // Only the plain link has seen the user's own inputs.
        _ = std::io::stderr()
            .write_all(safe(self.restored(Side::Plain, &self.file(Side::Plain, "messages"), str::to_owned)).as_bytes());
    }

    /// Whether the plain link's binary is the one that the user's own command would make.
    pub fn is_installable(&self, plain: &Binary) -> std::io::Result<bool> {
        Ok(self.command.find(Role::WithBinary).is_none() && !plain.mentions(self.scratch.path())?)
    }

    /// Puts the binary of one link in its place, with its map and its messages.
    pub fn install(&self, side: Side, binary: &Binary) -> anyhow::Result<()> {
        self.show_messages(side);
        if let Some(map) = self.command.find(Role::Map) {
            let text = self.restored(side, &self.file(side, "map"), str::to_owned);
            let path = if map.value.is_empty() { "-" } else { &map.value };
            toolchain::save(path.as_ref(), |out| out.write_all(text.as_bytes()))?;
        }
        for file in self.command.all(Role::AboutInputs).map(|argument| Path::new(&argument.value)) {
            let Some(text) = fs::read_to_string(file).ok().filter(|_| file.is_file()) else { continue };
            let for_make = |path: &str| path.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
            fs::write(file, self.restored(Side::Plain, &self.restored(Side::Plain, &text, for_make), str::to_owned))?;
        }
        let output = &self.command.output;
        install(&binary.path, output).with_context(|| format!("cannot write {}", display_name(output)))
    }
}

impl Relink for Lld<'_> {
    fn relink(&self, document: &Document) -> Result<Linked, WhyPlain> {
        let from_archives = self.taken_from_archives(Side::Plain);
        let prefix = if self.command.flavor == Some(Flavor::MachO) { "_" } else { "" };
        let is_declared = |symbol: &str| {
            let names = [symbol.strip_prefix(prefix).unwrap_or(symbol).into(), format!("\u{1}{symbol}")];
            names.iter().any(|name: &String| document.lookup(document.pool.name(&escape(name.as_bytes()))).is_some())
        };
        let mut module = document.to_bytes();
        module.extend(declarations(from_archives.iter().filter(|(symbol, _)| !is_declared(symbol))).bytes());
        self.prepare_folder(Side::Outlined)?;
        let bitcode = self.folder(Side::Outlined).join("program.bc");
        // lld verifies it.
        self.assembler.clone().with(["-disable-verify", "-o"]).with([bitcode]).output(&module, &self.cancel)?;
        let finished = self.run(Side::Outlined)?;
        if !finished.status.success() {
            let messages = self.restored(Side::Outlined, finished.messages.trim_end(), str::to_owned);
            return Err(anyhow!("linking the outlined program failed ({})\n{messages}", finished.status).into());
        }
        if let Some(symbol) =
            self.taken_from_archives(Side::Outlined).keys().find(|it| !from_archives.contains_key(*it))
        {
            return Err(WhyPlain::Changed(format!("which file defines {}", printable(symbol.as_bytes()))));
        }
        let linked = self.linked(Side::Outlined)?;
        if linked.binary.mentions(self.scratch.path())? {
            return Err(WhyPlain::Unsupported("a binary that records its own path or those of its inputs".into()));
        }
        Ok(linked)
    }
}
