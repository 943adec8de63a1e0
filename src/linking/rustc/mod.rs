//! A crate that rustc links, as cargo asks it to.
//!
//! rustc builds the crate into a folder of ours, and keeps the bitcode of each codegen unit and its link command. The
//! units are outlined as one module, which [`llc`] compiles to take the place of their objects.

mod arguments;
mod link_arguments;
mod llc;
mod relinking;

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use self::arguments::Compilation;
use self::relinking::Relinker;
use super::binary::Binary;
use super::checks::Linked;
use super::outcome::{BuildFailed, Outcome, WhyPlain};
use super::program::{BitcodeReader, Program, options_for};
use super::scratch::Scratch;
use crate::outline::Options;
use crate::toolchain::{Cancel, Invocation, Release, Tool, concurrently};

/// One call of rustc by cargo.
pub struct Call<'a> {
    /// rustc, after any wrapper of the user's.
    pub compiler: Invocation,
    pub arguments: &'a [OsString],
    /// The variable of the environment whose change must make cargo build the crate again.
    pub variable: &'a str,
}

/// A binary that rustc has linked.
pub struct Built {
    pub outcome: Outcome,
    /// The crate's name.
    pub name: String,
    /// Whether the crate's dependencies were in its module.
    pub has_lto: bool,
}

/// Runs rustc, and outlines the result if that is a binary for the user.
pub fn run(call: &Call, options: impl FnOnce() -> anyhow::Result<Options>) -> anyhow::Result<Option<Built>> {
    let Some(compilation) = Compilation::of_binary(call.arguments) else {
        return Ok(
            BuildFailed::unless_success(call.compiler.clone().with(call.arguments).run_in_place()?).map(|()| None)?
        );
    };
    let scratch = Scratch::new().context("cannot make a temporary folder")?;
    let (obstacle, link_arguments) = (compilation.obstacle(), scratch.path().join("link-arguments"));
    let tools = obstacle.is_none().then(|| Tools::of(&call.compiler)).transpose()?;
    let folder = if tools.is_some() { scratch.folder("out")? } else { compilation.folder.clone() };
    let rustc = call.compiler.clone().with(compilation.arguments_with_folder(&folder));
    let rustc = rustc
        .with(tools.is_some().then_some("-Csave-temps"))
        .with([format!("--print=link-args={}", link_arguments.display())]);
    BuildFailed::unless_success(rustc.run_in_place()?)?;

    let relinker =
        Relinker::new(&fs::read_to_string(link_arguments)?, &scratch).context("cannot read rustc's link command")?;
    let plain = Binary::read(&relinker.output)?;
    let (binary, before) = (compilation.folder.join(relinker.output.file_name().unwrap_or_default()), plain.bytes);
    let mut outcome =
        Outcome { binary, before, result: Err(obstacle.unwrap_or(WhyPlain::NothingToShare)), survey: None };
    if let Some(tools) = tools {
        let arguments = ["link-arg", "link-args"].into_iter().flat_map(|name| compilation.codegen(name));
        let options = options_for(&options()?, tools.release, arguments.flat_map(str::split_whitespace));
        outline(&mut outcome, plain, &relinker, &tools, &compilation, &options)?;
        install_artifacts(&folder, &compilation.folder)?;
    }
    depend_on(call.variable, &compilation.dependency_file())?;
    Ok(Some(Built { outcome, has_lto: compilation.has_lto(), name: compilation.name }))
}

struct Tools {
    release: u32,
    reader: BitcodeReader,
    llc: Invocation,
}

impl Tools {
    fn of(rustc: &Invocation) -> anyhow::Result<Self> {
        let ask = |question: &str| rustc.clone().with([question]).output(&[], &Cancel::default());
        let number = Release::number_after("LLVM version:", &ask("-vV")?).context("this rustc does not use LLVM")?;
        let libraries = PathBuf::from(String::from_utf8(ask("--print=target-libdir")?)?.trim_end());
        let release = Release {
            number,
            folder: libraries.with_file_name("bin"),
            installer: Some("rustup component add llvm-tools"),
        };
        Ok(Self { release: number, reader: BitcodeReader::of(&release)?, llc: release.find(Tool::Llc)? })
    }
}

/// Leaves the better binary where rustc has put the plain one.
fn outline(
    outcome: &mut Outcome,
    plain: Binary,
    relinker: &Relinker,
    tools: &Tools,
    compilation: &Compilation,
    options: &Options,
) -> anyhow::Result<()> {
    let read = || match &relinker.modules()[..] {
        [] => Err(WhyPlain::Unsupported("a build that leaves no bitcode".into())),
        modules => Ok(tools.reader.read(modules, &Cancel::default())?),
    };
    let module = match read() {
        Ok(module) => module,
        Err(why) => {
            outcome.result = Err(why);
            return Ok(());
        }
    };
    let build = relinker.with_code_generator(llc::command(&tools.llc, compilation, &module));
    let (frames, program) =
        concurrently(|| build.frames_of(&module), || Program::outline(module.clone(), options, &build));
    let plain = Linked { binary: plain, frames: frames.unwrap_or_default(), map: None };
    let (survey, result) = program.settle(&plain, &build);
    (outcome.survey, outcome.result) = (Some(survey), result.map(|(_, outlined)| outlined));
    relinker.link_for_good(outcome.result.is_ok())
}

/// Moves what rustc has made to where cargo expects it, without the temporary files.
fn install_artifacts(ours: &Path, cargos: &Path) -> anyhow::Result<()> {
    for entry in fs::read_dir(ours)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if path.extension().is_some_and(|extension| extension == "d") {
            let spelt = |folder: &Path| folder.display().to_string();
            fs::write(cargos.join(name), fs::read_to_string(&path)?.replace(&spelt(ours), &spelt(cargos)))?;
        } else if path.is_file() && !name.to_string_lossy().contains(".rcgu.") {
            super::binary::install(&path, &cargos.join(name))?;
        }
    }
    Ok(())
}

/// Tells cargo that the crate depends on a variable, as `env!` does.
fn depend_on(variable: &str, dependency_file: &Path) -> std::io::Result<()> {
    let value = std::env::var(variable).unwrap_or_default().replace('\\', "\\\\").replace('\n', "\\n");
    writeln!(fs::File::options().append(true).create(true).open(dependency_file)?, "\n# env-dep:{variable}={value}")
}
