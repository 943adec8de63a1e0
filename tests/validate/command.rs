//! `irx-tui validate`.

use serde_json::{Value, json};

use crate::common::irx;

const BEFORE: &str = "define i32 @\"f\\1B\"(i32 %x) {\n  %y = add nsw i32 %x, 1\n  ret i32 %y\n}\n";

/// The exit status and both streams, with `after` on standard input.
fn run(after: &str, options: &[&str]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let before = folder.path().join("before.ll");
    std::fs::write(&before, BEFORE).unwrap();
    let done = irx(&[&["validate", before.to_str().unwrap(), "-"], options].concat(), after);
    let text = |bytes| String::from_utf8(bytes).unwrap().replace(before.to_str().unwrap(), "before.ll");
    (done.status.code().unwrap(), text(done.stdout), text(done.stderr))
}

#[test]
fn the_exit_status_follows_the_gravest_result() {
    let status = |old, new| run(&BEFORE.replace(old, new), &[]).0;
    assert_eq!(run(BEFORE, &[]), (0, "no function has changed\n".into(), String::new()));
    assert_eq!(
        [status("nsw ", ""), status(", 1", ", 2"), status("add", "mul"), status("%x, 1", "%y, 1")],
        [0, 1, 3, 1]
    );
}

#[test]
fn the_text_points_to_both_instructions() {
    let expected = "\
different  @f\\1B
  this `add` gets 2 where it got 1
    before.ll:2: %y = add nsw i32 %x, 1
    <stdin>:3: %y = add nsw i32 %x, 2
0 equivalent, 1 different, 0 unknown
";
    assert_eq!(run(&format!("\n{}", BEFORE.replace(", 1", ", 2")), &[]).1, expected);
}

#[test]
fn json_has_the_cause_and_the_places() {
    let report: Value = serde_json::from_str(&run(&BEFORE.replace("nsw", "nuw"), &["--format", "json"]).1).unwrap();
    let place = |file, flag| json!({"file": file, "line": 2, "function": "f\\1B", "text": format!("%y = add {flag} i32 %x, 1")});
    let function = json!({
        "name": "f\\1B", "kind": "function", "result": "different", "cause": "attribute",
        "message": "this `add` gains `nuw`", "before": place("before.ll", "nsw"), "after": place("<stdin>", "nuw"),
    });
    assert_eq!(report, json!({"version": 1, "functions": [function]}));
}

#[test]
fn a_fault_outside_the_functions_is_an_error_with_its_place() {
    let (status, out, errors) = run("@x = global i32\n", &[]);
    assert!(status == 1 && out.is_empty() && errors.contains("<stdin>:1:"), "{errors}");
}
