//! The `llvm` policy's rules and costs, and a user's say in them.

use irx_tui::internals::outline::{Choice, Verdict};
use irx_tui::outline::{Cancelled, Fate, Options, Policy, Progress, Survey};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;

use crate::{common, survey, survey_with};

/// `count` copies of a function. `;` separates its instructions.
fn copies(count: usize, prefix: &str, suffix: &str, body: &str) -> String {
    let body = body.replace(';', "\n");
    let copy = |n| {
        format!("define {prefix} void @f{n}(i32 %a, i32 %b, ptr %p, i1 %q) {suffix} {{\nentry:\n{body}\nret void\n}}\n")
    };
    (0..count).map(|n| copy(n).replace("@self", &format!("@f{n}"))).collect::<String>()
        + "declare void @g(i32)\ndeclare void @any(i32, ...)\n"
}

/// Ten instructions of size 1, with three inputs and no outputs.
fn ten(count: usize) -> String {
    let step = |(n, op)| format!("%v{} = {op} i32 %v{n}, %b;", n + 1);
    let steps: String =
        ["sub", "mul", "xor", "shl", "and", "or", "lshr", "ashr"].into_iter().enumerate().map(step).collect();
    copies(count, "", "", &format!("%v0 = add i32 %a, %b; {steps} store i32 %v8, ptr %p"))
}

fn costed() -> Options {
    Options { policy: Policy::Llvm, ..Options::default() }
}

fn longest(survey: &Survey) -> usize {
    (0..survey.findings().len()).max_by_key(|&group| survey.findings()[group].length()).unwrap()
}

#[test]
fn each_rule_names_what_is_behind_it() {
    let plain = |body| copies(2, "", "", body);
    let two = "%x = sub i32 %a, 1; store i32 %x, ptr %p";
    let fenced = "switch i32 %a, label %l [ i32 1, label %m ]; l:";
    for (module, rule, words) in [
        (plain("call void @g(i32 %a); br label %l; l:"), "call-and-branch", "only a call and a branch"),
        (copies(2, "", "noinline optnone", two), "host", "`optnone`"),
        (copies(2, "", "\"nooutline\"", two), "host", "`nooutline`"),
        (copies(2, "linkonce_odr", "", two), "host", "--linkonce-odr"),
        (copies(2, "", "presplitcoroutine", two), "host", "coroutine"),
        (plain("%x = freeze i32 %a; store i32 %x, ptr %p"), "instruction", "`freeze` at line 3"),
        (plain("%x = sub i32 %a, 1; call void @llvm.va_start(ptr %p)"), "instruction", "@llvm.va_start at line 4"),
        (plain("%x = sub i32 %y, 1; %y = mul i32 %a, 3"), "broken-host", "not valid IR"),
        (copies(1, "", "", &"call void @g(i32 %a);".repeat(4)), "overlap", "another member of its group"),
        (
            plain(&format!("indirectbr ptr blockaddress(@self, %l), [label %l]; l:; {two}")),
            "address-taken",
            "its block %l",
        ),
        (
            plain(&format!("{fenced}; %y = mul i32 %a, 3; br label %m; m:; {two}")),
            "side-entry",
            "%entry branches into its middle, at %m",
        ),
        (
            plain(&format!("{fenced}; unreachable; m:; %y = phi i32 [ 1, %entry ]; %z = phi i32 [ 2, %entry ]; {two}"))
                .replacen("%y = phi i32", "%y = phi i64", 1),
            "among-phis",
            "from the other phis",
        ),
        (
            plain(&format!(
                "{fenced}; br i1 %q, label %m, label %n; n:; br label %m; o:; unreachable; m:; \
                 %y = phi i32 [ 1, %entry ], [ 2, %l ], [ 3, %n ]"
            )),
            "exit-phi",
            "takes 2, a value that the region itself never uses",
        ),
        (
            plain(
                "%s = alloca i32; call void @llvm.lifetime.start.p0(ptr %s); store i32 %a, ptr %s; \
                 %x = load i32, ptr %s; call void @llvm.lifetime.end.p0(ptr %s)",
            ),
            "owns-alloca",
            "the `alloca` at line 3",
        ),
    ] {
        let survey = survey(&module, Policy::Llvm);
        let finding = &survey.findings()[longest(&survey)];
        let member = finding.representative();
        let reason = survey.explain(finding, member);
        assert!(member.fate.rule() == rule && reason.contains(words), "{rule}, but {:?}: {reason}", member.fate);
    }
}

#[test]
fn the_gain_grows_with_the_regions() {
    let gains = [2, 3, 5].map(|count| {
        let survey = survey_with(&ten(count), &costed());
        let finding = &survey.findings()[longest(&survey)];
        (finding.gain().unwrap(), finding.verdict())
    });
    assert_eq!(gains, [(-5, Verdict::Unprofitable), (-1, Verdict::Unprofitable), (7, Verdict::Outlined)]);
}

#[test]
fn a_loser_names_the_group_that_took_its_code() {
    let survey = survey_with(&ten(8), &costed());
    let tail = &survey.findings()[1];
    assert_eq!(tail.members[0].fate, Fate::Taken(survey.winners()[0].members[0].candidate));
    assert!(
        survey
            .explain(tail, tail.members[0])
            .starts_with("it overlaps lines 3-12, outlined earlier as @outlined_ir_func_0")
    );
}

