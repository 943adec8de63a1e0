//! Editing in place, and never losing an edit.

use irx_tui::internals::tui::{Effect, Event};

use crate::driver::{Driver, SAMPLE, marked, sample};

/// Keys that change `ret i32 0` in `ring::clamp` to `ret i32 07`, and stay in the editor.
const EDIT: &str = "fclamp<enter>/ret i32 0<enter>e<end>7";

#[test]
fn errors_the_graph_and_the_verdict_follow_the_typing() {
    let mut explorer = marked();
    explorer.keys("/label %plain<enter>e<end>x").shows("1 error").shows("stale").shows("%plainx");
    explorer.keys("<down><down><down><down><end><left>x").lacks("1 error").lacks("stale").shows(" plainx  ");
    explorer.shows("2 blocks · eligible").keys("<ctrl-z>").shows("1 error").keys("<ctrl-r>").lacks("1 error");
}

#[test]
fn a_save_changes_nothing_but_the_edit() {
    for module in [SAMPLE.to_owned(), SAMPLE.replace('\n', "\r\n")] {
        let mut explorer = Driver::open(&module);
        explorer.keys(EDIT).shows("unsaved").keys("<ctrl-s>").shows("Saved").lacks("unsaved");
        assert_eq!(explorer.read("sample.ll"), module.replace("ret i32 0", "ret i32 07"));
        explorer.send(Event::FileChanged).lacks("Reloaded").keys("<esc>u").shows("Undid: edit ring::clamp");
    }
}

#[test]
fn typing_and_undoing_go_on_after_a_save() {
    let mut explorer = sample();
    explorer.keys(EDIT).keys("<left><ctrl-s>8").shows("ret i32 087").shows("unsaved").keys("<ctrl-s>").lacks("unsaved");
    assert_eq!(explorer.read("sample.ll"), SAMPLE.replace("ret i32 0", "ret i32 087"));
    explorer.keys("<ctrl-z>").lacks("ret i32 087").shows("unsaved");
}

#[test]
fn a_save_keeps_the_editor_whatever_its_text() {
    let module = "define void @f() {\n  ret void\n}\n";
    for (keys, saved) in [
        ("<pagedown><end><backspace><ctrl-s>};", "define void @f() {\n  ret void\n};\n"),
        ("<pageup><home><delete><ctrl-s>;q<enter>d", ";q\ndefine void @f() {\n  ret void\n}\n"),
        ("<pagedown><end><enter>;a<ctrl-s>b", "define void @f() {\n  ret void\n}\n;ab\n"),
    ] {
        let mut explorer = Driver::open(module);
        assert_eq!(explorer.keys("e").keys(keys).keys("<ctrl-s>").lacks("unsaved").read("sample.ll"), saved);
        explorer.keys("<esc>").lacks("Editing").shows("ret void");
    }
}

#[test]
fn vims_ways_to_quit_work() {
    let mut explorer = sample();
    assert!(!explorer.keys(EDIT).keys("<esc>:q!<enter>").shows("has unsaved changes").keys("<esc>").has_quit());
    assert!(explorer.keys(":wq<enter>").has_quit());
    assert!(explorer.read("sample.ll").contains("ret i32 07"));
}

#[test]
fn reloading_an_unchanged_file_asks_only_about_the_edits() {
    sample().keys(EDIT).keys("<esc>R").shows("drops your unsaved edits").lacks("on disk");
}

#[test]
fn a_function_that_does_not_parse_is_mended_in_place() {
    let mut explorer = Driver::open(SAMPLE.replace("ret i32 %total", "ret i32 %totall"));
    explorer.shows("it does not parse").keys("e<end><backspace><esc>").lacks("1 error").shows("▼");
}

#[test]
fn quitting_asks_about_unsaved_edits() {
    let mut explorer = sample();
    assert!(!explorer.keys(EDIT).keys("<esc>q").shows("has unsaved changes").keys("<esc>").has_quit());
    assert!(explorer.keys("qs").has_quit());
    assert!(explorer.read("sample.ll").contains("ret i32 07"));
    let mut explorer = sample();
    assert!(explorer.keys(EDIT).keys("<esc>qd").has_quit());
    assert_eq!(explorer.read("sample.ll"), SAMPLE);
}

