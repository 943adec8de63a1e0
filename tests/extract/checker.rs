//! The checker can fail: each test damages a correct result.

use irx_tui::analysis::check;
use irx_tui::ir::{Flags, Function, Inst, Op, Type};

use crate::extract;

const TEXT: &str = "
declare void @see(i32)
define i32 @f(i32 %a, i32 %b, ptr %p) {
entry:
  br label %work
work:
  %difference = sub i32 %a, %b
  store i32 %difference, ptr %p
  call void @see(i32 %a)
  %low = icmp slt i32 %difference, 0
  br i1 %low, label %left, label %right
left:
  ret i32 %difference
right:
  ret i32 0
}";

/// What the checker says once `damage` is done to the instruction of `name` that has this keyword and rank.
fn verdict(name: &str, (keyword, rank): (&str, usize), damage: impl FnOnce(&mut Function, Inst)) -> String {
    let mut document = extract(TEXT, "work").document;
    let global = document.definition_named(name).unwrap();
    let mut function = document.take_function(global);
    let inst = function.all_insts().filter(|&inst| function[inst].op.keyword() == keyword).nth(rank).unwrap();
    damage(&mut function, inst);
    document.set_function(global, function);
    check(&document).expect_err("the damage went unnoticed").to_string()
}

#[test]
fn swapped_arguments() {
    let said = verdict("f", ("call", 1), |function, call| function.edit(call, |data| data.operands.swap(0, 1)));
    assert!(said.contains("another value"), "{said}");
}

#[test]
fn a_wrong_exit_code() {
    let wrong = |function: &mut Function, ret| {
        let code = function.pool().int(Type::I1, 0);
        function.edit(ret, |data| data.operands[0] = code.into());
    };
    let said = verdict("f.work", ("ret", 0), wrong);
    assert!(said.contains("other code") || said.contains("another value"), "{said}");
}

#[test]
fn a_lost_store_of_an_output() {
    assert!(verdict("f.work", ("store", 0), Function::remove).contains("another value"));
}

#[test]
fn a_lost_store_of_the_program() {
    assert!(verdict("f.work", ("store", 1), Function::remove).contains("in place of this `store`"));
}

#[test]
fn an_added_flag() {
    let said = verdict("f.work", ("sub", 0), |function, sub| function.edit(sub, |data| data.flags |= Flags::NSW));
    assert!(said.contains("gain a flag"), "{said}");
}

#[test]
fn another_predicate() {
    let unsigned = Op::ICmp(irx_tui::ir::Predicate::Ult);
    assert!(
        verdict("f.work", ("icmp", 0), |function, it| function.edit(it, |data| data.op = unsigned))
            .contains("different")
    );
}

#[test]
fn a_promise_that_the_caller_never_made() {
    let promise = |function: &mut Function, _| {
        function.header.attrs = function.pool().attrs_of([function.pool().keyword_attr("nounwind")])
    };
    assert!(verdict("f.work", ("ret", 0), promise).contains("promises more"));
}
