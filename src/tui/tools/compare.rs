//! Our result beside `opt`'s.

use anyhow::{Result, bail};
use similar::{Algorithm, DiffTag};

use crate::extract::{Plan, Selection};
use crate::ir::{CastOp, Function, Op};
use crate::syntax::{Detail, Document, Global, GlobalKind, Numbering, Printer};
use crate::toolchain::{Comparison, Llvm};
use crate::trace::{Trace, counted};
use crate::tui::context::Context;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::Report;
use crate::tui::look::{Rich, Role};
use crate::tui::subject::{Group, Subject};
use crate::workspace::MarkedRegion;

/// How many equal lines are kept on each side of a difference, if there are many lines.
const CONTEXT: usize = 4;
const MANY_LINES: usize = 150;
const MOST_FAULTS: usize = 10;

pub fn compare_with_opt(cx: &mut Context, subject: Subject) {
    let llvm = cx.config.llvm.clone();
    let pass = if matches!(subject, Subject::Region(_)) { "extract-blocks" } else { "iroutliner" };
    let work = move |control: &Control| match subject {
        Subject::Region(region) => compare_region(&llvm, &region, control),
        Subject::Group(group) => compare_group(&llvm, &group, control),
    };
    cx.spawn(Lane::TOOL, format!("opt -passes={pass}"), work, Context::open);
}

fn compare_region(llvm: &Llvm, region: &MarkedRegion, control: &Control) -> Result<Report> {
    let Selection::Blocks(blocks) = region.ordered_selection() else {
        bail!("opt extracts only whole blocks; mark blocks in place of a range")
    };
    let (document, global) = (&region.sheet.document, region.sheet.global);
    let theirs = llvm.compare_extraction(document, global, &blocks, region.passing, &control.cancel)?;
    // We start again from what opt was given, where the blocks have the same ids and may have gained names.
    let mut ours = theirs.input.clone();
    let parent = ours.sliced(document, global);
    let plan = Plan::new(&ours, parent, Selection::Blocks(blocks), region.passing);
    let outcome = match &plan {
        Ok(plan) => {
            plan.apply(&mut ours, &mut Trace::off());
            if theirs.added.is_empty() {
                "We extract the region. LLVM refuses, and does not say why.".into()
            } else {
                String::new()
            }
        }
        Err(refusal) => {
            let theirs = if theirs.added.is_empty() { "LLVM refuses too." } else { "LLVM extracts it." };
            format!("We refuse: {refusal}. {theirs} {}", refusal.reason.llvm_errs().unwrap_or_default())
        }
    };
    Ok(report(&llvm.respell(&ours, &control.cancel)?, &theirs, &[parent], &outcome))
}

fn compare_group(llvm: &Llvm, group: &Group, control: &Control) -> Result<Report> {
    let survey = &group.survey;
    let theirs = llvm.compare_outlining(survey.document(), survey.options(), &control.cancel)?;
    let outcome = format!(
        "In the whole module, the {} policy makes {} and LLVM makes {}. Below are the functions of this group.",
        survey.options().policy,
        counted(survey.winners().len(), "function"),
        theirs.added.len(),
    );
    let ours = llvm.respell(&survey.outline(&mut Trace::off())?, &control.cancel)?;
    Ok(report(&ours, &theirs, &group.hosts(), &outcome))
}

fn report(ours: &Document, theirs: &Comparison, hosts: &[Global], outcome: &str) -> Report {
    let mut report = Report::new("Compared with opt");
    let [left, right] = [ours, &theirs.document].map(|result| lines(result, &theirs.input, hosts));
    let verdict = match left == right {
        true if theirs.added.is_empty() => Rich::default(),
        true => Rich::new(Role::Good, "The results are the same, attributes and metadata aside. "),
        false => Rich::new(Role::Warning, "The results differ. "),
    };
    report.say(verdict.text(outcome));
    report.say(Rich::default().dim(format!("$ {}", theirs.command)));
    if !theirs.faults.is_empty() {
        report.gap();
        report.say(Rich::new(
            Role::Error,
            format!("LLVM's result is broken, with {}:", counted(theirs.faults.len(), "error")),
        ));
    }
    for fault in theirs.faults.iter().take(MOST_FAULTS) {
        let document = &theirs.document;
        let owner = document.global_at(fault.span.start).map(|global| document.name_text("@", document.name(global)));
        report.item(Rich::default().dim(format!("  {}  ", owner.unwrap_or_default())), &fault.message);
    }
    report.gap();
    report.columns(vec![Rich::new(Role::Strong, "irx-tui"), Rich::new(Role::Strong, "opt")], None);
    side_by_side(&mut report, &left, &right);
    report
}

/// What the hosts of `input` have become in `document`, and the new functions that they call.
fn lines(document: &Document, input: &Document, hosts: &[Global]) -> Vec<String> {
    let is_new = |global| document.kind(global) == GlobalKind::Definition && input.namesake(document, global).is_none();
    let mut functions: Vec<_> = hosts.iter().filter_map(|&host| document.namesake(input, host)).collect();
    let (mut lines, mut next) = (Vec::new(), 0);
    while let Some(&global) = functions.get(next) {
        next += 1;
        let Ok(function) = document.function(global) else {
            lines.extend(String::from_utf8_lossy(document.printed(global)).lines().map(String::from));
            continue;
        };
        let function = &without_idle_casts(function);
        let printer = Printer::new(document, function, Numbering::Compact).with_detail(Detail::Plain);
        lines.push(printer.header());
        for block in function.blocks() {
            lines.push(format!("{}:", printer.label(block)));
            for inst in function.insts(block) {
                lines.extend(format!("  {}", printer.inst(inst)).lines().map(String::from));
                let callee = function[inst].callee_name(&document.pool).and_then(|name| document.lookup(name));
                let callee = callee.filter(|&callee| is_new(callee) && !functions.contains(&callee));
                functions.extend(callee);
            }
        }
        lines.extend(["}".into(), String::new()]);
    }
    lines
}

/// Casts between typed pointers do nothing once a later `opt` has read them, and it makes none of its own.
fn without_idle_casts(original: &Function) -> Function {
    let mut function = original.clone();
    for inst in original.all_insts().filter(|&inst| original[inst].op == Op::Cast(CastOp::BitCast)) {
        let source = function[inst].operands[0];
        if function.type_of(source) == function[inst].ty && source != inst.into() {
            function.replace_uses(inst, source, |_, _| true);
            function.remove(inst);
        }
    }
    function
}

fn side_by_side(report: &mut Report, left: &[String], right: &[String]) {
    for change in similar::capture_diff_slices(Algorithm::Patience, left, right) {
        let (tag, ours, theirs) = change.as_tag_tuple();
        let (count, is_equal) = (ours.len().max(theirs.len()), tag == DiffTag::Equal);
        let hidden = if is_equal && left.len() > MANY_LINES && count > 3 * CONTEXT {
            CONTEXT..count.saturating_sub(CONTEXT)
        } else {
            0..0
        };
        for row in 0..count {
            if !hidden.contains(&row) {
                let sign = Rich::new(Role::Warning, if is_equal { "  " } else { "! " });
                let cell = |lines: &[String]| lines.get(row).map(|line| sign.clone().code(line)).unwrap_or_default();
                let cells = vec![cell(&left[ours.clone()]), cell(&right[theirs.clone()])];
                report.columns(cells, (!is_equal).then_some(Role::ChangedLine));
            } else if row == hidden.start {
                report.say(Rich::default().dim(format!("  ({})", counted(hidden.len(), "equal line"))));
            }
        }
    }
}
