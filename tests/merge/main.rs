//! Function merging, through the command line.

#[path = "../common/mod.rs"]
mod common;

mod behaviour;
mod command;
mod fates;
mod proofs;
mod random;

use common::{Printed, run};

const EXAMPLE: &str = include_str!("../../examples/merge.ll");

/// The module with at least one pair merged, which LLVM has verified.
#[track_caller]
fn merged(text: &str, flags: &[&str]) -> String {
    let Printed { out, notes } = run("merge", text, flags);
    assert!(out.contains("@merged_ir_func_"), "{notes}\n{text}");
    if let Some(opt) = common::llvm("opt-22") {
        opt.output(&["-passes=verify", "-disable-output"], &out);
    }
    out
}

/// The definition whose name starts like this.
#[track_caller]
fn function<'a>(module: &'a str, name: &str) -> &'a str {
    let is_named = |text: &&str| text.lines().next().is_some_and(|line| line.contains(&format!("@{name}")));
    let rest = module.split("\ndefine ").skip(1).find(is_named).unwrap_or_else(|| panic!("no @{name} in\n{module}"));
    &rest[..rest.find("\n}").unwrap()]
}

/// The example, with each of these parts replaced where it first stands.
fn example_with(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(EXAMPLE.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}
