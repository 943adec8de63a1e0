//! No command destroys its input, or one of its results with another.
#![cfg(unix)]

mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const MODULE: &str = "define i32 @f(i32 %n) {\n  br label %work\nwork:\n  %a = mul i32 %n, 3\n  ret i32 %a\n}\n";

/// A folder with the module `a.ll`, two more names for it, a list of blocks, and a link to a file yet to be made.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.ll"), MODULE).unwrap();
    let setup = "ln a.ll hard.ll; ln -s a.ll soft.ll; ln -s new dangling; mkdir sub; echo f work > list";
    assert_eq!(shell(&folder, setup), (0, String::new()));
    folder
}

/// The exit status and standard error of a command line, in which `irx` is the binary.
fn shell(folder: &TempDir, line: &str) -> (i32, String) {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("irx() {{ \"$0\" \"$@\"; }}; {line}"), env!("CARGO_BIN_EXE_irx-tui")]);
    let done = shell.current_dir(folder).output().unwrap();
    (done.status.code().unwrap(), String::from_utf8(done.stderr).unwrap())
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[track_caller]
fn assert_refused(folder: &TempDir, line: &str, message: &str) {
    let before = files(folder.path());
    let (status, errors) = shell(folder, line);
    assert!(status == 2 && errors.contains(message), "{line}: {status}, {errors}");
    assert_eq!(files(folder.path()), before, "{line}");
}

#[test]
fn nothing_but_a_module_replaces_the_input() {
    let folder = folder();
    for (words, what) in [
        ("outline a.ll -o new --report", "the report"),
        ("outline a.ll --report new --remarks", "the remarks"),
        ("outline a.ll --tally", "the tally"),
        ("outline a.ll --trace -o", "the trace"),
        ("extract a.ll -f f -b work --report", "the report"),
        ("extract a.ll -f f -b work --stop-after move-blocks -o", "the unchecked module of --stop-after"),
        ("cfg a.ll -f f -o", "the graph"),
        ("similar a.ll -o", "the list of groups"),
        ("why a.ll @f -o", "the answer"),
    ] {
        let message = format!("{what} would overwrite the module's text in a.ll");
        assert_refused(&folder, &format!("irx {words} a.ll"), &message);
    }
}

#[test]
fn the_input_is_known_by_any_name() {
    let folder = folder();
    for words in [
        "a.ll -o hard.ll",
        "a.ll -o soft.ll",
        "soft.ll -o a.ll",
        "a.ll -o \"$PWD/sub/../a.ll\"",
        "- -o a.ll < a.ll",
        "/dev/stdin -o hard.ll < a.ll",
        "a.ll >> a.ll",
    ] {
        assert_refused(&folder, &format!("irx similar {words}"), "would overwrite the module's text");
    }
    assert_refused(&folder, "irx outline a.ll >> a.ll", "would overwrite the module's text in a.ll");
}

#[test]
fn the_list_of_blocks_is_an_input_too() {
    assert_refused(&folder(), "irx extract a.ll --blocks-file list -o list", "overwrite the list of blocks in list");
}

#[test]
fn two_results_do_not_share_a_file() {
    let folder = folder();
    for words in ["new -o new", "new -o sub/../new", "dangling -o new", "new --remarks ./new", "list >> list"] {
        assert_refused(&folder, &format!("irx outline a.ll --report {words}"), "would overwrite the report");
    }
}

#[test]
fn text_does_not_replace_bitcode_by_another_name() {
    let Some(assembler) = common::llvm("llvm-as-22") else { return };
    let folder = folder();
    fs::write(folder.path().join("a.ll"), assembler.run(&[], MODULE).stdout).unwrap();
    for words in ["a.ll -o hard.ll", "a.ll -o soft.ll", "- -o a.ll < a.ll"] {
        assert_refused(&folder, &format!("irx outline {words}"), "would overwrite the bitcode");
    }
}

#[test]
fn a_module_replaces_its_text_and_results_share_a_stream() {
    for words in [
        "a.ll -o a.ll",
        "a.ll -o hard.ll --report new",
        "- -o a.ll < a.ll",
        "hard.ll --report /dev/null -o /dev/null && irx extract -f f -b work a.ll --report - > new && cat new > a.ll",
    ] {
        let folder = folder();
        let (status, errors) = shell(&folder, &format!("irx extract -f f -b work {words}"));
        assert_eq!(status, 0, "{words}: {errors}");
        assert!(fs::read_to_string(folder.path().join("a.ll")).unwrap().contains("call void @f.work("), "{words}");
    }
}
