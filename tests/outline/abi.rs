//! What the checker cannot see: frames, and how targets make calls.

use irx_tui::outline::Policy;

use crate::{POLICIES, function, outlined, shared, shared_code};

/// Two functions with these attributes and bodies.
pub fn pair(prelude: &str, [first, second]: [(&str, &str); 2]) -> String {
    let define = |number, (attrs, body)| format!("define void @f{number}(ptr %p) {attrs} {{\n{body}\nret void\n}}\n");
    format!("{prelude}\n{}{}", define(0, first), define(1, second))
}

pub const SQUARES: &str = "%v = load i32, ptr %p\n%w = mul i32 %v, %v\nstore i32 %w, ptr %p";

#[track_caller]
pub fn assert_shares(text: &str, expected: bool) {
    assert_eq!(POLICIES.map(|policy| !shared(&outlined(text, policy)).is_empty()), [expected; 2], "{text}");
}

#[test]
fn a_limit_on_vectors_parts_a_function_from_one_without() {
    let [narrow, wider] = [0, 128].map(|width| format!("\"min-legal-vector-width\"=\"{width}\""));
    assert_shares(&pair("", [(&narrow, SQUARES), (&wider, SQUARES)]), true);
    assert_shares(&pair("", [(&narrow, SQUARES), ("", SQUARES)]), false);
}

#[test]
fn nothing_leaves_a_function_whose_calls_are_special() {
    assert_shares(&pair("", [("gc \"statepoint-example\"", SQUARES); 2]), false);
    assert_shares(&pair("", [("", SQUARES); 2]).replace("define", "define available_externally"), false);
    assert_shares(&pair("target triple = \"bpfel\"", [("", SQUARES); 2]), false);
    assert_shares(&pair("", [("\"aarch64_pstate_sm_body\"", SQUARES); 2]), false);
}

#[test]
fn a_callee_that_saves_no_registers_is_not_called_through_a_pointer() {
    let body = |callee| format!("{SQUARES}\nalloca i8\ncall void @{callee}()\ncall void @{callee}()");
    let text =
        |attrs| pair(&format!("declare void @a() {attrs}\ndeclare void @b()"), [("", &body("a")), ("", &body("b"))]);
    for policy in POLICIES {
        assert!(shared_code(&text(""), policy).contains("call void %0()"));
        assert!(!shared_code(&text("\"no_callee_saved_registers\""), policy).contains("call void %0()"));
    }
}

#[test]
fn a_speculatable_call_stays_direct_and_a_va_copy_stays_home() {
    let body = |callee| {
        format!(
            "{SQUARES}\nalloca i8\nfence seq_cst\ncall void @{callee}() speculatable\ncall void @llvm.va_copy.p0(ptr %p, ptr %p)"
        )
    };
    let text =
        pair("declare void @a() speculatable\ndeclare void @b() speculatable", [("", &body("a")), ("", &body("b"))]);
    assert!(POLICIES.iter().all(|&policy| !shared_code(&text, policy).contains("call void")));
}

#[test]
fn code_from_memset_may_not_become_a_call_of_it() {
    let text = pair("", [("", SQUARES); 2]).replace("@f1", "@memset");
    assert!(POLICIES.iter().all(|&policy| outlined(&text, policy).contains("\"no-builtin-memset\"")));
}

#[test]
fn an_intrinsic_keeps_an_alignment_that_is_below_its_default() {
    let body = |align| {
        format!(
            "{SQUARES}\ncall void @llvm.masked.store.v2i32.p0(<2 x i32> undef, ptr align {align} %p, <2 x i1> undef)"
        )
    };
    let result = outlined(&pair("", [("", &body(1)), ("", &body(4))]), Policy::Size);
    assert!(shared(&result).contains("mul"), "{result}");
    assert!(function(&result, "f0").contains("align 1") && function(&result, "f1").contains("align 4"), "{result}");
}

#[test]
fn a_function_that_takes_its_frames_address_keeps_its_frame() {
    let is_tail = |first: &str| {
        let body = format!("%frame = {first}\n{SQUARES}");
        let result = outlined(&pair("", [("", &body); 2]), Policy::Size);
        assert!(shared(&result).contains("mul"), "{result}");
        function(&result, "f0").contains("tail call")
    };
    assert_eq!([is_tail("freeze ptr %p"), is_tail("call ptr @llvm.frameaddress.p0(i32 0)")], [true, false]);
}

#[test]
fn no_float_is_returned_without_sse() {
    let body = |last| format!("{SQUARES}\nalloca i8\n%d = load double, ptr %p\n%e = fmul double %d, %d\n%x = {last}");
    let [first, second] = ["fptosi double %e to i32", "fneg double %e"].map(body);
    let returns =
        |attrs| shared_code(&pair("", [(attrs, &first), (attrs, &second)]), Policy::Size).contains("fastcc double");
    assert_eq!([returns(""), returns("\"target-features\"=\"+x87,-sse\"")], [true, false]);
}

#[test]
fn a_reference_of_webassembly_is_never_stored() {
    let body = |order| {
        format!(
            "{SQUARES}\nalloca i8\nfence seq_cst\n%r = call ptr addrspace(10) @get()\nfence {order}\n%s = freeze ptr addrspace(10) %r"
        )
    };
    let prelude = "target triple = \"wasm32\"\ndeclare ptr addrspace(10) @get()";
    let text = pair(prelude, [("", &body("acquire")), ("", &body("release"))]);
    assert!(POLICIES.iter().all(|&policy| !shared_code(&text, policy).contains("@get")));
}
