//! Logs that are written by hand, for one point each.

use irx_tui::passes::Effect::*;
use irx_tui::passes::{Likeness, Parting, ReadError, Reader, Verified};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::logs::{TWINS, dump, function, history, life, read, steps};

const LONG: &str = "%a = add i32 %n, 0; %b = mul i32 %a, 2; ret i32 %b";
const SHORT: &str = "%b = mul i32 %n, 2; ret i32 %b";
const SHIFT: &str = "%b = shl i32 %n, 1; ret i32 %b";

#[test]
fn dumps_before_after_or_both_blame_the_same_pass() {
    let states = [LONG, LONG, SHORT, SHIFT, SHIFT];
    let log = |moments: &[&str]| {
        let of_pass = |(index, pass): (usize, &str)| {
            let shown =
                |moment: &&str| dump(&format!("{moment} {pass} on f"), states[index + usize::from(*moment == "After")]);
            String::from_iter(moments.iter().map(shown))
        };
        String::from_iter(["A", "B", "C", "D"].into_iter().enumerate().map(of_pass))
    };
    let all = [("at the start", First), ("A", Idle), ("B", Changed), ("C", Changed), ("D", Idle)];
    assert_eq!(steps(&history(log(&["Before", "After"]), "f")), all);
    assert_eq!(steps(&history(log(&["Before"]), "f")), all[..4]);
    assert_eq!(steps(&history(log(&["After"]), "f")), [&[("A", First)], &all[2..]].concat());
}

#[test]
fn a_change_between_two_passes_is_blamed_on_neither() {
    let log = [("Before A", LONG), ("After A", LONG), ("Before A", SHORT), ("After A", SHORT)];
    let history = history(String::from_iter(log.map(|(banner, body)| dump(&format!("{banner} on f"), body))), "f");
    assert_eq!(steps(&history)[2..], [("passes that are not in the log", Changed), ("A", Idle)]);
}

#[test]
fn a_function_comes_and_goes_with_the_dumps_of_its_own_module() {
    let module = |pass: &str, id: &str, names: &[&str]| {
        let functions = String::from_iter(names.iter().map(|name| function(name, SHORT)));
        format!("; *** IR Dump After {pass} on [module] ***\n; ModuleID = '{id}'\n{functions}\n!0 = !{{}}\n")
    };
    let log = module("A", "a.c", &["f"]) + &module("B", "a.c", &["f", "g"]) + &module("A", "b.c", &["f"]);
    let log = log + &module("C", "a.c", &["f"]);
    assert_eq!(steps(&history(&log, "g")), [("B", Created), ("C", Deleted)]);
    assert_eq!(steps(&history(&log, "f")), [("A", First), ("B", Idle), ("C", Idle)]);
    let modules =
        Vec::from_iter(read(&log).log().functions().map(|it| format!("{} {}", it.symbol, it.module.unwrap())));
    assert_eq!(modules, ["f a.c", "g a.c", "f b.c"]);
}

#[test]
fn the_verifier_blames_the_pass_that_broke_the_function() {
    let log = dump("After A on f", LONG)
        + &dump("After B on f", "%b = mul i32 %a, 2; %a = add i32 %n, 0; ret i32 %b")
        + &dump("After C on f", "%b = mul i32 %a, 2; %a = add i32 %n, 0; ret i32 %b")
        + &dump("After D on f", "%b = mul i32 <badref>, 2; ret i32 %b")
        + &dump("After E on f", SHORT);
    let history = history(log, "f");
    let verified = history.verify();
    assert_eq!(Vec::from_iter(verified.iter().map(Verified::is_broken)), [false, true, true, true, false]);
    assert!(matches!(&verified[1], Verified::Broken { code, inst: Some(_), .. } if code == "%b = mul i32 %a, 2"));
    assert_eq!(life(&history, "ret i32").last().unwrap(), "still there in the last dump");
}

#[test]
fn a_type_that_the_log_never_defines_is_no_fault() {
    let body = "%p = alloca %pair; %q = getelementptr %pair, ptr %p, i32 0, i32 1; %v = load i32, ptr %q; ret i32 %v";
    assert_eq!(history(dump("After A on f", body), "f").verify(), [Verified::Valid]);
    let module = "; *** IR Dump After M on [module] ***\n; ModuleID = 'm'\n%pair = type { i32 }\n";
    assert!(history(module.to_owned() + &dump("After A on f", body), "f").verify()[0].is_broken());
}

