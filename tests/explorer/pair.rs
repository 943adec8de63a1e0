//! The Diff screen.

use std::fs;

use irx_tui::internals::tui::{Config, Event, Options};

use crate::common::llvm;
use crate::driver::{Driver, marked, sample};

pub const BEFORE: &str = "declare void @report(i32)

define i32 @check(i32 %n) {
entry:
  %bad = icmp slt i32 %n, 0
  br i1 %bad, label %complain, label %fine
complain:
  %code = mul i32 %n, 7
  %masked = xor i32 %code, 99
  call void @report(i32 %masked)
  br label %fine
fine:
  ret i32 %n
}

define i32 @scale(i32 %0, i32 %1) {
  %3 = sub i32 %0, %1
  %4 = shl i32 %3, 2
  %5 = or i32 %4, 1
  ret i32 %5
}
";

/// The module with `%complain` in a function of its own.
pub fn split() -> String {
    let code = &BEFORE[BEFORE.find("  %code").unwrap()..BEFORE.find("  br label %fine").unwrap()];
    let cold = format!(
        "define internal void @check.cold(i32 %arg) {{\nstart:\n{}  ret void\n}}\n",
        code.replace("%n", "%arg")
    );
    BEFORE.replace(code, "  call void @check.cold(i32 %n)\n") + &cold
}

pub fn swapped(module: &str) -> String {
    module.replace("sub i32 %0, %1", "sub i32 %1, %0")
}

/// `before.ll` and `after.ll`.
pub fn pair(before: &str, after: &str) -> Driver {
    pair_with(before, after, |_| {})
}

fn pair_with(before: &str, after: &str, adjust: impl FnOnce(&mut Options)) -> Driver {
    let mut driver = Driver::with("", Config::default(), |options| {
        let write = |name: &str, module: &str| {
            let path = options.file.as_ref()?.with_file_name(name);
            fs::write(&path, module).ok().map(|()| path)
        };
        (options.before, options.file) = (write("before.ll", before), write("after.ll", after));
        adjust(options);
    });
    driver.file = driver.path("after.ll");
    driver
}

#[test]
fn the_largest_change_opens_with_its_moved_code_in_place() {
    let mut driver = pair(BEFORE, &swapped(&split()));
    driver.shows("before.ll → after.ll").shows("2 functions changed, 1 added");
    assert!(driver.find("~ check").1 < driver.find("~ scale").1);
    driver.resize(80, 24).is_at("+   call void @check.cold(i32 %n)").shows("→ ┃   %code = mul i32 %arg, 7");
    driver.shows("code moved to @check.cold");
}

#[test]
fn a_wide_screen_has_the_same_line_of_both_sides_in_one_row() {
    let mut driver = pair(BEFORE, &split());
    driver.resize(160, 40);
    assert_eq!(driver.find("mul i32 %n, 7").1, driver.find("mul i32 %arg, 7").1);
    driver.keys("s").lacks("mul i32 %n, 7").is_at("call void @check.cold");
}

#[test]
fn the_keys_for_differences_go_on_through_the_list() {
    let mut driver = pair(BEFORE, &swapped(BEFORE).replace("%4, 1", "%4, 3").replace(", 99", ", 98"));
    driver.is_at("sub i32 %0, %1").shows("difference 1 of 2").keys("{").shows("This is the first difference");
    driver.keys("}").is_at("or i32 %4, 1").keys("}").is_at("xor i32 %code, 99").keys("}").shows("the last difference");
    driver.keys("{").is_at("or i32 %4, 1").keys("J").is_at(", 99").keys("fsca<enter>").is_at("sub i32");
    driver.keys("/shl<enter>").is_at("shl i32");
    assert_eq!(driver.keys("y").copied(), "%4 = shl i32 %3, 2");
}

#[test]
fn enter_follows_moved_code_to_its_function_and_back() {
    let mut driver = pair(BEFORE, &split());
    driver.keys("/xor<enter><enter>").shows("▸ check.cold").is_at("+   %masked = xor").shows("code moved from @check");
    driver.keys("<enter>").shows("▸ check ").is_at("→ ┃   %masked = xor");
    driver.keys("o").shows("[1 Explore]").is_at("%masked = xor").keys("4").is_at("→ ┃   %masked = xor");
}

