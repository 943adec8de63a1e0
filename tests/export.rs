//! Exports do what they say when they are run.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use irx_tui::extract::{Passing, Selection};
use irx_tui::internals::export::{commands, reproducer};
use irx_tui::internals::toolchain::Llvm;
use irx_tui::outline::{Costs, Options, Policy, Progress, Survey};
use irx_tui::syntax::Document;
use irx_tui::transform::{Extract, Outline, Transform};
use tempfile::tempdir;

/// Its names and comments mean something to a shell, to `lit` or to FileCheck.
const MODULE: &str = r#"
@text = constant [24 x i8] c"RUN: false [[x]] {{y}} \00"
declare void @print(ptr, [1 x [1 x i8]])

define i32 @"it's $(false) %s"(i32 %n, ptr %p) {
entry:
  br label %"a, b;"
"7":
  ; RUN: false
  ; CHECK: never there
  call void @print(ptr @text, [1 x [1 x i8]] [[1 x i8] c"a"])
  br label %done
"a, b;":
  %a = mul i32 %n, 3  store i32 %a, ptr %p
  %b = xor i32 %a, %n
  br label %"7"
done:
  ret i32 %b
}

define i32 @0(i32 %n, ptr %p) {
  br label %1
1:
  %a = mul i32 %n, 3
  store i32 %a, ptr %p
  %b = xor i32 %a, %n
  br label %2
2:
  ret i32 %b
}

define i32 @plain(i32 %n, ptr %p) {
  br label %1
1:
  %a = mul i32 %n, 3
  store i32 %a, ptr %p
  %b = xor i32 %a, %n
  br label %2
2:
  ret i32 %b
}
"#;

const ODD: &str = "it's $(false) %s";

fn region(document: &Document, name: &str, blocks: &[&str], passing: Passing) -> Box<dyn Transform> {
    let global = document.definition_named(name).unwrap();
    let function = document.function(global).unwrap();
    let blocks = blocks.iter().map(|name| document.block_named(function, name).unwrap()).collect();
    Box::new(Extract::new(document, global, Selection::Blocks(blocks), passing))
}

fn range(document: &Document) -> Box<dyn Transform> {
    let global = document.definition_named("plain").unwrap();
    let insts: Vec<_> = document.function(global).unwrap().all_insts().collect();
    Box::new(Extract::new(document, global, Selection::Range { first: insts[2], last: insts[3] }, Passing::Pointers))
}

fn group(document: &Document, costs: Costs) -> Box<dyn Transform> {
    let options = Options { policy: Policy::Llvm, costs, ..Options::default() };
    Box::new(Outline::group(Survey::new(document, &options, &Progress::default()).unwrap(), 0))
}

/// Runs a command in `folder`, with our binary and the tools that lie beside `tool` on `PATH`.
fn shell(command: &str, folder: &Path, tool: &common::Tool) -> Output {
    let folders = [env!("CARGO_BIN_EXE_irx-tui").into(), tool.0.canonicalize().unwrap()]
        .map(|file| file.parent().unwrap().to_owned());
    let path =
        std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())));
    Command::new("sh").args(["-c", command]).env("PATH", path.unwrap()).current_dir(folder).output().unwrap()
}

#[test]
fn reproducers_pass_under_lit_until_the_result_changes() {
    let Some(file_check) = common::llvm("FileCheck-22") else { return };
    let folder = tempdir().unwrap();
    let config = "import lit.formats\nconfig.name = 'exports'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.ll']\n";
    fs::write(folder.path().join("lit.cfg"), config).unwrap();
    let mut count = 0;
    for text in [MODULE.to_owned(), MODULE.replace('\n', "\r\n")] {
        let document = Document::open(text.into());
        let tasks = [
            region(&document, ODD, &["\"7\"", "a, b;"], Passing::Pointers),
            region(&document, "0", &["1"], Passing::Aggregate),
            region(&document, ODD, &["entry", "done"], Passing::Pointers),
            range(&document),
            group(&document, Costs::Ignored),
            group(&document, Costs::Counted),
        ];
        for task in tasks {
            let test = String::from_utf8(reproducer(&*task, &Progress::default()).unwrap()).unwrap();
            // The module comes before the checks, so this changes it and leaves them.
            let changed = test.replacen("mul i32 %n, 3", "mul i32 %n, 4", 1);
            let changed = if test.contains("RUN: not") { test.replacen("entry,done", "done", 1) } else { changed };
            fs::write(folder.path().join(format!("same-{count}.ll")), test).unwrap();
            fs::write(folder.path().join(format!("changed-{count}.ll")), changed).unwrap();
            count += 1;
        }
    }
    let said = String::from_utf8(shell("lit -a .", folder.path(), &file_check).stdout).unwrap();
    let outcomes = |start| said.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!((outcomes("PASS: exports :: same"), outcomes("FAIL: exports :: changed")), (count, count), "{said}");
}

#[test]
fn a_reproducer_is_small() {
    let document = Document::open(MODULE.into());
    let task = region(&document, "plain", &["1"], Passing::Pointers);
    insta::assert_snapshot!(String::from_utf8(reproducer(&*task, &Progress::default()).unwrap()).unwrap());
}

#[test]
fn commands_run_as_they_are_printed() {
    let Some(opt) = common::llvm("opt-22") else { return };
    let (folder, document, file) = (tempdir().unwrap(), Document::open(MODULE.into()), Path::new("-my $module.ll"));
    fs::write(folder.path().join(file), MODULE).unwrap();
    let tasks = [
        (region(&document, "plain", &["1"], Passing::Aggregate), "@plain.extracted"),
        (region(&document, ODD, &["\"7\""], Passing::Pointers), "%s.7\""),
        (range(&document), "@plain."),
        (group(&document, Costs::Ignored), "plain"),
    ];
    for (task, expected) in tasks {
        for (purpose, command) in commands(&*task, file, &Llvm::default()) {
            assert!(command.starts_with("irx-tui") || command.contains("-22 -S "), "{command}");
            if !purpose.contains("explorer") {
                let done = shell(&command, folder.path(), &opt);
                assert!(
                    done.status.success() && String::from_utf8_lossy(&done.stdout).contains(expected),
                    "{command}\n{done:?}"
                );
            }
        }
    }
}

#[test]
fn a_blocks_file_names_the_same_region() {
    let (document, list) = (Document::open(MODULE.into()), tempfile::NamedTempFile::new().unwrap());
    fs::write(&list, region(&document, ODD, &["a, b;", "\"7\""], Passing::Pointers).blocks_file().unwrap()).unwrap();
    let done = common::irx(&["extract", "-", "--blocks-file", list.path().to_str().unwrap()], MODULE);
    assert!(String::from_utf8_lossy(&done.stderr).contains("%s.a, b;\"(i32 %n, ptr %p, ptr %b.out)"), "{done:?}");
}