#[test]
fn discarding_asks_too() {
    sample().keys(EDIT).keys("<ctrl-q>k").shows("ret i32 07").keys("<ctrl-q>d").lacks("ret i32 07").lacks("unsaved");
}

#[test]
fn a_change_on_disk_neither_drops_edits_nor_is_overwritten() {
    let theirs = SAMPLE.replace("%span", "%gap");
    let mut explorer = sample();
    explorer.keys(EDIT).save_outside(&theirs).shows("Changed on disk");
    explorer.keys("r").shows("Changed on disk").keys("<enter>").shows("ret i32 07");
    explorer.keys("<ctrl-s>").shows("Changed on disk").keys("<down><enter><enter>").shows("Wrote");
    assert_eq!(explorer.read("sample.ll"), theirs);
    assert!(explorer.read("sample.out.ll").contains("ret i32 07"));
    explorer.keys("R<down><down><enter>").shows("%gap").lacks("unsaved");
}

#[test]
fn an_outside_editor_opens_at_the_cursors_line() {
    let mut explorer = sample();
    let effects = explorer.keys("/%sum =<enter>E").session.take_effects();
    assert!(matches!(&effects[..], [Effect::Edit(path, 19)] if *path == explorer.path("sample.ll")));
    std::fs::write(explorer.path("sample.ll"), SAMPLE.replace("%sum", "%grand")).unwrap();
    explorer.send(Event::Edited(Ok(()))).is_at("%grand = add");
}

#[test]
fn bytes_that_are_not_text_are_never_mangled() {
    let module = b"define void @f() {\n  ret void ; \xff\n}\n";
    Driver::open(module).keys("e").shows("not UTF-8").lacks("Editing");
}

#[test]
fn a_signal_leaves_unsaved_edits_in_a_file_of_their_own() {
    let mut explorer = sample();
    assert_eq!(explorer.session.rescue(), None);
    assert_eq!(explorer.keys(EDIT).send(Event::Terminated).abort(), "terminated");
    let last_words = explorer.session.rescue().unwrap();
    let (_, path) = last_words.split_once("the unsaved changes are in ").unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), SAMPLE.replace("ret i32 0", "ret i32 07"));
    assert_eq!(explorer.read("sample.ll"), SAMPLE);
}

#[test]
fn an_editor_without_edits_stays_open_through_a_reload() {
    sample().keys("e").save_outside(SAMPLE.replace("%sum", "%grand")).shows("Editing").shows("%grand").lacks("unsaved");
}

#[test]
fn a_file_in_another_encoding_is_not_saved_over() {
    let utf16: Vec<_> = format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut explorer = Driver::open(&utf16);
    explorer.keys(EDIT).keys("<ctrl-s>").shows("Write the module to").keys("<enter>").lacks("unsaved");
    assert!(explorer.keys("8<esc>:wq<enter>").has_quit());
    assert!(explorer.read("sample.out.ll").contains("ret i32 078"));
    assert!(explorer.read("sample.out.ll").contains("ret i32 07"));
    assert_eq!(std::fs::read(&explorer.file).unwrap(), utf16);
}

#[test]
fn an_export_does_not_replace_the_module() {
    let mut explorer = sample();
    std::fs::hard_link(&explorer.file, explorer.path("sample.dot")).unwrap();
    explorer.keys("xdw<enter>").shows("the export would overwrite the module's text").lacks("Replace it");
    assert_eq!(explorer.read("sample.ll"), SAMPLE);
}

#[test]
fn the_prompt_does_not_put_text_over_bitcode() {
    let Some(assembler) = crate::common::llvm("llvm-as-22") else { return };
    let bitcode = assembler.run(&[], "define void @f() {\n  ret void\n}\n").stdout;
    let mut explorer = Driver::open(&bitcode);
    std::fs::hard_link(&explorer.file, explorer.path("sample.out.ll")).unwrap();
    explorer.keys("<ctrl-s><enter>").shows("would overwrite the bitcode").lacks("Replace it");
    assert_eq!(std::fs::read(&explorer.file).unwrap(), bitcode);
}