#[test]
fn choices_go_by_content_and_outlast_an_edit() {
    let before = survey_with(&ten(3), &costed());
    let group = &before.findings()[longest(&before)];
    let mut options = costed();
    options.choices.toggle(before.key(group), None, Choice::Force);
    options.choices.toggle(before.key(group), before.member_keys(group).into_iter().nth(1), Choice::Exclude);

    let edited = format!("define i64 @new(i64 %n) {{\n%m = sdiv i64 %n, 3\nret i64 %m\n}}\n{}", ten(3));
    let fates = |options: &Options| {
        let after = survey_with(&edited, options);
        after.findings()[longest(&after)].members.iter().map(|member| member.fate).collect::<Vec<_>>()
    };
    assert_eq!(fates(&options), [Fate::Outlined, Fate::Excluded, Fate::Outlined]);
    options.choices.toggle(before.key(group), None, Choice::Force);
    assert_eq!(fates(&options), [Fate::Unprofitable, Fate::Excluded, Fate::Unprofitable]);
}

#[test]
fn a_group_that_does_not_pay_has_a_dry_run() {
    let (survey, mut trace) = (survey_with(&ten(2), &costed()), Trace::recording());
    let result = survey.dry_run(longest(&survey), &Progress::default(), &mut trace).unwrap();
    assert_eq!(result.definitions().count(), 3);
    let steps = trace.into_steps();
    let outer: Vec<_> = steps.iter().filter(|step| step.depth == 0).map(|step| step.phase).collect();
    assert_eq!(outer, irx_tui::internals::outline::phases(Policy::Llvm));
    assert!(steps.iter().any(|step| step.note.contains("this adds 5 instructions")));
}

#[test]
fn a_search_stops_when_its_observer_says_so() {
    let progress = Progress::observed(|stage| if stage.contains("groups") { Err(Cancelled) } else { Ok(()) });
    assert_eq!(Survey::new(&Document::open(ten(2).into()), &costed(), &progress).err(), Some(Cancelled));
}

#[test]
fn the_tails_of_a_long_winner_are_not_planned() {
    let body: String = (0..500).map(|n| format!("store i{} 1, ptr %p, align 1;", n + 2)).collect();
    let survey = survey_with(&copies(2, "", "", &body), &costed());
    assert_eq!((survey.winners().len(), survey.winners()[0].length()), (1, 500));
    let tail = survey.findings().iter().find(|finding| finding.length() == 450).unwrap();
    assert_eq!((tail.verdict(), tail.gain()), (Verdict::Overlapped, None));
}

#[test]
fn remarks_are_llvms_on_each_target() {
    let Some(opt) = common::llvm("opt-22") else { return };
    let body = "%w = sext i32 %a to i64; %e = getelementptr i32, ptr %p, i64 %w; %l = load i8, ptr %e; \
                %z = zext i8 %l to i32; %c = call i32 @llvm.ctpop.i32(i32 %z); %m = call i32 @llvm.smax.i32(i32 %c, i32 %b); \
                store i32 %m, ptr %e; %far = getelementptr i8, ptr %p, i64 100000; %d = sitofp i8 %l to double; \
                %one = fcmp one double %d, 2.0; %s = select i1 %one, double %d, double 3.0; store double %s, ptr %far; \
                %t = trunc i32 %m to i16; %v = sdiv i16 %t, 7; store i16 %v, ptr %p; call void (i32, ...) @any(i32 %z, i32 %a)";
    for triple in ["", "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"] {
        let module = opt.output(&["-S"], format!("target triple = \"{triple}\"\n{}", copies(4, "", "", body)));
        let mut ours = Vec::new();
        survey_with(&module, &costed()).write_remarks(&mut ours).unwrap();
        let theirs = opt.output(&["-disable-output", "-passes=iroutliner", "-pass-remarks-output=-"], &module);
        assert_eq!(String::from_utf8(ours).unwrap(), theirs, "{triple}");
    }
}

#[test]
fn a_broken_function_has_no_say_in_the_signature_of_the_others() {
    let function = |name, start, end| {
        let calls: String = ["a", "b", "a", "a", "a"].iter().map(|it| format!("  call i32 @{it}(ptr %p)\n")).collect();
        format!(
            "define i32 @{name}(ptr %p) {{\nentry:\n  %c = icmp ne ptr %p, null\n  br i1 %c, label %join, label %work
            {start}{calls}  br label %join\njoin:\n  %r = phi i32 [ 0, %work ], [ 1, %entry ]\n{end}}}\n"
        )
    };
    let broken = function("broken", "call i32 @a(ptr %p)\nwork:\n", "");
    let [f, g] = ["f", "g"].map(|name| function(name, "work:\ncall i32 @a(ptr %p)\n", "ret i32 %r\n"));
    let text = [broken, f, g].concat();
    let survey = survey(&text, Policy::Llvm);
    assert!(survey.findings().iter().any(|finding| finding.members[0].fate == Fate::BrokenHost));
    assert!(!survey.winners().is_empty());
}
