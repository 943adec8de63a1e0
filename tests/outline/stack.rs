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
fn a_lifetime_ends_on_a_common_exit_unless_another_edge_brings_it_alive() {
    let ends_at_exit = |[above, below]: [&str; 2]| {
        let body = format!(
            "entry: %a = alloca [64 x i8]\n {above}\n br i1 %skip, label %common, label %start
             start: {below}\n FENCE\n %p = load ptr, ptr %a\n %own = icmp eq ptr %p, %a\n br i1 %own, label %alive, label %heap
             heap: call void @llvm.lifetime.end.p0(ptr %a)\n call void @free(ptr %p)\n br label %common
             common: FENCE\n ret i64 0
             alive: FENCE\n %n = load i64, ptr %a\n ret i64 %n"
        );
        let result = outlined(&twice("i1 %skip", &body), Policy::Size);
        assert!(shared(&result).contains("@free"), "{result}");
        function(&result, "f").contains("lifetime.end")
    };
    let start = "call void @llvm.lifetime.start.p0(ptr %a)";
    assert_eq!([["", start], [start, ""]].map(ends_at_exit), [true, false]);
}

#[test]
fn a_lifetime_on_one_path_of_a_region_ends_after_the_call() {
    let body = "entry: %a = alloca [64 x i8]\n FENCE\n %null = icmp eq ptr %p, null\n br i1 %null, label %done, label %work
        work: call void @llvm.lifetime.start.p0(ptr %a)\n call void @use(ptr %a)\n call void @llvm.lifetime.end.p0(ptr %a)
        br label %done
        done: call void @free(ptr %p)\n FENCE\n ret i64 0";
    let result = outlined(&twice("ptr %p", body), Policy::Size);
    assert!(shared(&result).contains("@use") && shared(&result).contains("@free"), "{result}");
    assert!(function(&result, "f").contains("lifetime.end.p0(ptr %a)"), "{result}");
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

#[test]
fn vectors_that_a_loop_needs_again_keep_calls_out_of_it() {
    let is_outlined = |back: &str| {
        let lines = |line: &dyn Fn(u32) -> String| (0..12).map(line).collect::<String>();
        let loads = lines(&|number| format!("%v{number} = load volatile <4 x i32>, ptr %p\n ORDER\n"));
        let uses = lines(&|number| format!("store volatile <4 x i32> %v{number}, ptr %p\n ORDER\n"));
        let work =
            lines(&|number| format!("store volatile i32 {number}, ptr %p\n store volatile i16 {number}, ptr %p\n"));
        let body = format!(
            "entry: {loads} br label %loop\n loop: {uses} {work} ORDER\n br i1 %more, label %{back}, label %done
                            done: ret i64 0"
        );
        let text = twice("ptr %p, i1 %more", &body.replace("ORDER", "FENCE")).replace(") {", ") minsize optsize {");
        !crate::survey_with(&text, &Default::default()).winners().is_empty()
    };
    assert_eq!(["done", "loop"].map(is_outlined), [true, false]);
}
