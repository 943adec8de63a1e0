//! What the phases make, name for name.

use irx_tui::extract::{Passing, Reason};

use crate::{attempt, common, extract, has_in_order};

const TWO_WAYS_OUT: &str = "
define i32 @f(i32 %x, i32 %y, i32 %z) {
entry:
  br label %test
test:
  %low = icmp slt i32 %z, %x
  br i1 %low, label %up, label %down
up:
  %sum = add i32 %y, 1
  br label %join
down:
  %rest = sub i32 %x, %y
  br label %join
join:
  %pick = phi i32 [ %sum, %up ], [ %rest, %down ]
  ret i32 %pick
}";

#[test]
fn the_caller_learns_the_final_inputs_and_outputs() {
    let interface = extract(TWO_WAYS_OUT, "test,up,down").interface;
    assert_eq!(interface.inputs.iter().map(|input| &input.name).collect::<Vec<_>>(), ["%z", "%x", "%y"]);
    let outputs: Vec<_> = interface.outputs.iter().map(|output| (&*output.name, &*output.used_in)).collect();
    assert_eq!(outputs, [("%pick.ce", "%join")]);
}

#[test]
fn exit_codes_do_not_depend_on_phis() {
    let module = |phi| {
        format!(
            "define void @f(i1 %a, i1 %b) {{
            entry: br label %one
            one: br i1 %a, label %first, label %two
            two: br i1 %b, label %first, label %second
            first: {phi} ret void
            second: ret void
            }}"
        )
    };
    for phi in ["", "%way = phi i8 [ 1, %one ], [ 2, %two ]"] {
        let exits = extract(&module(phi), "one,two").interface.exits;
        let codes: Vec<_> = exits.iter().map(|exit| (&*exit.name, exit.code.as_deref())).collect();
        assert_eq!(codes, [("%first", Some("true")), ("%second", Some("false"))]);
    }
}

#[test]
fn more_exits_than_an_i16_can_name_are_refused() {
    let cases: String = (0..65_536).map(|case| format!("i32 {case}, label %e{case}\n")).collect();
    let exits: String = (0..65_536).map(|case| format!("e{case}: ret void\n")).collect();
    let text =
        format!("define void @f(i32 %n) {{\nentry: br label %s\ns: switch i32 %n, label %e0 [{cases}]\n{exits}}}");
    assert_eq!(attempt(&text, "s", Passing::Pointers).err().unwrap().reason, Reason::TooManyExits);
}

#[test]
fn the_header_is_found_wherever_it_is_listed() {
    assert_eq!(extract(TWO_WAYS_OUT, "up,test").interface.name, "f.test");
}

#[test]
fn each_example_keeps_its_phase_busy() {
    for entry in std::fs::read_dir("examples/extract").unwrap() {
        let path = entry.unwrap().path();
        let (phase, text) = (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let blocks = text.split_once("--mark ").unwrap().1.split_whitespace().next().unwrap();
        let outcome = extract(&text, blocks);
        assert!(!outcome.steps.iter().find(|step| step.phase.name == phase).unwrap().idle, "{phase}");
        insta::assert_snapshot!(phase, format!("{}\n\n{}", outcome.parent(), outcome.child()));
    }
}

#[test]
fn an_aggregate_holds_inputs_and_then_outputs() {
    let outcome = attempt(TWO_WAYS_OUT, "test,up,down", Passing::Aggregate).unwrap();
    has_in_order(
        &outcome.parent(),
        &["%structArg = alloca { i32, i32, i32, i32 }", "%gep_z", "call void", "%gep_reload_pick.ce"],
    );
    has_in_order(&outcome.child(), &["%loadgep_z", "%loadgep_x", "%loadgep_y", "i32 0, i32 3", "store i32 %pick.ce"]);
}

#[test]
fn a_profile_gives_an_entry_count_and_exit_weights() {
    let outcome = extract(
        r#"define void @f(i1 %a, i1 %b) !prof !0 {
        entry: br i1 %a, label %rare, label %left, !prof !1
        rare: br i1 %b, label %left, label %right, !prof !2
        left: ret void
        right: ret void
        }
        !0 = !{!"function_entry_count", i64 1000}
        !1 = !{!"branch_weights", i32 1, i32 9}
        !2 = !{!"branch_weights", i32 3, i32 1}"#,
        "rare",
    );
    has_in_order(&outcome.child(), &[r#"!{!"function_entry_count", i64 100}"#]);
    has_in_order(&outcome.parent(), &["%targetBlock, label %left, label %right", "i32 1610612735, i32 536870912"]);
}

#[test]
fn typed_pointers_stay_typed() {
    let outcome = extract(
        "define i32 @f(i32* %p) {\nentry: br label %b\nb: %v = load i32, i32* %p\n br label %c\nc: ret i32 %v\n}",
        "b",
    );
    has_in_order(&outcome.parent(), &["bitcast i32* %v.loc to i8*", "@llvm.lifetime.start.p0i8(i64 -1, i8* %lt.cast)"]);
    if let Some(opt) = common::llvm("opt-14") {
        opt.output(&["-verify", "-disable-output"], outcome.text());
    }
}

#[test]
fn a_marker_outside_keeps_naming_its_object() {
    let text = "declare void @llvm.lifetime.end.p0i8(i64, i8*)
        define void @f() {\nentry: %a = alloca i32\n store i32 0, i32* %a\n br label %b\nb: %bytes = bitcast i32* %a to i8*\n br label %c
        c: call void @llvm.lifetime.end.p0i8(i64 4, i8* %bytes)\n ret void\n}";
    let outcome = extract(text, "b");
    assert!(outcome.interface.outputs.is_empty());
    has_in_order(&outcome.parent(), &["%lt.cast = bitcast i32* %a to i8*", "(i64 4, i8* %lt.cast)"]);
}

#[test]
fn a_block_that_several_funclets_share_gets_no_call() {
    let function = |name| {
        format!(
            "define void @{name}(ptr %p) personality ptr @__CxxFrameHandler3 {{
            entry: invoke void @g() to label %both unwind label %pad
            pad: %token = cleanuppad within none []\n br label %both
            both: store i8 1, ptr %p\n store volatile i32 2, ptr %p\n unreachable\n}}\n"
        )
    };
    let text = format!("declare void @g()\ndeclare i32 @__CxxFrameHandler3(...)\n{}{}", function("f"), function("h"));
    assert_eq!(attempt(&text, "both", Passing::Pointers).err().unwrap().reason, Reason::SeveralFunclets);
    for policy in ["size", "llvm"] {
        assert_eq!(common::irx(&["outline", "-", "--no-cost", "--policy", policy], &text).stdout, text.as_bytes());
    }
}

#[test]
fn a_call_in_a_funclet_names_it_and_one_after_a_landing_pad_does_not() {
    let module = |pad, leave| {
        format!(
            "declare void @g()\ndeclare i32 @__CxxFrameHandler3(...)
            define void @f(ptr %p) personality ptr @__CxxFrameHandler3 {{
            entry: invoke void @g() to label %done unwind label %pad
            pad: %token = {pad}\n br label %work
            work: store i8 1, ptr %p\n br label %leave
            leave: {leave}
            done: ret void
            }}"
        )
    };
    let funclet = extract(&module("cleanuppad within none []", "cleanupret from %token unwind to caller"), "work");
    has_in_order(&funclet.parent(), &[r#"call void @f.work(ptr %p) [ "funclet"(token %token) ]"#]);
    assert!(!extract(&module("landingpad i8 cleanup", "resume i8 %token"), "work").parent().contains("funclet"));
}
