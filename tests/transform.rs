//! The driver drops the parts of a transformation that are wrong, and only those.

use irx_tui::outline::{Cancelled, Costs, Options, Policy, Progress, Survey};
use irx_tui::syntax::{Document, Global};
use irx_tui::trace::{Phase, Trace};
use irx_tui::transform::{self, Applied, DropReason, Outline, Transform};

/// Three groups: two that `@a` and `@b` share, and one of `@c` and `@d`.
fn survey() -> Survey {
    let code = |operation: &str| {
        format!(
            "  %{operation}1 = {operation} i32 %x, %y\n  %{operation}2 = {operation} i32 %{operation}1, %y\n  call void @{operation}(i32 %{operation}2)\n"
        )
    };
    let function = |name: &str, operations: &[&str]| {
        let body: Vec<_> = operations.iter().map(|operation| code(operation)).collect();
        format!(
            "define void @{name}(i32 %x, i32 %y) {{\n{}  ret void\n}}\n",
            body.join("  call void asm \"\", \"\"()\n")
        )
    };
    let declarations = ["sub", "shl", "lshr"].map(|name| format!("declare void @{name}(i32)\n")).concat();
    let functions = [("a", &["sub", "shl"][..]), ("b", &["shl", "sub"]), ("c", &["lshr"]), ("d", &["lshr"])];
    let text = declarations + &functions.map(|(name, operations)| function(name, operations)).concat();
    let options = Options { policy: Policy::Llvm, costs: Costs::Ignored, ..Options::default() };
    let survey = Survey::new(&Document::open(text.into()), &options, &Progress::default()).unwrap();
    assert_eq!(survey.winners().len(), 3);
    survey
}

/// Outlines, but swaps the arguments in the calls that the `wrong` parts make.
struct Sabotage<'a> {
    outline: Outline<&'a Survey>,
    wrong: &'a [usize],
}

impl Transform for Sabotage<'_> {
    fn phases() -> Vec<Phase> {
        Outline::<Survey>::phases()
    }

    fn title(&self) -> String {
        self.outline.title()
    }

    fn input(&self) -> &Document {
        self.outline.input()
    }

    fn hosts_by_part(&self) -> Vec<Vec<Global>> {
        self.outline.hosts_by_part()
    }

    fn apply(&self, parts: &[usize], progress: &Progress, trace: &mut Trace) -> Result<Applied, Cancelled> {
        let mut applied = self.outline.apply(parts, progress, trace)?;
        let document = &mut applied.document;
        for (number, &part) in parts.iter().enumerate().filter(|(_, part)| self.wrong.contains(part)) {
            let (host, callee) =
                (self.hosts_by_part()[part][1], document.pool.name(&format!("outlined_ir_func_{number}")));
            let mut function = document.take_function(host);
            let call = function.all_insts().find(|&inst| function[inst].callee_name(&document.pool) == Some(callee));
            function.edit(call.unwrap(), |data| data.operands.swap(0, 1));
            document.set_function(host, function);
        }
        Ok(applied)
    }

    fn on_slice(&self, slice: &Document, progress: &Progress) -> Result<Box<dyn Transform>, Cancelled> {
        self.outline.on_slice(slice, progress)
    }
}

fn sabotage(survey: &Survey, wrong: &[usize], trace: &mut Trace) -> Applied {
    transform::run(&Sabotage { outline: Outline::winners(survey), wrong }, &Progress::default(), trace).unwrap()
}

#[test]
fn only_the_wrong_parts_are_dropped() {
    let survey = survey();
    for subset in 0..8 {
        let (wrong, right): (Vec<_>, Vec<_>) = (0..3).partition(|part| subset >> part & 1 == 1);
        let applied = sabotage(&survey, &wrong, &mut Trace::off());
        assert_eq!(applied.dropped.iter().map(|dropped| dropped.part).collect::<Vec<_>>(), wrong);
        assert!(applied.dropped.iter().all(|dropped| matches!(dropped.reason, DropReason::FailedCheck(_))));
        let expected = Outline::winners(&survey).apply(&right, &Progress::default(), &mut Trace::off()).unwrap();
        assert_eq!(applied.document.to_bytes(), expected.document.to_bytes());
    }
}

#[test]
fn the_trace_tells_of_the_result_or_else_of_the_fault() {
    let last_note = |wrong| {
        let mut trace = Trace::recording();
        sabotage(&survey(), wrong, &mut trace);
        let steps = trace.into_steps();
        assert_eq!(steps.iter().filter(|step| step.phase == Phase::CHECK).count(), 1);
        steps.last().unwrap().note.clone()
    };
    assert!(!last_note(&[0]).contains("will not be written"));
    assert!(last_note(&[0, 1, 2]).contains("will not be written"));
}

#[test]
fn a_dropped_group_does_not_count_as_outlined() {
    let mut survey = survey();
    let applied = sabotage(&survey, &[0], &mut Trace::off());
    survey.withdraw(&[0]);
    assert_eq!(survey.outline(&mut Trace::off()).unwrap().to_bytes(), applied.document.to_bytes());

    let report = serde_json::to_value(survey.report()).unwrap();
    let groups = report["groups"].as_array().unwrap();
    let functions: Vec<_> = groups.iter().filter_map(|group| group["function"].as_str()).collect();
    assert_eq!(functions, ["@outlined_ir_func_0", "@outlined_ir_func_1"]);
    let failed: Vec<_> = groups.iter().filter(|group| group["members"][0]["fate"] == "failed-check").collect();
    assert_eq!((failed.len(), &failed[0]["verdict"]), (1, &"refused".into()));

    let mut remarks = Vec::new();
    survey.write_remarks(&mut remarks).unwrap();
    assert_eq!(String::from_utf8(remarks).unwrap().matches("!Passed").count(), 2);
}
