//! What LLVM's outliner gets wrong: ranked, traced to its phase, and exported.

use crate::common::llvm;
use crate::driver::{Driver, sample};

const BROKEN_BY_OPT: &str = include_str!("../cases/constant-in-expression.ll");

/// The same, after a longer group whose members differ only in a flag that is never at stake.
pub fn after_a_risky_group() -> String {
    let function = |name: &str, flag: &str| {
        let step = |n: u32| format!("  %v{n} = add {flag} i32 %v{}, 1\n  store i{n} 0, ptr null\n", n - 1);
        format!("define i32 @{name}(i32 %v0) {{\n{}  ret i32 %v39\n}}\n", (1..40).map(step).collect::<String>())
    };
    function("strict", "nsw") + &function("lax", "") + BROKEN_BY_OPT
}

#[test]
fn invalid_ir_is_listed_above_what_only_might_go_wrong() {
    let mut explorer = Driver::open(after_a_risky_group());
    explorer.keys("p3");
    assert!(explorer.find("? copies in strict and lax").1 < explorer.find("! copies in scaled_width").1);
    explorer.keys("t").click("unsound (");
    assert!(explorer.find("! copies in scaled_width").1 < explorer.find("? copies in strict and lax").1);
    explorer.keys("gg").shows("! LLVM 22 would write invalid IR");
}

#[test]
fn the_gravest_phase_comes_first() {
    let module = BROKEN_BY_OPT.replacen("%s.0 = add i64", "%s.0 = add nsw i64", 1);
    let mut explorer = Driver::open(module);
    explorer
        .keys("p3<enter>!")
        .is_at("Replace arguments")
        .shows("Replace arguments     !")
        .shows("Build the function    ?");
    explorer.keys("!").is_at("Build the function").shows("? LLVM 22 would apply").keys("!").is_at("Replace arguments");
}

#[test]
fn one_key_goes_to_the_group_and_the_phase_that_opt_breaks() {
    let Some(_) = llvm("opt-22") else { return };
    let mut explorer = Driver::open(after_a_risky_group());
    explorer.keys("B").shows("LLVM's result is invalid IR").shows("-passes=iroutliner").shows("a list of all 2 faults");
    explorer
        .keys("<esc>")
        .shows("[2 Steps]")
        .is_at("Replace arguments")
        .shows("scaled_width")
        .shows("write invalid IR");
    explorer.keys("B").shows("the gravest first").keys("<down><enter><esc>").is_at("Build the function");
    explorer.keys("<esc>").shows("llvm policy").is_at("copies in strict and lax");
}

#[test]
fn a_right_result_is_called_so_and_changes_nothing() {
    let Some(_) = llvm("opt-22") else { return };
    sample().keys("B").shows("its result is proved right").shows("[1 Explore]").keys("3").shows("size policy");
}

#[test]
fn the_faults_are_those_of_the_module_as_it_is_now() {
    let Some(_) = llvm("opt-22") else { return };
    let mut explorer = Driver::open(BROKEN_BY_OPT);
    explorer.keys("B").shows("is invalid IR").keys("<esc>");
    explorer.save_outside(BROKEN_BY_OPT.replace("getelementptr (i8, ptr @scales, i64 8)", "@scales"));
    explorer.keys("B").shows("its result is proved right");
}

#[test]
fn the_fault_is_exported_with_a_run_line_for_opt() {
    let Some(_) = llvm("opt-22") else { return };
    let after_the_run = Driver::open(after_a_risky_group()).keys("B<esc>xly").copied();
    assert!(after_the_run.starts_with("; RUN: opt -S -passes=iroutliner %s | opt "), "{after_the_run}");
    assert!(after_the_run.contains("@scaled_width") && !after_the_run.contains("@strict"), "{after_the_run}");

    let mut explorer = Driver::open(after_a_risky_group());
    explorer.keys("p3/scaled<enter>xlw<enter>").shows("Wrote");
    assert_eq!(explorer.read("sample.bug.ll"), after_the_run);
    explorer.keys("1x").lacks("RUN line for opt");
}
