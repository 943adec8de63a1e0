//! Following the file, and the build that makes it.

use std::fs;

use irx_tui::tui::{Config, Event};

use crate::driver::{Driver, SAMPLE, marked, sample};

#[test]
fn a_save_keeps_the_function_the_cursor_and_the_marks_by_name() {
    let moved = format!("define void @first() {{\n  ret void\n}}\n{SAMPLE}")
        .replace("begin:\n", "early:\n  br label %begin\nbegin:\n")
        .replace("  %span =", "  %extra = add i32 %low, 1\n  %span =");
    let mut explorer = marked();
    explorer.keys("/%big =<enter>").save_outside(moved).is_at("%big = icmp").shows("● test:").shows("● widen:");
    explorer.shows("Reloaded: first is new; ring::clamp changed").keys("gn").shows("The last reload");
}

#[test]
fn a_comment_changes_no_code() {
    sample().save_outside(SAMPLE.replace("latch:", "latch: ; the way back")).shows("no code changed");
}

#[test]
fn a_broken_save_keeps_the_last_good_graph_and_the_marks() {
    let mut explorer = marked();
    explorer.save_outside(SAMPLE.replace("label %widen", "label %nowhere")).shows("stale").shows("▼").shows("▲");
    explorer.save_outside(SAMPLE).lacks("stale").shows("2 blocks · eligible").is_at("test:");
}

#[test]
fn a_file_that_is_gone_or_empty_keeps_the_last_good_module() {
    let mut explorer = sample();
    fs::remove_file(explorer.path("sample.ll")).unwrap();
    explorer.send(Event::FileChanged).shows("does not exist").shows("%sum = add");
    explorer.save_outside("").shows("is empty").save_outside(SAMPLE).lacks("stale");
}

#[test]
fn a_function_that_comes_back_is_shown_again() {
    marked()
        .save_outside(&SAMPLE[..SAMPLE.find("define i32 @_ZN").unwrap()])
        .shows("%sum = add")
        .save_outside(SAMPLE)
        .shows("● test:");
}

#[cfg(unix)]
#[test]
fn the_build_runs_when_the_source_changes_and_shows_its_errors() {
    let mut explorer = Driver::with("", Config::default(), |options| {
        let folder = options.file.as_ref().unwrap().parent().unwrap();
        fs::write(folder.join("source"), SAMPLE).unwrap();
        options.build = Some(format!("cd '{}' && ! grep error source >&2 && cp source sample.ll", folder.display()));
    });
    explorer.shows("%sum = add");
    fs::write(explorer.path("source"), "ring.c:3: error: expected ';'\nring.c:9: error: too many").unwrap();
    explorer
        .send(Event::SourceChanged)
        .shows("The build failed: ring.c:3")
        .shows("%sum = add")
        .keys("!")
        .shows("too many");
    fs::write(explorer.path("source"), SAMPLE.replace("%sum", "%grand")).unwrap();
    explorer.keys("<esc>R").lacks("The build failed").shows("%grand = add");
}

#[test]
fn marks_from_the_command_line_wait_for_a_broken_function() {
    let broken = SAMPLE.replace("label %latch", "label %nowhere");
    let mut explorer = Driver::with(broken, Config::default(), |options| options.marks = vec!["inner".into()]);
    explorer.shows("nowhere").save_outside(SAMPLE).shows("1 block · eligible");
}
