//! Functions that were merged, and what lies outside the bodies: variables, types and metadata.

use crate::{assert_result, edited, results};

const TWINS: &str = "
@table = constant ptr @two
define internal i32 @one(i32 %x) unnamed_addr {
  %y = call i32 @one(i32 %x)
  %z = add i32 %y, 1
  ret i32 %z
}
define internal i32 @two(i32 %x) unnamed_addr {
  %v = call i32 @two(i32 %x)
  %w = add i32 %v, 1
  ret i32 %w
}
define i32 @f(i32 %x) {
  %r = call i32 @two(i32 %x)
  ret i32 %r
}";

/// `text` without `@two`, whose users use `@one`.
fn merged(text: &str) -> String {
    let (start, end) = (text.find("define internal i32 @two").unwrap(), text.find("define i32 @f").unwrap());
    [&text[..start], &text[end..]].concat().replace("@two", "@one")
}

#[test]
fn a_merged_function_has_a_result_of_its_own() {
    assert_eq!(results(TWINS, &merged(TWINS)), ["@f equivalent", "@two equivalent"]);
    let unequal = edited(TWINS, &[("%v, 1", "%v, 2")]);
    assert_eq!(
        results(&unequal, &merged(&unequal)),
        ["@f equivalent", "@two different: this `add` gets 1 where it got 2"]
    );
}

#[test]
fn a_caller_is_to_blame_if_its_old_callee_stays() {
    let unequal = edited(TWINS, &[("%v, 1", "%v, 2")]);
    let after = edited(&unequal, &[("%r = call i32 @two", "%r = call i32 @one")]);
    assert_result(&unequal, &after, "@f different: this `call` gets @one where it got @two");
}

#[test]
fn an_address_that_matters_is_not_merged() {
    let before = edited(TWINS, &[("@two(i32 %x) unnamed_addr", "@two(i32 %x)")]);
    assert_eq!(results(&before, &merged(&before))[0], "@table different: the variable starts with another value");
}

#[test]
fn a_thunk_stands_for_the_body_unless_that_sees_its_frame() {
    for (callee, expected) in [("@plain", "@g equivalent"), ("@llvm.returnaddress", "@g different")] {
        let function = |name, call| format!("define ptr {name}(i32 noundef %x) {{\n %r = {call}\n ret ptr %r\n}}\n");
        let body = format!("call ptr {callee}(i32 0)");
        let first = format!("declare ptr {callee}(i32)\n{}", function("@f", &body));
        let thunk = "tail call ptr @f(i32 noundef %x)".to_owned();
        let found = results(&(first.clone() + &function("@g", &body)), &(first + &function("@g", &thunk)));
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

const DATA: &str = r#"
%pair = type { i32, i64 }
@.str = private unnamed_addr constant [2 x i8] c"a\00"
@count = global i32 1
declare void @see(ptr, ptr)
define void @f(ptr %p) {
  %second = getelementptr %pair, ptr %p, i64 0, i32 1
  call void @see(ptr @.str, ptr %second), !alias.scope !3
  call void @see(ptr null, ptr null), !noalias !4
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
"#;

#[test]
fn names_mean_what_each_module_says() {
    assert_eq!(results(DATA, &DATA.replace("%pair", "%two").replace("@.str", "@.str.7")), [""; 0]);
    for (old, new, expected) in [
        ("{ i32, i64 }", "{ [4 x i32], i64 }", "@f different: this `getelementptr` adds 16 where it added 4"),
        ("%pair, ptr %p, i64 0, i32 1", "i8, ptr %p, i64 4", "@f equivalent"),
        ("c\"a\\00\"", "c\"b\\00\"", "@f different: this `call` gets another value in place of @.str"),
        ("!4 = !{!2}", "!4 = !{!1}", "@f different: this `call` gains or changes its `!noalias`"),
        ("global i32 1", "global i32 2", "@count different: the variable starts with another value"),
        ("@count = global i32 1", "", "@count different: it is gone, but other modules or the linker may use it"),
        ("@see(ptr, ptr)", "@see(ptr, ptr) memory(none)", "@see different: the function gains `memory(none)`"),
    ] {
        assert_result(DATA, &edited(DATA, &[(old, new)]), expected);
    }
}

#[test]
fn a_local_type_may_take_the_alias_tag_of_another_everywhere() {
    let module = |prefix: &str, [first, second]: [&str; 2]| {
        let function = |name, ty: &str| {
            let tag = format!("!{{!{{!\"{prefix}{ty}\", !1, i64 0}}, !1, i64 0}}");
            format!("define void @{name}(ptr %p) {{\n store i32 1, ptr %p, !tbaa {tag}\n ret void\n}}\n")
        };
        function("f", first) + &function("g", second) + "!0 = !{!\"root\"}\n!1 = !{!\"int\", !0, i64 0}"
    };
    let outcomes = |prefix, types| {
        let found = results(&module(prefix, ["A", "A"]), &module(prefix, types));
        Vec::from_iter(found.iter().map(|line| line.split(':').next().unwrap().to_owned()))
    };
    assert_eq!(outcomes("_ZTSZ", ["B", "B"]), ["@f equivalent", "@g equivalent"]);
    assert_eq!(outcomes("_ZTSZ", ["B", "A"]), ["@f different"]);
    assert_eq!(outcomes("_ZTSZ", ["B", "C"]), ["@f different", "@g different"]);
    assert_eq!(outcomes("_ZTS", ["B", "B"]), ["@f different", "@g different"]);
}

#[test]
fn the_alignments_that_llvm_fills_in_are_no_change() {
    let module = |[word, long]: [&str; 2]| {
        format!(
            "define void @f(ptr %p) {{\n %a = alloca i32{word}\n %x = load i32, ptr %p{word}\n store i32 %x, ptr %a{word}
             atomicrmw add ptr %p, i64 1 seq_cst{long}\n cmpxchg ptr %p, i64 0, i64 1 monotonic monotonic{long}\n ret void\n}}"
        )
    };
    assert_eq!(results(&module(["", ""]), &module([", align 4", ", align 8"])), [""; 0]);
    assert_result(&module(["", ""]), &module([", align 4", ", align 16"]), "@f different");
}

#[test]
fn a_block_address_goes_by_the_block() {
    let module = |table: [&str; 2], [a, b]: [&str; 2]| {
        format!(
            "@table = constant [2 x ptr] [ptr blockaddress(@f, %{}), ptr blockaddress(@f, %{})]
             define i32 @f(ptr %p) {{\n indirectbr ptr %p, [label %{a}, label %{b}]\n{a}:\n ret i32 1\n{b}:\n ret i32 2\n}}",
            table[0], table[1]
        )
    };
    let before = module(["a", "b"], ["a", "b"]);
    assert_eq!(results(&before, &module(["1", "2"], ["1", "2"])), [""; 0]);
    assert_result(&before, &module(["a", "b"], ["b", "a"]), "@table different");
}
