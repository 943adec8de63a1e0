//! Finding the user's LLVM.

use std::path::PathBuf;

use super::paths::display_name;
use super::process::{Cancel, Invocation, RunError, Tool};

/// The release whose behaviour we follow. It reads the IR of all earlier ones.
const PREFERRED: u32 = 22;

/// The releases whose versioned names are looked for.
const RELEASES: std::ops::RangeInclusive<u32> = 14..=30;

/// Where LLVM's tools are. By default, on `PATH`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Llvm {
    /// The one folder to look in, in place of `PATH`.
    pub folder: Option<PathBuf>,
}

impl Llvm {
    /// The first that exists of `llc-22`, `llc`, and `llc-N` from the newest down.
    pub fn find(&self, tool: Tool) -> Result<Invocation, RunError> {
        let versioned = |release| format!("{tool}-{release}");
        let mut names = [versioned(PREFERRED), tool.to_string()].into_iter().chain(RELEASES.rev().map(versioned));
        let found = names.find_map(|name| which::which(self.folder.clone().unwrap_or_default().join(name)).ok());
        found.map(Invocation::new).ok_or_else(|| match &self.folder {
            Some(folder) => RunError::NotInFolder { tool, folder: display_name(folder) },
            None => RunError::MissingTool(tool),
        })
    }

    pub(super) fn disassemble(&self, bitcode: &[u8], cancel: &Cancel) -> Result<Vec<u8>, RunError> {
        self.find(Tool::LlvmDis)?.output(bitcode, cancel)
    }
}

/// The LLVM that a compiler was built with. Only its own tools are sure to read and write the compiler's bitcode.
#[derive(Clone, Debug)]
pub struct Release {
    pub number: u32,
    /// Where the compiler's own tools are, if it has any.
    pub folder: PathBuf,
    /// The command that installs them there, if there is one.
    pub installer: Option<&'static str>,
}

impl Release {
    /// The major version that follows `label` in what a tool says of itself.
    pub fn number_after(label: &str, version: &[u8]) -> Option<u32> {
        String::from_utf8_lossy(version).split_once(label)?.1.split_once('.')?.0.trim().parse().ok()
    }

    /// The tool in the compiler's folder, or else one of the same release on `PATH`.
    pub fn find(&self, tool: Tool) -> Result<Invocation, RunError> {
        let (release, found) = (self.number, |name: PathBuf| which::which(name).ok().map(Invocation::new));
        let is_same_release = |plain: &Invocation| {
            let version = plain.clone().with(["--version"]).output(&[], &Cancel::default());
            version.is_ok_and(|version| Self::number_after("LLVM version", &version) == Some(release))
        };
        let installer = self.installer.map(|command| format!("`{command}`, ")).unwrap_or_default();
        let advice = format!("{installer}`apt install llvm-{release}` or `brew install llvm@{release}`");
        found(self.folder.join(tool.to_string()))
            .or_else(|| found(format!("{tool}-{release}").into()))
            .or_else(|| found(tool.to_string().into()).filter(is_same_release))
            .ok_or(RunError::MissingRelease { tool, release, advice })
    }
}
