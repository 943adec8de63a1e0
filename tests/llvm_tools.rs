//! Slices of modules, and what `llc` and `opt` make of them.

mod common;

use irx_tui::analysis::verify_module;
use irx_tui::extract::{Passing, Selection};
use irx_tui::internals::analysis::Sources;
use irx_tui::internals::toolchain::{Cancel, Llvm, RunError};
use irx_tui::outline::{Costs, Options, Progress, Survey};
use irx_tui::similar::Matching;
use irx_tui::syntax::Document;
use irx_tui::transform::{Extract, Outline};

const PROGRAM: &str = r#"
target triple = "x86_64-unknown-linux-gnu"
%pair = type { %word, i32 }
%word = type { i64 }
%unused = type { i8 }
$shared = comdat any
@0 = private constant [2 x i8] c"a\00"
@1 = private constant [3 x i8] c"%d\00"
@table = internal thread_local global [1 x ptr] [ptr @far], align 8
@labels = internal constant [1 x ptr] [ptr blockaddress(@jumps, %there)]
@other_name = alias i32 (i32), ptr @helper

define linkonce_odr i32 @shared(ptr %p, i1 %c) #0 comdat {
  br i1 %c, label %1, label %3
1:
  %2 = getelementptr %pair, ptr %p, i64 0, i32 1
  store ptr @1, ptr %2, !note !0
  store ptr @table, ptr %p
  br label %3
3:
  %4 = call i32 @helper(i32 1)
  %5 = call i32 @other_name(i32 %4)
  ret i32 %5
}

define internal i32 @helper(i32 %n) #1 {
  %r = call i32 @far()
  ret i32 %r
}

define i32 @far() {
  store ptr @labels, ptr @0
  ret i32 7
}

define ptr @filter(ptr %frame) {
  %slot = call ptr @llvm.localrecover(ptr @jumps, ptr %frame, i32 0)
  ret ptr %slot
}

define void @jumps(ptr %p) {
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot)
  indirectbr ptr %p, [label %there]
there:
  ret void
}

declare void @llvm.localescape(...)
declare ptr @llvm.localrecover(ptr, ptr, i32)

attributes #0 = { minsize uwtable }
attributes #1 = { noinline }
attributes #2 = { cold }
!0 = !{!1}
!1 = !{!"needed"}
!2 = !{!"not needed"}
"#;

fn open(text: impl Into<Vec<u8>>) -> Document {
    Document::open(text.into())
}

fn cases() -> impl Iterator<Item = Document> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("ll".as_ref()));
    paths.map(|path| open(std::fs::read(path).unwrap()))
}

#[test]
fn a_slice_holds_only_what_its_functions_need() {
    let document = open(PROGRAM);
    let slice = document.slice(&[document.definition_named("shared").unwrap()]);
    insta::assert_snapshot!(String::from_utf8(slice).unwrap());
}

#[test]
fn every_slice_is_a_valid_module() {
    let opt = common::llvm("opt-22");
    for document in cases().chain([open(PROGRAM)]) {
        for (index, global) in document.definitions().enumerate() {
            let slice = document.slice(&[global]);
            assert_eq!(verify_module(&open(slice.clone())), [], "{}", String::from_utf8_lossy(&slice));
            if let Some(opt) = opt.as_ref().filter(|_| index == 0 || document.text() == PROGRAM.as_bytes()) {
                opt.output(&["-passes=verify", "-disable-output"], slice);
            }
        }
    }
}

#[test]
fn a_location_leads_through_inlined_calls() {
    let document = open(
        r#"
!0 = !DIFile(filename: "src/ring.c", directory: "/build/.")
!1 = !DIFile(filename: "/usr/include/gr\C3\B6\C3\9Fe.h", directory: "/build")
!2 = distinct !DISubprogram(name: "push", file: !0, line: 50)
!3 = distinct !DISubprogram(name: "size", file: !1, line: 2)
!4 = distinct !DILexicalBlock(scope: !2, line: 58)
!5 = !DILocation(line: 60, column: 9, scope: !4)
!6 = !DILocation(line: 3, scope: !3, inlinedAt: !5)
!7 = distinct !DILexicalBlock(scope: !7)
!8 = !DILocation(line: 1, scope: !7, inlinedAt: !8)
"#,
    );
    let mut sources = Sources::new(&document);
    let chain = sources.chain(irx_tui::internals::ir::Md::Node(6));
    let shown: Vec<_> =
        chain.iter().map(|at| format!("{} {}:{}:{}", at.function, at.file.display(), at.line, at.column)).collect();
    assert_eq!(shown, ["size /usr/include/größe.h:3:0", "push /build/src/ring.c:60:9"]);
    assert!(chain[1].is_in("ring.c") && chain[1].is_in("./src/ring.c") && !chain[1].is_in("ing.c"));
    assert_eq!(sources.chain(irx_tui::internals::ir::Md::Node(8)), []);
}

