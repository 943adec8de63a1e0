//! The pieces of a test for `lit`: a small module, a `RUN` line, and checks for FileCheck.

use memchr::memmem;

use crate::ir::printable;
use crate::syntax::{Document, Global};

/// The `RUN` line, the `END.` line and a gap. They come first, so a range's line numbers must allow for them.
const HEAD_LINES: usize = 3;

/// A module of `functions`, printed afresh with one instruction to a line, below empty lines for the head.
pub(super) fn cut_out(document: &Document, functions: &[Global]) -> Document {
    let mut printed = document.clone();
    for (&global, function) in functions.iter().filter_map(|global| Some((global, document.function(*global).ok()?))) {
        printed.set_function(global, function.clone());
    }
    let head = document.dialect.newline.as_str().repeat(HEAD_LINES);
    Document::open([head.as_bytes(), &printed.slice(functions)].concat())
}

/// The test of a module that was [cut out](cut_out). `notes` are comments, which move the module's lines down.
pub(super) fn test_file(run: &str, notes: &[String], module: &Document, checks: &[String]) -> Vec<u8> {
    let newline = module.dialect.newline.as_str();
    let lines = |lines: &[String]| lines.iter().flat_map(|line| [line, newline]).collect::<String>();
    // `lit` would obey the `RUN` lines in the module's own comments but for `END.`.
    let head = lines(&[format!("; RUN: {run}"), "; END.".into()]) + &lines(notes) + newline;
    let tail = if checks.is_empty() { String::new() } else { newline.to_owned() + &lines(checks) };
    [head.as_bytes(), &module.text()[HEAD_LINES * newline.len()..], tail.as_bytes()].concat()
}

/// `wanted`, or another prefix if the module or the notes have that word, since FileCheck would obey it there.
pub(super) fn unused_prefix(wanted: &str, module: &Document, notes: &[String]) -> String {
    let texts = || notes.iter().map(String::as_bytes).chain([module.text()]);
    let is_unused = |prefix: &String| texts().all(|text| memmem::find(text, prefix.as_bytes()).is_none());
    [wanted.to_owned()].into_iter().chain((2..).map(|n| format!("RESULT{n}"))).find(is_unused).unwrap_or_default()
}

/// A check for every line of these functions of `written`, which has no edits.
pub(super) fn checks(written: &Document, functions: impl Iterator<Item = Global>, prefix: &str) -> Vec<String> {
    let mut checks = Vec::new();
    for global in functions {
        let mut kind = "-LABEL";
        for line in written.printed(global).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end) {
            let text = printable(line);
            let is_checked = !line.is_empty() && !line.trim_ascii_start().starts_with(b";") && text.as_bytes() == line;
            if is_checked {
                checks.push(check(prefix, kind, &text));
            }
            kind = if is_checked { "-NEXT" } else { "" };
        }
    }
    checks
}

pub(super) fn check(prefix: &str, kind: &str, text: &str) -> String {
    let literal = if text.contains("{{") || text.contains("[[") { "{LITERAL}" } else { "" };
    format!("{:<14} {text}", format!("; {prefix}{kind}{literal}:"))
}
