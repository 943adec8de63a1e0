//! Code that has moved although the rules of legality forbid it is never equivalent.

use crate::{assert_result, edited, results};

const DECLARATIONS: &str = r#"
target triple = "x86_64-unknown-linux-gnu"
declare i32 @setjmp(ptr) returns_twice
declare ptr @llvm.returnaddress(i32)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @see(ptr)
declare void @barrier() convergent
"#;

fn module(functions: &str) -> String {
    format!("{DECLARATIONS}{functions}")
}

/// `@f` with `code` in it, and with `code` in a function of its own.
fn moved(code: &str) -> [String; 2] {
    let host = |body| format!("define void @f(ptr %p) {{\n call void @see(ptr null)\n {body}\n ret void\n}}\n");
    let part = format!("define internal void @part(ptr %p) {{\n {code}\n ret void\n}}");
    [module(&host(code)), module(&(host("call void @part(ptr %p)") + &part))]
}

#[test]
fn code_that_depends_on_its_frame() {
    for (code, expected) in [
        ("call void @see(ptr %p)", "@f equivalent"),
        ("%r = call i32 @setjmp(ptr %p)", "@f different: this `call` moved to @part, but may return twice"),
        (
            "%r = call ptr @llvm.returnaddress(i32 0)",
            "@f different: this `call` moved to @part, but refers to this function's own frame",
        ),
        ("call void @llvm.stackrestore.p0(ptr %p)", "@f different: this `call` moved to @part, but saves or restores"),
        ("%n = load i32, ptr %p\n %a = alloca i8, i32 %n", "@f different: this `alloca` moved to @part, but allocates"),
    ] {
        let [before, after] = moved(code);
        assert_result(&before, &after, expected);
    }
}

#[test]
fn a_convergent_call_may_be_extracted_but_not_shared() {
    let [before, after] = moved("call void @barrier()");
    assert_result(&before, &after, "@f equivalent");
    let second = |body| format!("\ndefine void @g(ptr %p) {{\n {body}\n call void @see(ptr %p)\n ret void\n}}");
    let found = results(&(before + &second("call void @barrier()")), &(after + &second("call void @part(ptr %p)")));
    assert!(found.len() == 2 && found.iter().all(|line| line.contains("must keep a place of its own")), "{found:?}");
}

#[test]
fn a_constant_that_must_stay_one() {
    let before = |op| module(&format!("define i32 @f(i32 %x) {{\n %y = {op} i32 %x, 7\n ret i32 %y\n}}"));
    let after = |op| {
        module(&format!(
            "define i32 @f(i32 %x) {{\n %y = call i32 @part(i32 7, i32 %x)\n ret i32 %y\n}}
             define internal i32 @part(i32 %k, i32 %x) {{\n %y = {op} i32 %x, %k\n ret i32 %y\n}}"
        ))
    };
    assert_result(&before("sub"), &after("sub"), "@f equivalent");
    assert_result(&before("udiv"), &after("udiv"), "@f different: a constant of this `udiv` became a parameter");
}

#[test]
fn a_tail_call_in_a_cycle_must_stay_one() {
    let before = module("define void @f(ptr %p) {\n call void @see(ptr %p)\n tail call void @f(ptr %p)\n ret void\n}");
    let after = module(
        "define void @f(ptr %p) {\n call void @see(ptr %p)\n tail call void @part(ptr %p)\n ret void\n}
         define internal void @part(ptr %p) {\n tail call void @f(ptr %p)\n ret void\n}",
    );
    assert_result(&before, &after, "@f equivalent");
    let unmarked = edited(&after, &[("tail call void @part", "call void @part")]);
    assert_result(&before, &unmarked, "@f different: this tail call may lead back to its function");
}

#[test]
fn a_local_may_sink_only_with_all_of_its_life() {
    let (start, end) = ("call void @llvm.lifetime.start.p0(ptr %a)", "call void @llvm.lifetime.end.p0(ptr %a)");
    let before = |rest: [&str; 2]| {
        let rest = rest.join("\n");
        module(&format!(
            "define void @f() {{\n %a = alloca i32\n {start}\n call void @see(ptr %a)\n {rest}\n ret void\n}}"
        ))
    };
    let later = "call void @see(ptr null)";
    let after = module(&format!(
        "define void @f() {{\n call void @part()\n {later}\n ret void\n}}
         define internal void @part() {{\n %a = alloca i32\n {start}\n call void @see(ptr %a)\n {end}\n ret void\n}}"
    ));
    assert_result(&before([end, later]), &after, "@f equivalent");
    assert_result(&before([later, end]), &after, "@f unknown: this may access %a, whose lifetime has now ended");
}

#[test]
fn an_assumption_may_be_lost_but_not_gained() {
    let with = |assumed: &[&str]| {
        let calls: String = assumed.iter().map(|it| format!("call void @llvm.assume(i1 {it})\n")).collect();
        module(&format!("define void @f(i1 %a, i1 %b) {{\n{calls} ret void\n}}"))
    };
    assert_result(&with(&["%a", "%b"]), &with(&["%b"]), "@f equivalent");
    assert_result(&with(&["%a"]), &with(&["%b"]), "@f different: the earlier code does not make this assumption");
}

#[test]
fn inlined_code_must_not_depend_on_its_frame() {
    let with = |callee: &str, body: &str| {
        module(&format!(
            "define ptr @g(ptr %p) {{\n {callee}\n ret ptr %r\n}}\ndefine ptr @f(ptr %p) {{\n {body}\n ret ptr %r\n}}"
        ))
    };
    for (code, expected) in [
        ("%r = load ptr, ptr %p", "@f equivalent"),
        ("%r = call ptr @llvm.returnaddress(i32 0)", "@f different: this `call` was inlined, but refers to"),
    ] {
        assert_result(&with(code, "%r = call ptr @g(ptr %p)"), &with(code, code), expected);
    }
}
