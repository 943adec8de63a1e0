//! The hard inputs: each puts one kind of fault at risk.

use irx_tui::internals::outline::phases;
use irx_tui::outline::{Finding, Hazard, Policy, Progress};
use irx_tui::trace::Trace;

use crate::{POLICIES, assert_same_behaviour, common, function, outlined, shared, survey};

fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/cases/{name}.ll", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn each_keeps_its_behaviour_under_each_policy() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let inputs: Vec<_> = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let mut changed = 0;
    for input in &inputs {
        let results = POLICIES.map(|policy| outlined(input, policy));
        changed += results.iter().filter(|&result| result != input).count();
        assert_same_behaviour(input, &results);
    }
    assert!(changed > inputs.len() * 3 / 2, "only {changed} results differ from their inputs");
}

#[test]
fn what_llvm_gets_wrong_is_told_with_its_phase() {
    for (name, hazard) in [
        ("call-variadic-type", Hazard::CallShape),
        ("constant-in-expression", Hazard::NestedConstant),
        ("constant-meets-exit-code", Hazard::LiftedExitCode),
        ("exit-phi-constant", Hazard::PhiConstant),
        ("flags-fast-math", Hazard::PoisonFlags),
        ("flags-gep-nuw", Hazard::PoisonFlags),
        ("flags-nsw", Hazard::PoisonFlags),
        ("function-nounwind", Hazard::HostAttributes),
        ("function-target-features", Hazard::HostClass),
        ("immarg-class-mask", Hazard::ImmediateOperand),
        ("metadata-operand", Hazard::MetadataOperand),
        ("metadata-tbaa", Hazard::PoisonFlags),
        ("optnone-convergent", Hazard::PinnedCall),
        ("outputs-on-one-exit", Hazard::SelectorNumbers),
        ("return-address", Hazard::Frame),
        ("stack-save-through-memory", Hazard::Frame),
        ("thread-local-address", Hazard::ImmediateOperand),
    ] {
        let told: std::collections::BTreeSet<_> =
            survey(&case(name), Policy::Llvm).findings().iter().flat_map(Finding::all_hazards).collect();
        assert_eq!(told, [hazard].into(), "{name}");
        assert!(phases(Policy::Llvm).iter().any(|phase| phase.name == hazard.phase()), "{hazard:?}");
    }
    assert_eq!(
        survey(&case("metadata-range"), Policy::Llvm).winners()[0].hazards,
        [Hazard::PoisonFlags, Hazard::Helper]
    );
}

#[test]
fn nothing_is_told_where_llvm_is_right() {
    for name in ["operand-order", "exit-phi-per-region", "input-order-types", "debug-info-loop", "never-returns"] {
        assert!(survey(&case(name), Policy::Llvm).findings().iter().all(|it| it.all_hazards().is_empty()), "{name}");
    }
}

#[test]
fn a_lifted_constant_inside_another_is_told_exactly_where_opt_breaks_on_it() {
    let opt = common::llvm("opt-22");
    for (first, second, kept, breaks) in [
        ("i64 8", "i64 16", "ptr getelementptr (i8, ptr @a, i64 8)", true),
        ("i64 16", "i64 8", "ptr getelementptr (i8, ptr @a, i64 8)", false),
        ("ptr @a", "ptr @b", "ptr getelementptr (i8, ptr @a, i64 8)", true),
        ("i64 8", "i64 16", "{ i64, i32 } { i64 8, i32 1 }", true),
        ("i64 8", "i64 16", "[1 x { i64 }] [{ i64 } { i64 8 }]", true),
        ("i64 0", "i64 16", "{ i64, i64 } { i64 0, i64 0 }", false),
        ("i64 8", "i64 16", "[2 x i64] [i64 8, i64 1]", false),
        ("i64 8", "i64 16", "<2 x i64> splat (i64 8)", false),
        ("i64 8", "i64 16", "<2 x i64> <i64 8, i64 poison>", true),
        ("i1 true", "i1 false", "<2 x i1> splat (i1 true)", true),
    ] {
        let function = |name, value| {
            format!(
                "define void @{name}(ptr %p, ptr %q) {{\nstore {value}, ptr %p\nstore {kept}, ptr %q\nret void\n}}\n"
            )
        };
        let input =
            format!("@a = global i128 0\n@b = global i128 0\n{}{}", function("f", first), function("g", second));
        assert_eq!(
            survey(&input, Policy::Llvm).winners()[0].hazards.contains(&Hazard::NestedConstant),
            breaks,
            "{input}"
        );
        assert!(shared(&outlined(&input, Policy::Llvm)).contains(kept), "{input}");
        if let Some(opt) = &opt {
            let result = opt.output(&["-S", "-passes=iroutliner", "-ir-outlining-no-cost", "-disable-verify"], &input);
            assert_eq!(!opt.run(&["-passes=verify", "-disable-output"], result).status.success(), breaks, "{input}");
        }
    }
}

