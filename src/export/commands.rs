//! The commands that do outside the explorer what a user has set up in it.

use std::ffi::OsStr;
use std::path::Path;

use crate::toolchain::{Llvm, Tool, is_standard_stream, quote};
use crate::transform::{Command, Program, Transform};

/// Commands for a POSIX shell that read the module from `file`, each with what it does.
pub fn commands(transform: &dyn Transform, file: &Path, llvm: &Llvm) -> Vec<(&'static str, String)> {
    // No tool must take the file for an option.
    let is_like_option = file.as_os_str().as_encoded_bytes().starts_with(b"-") && !is_standard_stream(file);
    let file = quote(if is_like_option { Path::new(".").join(file) } else { file.into() });
    let tool = |tool: Tool| llvm.find(tool).map_or(tool.to_string(), |found| found.to_string());
    let line = |Command { purpose, program, arguments }| {
        (purpose, format!("{} {file} {}", start(program, tool), joined(arguments)))
    };
    transform.commands().into_iter().map(line).collect()
}

/// The words before the file, given what each `tool` is called.
pub(super) fn start(program: Program, tool: impl Fn(Tool) -> String) -> String {
    match program {
        Program::Batch(command) => format!("irx-tui {command}"),
        Program::Explorer => "irx-tui".into(),
        Program::Opt(pass) => format!("{} -S -passes={pass}", tool(Tool::Opt)),
        Program::LlvmExtract => format!("{} -S", tool(Tool::LlvmExtract)),
    }
}

pub(super) fn joined(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}
