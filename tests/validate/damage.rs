//! An outlined loop, in which each test damages one thing.

use crate::{assert_result, edited, results};

const BEFORE: &str = r#"
target triple = "x86_64-unknown-linux-gnu"
declare i32 @step(i8 signext, ptr)
declare i32 @other(i8 signext, ptr)
declare void @report(i32)
define i32 @f(i32 %n, i8 %c, ptr %p) {
entry:
  %local = alloca i32, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 5, %entry ], [ %more, %latch ]
  %got = call i32 @step(i8 signext %c, ptr %local)
  %failed = icmp slt i32 %got, 0
  br i1 %failed, label %fail, label %latch
latch:
  %old = load i32, ptr %p, align 4, !range !0
  %more = sub i32 %sum, %old
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
fail:
  call void @report(i32 %i)
  ret i32 -1
done:
  %scaled = mul i32 %more, 3
  ret i32 %scaled
}
!0 = !{i32 0, i32 10}
"#;

const AFTER: &str = r#"
target triple = "x86_64-unknown-linux-gnu"
declare i32 @step(i8 signext, ptr)
declare i32 @other(i8 signext, ptr)
declare void @report(i32)
define i32 @f(i32 %0, i8 %1, ptr %2) {
  %slot = alloca i32, align 4
  %spare = alloca i32, align 4
  %mine = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  %code = call i1 @shared(i32 %0, i8 %1, ptr %2, ptr %mine, i32 5, ptr %slot, ptr %spare)
  %count = load i32, ptr %slot, align 4
  %total = load i32, ptr %spare, align 4
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %code, label %left, label %right
left:
  call void @report(i32 %count)
  ret i32 -1
right:
  %result = mul i32 3, %total
  ret i32 %result
}
define internal i1 @shared(i32 %limit, i8 %byte, ptr %from, ptr %to, i32 %first, ptr %out0, ptr %out1) minsize {
root:
  br label %head
head:
  %a = phi i32 [ %first, %root ], [ %d, %tail ]
  %b = phi i32 [ %e, %tail ], [ 0, %root ]
  store i32 %b, ptr %out0, align 4
  %c = call i32 @step(i8 signext %byte, ptr %to)
  %bad = icmp sgt i32 0, %c
  br i1 %bad, label %exit0, label %tail
tail:
  %x = load i32, ptr %from, align 2, !range !7
  %d = sub i32 %a, %x
  %e = add i32 %b, 1
  %go = icmp ult i32 %e, %limit
  br i1 %go, label %head, label %exit1
exit0:
  ret i1 true
exit1:
  store i32 %d, ptr %out1, align 4
  ret i1 false
}
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
!7 = !{i32 0, i32 10}
"#;

/// Each damage, as text and its replacement, must make `@f` different in this way.
#[track_caller]
fn assert_different(cases: &[(&str, &str, &str)]) {
    for &(old, new, expected) in cases {
        assert_result(BEFORE, &edited(AFTER, &[(old, new)]), &format!("@f different: {expected}"));
    }
}

#[test]
fn the_whole_result_is_equivalent_however_it_is_saved() {
    assert_eq!(results(BEFORE, AFTER), ["@f equivalent"]);
    assert_eq!(results(&format!("\u{feff}{BEFORE}"), &AFTER.replace('\n', "\r\n")), ["@f equivalent"]);
}

#[test]
fn renaming_and_renumbering_change_nothing() {
    let renamed = BEFORE.replace("%sum", "%total").replace("latch", "bottom").replace("!0", "!41");
    assert_eq!(results(BEFORE, &renamed), [""; 0]);
}

#[test]
fn values() {
    assert_different(&[
        ("sub i32 %a, %x", "sub i32 %x, %a", "this `sub` gets"),
        ("i32 5, ptr %slot", "i32 6, ptr %slot", "this `sub` gets 6 where it got 5"),
        ("ptr %slot, ptr %spare)", "ptr %spare, ptr %slot)", "this `call` gets an undefined value"),
        ("  store i32 %d, ptr %out1, align 4\n", "", "this `mul` gets"),
        ("@step(i8 signext %byte", "@other(i8 signext %byte", "this `call` gets @other where it got @step"),
        ("icmp ult i32 %e", "icmp slt i32 %e", "this `icmp` tests `slt` where it tested `ult`"),
    ]);
}

#[test]
fn phis_and_loops() {
    assert_different(&[
        ("[ 0, %root ]", "[ 1, %root ]", "this `call` gets 1 where it got 0"),
        ("[ %d, %tail ]", "[ %a, %tail ]", "this `sub` gets"),
        ("[ %e, %tail ]", "[ %d, %tail ]", "this `call` gets %d where it got %next"),
        // The value of the round before.
        ("store i32 %d, ptr %out1", "store i32 %a, ptr %out1", "this `mul` gets"),
    ]);
}

#[test]
fn destinations() {
    let astray = "this is reached on a path that earlier went to";
    assert_different(&[
        ("ret i1 true", "ret i1 false", astray),
        ("label %left, label %right", "label %right, label %left", astray),
        ("label %exit0, label %tail", "label %tail, label %exit0", astray),
        ("label %head, label %exit1", "label %head, label %exit0", astray),
    ]);
}

