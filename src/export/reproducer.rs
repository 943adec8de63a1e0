//! A small module that shows one transformation, as a test that `lit` runs.

use anyhow::Context;
use memchr::memmem;

use super::commands::{joined, start};
use crate::ir::printable;
use crate::outline::Progress;
use crate::syntax::{Document, Global, GlobalKind};
use crate::trace::Trace;
use crate::transform::{self, DropReason, Transform};

/// The `RUN` line, the `END.` line and a gap. They come first, so a range's line numbers must allow for them.
const HEAD_LINES: usize = 3;

/// The functions concerned and what they need, with a `RUN` line and `CHECK` lines for the result that it has now.
pub fn reproducer(transform: &dyn Transform, progress: &Progress) -> anyhow::Result<Vec<u8>> {
    let module = cut_out(transform.input(), &transform.hosts());
    let transform = transform.on_slice(&module, progress)?;
    let command = transform.command_line().context("no one command does this")?;
    let applied = transform::run(&*transform, progress, &mut Trace::off())?;
    let body = &module.text()[HEAD_LINES * module.dialect.newline.as_str().len()..];
    // FileCheck would obey the checks in the module's own comments, and `lit` its `RUN` lines but for `END.`.
    let is_unused = |prefix: &String| memmem::find(body, prefix.as_bytes()).is_none();
    let prefix =
        ["CHECK".to_owned()].into_iter().chain((2..).map(|n| format!("RESULT{n}"))).find(is_unused).unwrap_or_default();
    let option = if prefix == "CHECK" { String::new() } else { format!(" --check-prefix={prefix}") };
    let arguments = joined(command.arguments).replace('%', "%%");
    let command = format!("{} %s {arguments}", start(command.program, |tool| tool.to_string()));
    // The output holds the checks too, as comments, and only whole lines cannot match those.
    let (run, checks) = match applied.dropped.first().map(|dropped| &dropped.reason) {
        None => (format!("{command} | FileCheck %s --match-full-lines"), checks(&applied.document, &prefix)),
        Some(DropReason::Refused { refusal, .. }) => {
            (format!("not {command} 2>&1 | FileCheck %s"), vec![check(&prefix, "", &refusal.to_string())])
        }
        // A fault of ours: the test fails until it is mended.
        Some(reason) => (format!("{command} 2>&1 | FileCheck %s"), vec![check(&prefix, "-NOT", &reason.to_string())]),
    };
    let newline = module.dialect.newline.as_str();
    let head = [&format!("; RUN: {run}{option}"), "; END.", "", ""].join(newline);
    let tail: String = checks.iter().flat_map(|check| [newline, check]).chain([newline]).collect();
    Ok([head.as_bytes(), body, tail.as_bytes()].concat())
}

/// A module of `functions`, printed afresh with one instruction to a line, below empty lines for the head.
fn cut_out(document: &Document, functions: &[Global]) -> Document {
    let mut printed = document.clone();
    for (&global, function) in functions.iter().filter_map(|global| Some((global, document.function(*global).ok()?))) {
        printed.set_function(global, function.clone());
    }
    let head = document.dialect.newline.as_str().repeat(HEAD_LINES);
    Document::open([head.as_bytes(), &printed.slice(functions)].concat())
}

/// Every line of the functions that have changed, or else of all.
fn checks(result: &Document, prefix: &str) -> Vec<String> {
    let mut functions: Vec<_> =
        result.edited().filter(|&global| result.kind(global) == GlobalKind::Definition).collect();
    if functions.is_empty() {
        functions.extend(result.definitions());
    }
    // Only the written text has the final numbers in each `blockaddress`.
    let written = Document::open(result.to_bytes());
    let mut checks = Vec::new();
    for global in functions.into_iter().filter_map(|global| written.namesake(result, global)) {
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

fn check(prefix: &str, kind: &str, text: &str) -> String {
    let literal = if text.contains("{{") || text.contains("[[") { "{LITERAL}" } else { "" };
    format!("{:<14} {text}", format!("; {prefix}{kind}{literal}:"))
}
