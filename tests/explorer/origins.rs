//! Origins, on their screen and in the list of groups.

use std::fs;

use irx_tui::internals::tui::Config;

use crate::common::{REPEATS, compiled, llvm};
use crate::driver::Driver;

#[test]
fn an_origin_leads_to_its_source_and_to_its_group() {
    let folder = tempfile::tempdir().unwrap();
    let Some(module) = compiled(folder.path(), "repeats.cpp", REPEATS, &["-O2", "-g"]) else { return };
    let mut explorer = Driver::open(fs::read(module).unwrap());
    explorer.keys("go/header<enter>").is_at("header (repeats.cpp:3), inlined 4 times").shows("Not inlining this saves");
    explorer.shows("void header(void *p, int").keys("<enter>").shows("repeats.cpp:4 · in header").shows("K caller");
    explorer.keys("goo").is_at("header (repeats.cpp:3)").shows("4 members").shows("repeats.cpp:7");
    explorer
        .keys("<esc>gott")
        .shows("by crate or namespace")
        .keys("/wire<enter><enter>")
        .is_at("send<…>")
        .lacks("TRACE");
}

#[test]
fn the_source_stays_in_the_frame_that_was_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lib.h"), "static inline int twice(int *p) {\n  return *p * 2;\n}\n").unwrap();
    let source = "#include \"lib.h\"\nint f(int *p, int *q) {\n  int a = twice(p);\n  return a ^ twice(q);\n}\n";
    let Some(module) = compiled(folder.path(), "t.c", source, &["-O2", "-g"]) else { return };
    let at = |place: &str| Driver::with(fs::read(&module).unwrap(), Config::default(), |it| it.at = Some(place.into()));
    at("t.c:4")
        .shows("╭ t.c:4 · in f")
        .shows("J callee")
        .keys("J")
        .shows("╭ lib.h:2 · in twice")
        .keys("k")
        .shows("╭ lib.h:2");
    at("lib.h:2").shows("╭ lib.h:2").keys("K").shows("╭ t.c:3").keys("j").lacks("╭ lib.h");
}

#[test]
fn groups_sort_by_a_column_and_the_counts_agree() {
    let mut explorer = Driver::open(include_str!("../../examples/packet.ll"));
    explorer.keys("3sp").is_at("3 × 3").keys("sl").is_at("12 × 2").keys("sl").is_at("3 × 3");
    explorer.keys("/put_time<enter>").is_at("12 × 2").shows("1 of 3 outlined").keys("t").shows("any (3)");
}

#[test]
fn the_measurements_lead_to_their_groups() {
    if llvm("llc-22").is_some() {
        let mut explorer = Driver::open(include_str!("../../examples/packet.ll"));
        explorer.keys("3j+1M").shows("total").is_at("adds ").lacks("so far").lacks("being compiled");
        explorer
            .keys("<enter>")
            .shows("measured  length")
            .is_at("3 × 3")
            .keys("sm")
            .is_at("3 × 3")
            .keys("sm")
            .is_at("12 × 2");
    }
}

#[test]
fn a_comparison_leads_with_the_outcome_and_enter_goes_to_the_code() {
    let mut explorer = Driver::open(include_str!("../../examples/packet.ll"));
    explorer.keys(":why @put_size @put_time<enter>").shows("They are outlined together").shows("entry:");
    explorer.keys("G<enter>").lacks("Two places").keys(":why @put_size @put_byte<enter>").lacks("They are outlined");
    explorer
        .keys("<esc>:why 33-44<enter>")
        .shows("Code of this place is outlined")
        .keys("j<enter>")
        .shows("[1 Explore]");
    explorer.is_at("@put_byte(ptr %p, i32 84)");
}