#[test]
fn the_warning_stands_on_its_phase_even_if_the_group_is_dropped_before() {
    for (name, phase) in [("constant-in-expression", "arguments"), ("function-target-features", "build")] {
        let (survey, mut trace) = (survey(&case(name), Policy::Llvm), Trace::recording());
        let group = survey.findings().iter().position(|finding| !finding.all_hazards().is_empty()).unwrap();
        _ = survey.dry_run(group, &Progress::default(), &mut trace);
        let warned = trace.into_steps().into_iter().filter(|step| !step.llvm_errs.is_empty());
        assert_eq!(warned.map(|step| step.phase.name).collect::<Vec<_>>(), [phase], "{name}");
    }
}

#[test]
fn the_gravest_hazard_is_told_first() {
    let input = case("constant-in-expression").replacen("add i64", "add nsw i64", 1);
    assert_eq!(survey(&input, Policy::Llvm).winners()[0].hazards, [Hazard::NestedConstant, Hazard::PoisonFlags]);
    let said = String::from_utf8(common::irx(&["outline", "-", "--policy=llvm"], input).stderr).unwrap();
    let notes: Vec<_> = said.lines().filter(|line| line.starts_with("note")).collect();
    assert!(
        notes[0].contains("invalid IR") && notes[0].contains("`arguments`") && notes[1].contains("flags"),
        "{said}"
    );
}

#[test]
fn a_shared_function_that_never_returns_says_so_as_in_llvm() {
    let is_noreturn = |module: &str| {
        let header = function(module, "outlined_ir_func_0").lines().next().unwrap();
        let group = header.split(' ').find(|word| word.starts_with('#')).unwrap();
        module.lines().any(|line| line.starts_with(&format!("attributes {group} ")) && line.contains("noreturn"))
    };
    for (name, expected) in [("never-returns", true), ("operand-order", false)] {
        assert_eq!(is_noreturn(&outlined(&case(name), Policy::Llvm)), expected, "{name}");
        if let Some(opt) = common::llvm("opt-22") {
            let theirs = opt.output(&["-S", "-passes=iroutliner", "-ir-outlining-no-cost"], case(name));
            assert_eq!(is_noreturn(&theirs), expected, "{name}");
        }
    }
}

#[test]
fn volatile_and_atomic_accesses_stay_as_they_are() {
    for policy in POLICIES {
        let result = outlined(&case("access-align-volatile-atomic"), policy);
        for access in ["load volatile", "load atomic i32, ptr @total acquire", "ptr @total seq_cst"] {
            assert!(function(&result, "sum_ordered").contains(access) && !shared(&result).contains(access), "{result}");
        }
    }
}

#[test]
fn convergent_calls_and_optnone_functions_stay_as_they_are() {
    let input = case("optnone-convergent");
    for policy in POLICIES {
        let result = outlined(&input, policy);
        assert_eq!(function(&result, "frozen_a"), function(&input, "frozen_a"));
        assert!(function(&result, "wave_a").contains("@lane_vote") && !shared(&result).contains("@lane_vote"));
    }
}

#[test]
fn a_flag_of_one_region_is_not_applied_to_the_other() {
    for (name, flag) in [
        ("flags-nsw", "nsw"),
        ("flags-fast-math", "nnan"),
        ("flags-gep-nuw", "nuw"),
        ("metadata-range", "!range"),
        ("metadata-tbaa", "%y, ptr %2, align 4, !tbaa"),
    ] {
        for policy in POLICIES {
            let body = shared(&outlined(&case(name), policy));
            assert!(!body.is_empty() && !body.contains(flag), "{name}, {policy}:\n{body}");
        }
    }
}

fn pair(left: &str, right: &str) -> String {
    let function =
        |name, body: &str| format!("define i32 @{name}(i32 %a, i32 %b) {{\n{}\n}}\n", body.replace(';', "\n"));
    let main = "define i32 @main() optnone noinline {\n%x = call i32 @f(i32 9, i32 4)\n%y = call i32 @g(i32 9, i32 4)\n\
                %z = shl i32 %x, 3\n%r = xor i32 %z, %y\nret i32 %r\n}\n";
    function("f", left) + &function("g", right) + main
}

