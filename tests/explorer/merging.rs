//! Stepping through a merge, and through rolling a loop.

use crate::driver::{Driver, sample};

const MODULE: &str = include_str!("../../examples/merge.ll");

#[test]
fn a_merge_is_stepped_through_and_accepted() {
    let mut explorer = Driver::open(MODULE);
    explorer.resize(160, 48).keys("gM").shows("[2 Steps]").shows("have much of their code in common");
    explorer.keys("]").shows("second only").keys("]").shows("%is_first");
    explorer.keys("a").shows("unsaved").keys("<ctrl-s>");
    let saved = std::fs::read_to_string(&explorer.file).unwrap();
    assert_eq!(saved.matches("tail call fastcc i32 @merged_ir_func_").count(), 2, "{saved}");
}

#[test]
fn the_steps_follow_a_save_and_marks_take_their_place_again() {
    let mut explorer = Driver::open(MODULE);
    explorer.resize(160, 48).keys("gM]]").lacks("i32 77");
    explorer.save_outside(MODULE.replace("%name, i32 2", "%name, i32 77")).shows("%is_first").shows("i32 77");
    explorer.keys("<esc>j<space>]").shows("[2 Steps]").lacks("Align the functions");
}

#[test]
fn a_function_without_a_partner_says_why() {
    sample().resize(160, 48).keys("gM").shows("is merged with nothing").lacks("[2 Steps]");
}

#[test]
fn a_refusal_names_the_functions_in_which_it_pays() {
    let module = format!("define i8 @other() {{\n  ret i8 0\n}}\n{MODULE}");
    Driver::open(module).resize(200, 48).keys("gM").shows("It pays in enable.");
    let module = format!("define i8 @other() {{\n  ret i8 0\n}}\n{}", include_str!("../../examples/roll.ll"));
    Driver::open(module).resize(200, 48).keys("gL").shows("It pays in checksum.");
}

#[test]
fn a_run_is_rolled_and_accepted() {
    let mut explorer = Driver::open(include_str!("../../examples/roll.ll"));
    explorer.resize(160, 48).keys("gL").shows("8 iterations of 4 instructions").keys("]").shows("from 4 in steps of 4");
    explorer.keys("]]").shows("%carried = phi").keys("a").shows("unsaved").keys("gL").shows("has no run");
}

#[test]
fn a_save_does_not_put_an_earlier_merge_in_place_of_other_steps() {
    let module = include_str!("../../examples/packet.ll");
    let mut explorer = Driver::open(module);
    explorer.resize(160, 48).keys("gM").shows("Align the functions").keys("<esc>3<enter>").shows("Replace arguments");
    explorer.save_outside(format!("{module}\n")).lacks("Align the functions").shows("[2 Steps]");
}

#[test]
fn the_steps_follow_the_marks_after_a_merge_that_was_refused() {
    sample().resize(160, 48).keys("j<space>]<esc>gMX2").shows("Mark a region first").lacks("[2 Steps]");
}
