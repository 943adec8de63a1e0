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
