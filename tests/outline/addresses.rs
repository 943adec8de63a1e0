//! Field addresses, which shared code computes again.

use irx_tui::outline::Policy;

use crate::{assert_same_behaviour, function, outlined, shared};

/// Two functions that take the same fields' addresses in other orders and places, and then do the same with them.
fn module(second_offset: u32, after: &str) -> String {
    let code = "%x = load i32, ptr %a\n %y = load i32, ptr %b\n %s = mul i32 %x, %y\n store i32 %s, ptr %a";
    format!(
        "target triple = \"x86_64-unknown-linux-gnu\"
        @g = global [4 x i32] [i32 2, i32 3, i32 5, i32 7]
        define void @f(ptr %p) {{
          %a = getelementptr inbounds i8, ptr %p, i64 4\n %b = getelementptr inbounds i8, ptr %p, i64 8
          fence seq_cst\n {code}\n ret void\n}}
        define void @h(ptr %p) {{
          %b = getelementptr i8, ptr %p, i64 {second_offset}\n %a = getelementptr inbounds i8, ptr %p, i64 4
          store volatile i8 1, ptr %p\n {code}\n {after}\n ret void\n}}
        define i32 @main() {{
          call void @f(ptr @g)\n call void @h(ptr @g)
          %r = load i32, ptr getelementptr (i8, ptr @g, i64 4)\n ret i32 %r\n}}\n"
    )
}

#[test]
fn only_the_pointer_to_the_struct_is_passed() {
    for after in ["", "store volatile i32 1, ptr %b", "store volatile ptr %b, ptr %b"] {
        let (input, result) = (module(8, after), outlined(&module(8, after), Policy::Size));
        let code = shared(&result);
        assert!(code.contains("(ptr %0) ") && code.contains("mul i32"), "{result}");
        // One of the two had no `inbounds` there.
        assert!(
            code.contains("getelementptr i8, ptr %0, i64 8") && code.contains("inbounds i8, ptr %0, i64 4"),
            "{code}"
        );
        assert!(!function(&result, "f").contains("getelementptr"), "{result}");
        assert_same_behaviour(&input, &[result]);
    }
}

#[test]
fn other_offsets_do_not_match() {
    let (input, result) = (module(12, ""), outlined(&module(12, ""), Policy::Size));
    assert!(function(&result, "f").contains("i64 8") && function(&result, "h").contains("i64 12"), "{result}");
    assert_same_behaviour(&input, &[result]);
}