#[test]
fn swapped_operands_get_the_right_arguments() {
    for (hazard, left, right) in [
        (
            Hazard::SwappedArguments,
            "%c = icmp sgt i32 %a, %b; %r = zext i1 %c to i32; ret i32 %r",
            "%c = icmp slt i32 %b, %a; %r = zext i1 %c to i32; ret i32 %r",
        ),
        (
            Hazard::UnliftedConstant,
            "%x = add i32 %a, 5; %r = sub i32 %x, %a; ret i32 %r",
            "%x = add i32 %a, 5; %r = sub i32 %x, 5; ret i32 %r",
        ),
    ] {
        let input = pair(left, right);
        assert_eq!(survey(&input, Policy::Llvm).winners()[0].hazards, [hazard]);
        assert_same_behaviour(&input, &POLICIES.map(|policy| outlined(&input, policy)));
    }
}

#[test]
fn a_group_that_is_named_but_missing_does_not_come_alive() {
    let body = "%x = mul i32 %a, %b; %r = sub i32 %x, 5; ret i32 %r";
    let result = outlined(&pair(body, body).replace("%b) {", "%b) #0 {"), Policy::Llvm);
    assert!(result.contains("attributes #1 = { minsize") && result.matches("attributes #").count() == 1, "{result}");
}

#[test]
fn a_callee_is_not_lifted_if_only_its_declaration_says_how_to_pass_an_argument() {
    let body = |callee| format!("%x = trunc i32 %a to i8; %r = call i32 @{callee}(i8 %x); ret i32 %r");
    let input = pair(&body("signed"), &body("plain")) + "declare i32 @signed(i8 signext)\ndeclare i32 @plain(i8)\n";
    for policy in POLICIES {
        assert!(function(&outlined(&input, policy), "f").contains("call i32 @signed("), "{policy}");
    }
}

/// Outlines two copies of a function under each policy, and demands valid IR in which `kept` was not shared.
#[track_caller]
fn assert_stays(declarations: &str, definition: &str, kept: &str) {
    let text = declarations.to_owned() + &definition.replace("@f", "@f0") + &definition.replace("@f", "@f1");
    for policy in POLICIES {
        let result = outlined(&text, policy);
        assert!(!shared(&result).contains(kept), "{result}");
        if let Some(opt) = common::llvm("opt-22") {
            opt.output(&["-passes=verify", "-disable-output"], result);
        }
    }
}

#[test]
fn a_value_that_cannot_be_stored_never_becomes_an_output() {
    let definition = "define T @f(T %pair, i64 %n) {
          %twice = add i64 %n, %n
          %more = mul i64 %twice, %n
          %set = insertvalue T %pair, i64 %more, 1
          ret T %set
        }\n";
    assert_stays("", &definition.replace('T', "{ <vscale x 4 x i32>, i64 }"), "insertvalue");
}

#[test]
fn the_phis_above_a_pad_stay_there() {
    let definition = "define i32 @f(i32 %a, i32 %b) personality ptr @g {
        entry: invoke void @g() to label %done unwind label %pad
        pad: %x = phi i32 [ %a, %entry ]
          %y = phi i32 [ %b, %entry ]
          %caught = landingpad i32 cleanup
          %sum = add i32 %x, %y
          ret i32 %sum
        done: ret i32 0
        }\n";
    assert_stays("declare void @g()\n", definition, "phi");
}

#[test]
fn unreachable_code_that_uses_a_value_too_soon_stays_unreachable() {
    let in_one_block = "loop: %at = getelementptr i8, ptr null, i32 %n\n %n = load i32, ptr %at\n br label %loop";
    let in_two = "top: br i1 %c, label %some, label %all
        some: %n = load i32, ptr null\n br label %all
        all: store i32 %n, ptr null\n br label %top";
    for (dead, kept) in [(in_one_block, "getelementptr"), (in_two, "br i1")] {
        assert_stays("", &format!("define void @f(i1 %c) {{\nentry: ret void\n{dead}\n}}\n"), kept);
    }
    let among_live_code = "define void @f(ptr %p) {
        entry: store i8 0, ptr %p\n br label %next
        dead: store i32 %late, ptr %p\n br label %next
        next: %late = va_arg ptr %p, i32\n ret void\n}\n";
    assert_stays("", among_live_code, "No predecessors");
    let after_the_region = "define void @f(ptr %p) {
        entry: store i8 0, ptr %p\n br label %next
        dead: store i16 0, ptr %p\n %last = va_arg ptr %p, i32\n store i32 %never, ptr %p\n ret void
        next: ret void
        aside: %never = va_arg ptr %p, i32\n ret void\n}\n";
    assert_stays("", after_the_region, "store i16");
}
