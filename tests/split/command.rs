//! The options and the outputs of `split`, and the transformation behind them.

use irx_tui::internals::trace::Validity;
use irx_tui::outline::Progress;
use irx_tui::split::{Options, Scope, Splitting};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;
use irx_tui::transform::{self, Program, Split, Transform};

use crate::common::{self, has_in_order};
use crate::{guarded, run, same_as_llvm, split};

const EXAMPLE: &str = include_str!("../../examples/split.ll");

#[test]
fn each_option_does_what_llvms_does() {
    let weighted = guarded("", "WORK").replace("label %cold, label %done", "label %cold, label %done, !prof !0")
        + "!0 = !{!\"branch_weights\", i32 1, i32 9}";
    let (small, large) = (guarded("", "call void @warn()"), guarded("", "REPORT\n  store i32 %x, ptr %p"));
    let cases: [(&str, &str, &[&str]); _] = [
        (&small, "--threshold=-1", &["-hotcoldsplit-threshold=-1"]),
        (&large, "--threshold=9", &["-hotcoldsplit-threshold=9"]),
        (&large, "--max-params=1", &["-hotcoldsplit-max-params=1"]),
        (&large, "--no-static-analysis", &["-hot-cold-static-analysis=false"]),
        (&weighted, "--cold-probability-denom=10", &["-hotcoldsplit-cold-probability-denom=10"]),
        (&weighted, "--predictable-branch-threshold=89", &["-predictable-branch-threshold=89"]),
        (&large, "--cold-section", &["-enable-cold-section"]),
        (&large, "--cold-section=a\"b", &["-enable-cold-section", "-hotcoldsplit-cold-section-name=a\"b"]),
    ];
    for (text, ours, theirs) in cases {
        assert_ne!(same_as_llvm(text, &[ours], theirs), run("split", text, &[]).out, "{ours}");
    }
}

#[test]
fn outline_does_the_same_under_this_policy() {
    assert_eq!(run("outline", EXAMPLE, &["--policy=split"]).out, split(EXAMPLE, &[]).out);
    let one = run("outline", EXAMPLE, &["--policy=split", "--group=@top:nothing"]).out;
    assert!(one.contains("@top.cold.1") && !one.contains("@push.cold.1"));
}

#[test]
fn options_of_another_policy_are_refused() {
    let cases: [(&[&str], &str); _] = [
        (&["outline", "-", "--threshold=1"], "need --policy split"),
        (&["outline", "-", "--policy=split", "--no-cost"], "do not go with"),
        (&["outline", "-", "--policy=split", "--measure"], "does not go with"),
        (&["why", "-", "--policy=split", "@push", "@top"], "takes one place"),
        (&["split", "-", "--cold-probability-denom=0"], "invalid value"),
    ];
    for (words, message) in cases {
        let done = common::irx(words, EXAMPLE);
        assert!(done.status.code() == Some(2) && String::from_utf8_lossy(&done.stderr).contains(message), "{done:?}");
    }
}

#[test]
fn a_run_can_be_limited_to_a_function_or_a_sub_region() {
    assert_eq!(split(EXAMPLE, &["--function=top"]).out, EXAMPLE);
    assert_eq!(split(EXAMPLE, &["--function=push"]).out, split(EXAMPLE, &["--region=@push:flush"]).out);
    let cases = [
        (EXAMPLE, "--region=@require", "no sub-region holds"),
        (&guarded("", "REPORT\n  alloca i8"), "--region=@f", "allocates"),
    ];
    for (text, region, message) in cases {
        let done = common::irx(&["split", "-", region], text);
        assert!(done.status.code() == Some(1) && String::from_utf8_lossy(&done.stderr).contains(message), "{done:?}");
    }
}

#[test]
fn the_trace_plans_and_then_opens_into_the_extraction() {
    let trace = run("split", EXAMPLE, &["--trace", "--threshold=1", "--split-joins"]).out;
    let phases = [
        "== cold-blocks",
        "%die is cold",
        "== grow",
        "== cut",
        "== cost",
        "benefit: +8",
        "== extract",
        "-- declare",
        "-- debug-info",
        "== others",
        "@top.cold.1",
        "== mark",
        "@tidy",
        "== check",
    ];
    has_in_order(&trace, &phases);
    has_in_order(&run("split", EXAMPLE, &["--trace", "--function=top"]).out, &["== cost", "not split", "== check"]);
    assert!(run("split", EXAMPLE, &["--stop-after=declare"]).out.contains("declare internal void @push.cold.1"));
}

