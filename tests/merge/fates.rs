//! What is not merged, and what `why` says of it.

use crate::common::has_in_order;
use crate::{EXAMPLE, example_with, function, merged, run};

/// Demands that nothing is merged, and that `why` says this of `@enable`.
#[track_caller]
fn stays(text: &str, flags: &[&str], reason: &str) {
    assert_eq!(run("merge", text, flags).out, text);
    has_in_order(&run("why", text, &[&["@enable", "--policy=merge"], flags].concat()).out, &["@enable", reason]);
}

#[test]
fn a_winner_has_its_estimate_line_by_line() {
    let answer = run("why", EXAMPLE, &["@disable", "--policy=merge"]).out;
    has_in_order(&answer, &["@disable is merged with @enable", "in common", "the two functions", "a margin for error"]);
}

#[test]
fn headers_that_a_merged_function_cannot_keep() {
    for (header, reason) in [
        ("i32 @enable(ptr %table, ptr %name, ...) minsize", "variable number of arguments"),
        ("preserve_allcc i32 @enable(ptr %table, ptr %name) minsize", "is merged with nothing"),
        ("i32 @enable(ptr byval(i64) %table, ptr %name) minsize", "copied, or passed in a special way"),
        ("i32 @enable(ptr %table, ptr nest %name) minsize", "is merged with nothing"),
        ("i32 @enable(ptr %table, ptr %name) noinline optnone", "is merged with nothing"),
        ("i32 @enable(ptr %table, ptr %name) hot", "is hot"),
        ("i32 @enable(ptr %table, ptr %name) minsize \"fentry-call\"=\"true\"", "instrumented"),
        ("i32 @enable(ptr %table, ptr %name) minsize \"target-features\"=\"+avx\"", "too little in common"),
    ] {
        stays(&example_with(&[("i32 @enable(ptr %table, ptr %name) minsize", header)]), &[], reason);
    }
}

#[test]
fn functions_in_two_sections_stay_apart() {
    stays(&example_with(&[("minsize nounwind {", "minsize nounwind section \".ram\" {")]), &[], "section");
    let both = merged(&EXAMPLE.replace("minsize nounwind {", "minsize nounwind section \".ram\" {"), &[]);
    assert!(function(&both, "merged_ir_func_").contains("section \".ram\""), "{both}");
}

#[test]
fn a_function_that_reads_its_return_address_stays() {
    let text =
        example_with(&[("  call void @lock", "  %from = call ptr @llvm.returnaddress(i32 0)\n  call void @lock")]);
    stays(&(text + "declare ptr @llvm.returnaddress(i32)\n"), &[], "is merged with nothing");
}

#[test]
fn a_function_with_a_block_address_stays() {
    stays(&format!("{EXAMPLE}@label = constant ptr blockaddress(@enable, %found)\n"), &[], "whose address is taken");
}

#[test]
fn a_small_frame_does_not_take_on_a_large_one() {
    let text =
        example_with(&[("  call void @lock(ptr %table)", "  %big = alloca [4096 x i8]\n  call void @lock(ptr %big)")]);
    stays(&text, &[], "stack frame");
}

#[test]
fn identical_functions_are_left_to_a_linker_that_folds_them() {
    let twin = function(EXAMPLE, "enable").replace("@enable", "@twin");
    let text = format!("{}define {twin}\n}}\n", &EXAMPLE[..EXAMPLE.find("define i32 @disable").unwrap()]);
    merged(&text, &[]);
    stays(&text, &["--icf"], "linker");
}

#[test]
fn a_function_takes_the_partner_that_saves_most() {
    let twin = function(EXAMPLE, "disable").replace("@disable", "@twin").replace("-5", "-9");
    let text = format!("{EXAMPLE}define {twin}\n}}\n");
    assert!(function(&merged(&text, &[]), "enable").contains("@lock"));
    has_in_order(&run("why", &text, &["@enable", "--policy=merge"]).out, &["saves more with another function"]);
}

#[test]
fn a_pair_that_does_not_pay_is_merged_on_request_only() {
    let short = |name, constant| {
        format!(
            "define i32 @{name}(ptr %p) minsize {{\n  %v = load i32, ptr %p\n  %s = add i32 %v, %v\n  %t = xor i32 %s, %v\n  %u = sub i32 %t, %s\n  %w = mul i32 %u, %v\n  %x = add i32 %w, {constant}\n  ret i32 %x\n}}\n"
        )
    };
    let text = format!("target triple = \"x86_64-unknown-linux-gnu\"\n{}{}", short("enable", 1), short("disable", 2));
    stays(&text, &[], "not merged, as that");
    assert_eq!(merged(&text, &["--function=enable"]).matches("mul i32").count(), 1);
}

#[test]
fn a_thunk_is_not_merged() {
    let thunk = |name| {
        format!(
            "define i32 @{name}(ptr %p) minsize {{\n  %v = call i32 @{name}.impl(ptr %p)\n  ret i32 %v\n}}\ndeclare i32 @{name}.impl(ptr)\n"
        )
    };
    stays(&(thunk("enable") + &thunk("disable")), &["--no-cost"], "as short as a thunk");
}
