//! What the compilers really write. Under `-print-module-scope` every dump is whole, so that log knows the truth.

use irx_tui::passes::{Effect, Extent, History, Step, Verified};

use crate::common::llvm;
use crate::logs::{history, life, read};

fn log_of(compiler: &str, options: &[&str]) -> Option<Vec<u8>> {
    // The back end would only make the longest log longer.
    let stop = options.contains(&"-print-module-scope").then_some("-emit-llvm");
    let options = options.iter().flat_map(|option| ["-mllvm", option]).chain(stop);
    let arguments = Vec::from_iter(["-O1", "-S", "-o", "-", "-x", "c", "-"].into_iter().chain(options));
    Some(llvm(compiler)?.run(&arguments, include_str!("loops.c")).stderr)
}

/// The passes of the optimiser that changed the function, in order.
fn changing(history: &History, is_counted: impl Fn(&Step) -> bool) -> Vec<&str> {
    let of_optimiser = history.steps.iter().take_while(|step| !step.title().ends_with(')'));
    of_optimiser.filter(|step| step.effect == Effect::Changed && is_counted(step)).map(Step::title).collect()
}

fn is_subsequence(part: &[&str], whole: &[&str]) -> bool {
    let mut whole = whole.iter();
    part.iter().all(|wanted| whole.any(|item| item == wanted))
}

#[test]
fn no_pass_is_blamed_that_was_idle_and_none_is_missed() {
    for compiler in ["clang-14", "clang-22"] {
        let Some(whole) = log_of(compiler, &["-print-after-all", "-print-module-scope"]) else { continue };
        let log = log_of(compiler, &["-print-after-all"]).unwrap();
        assert!(read(&log).log().messages.lines.iter().any(|line| line.text.contains("warning: non-void function")));
        for function in ["sum", "twice"] {
            let (truth, found) = (history(&whole, function), history(&log, function));
            let truth = changing(&truth, |_| true);
            let (sure, all) = (changing(&found, |step| step.includes.is_empty()), changing(&found, |_| true));
            assert!(
                is_subsequence(&sure, &truth) && is_subsequence(&truth, &all),
                "{compiler}: {truth:?}\n{sure:?}\n{all:?}"
            );
            assert!(found.steps.iter().any(|step| step.effect == Effect::Changed && step.loop_header().is_some()));
            assert!(!found.verify().iter().any(Verified::is_broken), "{compiler}: {:?}", found.verify());
            assert_eq!(found.steps.last().unwrap().versions.after.as_ref().unwrap().extent, Extent::Machine);
        }
    }
}

#[test]
fn every_kind_of_log_tells_the_same_life() {
    for options in [&["-print-after-all"][..], &["-print-before-all"], &["-print-changed"], &["-print-changed=quiet"]] {
        let Some(log) = log_of("clang-22", options) else { return };
        let history = history(log, "sum");
        let product = life(&history, "mul nsw");
        assert_eq!(product[0], "made by InlinerPass", "{options:?}");
        assert!(product.last().unwrap().starts_with("still there at "), "{product:?}");
        assert_eq!(life(&history, "@square").last().unwrap(), "removed by InlinerPass");
        assert_eq!(life(&history, "alloca ptr"), ["there from the first dump", "removed by SROAPass"]);
    }
}

#[test]
fn what_a_loop_pass_makes_is_not_blamed_on_the_next_pass() {
    let Some(log) = log_of("clang-22", &["-print-after-all"]) else { return };
    assert_eq!(life(&history(log, "sum"), "zext i32 %1 to i64")[0], "made by IndVarSimplifyPass");
}