#[test]
fn a_crash_keeps_what_is_whole_and_names_its_pass() {
    let second = dump("After B on f", SHORT);
    let report = "PLEASE submit a bug report\nStack dump:\n0.\tProgram arguments: opt\n\
                  1.\tRunning pass \"gvn\" on function \"f\"\n #0 0x00007f llvm::sys::PrintStackTrace\n";
    let log = dump("After A on f", LONG) + "a.c:1:2: warning: unused\n" + &second[..second.len() - 9] + report;
    assert_eq!(steps(&history(&log, "f")), [("A", First)]);
    let warnings = Vec::from_iter(read(&log).log().warnings());
    assert_eq!(warnings[0], "The compiler crashed in pass \"gvn\" on function \"f\"");
    assert_eq!(warnings[1], "The dump at line 9 is cut short, and left out");
    assert_eq!(read(&log).log().messages.lines[0].text, "a.c:1:2: warning: unused");
}

#[test]
fn a_lone_loop_opens_and_is_valid() {
    let history = history(include_str!("loop.log"), "count");
    assert_eq!(
        (history.steps[0].full_title(), history.verify()),
        ("LoopRotatePass on loop %body".into(), vec![Verified::Valid])
    );
    let broken = include_str!("loop.log").replace("add i32 %i, 1", "add i32 %next, 1");
    assert!(crate::logs::history(broken, "count").verify()[0].is_broken());
}

#[test]
fn an_instruction_is_followed_although_it_is_renumbered() {
    let log = dump("After A on f", "%1 = add i32 %n, 0; %2 = sdiv i32 %1, 7; ret i32 %2")
        + &dump("After B on f", "%1 = sdiv i32 %n, 7; ret i32 %1")
        + &dump("After C on f", "%1 = xor i32 %n, 5; %2 = sdiv i32 %n, 7; ret i32 %2")
        + &dump("After D on f", "%1 = xor i32 %n, 5; ret i32 %1");
    let history = history(log, "f");
    assert_eq!(life(&history, "sdiv"), ["there from the first dump", "changed by B", "removed by D"]);
    assert_eq!(life(&history, "xor"), ["made by C", "still there in the last dump"]);
}

#[test]
fn two_functions_are_compared_at_the_same_place_in_the_pipeline() {
    let run = |name: &str, bodies: [&str; 4]| {
        let after = |(pass, body)| format!("; *** IR Dump After {pass} on {name} ***\n{}", function(name, body));
        String::from_iter(["A", "B", "C", "D"].into_iter().zip(bodies).map(after))
    };
    let parting = |other: [&str; 4]| {
        let log = run("f", [LONG, SHORT, SHORT, SHIFT]) + &run("g", other);
        let Parting { likeness, answer, .. } = Parting::of([&history(&log, "f"), &history(&log, "g")]).unwrap();
        (likeness, answer)
    };
    assert_eq!(parting([LONG, SHORT, SHORT, SHIFT]).0, Likeness::Kept);
    assert_eq!(parting(["ret i32 0"; 4]).0, Likeness::Never);
    let answer =
        "They no longer match after D, which changed only @f. They first differed after B, but matched again later.";
    assert_eq!(parting([LONG, LONG, SHORT, SHORT]), (Likeness::Lost, answer.into()));
}

#[test]
fn a_log_of_diffs_is_refused_with_its_place() {
    let log = "*** IR Dump After SROAPass on f ***\n entry:\n-  %p = alloca i32\n";
    assert_eq!(Reader::default().feed(log.as_bytes()), Err(ReadError::Diffs(3)));
}

fn summary(reader: &Reader) -> String {
    let log = reader.log();
    let histories = log.functions().map(|function| log.history(function.id));
    let step =
        |step: &irx_tui::passes::Step| format!("{} {} {:?} {:?}\n", step.line, step.title(), step.effect, step.size());
    histories.flat_map(|history| Vec::from_iter(history.steps.iter().map(step))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 24, ..ProptestConfig::default() })]

    #[test]
    fn it_does_not_matter_how_the_bytes_arrive(size in 1..600_usize, line_end in prop::sample::select(vec!["\n", "\r\n"])) {
        let log = TWINS.to_owned() + include_str!("loop.log");
        let mut reader = Reader::default();
        log.replace('\n', line_end).as_bytes().chunks(size).try_for_each(|chunk| reader.feed(chunk)).unwrap();
        reader.finish().unwrap();
        prop_assert_eq!(summary(&reader), summary(&read(log)));
    }

    #[test]
    fn a_log_that_is_cut_anywhere_has_no_invalid_dump(length in 40..TWINS.len()) {
        let reader = read(&TWINS[..length]);
        for function in reader.log().functions() {
            let history = reader.log().history(function.id);
            prop_assert!(!history.verify().iter().any(Verified::is_broken));
            prop_assert!(history.steps.iter().all(|step| step.effect != Deleted));
        }
    }
}

