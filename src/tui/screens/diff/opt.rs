//! The comparison of our result with `opt`'s.

use super::comparison::Comparison;
use super::view::Diff;
use crate::pair::Sides;
use crate::pair::diff::{Difference, Row};
use crate::syntax::{Detail, Diagnostic, Document};
use crate::toolchain::BothResults;
use crate::tui::context::Context;
use crate::tui::jobs::{Control, Lane};
use crate::tui::look::{Rich, Role};
use crate::tui::subject::Subject;
use crate::wording::counted;
use crate::workspace::opt_pair;

const MOST_FAULTS: usize = 3;

/// Has `opt` do what we would, and shows both results.
pub fn compare_with_opt(cx: &mut Context, subject: Subject) {
    let llvm = cx.config.llvm.clone();
    let work = move |control: &Control| Ok(comparison(&llvm.compare(&*subject.transform, &control.cancel)?));
    cx.spawn_for(Lane::TOOL, "comparing with opt", work, Diff::open_on_top);
}

fn comparison(results: &BothResults) -> Comparison {
    let ((pair, shown), theirs) = (opt_pair(results), &results.theirs);
    let mut comparison = Comparison::new(pair, Sides { before: "irx-tui".into(), after: "opt".into() }, shown);
    let hunks = |difference: &Difference| difference.hunks(&comparison.pair, Detail::Plain, 0);
    let changes: Vec<_> = comparison.differences.iter().flat_map(hunks).flatten().collect();
    let verdict = if !changes.iter().all(Row::differs_only_in_details) {
        Rich::new(Role::Warning, "The results differ. ")
    } else if theirs.added.is_empty() {
        Rich::default()
    } else if changes.is_empty() {
        Rich::new(Role::Good, "The results are the same. ")
    } else {
        Rich::new(Role::Good, "The results are the same, attributes and metadata aside. ")
    };
    let heading = [verdict.text(&results.summary), Rich::default().dim(format!("$ {}", theirs.command))];
    (comparison.heading, comparison.is_validated) =
        (heading.into_iter().chain(faults(&theirs.document, &theirs.faults)).collect(), false);
    comparison
}

/// The lines of a heading that say what the verifier finds wrong with LLVM's result.
pub fn faults(document: &Document, faults: &[Diagnostic]) -> impl Iterator<Item = Rich> {
    let count = Rich::new(Role::Error, format!("LLVM's result is broken, with {}:", counted(faults.len(), "error")));
    let first = faults.iter().take(MOST_FAULTS).map(|fault| {
        let owner = document.global_at(fault.span.start).map(|global| document.name_text("@", document.name(global)));
        Rich::default().dim(format!("  {}  ", owner.unwrap_or_default())).text(&fault.message)
    });
    (!faults.is_empty()).then_some(count).into_iter().chain(first)
}
