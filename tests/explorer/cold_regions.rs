//! The split policy.

use crate::driver::Driver;

const MODULE: &str = include_str!("../../examples/split.ll");

fn splitting() -> Driver {
    let mut explorer = Driver::open(MODULE);
    explorer.resize(160, 48).keys("pp").shows("Policy: split");
    explorer
}

#[test]
fn the_policies_take_turns_in_one_tab() {
    let mut explorer = Driver::open(MODULE);
    explorer.keys("3").shows("size policy").keys("p").shows("llvm policy");
    explorer.keys("p").shows("Cold regions · split policy").shows("[3 Candidates]");
    explorer.keys("p").shows("Groups · size policy").keys("1").lacks("freq ");
}

#[test]
fn the_graph_and_the_gutter_show_cold_blocks() {
    let mut explorer = splitting();
    explorer.shows("cold, freq").shows("freq 1").shows("▌");
    explorer.keys("gf").lacks("freq 1").shows(" cold ");
    explorer.keys(")").is_at("complain").shows("The cold region at %complain: split");
    explorer.keys("p").lacks("▌").keys("gf").shows("freq 1").lacks("cold, freq");
}

#[test]
fn each_region_has_its_fate_and_can_be_filtered_for() {
    let mut explorer = splitting();
    explorer.keys("3").shows("1 of 3 split").shows("push.cold.1").keys("G").shows("is a cold block").shows("%nothing");
    explorer.keys("t4").lacks("%complain").shows("unprofitable").keys("t0F").shows("%complain").lacks("%nothing");
    explorer.keys("F/top<enter>o").is_at("nothing").shows("1 block · eligible");
}

#[test]
fn why_answers_for_a_block_that_is_not_cold() {
    splitting().keys(":why @require:quit<enter>").shows("%quit in @require is not cold").shows("noreturn");
    splitting().keys(")w").shows("Why · split policy").shows("%die in @push is a cold block");
}

#[test]
fn a_region_is_stepped_through_and_accepted() {
    let mut explorer = splitting();
    explorer.keys("3<enter>").shows("[2 Steps]").keys("<esc>").shows("Cold regions");
    explorer.keys("A").shows("unsaved").keys("<ctrl-s>");
    let saved = std::fs::read_to_string(&explorer.file).unwrap();
    assert!(saved.contains("call void @push.cold.1(") && !saved.contains("@top.cold"), "{saved}");
}