#[test]
fn sizes_are_those_of_the_object_file() {
    let (Some(llc), Some(size)) = (common::llvm("llc-22"), common::llvm("llvm-size-22")) else { return };
    let sizes = Llvm::default().llc().unwrap().measure(&open(PROGRAM), &Cancel::default()).unwrap();
    let table = size.output(&["-A", "-"], llc.run(&["-filetype=obj", "-o", "-"], PROGRAM).stdout);
    let total = |start: &str| -> u64 {
        let rows = table.lines().filter(|row| row.starts_with(start));
        rows.map(|row| row.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()).sum()
    };
    assert_eq!(
        (sizes.code, sizes.unwind, sizes.data),
        (total(".text"), total(".eh_frame"), total(".rodata") + total(".tdata"))
    );
}

#[test]
fn functions_have_sizes_in_every_object_format() {
    let Some(_) = common::llvm("llc-22") else { return };
    for triple in ["aarch64-linux-gnu", "arm64-apple-macos", "aarch64-pc-windows-msvc"] {
        let bodies = "define i32 @two() {\n ret i32 2\n}\ndefine void @one() {\n ret void\n}\n";
        let document = open(format!("target triple = \"{triple}\"\n{bodies}"));
        let sizes = Llvm::default().llc().unwrap().measure(&document, &Cancel::default()).unwrap();
        let functions: Vec<_> = sizes.functions.iter().map(|it| (it.symbol.as_str(), it.code)).collect();
        assert_eq!((sizes.code, functions), (12, vec![("two", 8), ("one", 4)]), "{triple}");
    }
}

#[test]
fn a_change_is_measured_on_the_functions_that_it_touches() {
    let Some(_) = common::llvm("llc-22") else { return };
    let (before, llc, cancel) = (open(PROGRAM), Llvm::default().llc().unwrap(), Cancel::default());
    let (mut after, global) = (before.clone(), before.definition_named("shared").unwrap());
    let mut function = after.take_function(global);
    let store = function.all_insts().find(|&inst| function[inst].op.keyword() == "store").unwrap();
    function.remove(store);
    after.set_function(global, function);
    let change = llc.measure_change(&before, &after, &cancel).unwrap();
    let [whole_before, whole_after] = [&before, &after].map(|side| llc.measure(side, &cancel).unwrap());
    assert_eq!(change.before.functions.len(), 1);
    assert!(change.after.code < change.before.code);
    assert_eq!(change.before.code - change.after.code, whole_before.code - whole_after.code);
    cancel.cancel();
    assert!(matches!(llc.measure(&before, &cancel), Err(RunError::Cancelled)));
}

#[test]
fn opt_extracts_unnamed_blocks_too() {
    let Some(_) = common::llvm("opt-22") else { return };
    let document = open(PROGRAM);
    let global = document.definition_named("shared").unwrap();
    let block = document.block_named(document.function(global).unwrap(), "1").unwrap();
    let extract = Extract::new(&document, global, Selection::Blocks(vec![block]), Passing::Pointers);
    let theirs = Llvm::default().compare(&extract, &Cancel::default()).unwrap().theirs;
    assert_eq!(theirs.added, [theirs.document.definition_named("shared.bb1").unwrap()]);
    assert_eq!(theirs.faults, []);
}

fn outline(document: &Document, options: &Options) -> Outline<Survey> {
    Outline::winners(Survey::new(document, options, &Progress::default()).unwrap())
}

#[test]
fn opt_outlines_with_each_of_our_settings() {
    let Some(_) = common::llvm("opt-22") else { return };
    let twin =
        |name| format!("define void @{name}(ptr %p) {{\n store i32 1, ptr %p\n store i64 2, ptr %p\n ret void\n}}\n");
    let document = open(twin("a") + &twin("b"));
    let matching = Matching {
        branches: false,
        indirect_calls: false,
        intrinsics: false,
        different_callees: false,
        ..Matching::default()
    };
    let added = |costs| {
        let options = Options { matching, costs, linkonce_odr: true, ..Options::default() };
        Llvm::default().compare(&outline(&document, &options), &Cancel::default()).unwrap().theirs.added.len()
    };
    assert_eq!((added(Costs::Counted), added(Costs::Ignored)), (0, 1));
}

#[test]
#[cfg(unix)]
fn a_missing_pass_or_tool_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let llvm = Llvm { folder: Some(folder.path().into()) };
    assert!(llvm.llc().unwrap_err().to_string().starts_with("llc is not in"));
    common::script(&folder.path().join("opt"), "echo 'opt: unknown pass name' >&2; exit 1");
    let error = llvm.compare(&outline(&open(PROGRAM), &Options::default()), &Cancel::default()).unwrap_err();
    assert!(error.to_string().contains("has no pass `iroutliner`; install LLVM 22"), "{error}");
}
