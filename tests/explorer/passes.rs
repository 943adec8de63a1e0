//! The Passes screen.

use irx_tui::internals::tui::Config;

use crate::driver::Driver;

pub const TWINS: &str = include_str!("../../examples/twins.log");
pub const LOOP: &str = include_str!("../passes/loop.log");

fn board(log: &str) -> Driver {
    Driver::with(log, Config::default(), |options| options.function = Some("row_of_board".into()))
}

pub fn broken() -> String {
    TWINS.replace("%mul = shl nsw i32 %row, 3", "%mul = shl nsw i32 %add, 3")
}

#[test]
fn brackets_step_through_the_passes_that_changed_the_function() {
    let mut driver = board(TWINS);
    driver.is_at("at the start").shows("✓ valid").shows("101 unchanged hidden").lacks("Explore");
    driver
        .keys("]")
        .is_at("SROAPass")
        .is_at("-17   14")
        .keys("]]]")
        .is_at("InstCombinePass")
        .is_at("mul nsw i32 %row, 8");
    driver.keys("t").shows("before row_of_board").shows("if.then").keys("[").is_at("GlobalOptPass");
    driver.keys("I]").is_at("PromotePass").shows("no change").keys("I").is_at("GlobalOptPass");
    driver.keys("K").is_at("row_of_table").is_at("at the start");
}

#[test]
fn one_key_lists_the_life_of_an_instruction_and_goes_to_any_of_it() {
    let mut driver = board(TWINS);
    driver
        .keys("]]]]b")
        .shows("there from the first dump")
        .shows("changed by SROAPass")
        .shows("changed by InstCombinePass");
    driver.keys("<enter>").is_at("at the start").is_at("mul nsw i32 %0, 8");
}

#[test]
fn one_key_goes_to_the_pass_that_broke_a_function() {
    Driver::open(TWINS).keys("!").shows("no fault after any pass, in 2 functions");
    let mut driver = Driver::open(broken());
    driver.keys("!").is_at("row_of_board").is_at("✗InstCombinePass").is_at("shl nsw i32 %add").shows("✗ invalid: ");
    driver.keys("[").shows("✓ valid · first invalid after InstCombinePass (!)");
}

#[test]
fn two_functions_are_compared_where_they_part() {
    let mut driver = board(TWINS);
    driver.keys("vtable<enter>").shows("no longer match after InstCombinePass").shows("`shl` is not `mul`");
    driver.keys("<esc>").is_at("InstCombinePass").keys(":against row_of_board<enter>").shows("two different functions");
}

#[test]
fn a_new_log_opens_at_the_same_place() {
    let mut driver = board(TWINS);
    driver.keys("]]]]").save_outside(broken()).is_at("row_of_board").is_at("✗InstCombinePass");
    driver.save_outside("").shows("has no dump").is_at("✗InstCombinePass");
}

#[test]
fn a_crash_opens_at_the_last_dump_of_its_function() {
    let report = "Stack dump:\n0.\tRunning pass \"gvn\" on function \"row_of_board\"\n";
    let mut driver = Driver::open(TWINS.to_owned() + report);
    driver.shows("The compiler crashed in pass \"gvn\"").is_at("row_of_board").is_at("TailCallElimPass");
    driver.keys("gw").shows("Stack dump:");
}

#[test]
fn a_lone_loop_is_drawn_and_a_pasted_function_is_still_a_module() {
    Driver::open(LOOP).shows("LoopRotatePass on loop %body · count").keys("t").shows("(outside)").shows("ahead");
    Driver::open("*** IR Dump After SROAPass on f ***\ndefine void @f() {\n  ret void\n}\n").shows("[1 Explore]");
}

#[test]
fn no_key_writes_over_the_log() {
    let mut driver = board(TWINS);
    driver.keys("<ctrl-s>").shows("this is a log of passes").keys(":write sample.ll<enter>:wq<enter>");
    assert_eq!(driver.read("sample.ll"), TWINS);
}
