//! Measuring, comparing and exporting.

use irx_tui::internals::tui::Config;
use tempfile::TempDir;

use crate::common::llvm;
use crate::driver::{Driver, SAMPLE, marked, sample};

#[test]
fn a_region_is_measured() {
    let Some(_) = llvm("llc-22") else { return };
    marked().keys("m").shows("Adds ").shows("-filetype=obj").shows("unwind tables").shows("ring::clamp");
    sample().keys("m").shows("Mark a region first");
}

#[test]
fn opt_is_shown_beside_us() {
    let Some(_) = llvm("opt-22") else { return };
    marked()
        .keys("c")
        .shows("The results are the same")
        .shows("-passes=extract-blocks")
        .keys("J")
        .shows("newFuncRoot:");
    let mut two_entries = Driver::with(SAMPLE, Config::default(), |options| {
        (options.function, options.marks) = (Some("check".into()), vec!["panic".into(), "fine".into()]);
    });
    two_entries.keys("c").shows("irx-tui refuses: ").shows("LLVM refuses too").lacks("The results");
}

#[test]
fn casts_between_typed_pointers_are_no_difference() {
    let Some(_) = llvm("opt-22") else { return };
    let module = "define i32 @f(i32* %p) {\nentry:\n  br label %a\na:\n  %v = load i32, i32* %p\n  br label %b\nb:\n  ret i32 %v\n}\n";
    Driver::open(module).keys("j<space>c").shows("The results are the same");
}

/// A configuration that looks for LLVM in a folder of its own.
pub fn llvm_folder() -> (TempDir, Config) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("config.toml");
    std::fs::write(&file, "llvm = '.'").unwrap();
    let config = Config::load(Some(&file)).unwrap();
    (folder, config)
}

#[test]
#[cfg(unix)]
fn a_broken_result_of_opt_is_called_so() {
    let (folder, config) = llvm_folder();
    crate::common::script(&folder.path().join("opt"), "sed 's/ret i32 %total/ret i32 %sum/'");
    let mut driver = Driver::with(SAMPLE, config, |options| options.marks = vec!["latch".into()]);
    driver.keys("c").shows("LLVM refuses").shows("LLVM's result is broken, with 1 error").shows("@scan  %sum");
}

/// The Candidates screen, with a group that pays.
fn repeats() -> Driver {
    let calls: String = (0..12).map(|n| format!("  call void @step{}(ptr %p, i64 %n)\n", n * n % 5)).collect();
    let copies = (0..4).map(|n| format!("define void @copy{n}(ptr %p, i64 %n) minsize {{\n{calls}  ret void\n}}\n"));
    let steps = (0..5).map(|n| format!("declare void @step{n}(ptr, i64)\n"));
    let mut driver =
        Driver::open("target triple = \"x86_64-linux-gnu\"\n".to_owned() + &copies.chain(steps).collect::<String>());
    driver.keys("3").shows("outlined");
    driver
}

#[test]
fn groups_are_measured_beside_their_estimates() {
    let Some(_) = llvm("llc-22") else { return };
    repeats().keys("m").shows("Saves ").shows("By the estimate, it saves").keys("<esc>").shows("measured: saves");
    repeats().keys("M").shows("Each group alone").is_at("copies in copy0").lacks("so far");
}

#[test]
fn a_group_is_compared_and_exported() {
    let Some(_) = llvm("opt-22") else { return };
    let mut driver = repeats();
    driver.keys("c").shows("-passes=iroutliner").shows("irx-tui makes 1 function").keys("<esc>");
    let test = driver.keys("xry").copied();
    assert!(
        test.starts_with("; RUN: irx-tui outline %s --policy=size |") && test.contains("@outlined_ir_func_"),
        "{test}"
    );
}

#[test]
fn a_missing_tool_is_named() {
    let (_empty, config) = llvm_folder();
    let mut driver = Driver::with(SAMPLE, config, |options| options.marks = vec!["inner".into()]);
    driver.keys("m").shows("llc is not in").keys("c").shows("opt is not in").keys("B").shows("opt is not in");
}

#[test]
fn exports_go_to_files_and_to_the_clipboard() {
    let mut driver = marked();
    driver.keys("xrw<enter>").shows("Wrote");
    assert!(
        driver
            .read("sample.test.ll")
            .starts_with("; RUN: irx-tui extract %s --function=_ZN4ring5clampEii --blocks=test,widen |")
    );
    assert_eq!(driver.keys("xby").copied(), "_ZN4ring5clampEii test;widen\n");
    assert!(driver.keys("xdy").copied().starts_with("digraph"));
    assert!(driver.keys("xty").copied().contains("│ widen │"));
    let command = driver.keys("xc3").shows("llvm-extract").copied();
    assert!(command.ends_with("sample.ll '--bb=_ZN4ring5clampEii:test;widen'"), "{command}");
}

#[test]
fn without_marks_only_the_graph_is_exported() {
    sample().keys("x").shows("Mark a region first").shows("The graph as DOT").lacks("reproducer");
}
