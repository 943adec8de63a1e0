//! What `opt` gets wrong is traced to its group and its phase, and can be sent upstream.

#![cfg(unix)]

mod common;

use std::fs;
use std::process::Command;

use irx_tui::internals::export::bug_report;
use irx_tui::internals::toolchain::{Audit, Cancel, Llvm};
use irx_tui::outline::{Costs, Fate, Hazard, Options, Progress};
use irx_tui::pair::Cause;
use irx_tui::syntax::Document;

fn case(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/cases/{name}.ll", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn audit(text: &str, costs: Costs) -> Audit {
    let (document, options) = (Document::open(text.into()), Options { costs, ..Options::default() });
    Llvm::default().audit(&document, &options, &Progress::default(), &Cancel::default()).unwrap()
}

/// The broken group, after a longer one that only we leave out, and a longer one that is right. So the broken function
/// has another number in LLVM's result than in ours.
fn among_other_groups() -> String {
    let function = |name: &str, operation: &str, width: u32, section: &str| {
        let step = |n: u32| format!("  %v{n} = {operation} i32 %v{}, 1\n  store i{} 0, ptr null\n", n - 1, n + width);
        let body: String = (1..40).map(step).collect();
        format!("define i32 @{name}(i32 %v0) {section} {{\n{body}  ret i32 %v39\n}}\n")
    };
    let others = [
        ("a", "sub", 0, "section \"a\""),
        ("b", "sub", 0, "section \"b\""),
        ("c", "lshr", 40, ""),
        ("d", "lshr", 40, ""),
    ];
    others.map(|(name, operation, width, section)| function(name, operation, width, section)).concat()
        + &case("constant-in-expression")
}

/// Whether the test passes under `lit`, with this script in the place of `opt` if there is one.
fn passes(test: &[u8], opt: Option<&str>) -> bool {
    let (folder, tools) =
        (tempfile::tempdir().unwrap(), common::llvm("FileCheck-22").unwrap().0.canonicalize().unwrap());
    let config = "import lit.formats\nconfig.name = 'bugs'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.ll']\n";
    fs::write(folder.path().join("lit.cfg"), config).unwrap();
    fs::write(folder.path().join("bug.ll"), test).unwrap();
    opt.into_iter().for_each(|body| common::script(&folder.path().join("opt"), body));
    let path =
        format!("{}:{}:{}", folder.path().display(), tools.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let done = Command::new("sh").args(["-c", "lit -a ."]).env("PATH", path).current_dir(&folder).output().unwrap();
    let said = String::from_utf8_lossy(&done.stdout);
    assert!(said.contains("PASS: bugs") || said.contains("FAIL: bugs"), "{done:?}");
    done.status.success()
}

/// An `opt` whose outliner is right, because it does nothing.
const MENDED: &str =
    "for word; do shift; [ \"$word\" = -passes=iroutliner ] || set -- \"$@\" \"$word\"; done; exec opt-22 \"$@\"";

#[test]
fn invalid_ir_is_blamed_on_its_group_and_phase() {
    let Some(_) = common::llvm("opt-22") else { return };
    let audit = audit(&among_other_groups(), Costs::Counted);
    let (fault, survey) = (&audit.faults[0], &audit.survey);
    assert_eq!((fault.cause, fault.hazard), (Cause::Invalid, Some(Hazard::NestedConstant)));
    let finding = &survey.findings()[fault.group.unwrap()];
    let hosts: Vec<_> = finding.with_fate(Fate::Outlined).map(|it| survey.whereabouts(it).function).collect();
    assert_eq!(hosts, ["scaled_width", "scaled_height"]);
    assert!(!fault.message.starts_with(&survey.outlined_as(finding).unwrap()), "{}", fault.message);
    assert!(audit.summary().contains("is invalid IR") && audit.summary().contains("(phase `arguments`)"));
}

#[test]
fn a_bug_report_fails_until_opt_is_mended() {
    let (Some(_), Some(_)) = (common::llvm("opt-22"), common::llvm("FileCheck-22")) else { return };
    let audit = audit(&among_other_groups(), Costs::Counted);
    let test = bug_report(&audit, &audit.faults[0], &Llvm::default(), &Cancel::default()).unwrap();
    let text = String::from_utf8_lossy(&test);
    assert!(text.starts_with("; RUN: opt -S -passes=iroutliner %s | opt ") && !text.contains("irx-tui"), "{text}");
    assert_eq!(text.matches("\ndefine ").count(), 2, "{text}");
    assert!(!passes(&test, None) && passes(&test, Some(MENDED)), "{text}");
}

#[test]
fn each_kind_of_fault_is_blamed_on_its_bug() {
    let (Some(_), Some(_)) = (common::llvm("opt-22"), common::llvm("FileCheck-22")) else { return };
    for (name, cause, hazard) in [
        ("immarg-class-mask", Cause::Invalid, Hazard::ImmediateOperand),
        ("constant-meets-exit-code", Cause::Behaviour, Hazard::LiftedExitCode),
        ("exit-phi-constant", Cause::Behaviour, Hazard::PhiConstant),
        ("metadata-operand", Cause::Behaviour, Hazard::MetadataOperand),
        ("outputs-on-one-exit", Cause::Behaviour, Hazard::SelectorNumbers),
        ("flags-nsw", Cause::Attribute, Hazard::PoisonFlags),
        ("function-nounwind", Cause::Attribute, Hazard::HostAttributes),
        ("function-target-features", Cause::Attribute, Hazard::HostClass),
        ("optnone-convergent", Cause::Legality, Hazard::PinnedCall),
        ("return-address", Cause::Legality, Hazard::Frame),
        ("call-variadic-type", Cause::Unmatched, Hazard::CallShape),
    ] {
        let audit = audit(&case(name), Costs::Ignored);
        let fault = &audit.faults[0];
        assert_eq!((fault.cause, fault.hazard), (cause, Some(hazard)), "{name}: {}", audit.summary());
        if cause <= Cause::Behaviour {
            let test = bug_report(&audit, fault, &Llvm::default(), &Cancel::default()).unwrap();
            assert!(!passes(&test, None) && passes(&test, Some(MENDED)), "{}", String::from_utf8_lossy(&test));
        }
    }
}

#[test]
fn a_right_result_is_not_blamed() {
    let Some(_) = common::llvm("opt-22") else { return };
    let audit = audit(&case("operand-order"), Costs::Ignored);
    assert_eq!(audit.summary(), "LLVM's outliner makes 1 function, and its result is proved right.");
}