#[test]
fn each_scope_gives_valid_steps_and_commands_that_repeat_it() {
    let document = Document::open(EXAMPLE.into());
    let options = Options { threshold: 3, ..Options::default() };
    let splitting = Splitting::new(&document, &options, &Progress::default()).unwrap();
    let mut scopes = vec![Scope::Module];
    for plan in splitting.functions() {
        scopes.push(Scope::Function(plan.global));
        scopes.extend(plan.cold_block_ids().map(Scope::ColdBlock).chain(plan.sub_region_ids().map(Scope::SubRegion)));
    }
    assert_eq!(scopes.len(), 10);
    for scope in scopes {
        let (split, mut trace) = (Split::new(&splitting, scope), Trace::recording());
        let applied = transform::run(&split, &Progress::default(), &mut trace).unwrap();
        assert!(trace.into_steps().iter().all(|step| !matches!(step.validity(), Validity::Broken(_))));
        assert_eq!(split.counterpart().unwrap().flags, ["-hotcoldsplit-threshold=3"]);
        for command in split.commands() {
            let Program::Batch(name) = command.program else { continue };
            let printed = run(name, EXAMPLE, &Vec::from_iter(command.arguments.iter().map(String::as_str)));
            assert!(Some(command) != split.command_line() || printed.out.as_bytes() == applied.document.to_bytes());
        }
    }
}

#[test]
fn the_report_has_every_fate() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.json");
    run("split", EXAMPLE, &["--report", path.to_str().unwrap()]);
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let cold = |function: usize| &report["functions"][function]["cold_blocks"][0];
    assert_eq!(cold(0)["cause"], "cold-call");
    assert_eq!(cold(0)["stops"][0]["limit"], "not-post-dominated");
    assert_eq!(cold(0)["sub_regions"][0]["extracted"]["name"], "push.cold.1");
    assert_eq!(cold(1)["sub_regions"][0]["fate"], "unprofitable");
    assert_eq!(cold(1)["sub_regions"][0]["penalty"], 2);
    assert_eq!(report["functions"][2]["reason"], "it has no cold block");
    assert_eq!(cold(3)["outcome"], "hot-function");
    assert!(cold(3)["unlike_llvm"][0].as_str().unwrap().starts_with("LLVM 22 takes %done"));
}

#[test]
fn with_debug_info_the_remarks_are_llvms_and_a_trace_changes_no_result() {
    let (Some(clang), Some(opt)) = (common::llvm("clang-22"), common::llvm("opt-22")) else { return };
    let source = "__attribute__((cold)) void die(int, int, int, int, int, int);
void f(int x, int y) {
  int sum = x + y;
  if (x == 1) { die(sum, 1, 2, 3, 4, 5); die(sum, 0, 0, 0, 0, 0); }
  if (y == 2) { die(sum, 2, 3, 4, 5, 6); die(sum, 1, 1, 1, 1, 1); }
}";
    let text = clang.output(&["-xc", "-O1", "-g", "-S", "-emit-llvm", "-o-", "-"], source);
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours", "theirs"].map(|name| folder.path().join(name).display().to_string());
    let result = split(&text, &["--remarks", &ours]).out;
    opt.output(&["-S", "-passes=hotcoldsplit", "-pass-remarks-output", &theirs], &text);
    let [ours, theirs] = [ours, theirs].map(|path| std::fs::read_to_string(path).unwrap());
    assert_eq!(ours.matches("HotColdSplit").count(), 2);
    assert_eq!(Vec::from_iter(ours.split_whitespace()), Vec::from_iter(theirs.split_whitespace()));
    assert_eq!(run("split", &text, &["--stop-after=check"]).out, result);
    has_in_order(&result, &["define internal void @f.cold.2", "#dbg_value(i32 %0", "br label"]);
}