#[test]
fn a_terminator_in_the_middle_of_a_block_is_invalid() {
    let verified = history(dump("After A on f", "unreachable; ret i32 0"), "f").verify();
    assert!(matches!(&verified[0], Verified::Broken { code, .. } if code == "unreachable"), "{verified:?}");
}

#[test]
fn a_log_of_one_pass_does_not_blame_it_alone() {
    let after = history(dump("After A on f", LONG) + &dump("After A on f", SHORT), "f");
    assert_eq!(life(&after, "add")[1], "removed by A, or before it by a pass that is not in the log");
    let both = [("Before", LONG), ("After", SHORT), ("Before", SHORT), ("After", SHORT)];
    let both = history(String::from_iter(both.map(|(moment, body)| dump(&format!("{moment} A on f"), body))), "f");
    assert_eq!(life(&both, "add")[1], "removed by A");
}

#[test]
fn the_compilers_output_is_not_the_dump_of_the_last_pass() {
    let log = dump("After A on f", LONG) + "; ModuleID = 'm'\n" + &function("f", SHORT);
    assert_eq!(steps(&history(log, "f")), [("A", First), ("passes that are not in the log", Changed)]);
}

#[test]
fn a_dump_of_the_module_blames_no_pass_over_another_function() {
    let module = |banner: &str, body| {
        format!("*** IR Dump {banner} ***\n; ModuleID = 'm'\n{}{}", function("f", LONG), function("g", body))
    };
    let log = module("After A on f", LONG) + &module("After A on g", SHORT);
    assert_eq!(steps(&history(log, "g")), [("at the start", First), ("A", Changed)]);
    let filtered = module("At Start", LONG) + "*** IR Dump After A on f omitted because no change ***\n";
    let filtered = filtered + "*** IR Dump After M on [module] omitted because no change ***\n";
    assert_eq!(steps(&history(&filtered, "f")).len(), 3);
    assert_eq!(steps(&history(&filtered, "g")), [("at the start", First)]);
}

#[test]
fn machine_ir_starts_at_instruction_selection_and_stays_with_an_unnamed_function() {
    let machine = |pass: &str, code: &str| {
        format!(
            "# *** IR Dump Before {pass} ***:\n# Machine code for function : IsSSA\n{code}\n# End machine code for function .\n"
        )
    };
    let log = format!("*** IR Dump Before Last (l) ***\n{}", function("0", SHORT));
    let log = log + &machine("Select (s)", "") + &machine("Next (n)", "bb.0:\n  RET 0\n");
    assert_eq!(steps(&history(log, "0")), [("at the start", First), ("Last (l)", Idle), ("Select (s)", Changed)]);
}

#[test]
fn a_loop_whose_earlier_state_is_in_doubt_is_not_blamed_on_one_pass() {
    let of_loop = |pass: &str, step: &str| {
        let body = format!("  %i = phi i32 [ 0, %a ], [ %j, %l ]\n  %j = {step}\n  br label %l\n");
        format!(
            "*** IR Dump After {pass} on loop %l in function f ***\n\n; Preheader:\na:\n  br label %l\n\n; Loop:\nl:\n{body}"
        )
    };
    let whole = dump(
        "After W on f",
        "a:; br label %l; l:; %i = phi i32 [ 0, %a ], [ %j, %l ]; %j = add i32 %i, 1; br label %l",
    );
    let log = whole + &of_loop("A", "add i32 %i, 1") + &of_loop("B", "add i32 %i, 2") + &of_loop("A", "add i32 %i, 3");
    let titles = Vec::from_iter(history(log, "f").steps.iter().map(|step| (step.full_title(), step.effect)));
    assert_eq!(titles[1..3], [("A on loop %l".into(), Idle), ("B on loop %l".into(), Changed)]);
    assert_eq!(titles[3].0, "A on loop %l, with earlier loop passes");
}
