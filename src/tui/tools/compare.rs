//! Our result beside `opt`'s.

use similar::{Algorithm, DiffTag};

use crate::ir::{CastOp, Function, Op};
use crate::syntax::{Detail, Document, Global, GlobalKind, Numbering, Printer};
use crate::toolchain::{BothResults, OptRun};
use crate::trace::counted;
use crate::tui::context::Context;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::Report;
use crate::tui::look::{Rich, Role};
use crate::tui::subject::Subject;

/// How many equal lines are kept on each side of a difference, if there are many lines.
const CONTEXT: usize = 4;
const MANY_LINES: usize = 150;
const MOST_FAULTS: usize = 10;

pub fn compare_with_opt(cx: &mut Context, subject: Subject) {
    let llvm = cx.config.llvm.clone();
    let work = move |control: &Control| {
        let BothResults { ours, theirs, hosts, summary } = llvm.compare(&*subject.transform, &control.cancel)?;
        Ok(report(&ours, &theirs, &hosts, &summary))
    };
    cx.spawn(Lane::TOOL, "comparing with opt", work, Context::open);
}

fn report(ours: &Document, theirs: &OptRun, hosts: &[Global], outcome: &str) -> Report {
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
