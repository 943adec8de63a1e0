//! Outlining leaves a function's frame about as large as it was.

use irx_tui::outline::Policy;

use crate::{function, outlined, shared};

const PRELUDE: &str = r#"target triple = "x86_64-unknown-linux-gnu"
declare void @use(ptr)
declare void @free(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
"#;

/// Two functions with this body, in which `FENCE` matches nothing in the other.
fn twice(parameters: &str, body: &str) -> String {
    let define = |(name, fence)| format!("define i64 @{name}({parameters}) {{\n{}\n}}\n", body.replace("FENCE", fence));
    PRELUDE.to_owned() + &[("f", "fence acquire"), ("g", "fence release")].map(define).concat()
}

#[test]
fn a_lifetime_that_ends_after_a_branch_still_ends() {
    let body = "entry: %a = alloca [64 x i8]\n call void @llvm.lifetime.start.p0(ptr %a)\n FENCE
        %p = load ptr, ptr %a\n %own = icmp eq ptr %p, %a\n br i1 %own, label %done, label %heap
        heap: call void @free(ptr %p)\n br label %done
        done: call void @llvm.lifetime.end.p0(ptr %a)\n call void @use(ptr null)\n FENCE\n ret i64 0";
    let result = outlined(&twice("", body), Policy::Size);
    assert!(shared(&result).contains("@free") && shared(&result).contains("@use"), "{result}");
    assert!(function(&result, "f").contains("lifetime.end.p0(ptr %a)"), "{result}");
}

#[test]
fn a_lifetime_ends_only_on_the_exits_where_it_did() {
    let body = "entry: %a = alloca [64 x i8]\n call void @llvm.lifetime.start.p0(ptr %a)\n FENCE
        %p = load ptr, ptr %a\n %own = icmp eq ptr %p, %a\n br i1 %own, label %alive, label %heap
        heap: call void @llvm.lifetime.end.p0(ptr %a)\n call void @free(ptr %p)\n br label %dead
        dead: FENCE\n ret i64 0
        alive: FENCE\n %n = load i64, ptr %a\n ret i64 %n";
    let result = outlined(&twice("", body), Policy::Size);
    let (before, after) = function(&result, "f").split_once("alive:").unwrap();
    assert!(shared(&result).contains("@free") && before.contains("lifetime.end"), "{result}");
    assert!(!after.contains("lifetime.end"), "{result}");
}

#[test]
fn a_value_that_only_passes_by_is_not_passed_in_and_returned() {
    let body = "entry: FENCE\n br i1 %skip, label %done, label %start
        start: FENCE\n %own = icmp eq ptr %p, null\n br i1 %own, label %done, label %heap
        heap: call void @free(ptr %p)\n br label %done
        done: %r = phi i64 [ 0, %entry ], [ %n, %start ], [ %n, %heap ]\n FENCE\n ret i64 %r";
    let result = outlined(&twice("ptr %p, i64 %n, i1 %skip", body), Policy::Size);
    assert!(shared(&result).starts_with("internal fastcc void @outlined_ir_func_0(ptr %0)"), "{result}");
}

#[test]
fn a_function_with_locals_in_the_red_zone_gets_no_call() {
    let stores = (0..40).map(|number| format!("store volatile i32 {number}, ptr %a\n")).collect::<String>();
    let is_outlined = |bytes: u32, call: &str| {
        let body = format!("%a = alloca [{bytes} x i8]\n {call}\n FENCE\n {stores} FENCE\n ret i64 0");
        let survey = crate::survey_with(&twice("", &body), &Default::default());
        !survey.winners().is_empty()
    };
    assert_eq!([8, 100, 4000].map(|bytes| is_outlined(bytes, "")), [true, false, true]);
    assert!(is_outlined(100, "call void @use(ptr %a)"));
}
