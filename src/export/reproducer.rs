//! A small module that shows one transformation, as a test that `lit` runs.

use anyhow::Context;

use super::commands::{joined, start};
use super::lit::{check, checks, cut_out, test_file, unused_prefix};
use crate::outline::Progress;
use crate::syntax::{Document, GlobalKind};
use crate::trace::Trace;
use crate::transform::{self, DropReason, Transform};

/// The functions concerned and what they need, with a `RUN` line and `CHECK` lines for the result that it has now.
pub fn reproducer(transform: &dyn Transform, progress: &Progress) -> anyhow::Result<Vec<u8>> {
    let module = cut_out(transform.input(), &transform.hosts());
    let transform = transform.on_slice(&module, progress)?;
    let command = transform.command_line().context("no one command does this")?;
    let applied = transform::run(&*transform, progress, &mut Trace::off())?;
    let prefix = unused_prefix("CHECK", &module, &[]);
    let option = if prefix == "CHECK" { String::new() } else { format!(" --check-prefix={prefix}") };
    let arguments = joined(command.arguments).replace('%', "%%");
    let command = format!("{} %s {arguments}", start(command.program, |tool| tool.to_string()));
    // The output holds the checks too, as comments, and only whole lines cannot match those.
    let (run, checks) = match applied.dropped.first().map(|dropped| &dropped.reason) {
        None => (format!("{command} | FileCheck %s --match-full-lines"), result_checks(&applied.document, &prefix)),
        Some(DropReason::Refused { refusal, .. }) => {
            (format!("not {command} 2>&1 | FileCheck %s"), vec![check(&prefix, "", &refusal.to_string())])
        }
        // A fault of ours: the test fails until it is mended.
        Some(reason) => (format!("{command} 2>&1 | FileCheck %s"), vec![check(&prefix, "-NOT", &reason.to_string())]),
    };
    Ok(test_file(&(run + &option), &[], &module, &checks))
}

/// Every line of the functions that have changed, or else of all.
fn result_checks(result: &Document, prefix: &str) -> Vec<String> {
    let mut functions: Vec<_> =
        result.edited().filter(|&global| result.kind(global) == GlobalKind::Definition).collect();
    if functions.is_empty() {
        functions.extend(result.definitions());
    }
    // Only the written text has the final numbers in each `blockaddress`.
    let written = Document::open(result.to_bytes());
    checks(&written, functions.into_iter().filter_map(|global| written.namesake(result, global)), prefix)
}
