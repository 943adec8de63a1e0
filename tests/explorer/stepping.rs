//! The Steps screen.

use crate::common::{irx, llvm};
use crate::driver::{Driver, SAMPLE, marked, sample};

/// Steps on until `text` shows.
#[track_caller]
fn step_to<'a>(explorer: &'a mut Driver, text: &str) -> &'a mut Driver {
    for _ in 0..20 {
        if !explorer.screen().contains(text) {
            explorer.keys("]");
        }
    }
    explorer.shows(text)
}

#[test]
fn phases_go_forward_and_back_with_the_verifiers_word() {
    let mut explorer = marked();
    explorer.keys("]").shows("1/").shows("verifier: valid");
    for sign in ["merge.split:", "plain.exitStub", "call i1 @\"ring::clamp.test\""] {
        step_to(&mut explorer, sign).lacks("broken");
    }
    explorer.keys(&"[".repeat(20)).lacks("merge.split").shows("widen:").keys("<esc>").shows("2 blocks · eligible");
}

#[test]
fn a_phase_marks_what_it_adds_changes_and_removes() {
    let mut explorer = marked();
    step_to(&mut explorer, "+merge.split:").shows("~  br i1 %flip, label %merge.split");
    step_to(&mut explorer, "-widen:");
}

#[test]
fn the_result_is_written_as_the_command_writes_it() {
    let mut explorer = marked();
    explorer.keys("]W").shows("Write the result to").keys("<enter>").shows("Wrote");
    let command = irx(&["extract", "-", "--function", "_ZN4ring5clampEii", "--blocks", "test,widen"], SAMPLE);
    assert_eq!(explorer.read("sample.out.ll").as_bytes(), command.stdout);
    assert_eq!(explorer.read("sample.ll"), SAMPLE);
}

#[test]
fn a_file_is_replaced_only_on_request() {
    let mut explorer = marked();
    std::fs::write(explorer.path("sample.out.ll"), "precious").unwrap();
    explorer.keys("]W<enter>").shows("Replace").keys("<enter>");
    assert_eq!(explorer.read("sample.out.ll"), "precious");
    assert!(explorer.keys("W<enter>y").read("sample.out.ll").contains("codeRepl"));
}

#[test]
fn the_functions_show_as_graphs_too() {
    let mut explorer = marked();
    explorer.keys("]").lacks("▼").keys("t").shows("▼");
    let before = explorer.find("●test");
    assert_eq!(step_to(&mut explorer, "● merge.split").find("●test"), before);
    let before = explorer.keys("gg").find("│ begin");
    assert_eq!(step_to(&mut explorer, " codeRepl ").find("│ begin"), before);
}

#[test]
fn a_value_is_followed_into_the_new_function() {
    let mut explorer = marked();
    explorer.keys("/%pick =<enter><esc>").keys(&"]".repeat(20));
    let (followed, other) = (explorer.find("%pick.ce.out"), explorer.find("%high"));
    let buffer = explorer.buffer();
    assert_ne!(buffer[followed].bg, buffer[other].bg);
}

#[test]
fn a_save_keeps_the_phase_even_across_a_broken_one() {
    let mut explorer = marked();
    step_to(&mut explorer, "plain.exitStub");
    explorer.save_outside(SAMPLE.replace("plain", "renamed")).shows("renamed.exitStub");
    explorer.save_outside(SAMPLE.replace("label %widen", "label %nowhere")).shows("Cannot step").shows("nowhere");
    explorer.save_outside(SAMPLE.replace("plain", "mended")).shows("mended.exitStub");
}

#[test]
fn the_result_is_accepted_from_any_phase() {
    marked().keys("]]a").shows("Accepted").shows("codeRepl:").shows("4 functions");
}

#[test]
fn without_an_eligible_region_it_says_what_to_do() {
    sample().keys("]").shows("Mark a region first");
    sample().keys("bouter<enter> blatch<enter> ]").shows("not eligible").lacks("Phases");
}

#[test]
fn a_phase_is_clicked_and_searched() {
    marked().keys("]").click("Check").shows("read again").keys("/br i1<enter>").is_at("br i1");
}

#[test]
fn one_key_finds_the_phase_that_llvm_gets_wrong() {
    marked().keys("]!").shows("Every phase verifies");
    Driver::open(include_str!("../../examples/packet.ll"))
        .keys("3p<enter>!")
        .is_at("Build the function")
        .shows("flags and metadata");
}

#[test]
fn one_key_finds_the_difference_from_llvms_result() {
    if llvm("opt-22").is_some() {
        let mut explorer = Driver::open(include_str!("../../examples/packet.ll"));
        explorer
            .resize(130, 24)
            .keys("3pc")
            .lacks("add nsw i32 %2")
            .shows("The results differ")
            .is_at("tail call void @outlined")
            .keys("}}")
            .shows("add nsw i32 %2");
    }
}

#[test]
fn only_the_range_is_marked_until_its_block_is_split() {
    let mut group = Driver::open(include_str!("../../examples/packet.ll"));
    group.keys("3p<enter>").shows("›│   %shr = lshr").lacks("● entry").lacks(" │   ret void");
    group.keys("]").shows("2/").lacks(" │   ret void").keys("]").shows("●+entry_to_outline:");
    sample().keys("/%cell =<enter>vjv]").shows("›│   %cell =").shows(" │   %value =").lacks(" │   %small =");
}

#[test]
fn the_state_and_the_verifiers_word_fit_80_columns() {
    let mut explorer = Driver::open(include_str!("../../examples/packet.ll"));
    explorer.resize(80, 24).keys("3p<enter>");
    step_to(&mut explorer, "7/30 Estimate the cost").shows("   -20  the shared body").shows("    -2  its parameters");
    step_to(&mut explorer, "/30 Rejoin").shows("region 1 in @put");
    explorer.keys("]").shows("○ not valid IR yet ╯");
}

#[test]
fn a_changed_line_shows_its_old_text_and_idle_phases_are_passed_over() {
    let mut explorer = marked();
    explorer.resize(80, 24).keys("]]").shows("4/17 Number the exits").keys("]");
    explorer
        .shows("-  br i1 %flip, label %merge, label %widen")
        .shows("~  br i1 %flip, label %merge.split, label %widen");
    explorer.keys("[[").shows("1/17").keys("<backtab>j").shows("2/17 Split returns");
}

#[test]
fn the_graphs_show_phis_exit_codes_and_the_edges_out_of_a_moved_region() {
    let mut explorer = marked();
    explorer.resize(170, 50).keys("]t");
    step_to(&mut explorer, "/17 Move the blocks")
        .shows("%low ← %test")
        .shows("in the caller")
        .shows("no terminator yet");
    explorer.shows("not valid IR yet").lacks("✓").keys("]").shows("ret i1 false").lacks("in the caller ");
}
