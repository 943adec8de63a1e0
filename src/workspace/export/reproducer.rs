//! A small module that shows one extraction or one group, as a test that `lit` runs.

use memchr::memmem;

use super::Task;
use super::commands::{extract_arguments, joined, outline_arguments};
use crate::extract::{Passing, Plan, Selection};
use crate::ir::printable;
use crate::outline::{Choices, Options, Progress, Survey};
use crate::syntax::{Document, Global, GlobalKind};
use crate::trace::Trace;

/// The `RUN` line, the `END.` line and a gap. They come first, so a range's line numbers must allow for them.
const HEAD_LINES: usize = 3;

/// What running the command gives.
enum Outcome {
    Rewritten(Document),
    /// An error with this message.
    Refused(String),
}

/// The functions concerned and what they need, with a `RUN` line and `CHECK` lines for the result that it has now.
pub fn reproducer(document: &Document, task: &Task, progress: &Progress) -> anyhow::Result<Vec<u8>> {
    let (module, (command, arguments), outcome) = match task {
        Task::Extract { function, selection, passing } => {
            let module = cut_out(document, &[*function]);
            let (arguments, outcome) = extract(&module, document, *function, selection, *passing);
            (module, ("extract", arguments), outcome)
        }
        Task::Outline { hosts, options, .. } => {
            let (module, options) =
                (cut_out(document, hosts), Options { choices: Choices::default(), ..options.clone() });
            let result = Survey::new(&module, &options, progress)?.outline(&mut Trace::off());
            let outcome = result.map_or_else(|mismatch| Outcome::Refused(mismatch.to_string()), Outcome::Rewritten);
            (module, ("outline", outline_arguments(&options)), outcome)
        }
    };
    let body = &module.text()[HEAD_LINES * module.dialect.newline.as_str().len()..];
    // FileCheck would obey the checks in the module's own comments, and `lit` its `RUN` lines but for `END.`.
    let is_unused = |prefix: &String| memmem::find(body, prefix.as_bytes()).is_none();
    let prefix =
        ["CHECK".to_owned()].into_iter().chain((2..).map(|n| format!("RESULT{n}"))).find(is_unused).unwrap_or_default();
    let option = if prefix == "CHECK" { String::new() } else { format!(" --check-prefix={prefix}") };
    let command = format!("irx-tui {command} %s {}", joined(arguments).replace('%', "%%"));
    // The output holds the checks too, as comments, and only whole lines cannot match those.
    let (run, checks) = match outcome {
        Outcome::Rewritten(result) => {
            (format!("{command} | FileCheck %s --match-full-lines"), checks(&result, &prefix))
        }
        Outcome::Refused(message) => (format!("not {command} 2>&1 | FileCheck %s"), vec![check(&prefix, "", &message)]),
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

/// Blocks and instructions have the same ids in both modules, since both were just parsed.
fn extract(
    module: &Document,
    original: &Document,
    global: Global,
    selection: &Selection,
    passing: Passing,
) -> (Vec<String>, Outcome) {
    let global = module.sliced(original, global);
    let outcome = match Plan::new(module, global, selection.clone(), passing) {
        Ok(plan) => {
            let mut result = module.clone();
            plan.apply(&mut result, &mut Trace::off());
            Outcome::Rewritten(result)
        }
        Err(refusal) => Outcome::Refused(refusal.to_string()),
    };
    (extract_arguments(module, global, selection, passing), outcome)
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
