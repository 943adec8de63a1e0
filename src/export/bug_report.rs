//! A small module that shows a fault of LLVM's outliner, as a test for LLVM's own suite.

use anyhow::{Context, bail};

use super::commands::joined;
use super::lit::{checks, cut_out, test_file, unused_prefix};
use crate::ir::printable;
use crate::outline::{Costs, Options, Progress};
use crate::pair::Cause;
use crate::syntax::{Document, Global};
use crate::toolchain::{Audit, Cancel, Llvm, RunError};
use crate::trace::LlvmError;
use crate::transform::{Blame, Outline, Transform, outliner_flags};

/// A test that needs only LLVM's tools, and fails for as long as `opt` has this fault of the `audit`.
///
/// It holds the fewest of the group's functions that still show the fault. `opt` is run on each try to see.
pub fn bug_report(audit: &Audit, fault: &Blame, llvm: &Llvm, cancel: &Cancel) -> anyhow::Result<Vec<u8>> {
    let (document, options) = (audit.survey.document(), audit.survey.options());
    let group = fault.group.context("the fault was not traced to a group, so there is nothing to cut out")?;
    // Fewer regions may not pay any more.
    let tries = |hosts: Vec<Global>| {
        let costs = [options.costs].into_iter().chain((options.costs == Costs::Counted).then_some(Costs::Ignored));
        costs.map(move |costs| (hosts.clone(), Options { costs, ..options.clone() }))
    };
    for (hosts, options) in subsets(&Outline::group(&*audit.survey, group).hosts()).flat_map(tries) {
        let module = cut_out(document, &hosts);
        let small = match llvm.audit(&module, &options, &Progress::default(), cancel) {
            // That is another fault than the one to report.
            Err(error) if matches!(error.downcast_ref(), Some(RunError::Failed { .. })) => continue,
            result => result?,
        };
        if let Some(same) = small.faults.iter().find(|it| (it.cause, it.hazard) == (fault.cause, fault.hazard)) {
            return Ok(test(&module, &small, same));
        }
    }
    bail!("the fault does not show in the group's functions alone; send the whole module")
}

/// The first function with each of the next few, since a shared function is made from its first region; then all.
fn subsets(hosts: &[Global]) -> impl Iterator<Item = Vec<Global>> {
    const MOST_PAIRS: usize = 8;
    let pairs = hosts.iter().skip(1).take(if hosts.len() > 2 { MOST_PAIRS } else { 0 });
    pairs.map(|&other| vec![hosts[0], other]).chain([hosts.into()])
}

fn test(module: &Document, audit: &Audit, fault: &Blame) -> Vec<u8> {
    let flags = ["-S", "-passes=iroutliner"].into_iter().chain(outliner_flags(audit.survey.options()));
    let mut notes = vec![format!("In the result, {}.", fault.message)];
    notes.extend(fault.hazard.map(|hazard| LlvmError::from(hazard).text));
    let (run, checks) = match fault.cause {
        // A parameter inside a constant gets past the verifier, but cannot be read again.
        Cause::Invalid => ("opt -passes=verify -disable-output".into(), Vec::new()),
        _ => {
            let (result, prefix) = (&audit.opt.document, unused_prefix("WRONG", module, &notes));
            notes.push("The checks at the end hold the wrong result, so this test fails until that changes.".into());
            let functions = result
                .definitions()
                .filter(|global| fault.functions.contains(global) || audit.opt.added.contains(global));
            (format!("not FileCheck %s --check-prefix={prefix} --match-full-lines"), checks(result, functions, &prefix))
        }
    };
    let notes: Vec<_> = notes.iter().map(|note| format!("; {}", printable(note.as_bytes()))).collect();
    test_file(&format!("opt {} %s | {run}", joined(flags)), &notes, module, &checks)
}
