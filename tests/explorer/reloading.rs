//! Following the file, and the build that makes it.

use std::fs;

use irx_tui::internals::tui::{Config, Event};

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

/// A chain of blocks that each call one of `callees`, labelled by position as a compiler does it.
fn chain(stem: &str, callees: &[&str]) -> String {
    let block = |(index, callee): (usize, &&str)| {
        let (label, value, next) = (3 * index, 3 * index + 1, 3 * index + 3);
        let code = format!("%{stem}{value} = call i32 @{callee}()\n%{stem}{} = add i32 %{stem}{value}, 1", value + 1);
        format!("{stem}{label}:\n{code}\nbr label %{stem}{next}\n")
    };
    let blocks: String = callees.iter().enumerate().map(block).collect();
    let declarations = ["a", "b", "c", "d", "new"].map(|name| format!("declare i32 @{name}()\n")).concat();
    format!("define void @f() {{\n{blocks}{stem}{}:\nret void\n}}\n{declarations}", 3 * callees.len())
}

#[test]
fn marks_and_the_cursor_follow_renumbered_blocks() {
    for stem in ["", "if.then"] {
        let mut explorer = Driver::open(chain(stem, &["a", "b", "c", "d"]));
        explorer.keys("jj <tab>jj").save_outside(chain(stem, &["a", "new", "b", "c", "d"]));
        explorer.is_at(&format!("%{stem}11 = add")).shows(&format!("● {stem}9:")).lacks("lacks");
        assert!(explorer.keys("y").copied().contains("@c()"));
    }
}

#[test]
fn a_range_follows_renumbered_values() {
    let mut explorer = Driver::open(chain("", &["a", "b", "c"]));
    explorer.keys("j<tab>jvjv").save_outside(chain("", &["new", "a", "b", "c"]));
    assert_eq!(explorer.keys("y").copied(), "  %7 = call i32 @b()\n  %8 = add i32 %7, 1\n");
}

#[test]
fn an_edited_block_keeps_its_mark_and_one_that_is_gone_is_missed() {
    let mut explorer = Driver::open(chain("", &["a", "b", "c", "d"]));
    explorer.keys("j j ").save_outside(chain("", &["a", "b", "new", "d"])).shows("2 blocks · eligible");
    explorer.save_outside(chain("", &["a", "b", "d"])).shows("lacks 1 marked block").shows("1 block · eligible");
    explorer.shows("● 3:").keys("X").lacks("lacks");
}

#[cfg(unix)]
#[test]
fn a_flood_of_errors_keeps_its_start_and_its_end_in_order() {
    let build = "echo 'error: first' >&2; seq 100000; echo 'gave up' >&2; exit 3";
    let mut explorer = Driver::with(SAMPLE, Config::default(), |options| options.build = Some(build.into()));
    explorer.shows("The build failed: error: first").keys("!y");
    let said = explorer.copied();
    assert!(said.starts_with("error: first\n1\n") && said.ends_with("\n100000\ngave up\nexit status: 3\n"));
    assert!(said.contains("\n2499\n[95002 lines left out]\n97502\n"));
}