#[test]
fn flags_alignments_and_metadata() {
    assert_different(&[
        ("add i32 %b", "add nsw i32 %b", "this `add` gains `nsw`"),
        ("%from, align 2", "%from, align 8", "this `load` has `align 8` where it had `align 4`"),
        ("%x = load", "%x = load volatile", "this `load` differs in being volatile"),
        ("ptr %out0, align 4", "ptr %out0, align 16", "this claims a greater alignment than its stack slot has"),
        ("%mine = alloca i32, align 4", "%mine = alloca i32, align 1", "this `call` gets %mine where it got %local"),
        ("%mine = alloca i32", "%mine = alloca i16", "this `call` gets %mine where it got %local"),
        ("!7 = !{i32 0, i32 10}", "!7 = !{i32 0, i32 9}", "this `load` gains or changes its `!range`"),
    ]);
}

#[test]
fn tail_markers() {
    assert_different(&[
        ("%code = call", "%code = tail call", "this call is marked `tail`, but @shared may reach the locals"),
        ("call void @report", "tail call void @report", "this call gains `tail`"),
        ("%c = call", "%c = notail call", "this call gains or loses `musttail` or `notail`"),
    ]);
    // The shared function has no locals of its own, and those of its caller outlive it.
    assert_result(BEFORE, &edited(AFTER, &[("%c = call", "%c = tail call")]), "@f equivalent");
}

#[test]
fn conventions_and_attributes() {
    assert_different(&[
        ("i8 signext %byte", "i8 %byte", "argument 1 of this call loses `signext`"),
        ("i8 signext %byte", "i8 zeroext %byte", "argument 1 of this call gains `zeroext`"),
        ("%c = call", "%c = call fastcc", "this call has another calling convention"),
        ("define internal i1", "define internal fastcc i1", "this call does not fit the type or the convention"),
        ("i32 %limit, i8 %byte", "i32 %limit, i8 zeroext %byte", "@shared and this call disagree on `zeroext`"),
        ("ptr %from, ptr %to", "ptr nonnull %from, ptr %to", "an argument of this call gains `nonnull`"),
        ("minsize {", "nounwind {", "@shared has `nounwind`, which does not follow from its caller"),
        ("minsize {", "noreturn {", "@shared is `noreturn`, but returns"),
        ("minsize {", "\"target-features\"=\"+avx2\" {", "@shared has `\"target-features\"=\"+avx2\"`"),
        ("ptr %2) {", "ptr %2) section \"boot\" {", "the function differs in its section"),
        ("define i32 @f", "define internal i32 @f", "the function differs in its linkage"),
        ("@f(i32 %0", "@f(i32 inreg %0", "parameter 1 gains `inreg`"),
    ]);
}

#[test]
fn lifetimes_of_slots() {
    let end = "  call void @llvm.lifetime.end.p0(ptr %slot)\n";
    let early = edited(AFTER, &[(end, ""), ("  %count = load", &format!("{end}  %count = load"))]);
    assert_result(BEFORE, &early, "@f different: this `call` gets an undefined value");
    let late = edited(AFTER, &[("start.p0(ptr %slot)", "end.p0(ptr %slot)")]);
    assert_result(BEFORE, &late, "@f different: this accesses a stack slot outside its lifetime");
}

#[test]
fn a_local_whose_life_ends_too_early() {
    let after = edited(
        AFTER,
        &[("start.p0(ptr %slot)", "end.p0(ptr %mine)"), ("call void @llvm.lifetime.end.p0(ptr %slot)", "")],
    );
    assert_result(BEFORE, &after, "@f different: this may access %local, whose lifetime has now ended");
}

#[test]
fn an_output_that_goes_to_the_memory_of_the_program() {
    assert_different(&[("store i32 %d, ptr %out1", "store i32 %d, ptr %from", "this `store` runs where")]);
}

#[test]
fn invalid_ir_is_different_in_the_new_function_and_in_its_caller() {
    let found = results(BEFORE, &edited(AFTER, &[("store i32 %b, ptr %out0", "store i32 %e, ptr %out0")]));
    assert!(found.len() == 2 && found.iter().all(|line| line.contains("different: invalid IR")), "{found:?}");
}

#[test]
fn other_operations_are_unknown() {
    let after = edited(AFTER, &[("mul i32 3, %total", "shl i32 %total, 2")]);
    assert_result(BEFORE, &after, "@f unknown: this `shl` stands where the earlier code has `mul`");
    let recursive = edited(
        AFTER,
        &[("exit0:\n", "exit0:\n  call i1 @shared(i32 0, i8 0, ptr null, ptr null, i32 0, ptr null, ptr null)\n")],
    );
    assert_result(BEFORE, &recursive, "@f unknown: this call is recursive");
    let replaceable = edited(AFTER, &[("define internal i1", "define weak i1")]);
    assert!(results(BEFORE, &replaceable)[0].starts_with("@f unknown"));
}

#[test]
fn a_loop_without_operations_is_endless_only_if_its_state_comes_back() {
    let spinning = |third: &str| {
        format!(
            "define void @f() {{\nentry:\n br label %loop\nloop:\n %a = phi i1 [ true, %entry ], [ %b, %loop ]
             %b = phi i1 [ true, %entry ], [ {third}, %loop ]\n br i1 %a, label %loop, label %done\ndone:\n ret void\n}}"
        )
    };
    assert_result(&spinning("true"), "define void @f() {\n br label %1\n1:\n br label %1\n}", "@f equivalent");
    assert_result(&spinning("false"), "define void @f() {\n ret void\n}", "@f equivalent");
    assert_result(
        &spinning("false"),
        &spinning("true"),
        "@f unknown: from here, only one of the two versions loops forever",
    );
}
