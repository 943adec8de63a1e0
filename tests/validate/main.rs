//! Validation of two files: right results are proved, and damaged ones never are.

#[path = "../common/mod.rs"]
mod common;

mod command;
mod damage;
mod headers;
mod pairs;
mod passes;
mod rules;
mod symbols;

use irx_tui::pair::{Pair, validate};
use irx_tui::syntax::Document;

/// A line for each result: `@f equivalent`, or `@f different: what differs`.
fn results(before: &str, after: &str) -> Vec<String> {
    let pair = Pair::new(Document::open(before.into()), Document::open(after.into()));
    let lines = validate(&pair).into_iter().map(|validated| {
        let name =
            validated.before.map(|it| pair.before().name(it)).or(validated.after.map(|it| pair.after().name(it)));
        let name = name.map_or("module".into(), |name| pair.before().name_text("@", name));
        let how = validated.outcome.discrepancy().map(|found| format!(": {found}")).unwrap_or_default();
        format!("{name} {}{how}", validated.outcome.name())
    });
    lines.collect()
}

/// `text` with each of these parts, which must be there exactly once, replaced.
fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text.replace(old, new)
    })
}

/// Asserts that there is one result, which starts like this.
#[track_caller]
fn assert_result(before: &str, after: &str, expected: &str) {
    let found = results(before, after);
    assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}, and not {expected}\n{after}");
}
