//! What the header of a new function, and the settings of a module, may say.

use crate::{assert_result, edited, results};

const BEFORE: &str = r#"
target datalayout = "e-m:e-i64:64-S128"
target triple = "x86_64-unknown-linux-gnu"
$pair = comdat any
define linkonce_odr void @first() comdat($pair) { ret void }
define linkonce_odr void @second() comdat($pair) { ret void }
declare void @use(ptr)
define void @f(ptr %p) HOST {
  call void @use(ptr null)
  call void @use(ptr %p)
  call void @use(ptr null)
  ret void
}"#;

/// The results for a call that has moved into `@h`.
fn moved(host: &str, [convention, parameter, helper]: [&str; 3]) -> Vec<String> {
    let before = edited(BEFORE, &[("HOST", host)]);
    let call = format!("call {convention} void @h(ptr {parameter} %p)");
    let helper = format!(
        "\ndefine internal {convention} void @h(ptr {parameter} %p) {helper} {{\n call void @use(ptr %p)\n ret void\n}}"
    );
    results(&before, &(edited(&before, &[("call void @use(ptr %p)", &call)]) + &helper))
}

#[test]
fn a_new_function_is_placed_like_its_caller() {
    for (host, helper, wrong) in [
        (r#"section ".ram""#, r#"section ".ram""#, None),
        (r#"section ".ram""#, r#"section ".other""#, Some("section")),
        ("", r#"section ".other""#, Some("section")),
        ("", r#"cold section ".cold""#, None),
        (r#"section ".ram""#, "", None),
        (r#"noredzone section ".ram""#, "noredzone", Some("section")),
        (r#"noredzone section ".ram""#, r#"cold noredzone section ".cold""#, Some("section")),
        ("", r#"partition "other""#, Some("partition")),
        (r#"gc "erlang""#, r#"gc "erlang""#, None),
        (r#"gc "erlang""#, "", Some("garbage collector")),
        ("", r#"gc "erlang""#, Some("garbage collector")),
        ("", "prefix i32 1", Some("prefix or prologue")),
        ("", "!associated !{ptr @first}", Some("metadata")),
    ] {
        let expected =
            wrong.map_or("equivalent".into(), |it| format!("different: @h differs from its caller in its {it}"));
        assert_eq!(moved(host, ["", "", helper]), [format!("@f {expected}")], "{host} and {helper}");
    }
}

#[test]
fn a_new_function_is_called_in_a_plain_way() {
    assert_eq!(moved("", ["fastcc", "inreg", ""]), ["@f equivalent"]);
    assert_eq!(moved("", ["ghccc", "", ""]), ["@f different: @h differs from its caller in its calling convention"]);
    for attribute in ["sret(i32)", "byref(i32)", "nest", "swiftself"] {
        assert_eq!(moved("", ["", attribute, ""]), [format!("@f different: a parameter of @h gains `{attribute}`")]);
    }
}

#[test]
fn a_comdat_goes_as_a_whole() {
    let before = edited(BEFORE, &[("HOST", "")]);
    let without = |text: &str, name| {
        edited(text, &[(&format!("define linkonce_odr void @{name}() comdat($pair) {{ ret void }}"), "")])
    };
    assert_result(&before, &without(&before, "first"), "@first different: it is gone, but its comdat stays");
    assert_eq!(results(&before, &without(&without(&before, "first"), "second")), [""; 0]);
}

#[test]
fn a_new_global_may_not_act_on_its_own() {
    let before = edited(BEFORE, &[("HOST", "")]);
    assert_eq!(results(&before, &format!("{before}\ndefine internal void @new() {{ ret void }}")), [""; 0]);
    for global in [
        r#"define internal void @new() section ".init" { ret void }"#,
        r#"@new = internal global ptr @first "data-section"=".init_array""#,
        "@new = internal ifunc void (), ptr @resolve\ndefine internal ptr @resolve() { ret ptr null }",
    ] {
        assert_result(&before, &format!("{before}\n{global}"), "@new unknown");
    }
}

#[test]
fn both_modules_are_for_one_target() {
    let before = edited(BEFORE, &[("HOST", "")]);
    for (old, new, aspect) in
        [("linux-gnu", "windows-msvc", "target"), ("S128", "S32", "data layout"), ("m:e", "m:o", "data layout")]
    {
        assert_result(
            &before,
            &edited(&before, &[(old, new)]),
            &format!("module unknown: the modules differ in their {aspect}"),
        );
    }
    let upgraded = edited(&before, &[("unknown", "pc"), ("i64:64", "p270:32:32-i64:64-i128:128")]);
    assert_eq!(results(&before, &upgraded), [""; 0]);
}
