//! The check of our own rewrites can fail: each test damages a correct result.

use irx_tui::extract::{Passing, Plan, Selection};
use irx_tui::internals::ir::{Flags, Op, Type};
use irx_tui::ir::{Function, Inst};
use irx_tui::trace::Trace;
use irx_tui::trace::check;

use crate::{extract, select};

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
    assert!(said.contains("this `sub` gets %b where it got %a"), "{said}");
}

#[test]
fn a_wrong_exit_code() {
    let wrong = |function: &mut Function, ret| {
        let code = function.pool().int(Type::I1, 0);
        function.edit(ret, |data| data.operands[0] = code.into());
    };
    let said = verdict("f.work", ("ret", 0), wrong);
    assert!(said.contains("this `ret` gets 0 where it got %difference"), "{said}");
}

#[test]
fn a_lost_store_of_an_output() {
    assert!(verdict("f.work", ("store", 0), Function::remove).contains("gets an undefined value"));
}

#[test]
fn a_lost_store_of_the_program() {
    assert!(verdict("f.work", ("store", 1), Function::remove).contains("where the earlier code has `store`"));
}

#[test]
fn an_added_flag() {
    let said = verdict("f.work", ("sub", 0), |function, sub| function.edit(sub, |data| data.flags |= Flags::NSW));
    assert!(said.contains("gains `nsw`"), "{said}");
}

#[test]
fn another_predicate() {
    let unsigned = Op::ICmp(irx_tui::internals::ir::Predicate::Ult);
    assert!(
        verdict("f.work", ("icmp", 0), |function, it| function.edit(it, |data| data.op = unsigned))
            .contains("tests `ult` where it tested `slt`")
    );
}

#[test]
fn a_promise_that_the_caller_never_made() {
    let promise = |function: &mut Function, _| {
        function.header.attrs = function.pool().attrs_of([function.pool().keyword_attr("nounwind")])
    };
    assert!(verdict("f.work", ("ret", 0), promise).contains("has `nounwind`, which does not follow from its caller"));
}

/// In the loop, `%last` is the `%next` of the round before, and stores of other outputs lie between the two.
#[test]
fn an_output_that_is_stored_a_round_too_early() {
    let text = "
declare i1 @see(i32, i32)
define void @f() {
entry:
  br label %work
work:
  %last = phi i32 [ 0, %entry ], [ %next, %work ]
  %next = add i32 %last, 1
  %other = mul i32 %next, 3
  %again = call i1 @see(i32 %next, i32 %other)
  br i1 %again, label %work, label %done
done:
  call i1 @see(i32 %next, i32 %other)
  ret void
}";
    let mut document = extract(text, "work").document;
    let global = document.definition_named("f.work").unwrap();
    let mut child = document.take_function(global);
    let first = |keyword| child.all_insts().find(|&inst| child[inst].op.keyword() == keyword).unwrap();
    let (store, phi) = (first("store"), first("phi"));
    child.edit(store, |data| data.operands[0] = phi.into());
    document.set_function(global, child);
    assert!(check(&document).unwrap_err().to_string().contains(" gets "));
}

#[test]
fn a_wrong_field_of_a_struct_whose_address_came_through_another() {
    let (mut document, mut global, mut blocks) = select(TEXT, "work");
    for _ in 0..2 {
        let plan = Plan::new(&document, global, Selection::Blocks(blocks.clone()), Passing::Aggregate).unwrap();
        let extracted = plan.apply(&mut document, &mut Trace::off());
        (global, blocks) = (extracted.child, vec![extracted.moved[&blocks[0]]]);
    }
    assert_eq!(check(&document), Ok(()));
    let mut child = document.take_function(global);
    let is_field = |&inst: &Inst| matches!(child[inst].op, Op::GetElementPtr { .. });
    let (address, first) = (child.insts(blocks[0]).find(is_field).unwrap(), child.pool().int(Type::I32, 0));
    child.edit(address, |data| data.operands[2] = first.into());
    document.set_function(global, child);
    assert!(check(&document).unwrap_err().to_string().contains(" gets "));
}
