//! Inputs whose results must survive the optimiser, the back end, the linker and the loader.
//!
//! Each file in `tests/faults/` holds its test as `RUN:` lines of shell. They are run once for each way to outline, in
//! an empty folder, with `$irx` as the binary and `$in` as the file.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod common;

use std::path::Path;
use std::process::Command;

use rayon::prelude::*;

/// `outline FILE` writes `out.ll`. `same FILE [FLAGS]` demands that both build to programs that succeed and print the
/// same: with `llc`, or with `clang` if there are flags.
const PRELUDE: &str = r#"
outline() {
  "$irx" outline $options "$1" | grep -v '^;' >out.ll
}
build() {
  if [ $# = 1 ]; then
    llc-22 -relocation-model=pic -filetype=obj "$1" -o program.o
    clang-22 $link program.o -o program
  else
    clang-22 -w "$@" -o program
  fi
}
same() {
  build "$@"
  ./program >before
  build out.ll "${@:2}"
  ./program >after
  diff before after
}
"#;

const OPTIONS: [&str; 3] = ["", "--no-cost", "--policy llvm --no-cost"];

/// What went wrong with one input, if anything did.
fn failure(input: &Path) -> Option<String> {
    let text = std::fs::read_to_string(input).unwrap();
    let lines: Vec<_> = text.lines().filter_map(|line| Some(line.split_once(" RUN: ")?.1)).collect();
    assert!(!lines.is_empty(), "{} has no RUN line", input.display());
    let outlines = lines.iter().any(|line| line.contains("outline "));
    OPTIONS.iter().take(if outlines { OPTIONS.len() } else { 1 }).find_map(|options| {
        let folder = tempfile::tempdir().unwrap();
        let mut shell = Command::new("bash");
        shell.args(["-eo", "pipefail", "-c", &[PRELUDE, &lines.join("\n")].concat()]).current_dir(&folder);
        let done =
            shell.env("irx", env!("CARGO_BIN_EXE_irx-tui")).env("in", input).env("options", options).output().unwrap();
        let said = [done.stdout, done.stderr].concat();
        (!done.status.success()).then(|| format!("{} {options}:\n{}", input.display(), String::from_utf8_lossy(&said)))
    })
}

#[test]
fn each_input_passes_its_run_lines() {
    if ["clang-22", "clang-14", "llc-22", "opt-14", "ld.lld-22"].iter().any(|tool| common::llvm(tool).is_none()) {
        return;
    }
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults")).unwrap();
    let inputs: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    let failures: Vec<_> = inputs.par_iter().filter_map(|input| failure(input)).collect();
    assert!(!inputs.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}
