//! What `merge` writes and says.

use crate::common::has_in_order;
use crate::{EXAMPLE, function, merged, run};

/// The example, with both functions local, and with `@main` doing this.
fn program(code: &str) -> String {
    EXAMPLE.replace("define i32", "define internal i32")
        + &format!("define void @main(ptr %t, ptr %n) minsize nounwind {{\n  {code}\n  ret void\n}}\n")
}

const CALLS: &str = "call i32 @enable(ptr %t, ptr %n)\n  call i32 @disable(ptr %n, ptr %t)";

#[test]
fn a_gap_gets_a_branch_and_a_constant_a_select() {
    let module = merged(EXAMPLE, &[]);
    let code = function(&module, "merged_ir_func_");
    has_in_order(code, &["i1 %is_first", "@lock", "br i1 %is_first", "or i32", "@flush", "phi i32", "store"]);
    has_in_order(code, &["select i1 %is_first, i32 1, i32 0", "@notify", "@unlock"]);
    assert_eq!(module.matches("call void @lock").count(), 1);
}

#[test]
fn a_function_that_others_can_name_stays_as_a_thunk() {
    let module = merged(EXAMPLE, &[]);
    has_in_order(function(&module, "enable"), &["tail call fastcc i32 @merged", "(ptr %table, ptr %name, i1 true)"]);
    has_in_order(function(&module, "disable"), &["tail call fastcc i32 @merged", "(ptr %table, ptr %name, i1 false)"]);
}

#[test]
fn a_local_function_goes_and_its_callers_pass_the_flag() {
    let module = merged(&program(CALLS), &[]);
    has_in_order(function(&module, "main"), &["(ptr %t, ptr %n, i1 true)", "(ptr %n, ptr %t, i1 false)"]);
    assert!(!module.contains("@enable") && !module.contains("@disable"), "{module}");
}

#[test]
fn a_function_whose_address_is_taken_stays() {
    for taker in ["@table = global ptr @enable\n", "@other = alias i32 (ptr, ptr), ptr @enable\n"] {
        let module = merged(&(program(CALLS) + taker), &[]);
        assert!(function(&module, "enable").contains("i1 true") && !module.contains("@disable"), "{module}");
    }
    let module = merged(&program(&format!("{CALLS}\n  call void @lock(ptr @disable)")), &[]);
    assert!(function(&module, "disable").contains("i1 false") && !module.contains("@enable"), "{module}");
}

#[test]
fn a_function_that_assembly_names_stays() {
    let inline = program(&format!("{CALLS}\n  call void asm sideeffect \"nop\\0Acall _enable\", \"\"()"));
    for text in [program(CALLS) + "module asm \"jmp enable\"\n", inline] {
        let module = merged(&text, &[]);
        assert!(function(&module, "enable").contains("i1 true") && !module.contains("@disable"), "{module}");
    }
}

#[test]
fn many_calls_keep_the_thunk() {
    let module = merged(&program(&[CALLS; 20].join("\n  ")), &[]);
    assert_eq!(function(&module, "main").matches("call i32 @enable(").count(), 20);
}

#[test]
fn the_trace_tells_each_phase() {
    let printed = run("merge", &program(CALLS), &["--trace"]);
    has_in_order(
        &(printed.notes + &printed.out),
        &["in common", "takes a flag", "keeps its name", "no thunk is needed"],
    );
}

#[test]
fn the_report_has_the_pair_and_its_estimate() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.json");
    run("merge", &program(CALLS), &["--report", path.to_str().unwrap()]);
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let pair = &report["pairs"][0];
    assert_eq!((&report["version"], &pair["fate"]), (&1.into(), &"merged".into()));
    assert_eq!(pair["removed"], serde_json::json!(["enable", "disable"]));
    assert_eq!(pair["unmatched"], serde_json::json!([1, 2]));
    let lines = pair["cost"]["items"].as_array().unwrap().iter().map(|item| item["gain"].as_i64().unwrap());
    assert_eq!(Some(lines.sum()), pair["gain"].as_i64());
}

#[test]
fn a_file_with_crlf_and_a_bom_gives_the_same() {
    let saved = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
    assert_eq!(run("merge", &saved, &[]).out.replace(['\r', '\u{feff}'], ""), merged(EXAMPLE, &[]));
}