#[test]
fn the_graph_after_follows_a_moved_block_into_its_function() {
    let mut driver = pair(BEFORE, &split());
    driver.keys("tgg").shows("before check ").shows("after check ").shows("→ complain");
    driver.keys("j").shows("after check.cold").shows("→ start").keys("j").shows("after check ");
    driver.keys("<tab>k").shows("after check ").keys("<enter>").shows("after check.cold");
    driver
        .keys("d")
        .shows("xor i32 %code, 99")
        .keys("<enter>")
        .shows("after check ")
        .keys("J")
        .shows("Not in this module");
}

#[test]
fn one_key_goes_to_where_validation_fails() {
    let mut driver = pair(BEFORE, &swapped(&split()));
    driver.shows("✗ 1 different · ✓ 1 equivalent").shows("✓ equivalent: proven");
    driver.keys("!").shows("▸ scale").is_at("sub i32").shows("✗ different: ");
    driver.save_outside(split().replace("%arg, 7", "%arg, 8")).keys("!").shows("▸ check ").is_at("mul i32");
    driver.save_outside(split()).keys("!").shows("Every function that changed is equivalent");
}

#[test]
fn no_proof_outlasts_the_file_that_it_was_of() {
    let mut driver = pair(BEFORE, &split());
    driver.shows("✓ 1 equivalent");
    fs::write(&driver.file, swapped(&split()) + "; saved").unwrap();
    driver.session.handle(Event::FileChanged);
    // The one job that runs reads the file. The comparison that it starts is not waited for.
    let read = driver.session.receive(None).unwrap();
    driver.session.handle(read);
    driver.shows("validating…").lacks("equivalent");
}

#[test]
fn a_change_of_either_file_is_shown_and_the_place_is_kept() {
    let mut driver = pair(BEFORE, &swapped(&split()));
    driver.keys("fscale<enter>G").is_at("ret i32 %5");
    driver.save_outside(swapped(BEFORE)).shows("1 function changed").is_at("ret i32 %5");
    fs::remove_file(driver.path("before.ll")).unwrap();
    driver.send(Event::FileChanged).resize(200, 40).shows("before.ll does not exist").shows("1 function changed");
    fs::write(driver.path("before.ll"), swapped(BEFORE).replace("%5", "%result")).unwrap();
    driver.send(Event::FileChanged).shows("No differences").lacks("does not exist").keys("}tJ<enter>/x<enter>!oy");
}

#[test]
fn the_command_line_chooses_the_function() {
    let with = |name: &str| pair_with(BEFORE, &swapped(&split()), |options| options.function = Some(name.into()));
    with("scale").is_at("sub i32");
    assert!(with("scael").abort().contains("did you mean @scale?"));
    let mut missing = pair_with(BEFORE, BEFORE, |options| options.before = Some("no-such.ll".into()));
    assert_eq!(missing.abort(), "no-such.ll does not exist");
    sample().lacks("Diff").keys("4").shows("There is nothing to compare with");
}

#[test]
fn a_function_that_does_not_parse_is_compared_as_text() {
    let mut driver = pair(BEFORE, &BEFORE.replace("xor i32", "xro i32 \x1b[2J"));
    driver.resize(200, 40).shows("after.ll:9: ").shows("the text is compared").is_at("xro i32").lacks("\x1b");
    driver.keys("t").shows("No graph");
}

#[test]
fn a_difference_far_along_a_line_is_brought_into_view() {
    for count in [40, 4000] {
        let module = |last: u32| format!("@table = global [{count} x i32] [{}i32 {last}]", "i32 0, ".repeat(count - 1));
        pair(&module(1), &module(2)).resize(80, 24).shows("@table = global …").shows(" 1]").shows(" 2]");
    }
}

#[test]
fn the_mouse_chooses_a_function_and_a_line() {
    pair(BEFORE, &swapped(&split())).click("~ scale").click("shl i32").is_at("shl i32");
}

#[test]
fn no_size_or_key_breaks_the_screen() {
    let mut driver = pair(BEFORE, &swapped(&split()));
    for (width, height) in [(0, 0), (1, 1), (4, 9), (9, 7), (30, 12), (111, 5), (300, 80)] {
        driver.resize(width, height);
        "s l l } t j z <tab> J <enter> z t i ! h K".split(' ').for_each(|key| _ = driver.keys(key));
    }
    driver.shows("2 functions changed");
}

#[test]
fn the_comparison_with_opt_is_this_screen_and_leads_back() {
    let Some(_) = llvm("opt-22") else { return };
    let mut driver = marked();
    driver
        .resize(160, 40)
        .keys("c")
        .shows("[4 Diff]")
        .shows("irx-tui")
        .shows("= ring::clamp")
        .shows("The same on both");
    driver.keys("<esc>").shows("[1 Explore]").lacks("Diff");
}
