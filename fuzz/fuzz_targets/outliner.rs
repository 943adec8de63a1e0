//! A module that verifies is extracted from and outlined without a panic, and the checker accepts each result.

#![no_main]

mod mutate;

use irx_tui::analysis::verify_module;
use irx_tui::extract::{Passing, Plan, Selection};
use irx_tui::outline::{Costs, Options, Policy, Progress, Survey};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let document = Document::open(bytes.to_vec());
    // The explorer surveys a broken module too, but rewrites only one that verifies.
    let is_valid = verify_module(&document).is_empty();
    // The length makes the choices, so that the whole input stays a module.
    let mut choices = bytes.len();
    let mut choose = |count: usize| {
        let choice = choices % count;
        choices /= count;
        choice
    };
    let mut trace = if choose(3) == 0 { Trace::recording() } else { Trace::off() };
    let options = Options {
        policy: [Policy::Size, Policy::Llvm][choose(2)],
        costs: [Costs::Ignored, Costs::Ignored, Costs::Counted][choose(3)],
        ..Options::default()
    };
    let survey = Survey::new(&document, &options, &Progress::default()).unwrap();
    survey.findings().iter().take(8).for_each(|finding| drop(survey.explain(finding, finding.representative())));
    if !is_valid {
        return;
    }
    require_valid(survey.outline(&mut trace).unwrap());

    let (passing, start, length) = ([Passing::Pointers, Passing::Aggregate][choose(2)], choose(4), choose(3) + 1);
    for global in document.definitions().take(3) {
        let blocks = document.function(global).unwrap().blocks().skip(start).take(length).collect();
        if let Ok(plan) = Plan::new(&document, global, Selection::Blocks(blocks), passing) {
            let (mut result, mut trace) = (document.clone(), Trace::off());
            plan.apply(&mut result, &mut trace);
            trace.check(&result).unwrap();
            require_valid(result);
        }
    }
});

fn require_valid(result: Document) {
    let written = Document::open(result.to_bytes());
    assert_eq!(verify_module(&written), [], "{}", String::from_utf8_lossy(written.text()));
}
