//! Measuring, comparing and exporting.

use irx_tui::tui::Config;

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
    marked().keys("c").shows("The results are the same").shows("-passes=extract-blocks").shows("newFuncRoot:");
    let mut two_entries = Driver::with(SAMPLE, Config::default(), |options| {
        (options.function, options.marks) = (Some("check".into()), vec!["panic".into(), "fine".into()]);
    });
    two_entries.keys("c").shows("We refuse: ").shows("LLVM refuses too");
}

#[test]
fn a_missing_tool_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "llvm = 'no-such-folder'").unwrap();
    let config = Config::load(Some(file.path())).unwrap();
    let mut driver = Driver::with(SAMPLE, config, |options| options.marks = vec!["inner".into()]);
    driver.keys("m").shows("llc is not in").keys("c").shows("opt is not in");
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
