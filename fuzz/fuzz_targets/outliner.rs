//! A module that verifies goes through each transformation without a panic, and the validator accepts each result.

#![no_main]

mod mutate;

use irx_tui::analysis::verify_module;
use irx_tui::extract::{Passing, Plan, Selection};
use irx_tui::merging::Merging;
use irx_tui::outline::{Costs, Options, Policy, Progress, Survey};
use irx_tui::rolling::Rolling;
use irx_tui::split::{self, Scope, Splitting};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;
use irx_tui::transform::{self, DropReason, Merge, Roll, Split, Transform};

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
    let trace = if choose(3) == 0 { Trace::recording() } else { Trace::off() };
    let options = Options {
        policy: [Policy::Size, Policy::Llvm][choose(2)],
        costs: [Costs::Ignored, Costs::Ignored, Costs::Counted][choose(3)],
        ..Options::default()
    };
    let progress = Progress::default();
    let survey = Survey::new(&document, &options, &progress).unwrap();
    survey.findings().iter().take(8).for_each(|finding| drop(survey.explain(finding, finding.representative())));
    let merging = Merging::new(&document, &options, &progress).unwrap();
    merging.pairs().iter().take(8).for_each(|pair| drop(merging.explain(pair)));
    let rolling = Rolling::new(&document, &options, &progress).unwrap();
    rolling.loops().iter().take(8).for_each(|planned| drop(rolling.explain(planned)));
    // At a threshold of 0, even a small region pays.
    let threshold = if options.costs == Costs::Ignored { 0 } else { split::Options::default().threshold };
    let splitting = Splitting::new(&document, &split::Options { threshold, ..Default::default() }, &progress).unwrap();
    if !is_valid {
        return;
    }
    require_valid(survey.outline(&mut trace.clone()).unwrap());
    require_proved(&Merge::winners(&merging), trace.clone());
    require_proved(&Roll::winners(&rolling), trace.clone());
    require_proved(&Split::new(&splitting, Scope::Module), trace);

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

fn require_proved(transform: &dyn Transform, mut trace: Trace) {
    let applied = transform::run(transform, &Progress::default(), &mut trace).unwrap();
    for dropped in applied.dropped {
        assert!(!matches!(dropped.reason, DropReason::FailedCheck(_)), "{}: {}", transform.title(), dropped.reason);
    }
    require_valid(applied.document);
}

fn require_valid(result: Document) {
    let written = Document::open(result.to_bytes());
    assert_eq!(verify_module(&written), [], "{}", String::from_utf8_lossy(written.text()));
}
