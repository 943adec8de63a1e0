//! `irx-tui passes`.

use crate::common::irx;
use crate::logs::{TWINS, dump};

fn passes(log: impl AsRef<[u8]>, options: &[&str]) -> String {
    let output = irx(&[&["passes", "-"], options].concat(), log);
    String::from_utf8(if output.status.success() { output.stdout } else { output.stderr }).unwrap()
}

#[test]
fn one_pass_of_one_function_prints_as_a_diff() {
    let expected = "@row_of_board: 6 of 107 passes changed it\n\n\
                    InstCombinePass, line 403: 11 instructions (+0), valid\n";
    let printed = passes(TWINS, &["--function", "row_of_board", "--pass", "inst-combine"]);
    assert!(printed.starts_with(expected), "{printed}");
    assert!(printed.contains("-   %mul = mul nsw i32 %row, 8\n+   %mul = shl nsw i32 %row, 3\n"), "{printed}");
    assert!(!passes(TWINS, &["--pass", "instcombine"]).contains("row_of_table"));
}

#[test]
fn a_log_as_windows_saves_it_prints_the_same() {
    let (options, crlf) = (["--function", "row_of_board", "--all"], format!("\u{feff}{}", TWINS.replace('\n', "\r\n")));
    assert_eq!(passes(&crlf, &options), passes(TWINS, &options));
    assert_eq!(
        passes(Vec::from_iter(crlf.encode_utf16().flat_map(u16::to_le_bytes)), &options),
        passes(TWINS, &options)
    );
}

#[test]
fn json_names_the_first_pass_that_left_invalid_ir() {
    let log = dump("After A on f", "ret i32 %n") + &dump("After B on f", "ret i64 0");
    let report: serde_json::Value = serde_json::from_str(&passes(&log, &["--format", "json"])).unwrap();
    assert_eq!(
        report["functions"][0]["first_invalid"],
        serde_json::json!({"pass": "B", "line": 5, "includes": [], "follows_gap": false})
    );
    assert!(passes(&log, &[]).ends_with("@f: invalid after B\n"));
}

#[test]
fn two_functions_part_at_a_pass() {
    let printed = passes(TWINS, &["--function", "row_of_table", "--against", "row_of_board"]);
    let expected = "They no longer match after InstCombinePass, which changed only @row_of_board.\n\
                    They differ at the first instruction: `mul` is not `shl`.\n";
    assert!(printed.starts_with(expected), "{printed}");
}

#[test]
fn mistakes_are_named() {
    assert!(passes(TWINS, &["--function", "row_of_bord"]).contains("did you mean @row_of_board?"));
    assert!(passes(TWINS, &["--pass", "InstCombyne"]).contains("did you mean InstCombine?"));
    assert!(passes("define void @f() {\n  ret void\n}\n", &[]).contains("has no dump"));
}

#[test]
fn text_from_the_log_stays_text() {
    let log = dump("After \x1b[2JA on f", "ret i32 0") + &dump("After B on f", "\x1b[2J") + "LLVM ERROR: \x1b[2J\n";
    let output = irx(&["passes", "-", "--function", "f", "--color", "never"], &log);
    assert!(output.status.success() && ![output.stdout, output.stderr].concat().contains(&0x1b));
    assert!(!passes(&log, &["--function", "f", "--color", "always"]).contains("\x1b[2J"));
}
