//! What the `size` policy does that LLVM's outliner does not.

use irx_tui::internals::outline::{Choice, CompiledSize, Explained, Measure};
use irx_tui::outline::{Fate, Options, Policy, Progress, Survey};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;

use crate::command::assert_has;
use crate::{common, function, numbered, outlined, shared, survey_with};

const PRELUDE: &str = r#"target triple = "x86_64-unknown-linux-gnu"
@a = external global i8
@b = external global i8
@c = external global i8
declare void @report(ptr, ptr, ptr)
declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
"#;

/// `count` functions that each have what `rest` gives for their number after their name.
fn module(count: usize, rest: impl Fn(usize) -> String) -> String {
    PRELUDE.to_owned()
        + &(0..count).map(|number| format!("define i32 @f{number}{}\n", rest(number))).collect::<String>()
}

fn reports(count: usize) -> String {
    module(count, |_| "(ptr %p) {\n  call void @report(ptr %p, ptr @a, ptr @b)\n  ret i32 0\n}".into())
}

fn result(survey: &Survey) -> String {
    numbered(&survey.outline(&mut Trace::off()).unwrap())
}

fn costed(text: &str) -> String {
    result(&survey_with(text, &Options::default()))
}

#[test]
fn one_call_is_shared_once_its_constants_pay_for_a_function() {
    assert_eq!(costed(&reports(2)), reports(2));
    assert!(shared(&costed(&reports(12))).contains("tail call void @report(ptr %0, ptr @a, ptr @b)"));
}

#[test]
fn a_group_is_split_by_its_constants() {
    let text = module(40, |number| {
        format!("(ptr %p) {{\n  call void @report(ptr %p, ptr @a, ptr @{})\n  ret i32 0\n}}", ["b", "c"][number % 2])
    });
    let shared = shared(&costed(&text));
    assert!(shared.contains("ptr @a, ptr @b)") && shared.contains("ptr @a, ptr @c)"), "{shared}");
}

#[test]
fn whole_functions_that_differ_in_a_constant_become_tail_calls() {
    let text = module(3, |number| {
        format!(
            "(i32 %n, ptr %p) {{
            entry: switch i32 %n, label %other [ i32 1, label %one i32 2, label %two ]
            one: call void @report(ptr %p, ptr @a, ptr @b)\n br label %done
            two: call void @report(ptr @c, ptr %p, ptr @a)\n br label %done
            other: store i32 {number}000, ptr %p\n call void @report(ptr @a, ptr @c, ptr %p)\n br label %done
            done: %r = phi i32 [ 4, %one ], [ 5, %two ], [ %n, %other ]\n ret i32 %r\n}}"
        )
    });
    let result = costed(&text);
    assert!(function(&result, "f2").contains("tail call fastcc i32 @outlined_ir_func_0(i32 %n, ptr %p, i32 2000)"));
    assert!(shared(&result).contains("switch") && !function(&result, "f2").contains("@report"), "{result}");
}

#[test]
fn outputs_come_back_in_registers_without_a_selector() {
    let text = module(2, |number| {
        let used = ["%x", "%y"][number];
        format!(
            "(i32 %n) {{\n  %x = mul i32 %n, 3\n  %y = xor i32 %x, 9\n  %r = {} i32 {used}, 1\n  ret i32 %r\n}}",
            ["shl", "lshr"][number]
        )
    });
    let result = outlined(&text, Policy::Size);
    assert!(shared(&result).starts_with("internal fastcc { i32, i32 } @outlined_ir_func_0(i32 %0)"), "{result}");
    assert!(
        !result.contains("alloca") && function(&result, "f1").contains("extractvalue { i32, i32 } %1, 1"),
        "{result}"
    );
}

#[test]
fn no_member_ends_between_two_phis() {
    let text = module(3, |number| {
        let more = ["", "", "%s = phi i8 [ 1, %entry ], [ 2, %then ]\n"][number];
        format!(
            "(i1 %c, i32 %n) {{\nentry: br i1 %c, label %then, label %join\nthen: %m = mul i32 %n, %n\n br label %join
            join: %r = phi i32 [ %n, %entry ], [ %m, %then ]\n{more}ret i32 %r\n}}"
        )
    });
    assert!(!function(&outlined(&text, Policy::Size), "f2").contains("mul"));
}

const START: &str = "call void @llvm.lifetime.start.p0(ptr %slot)\n";
const END: &str = "call void @llvm.lifetime.end.p0(ptr %slot)\n";
const USE: &str = "call void @use(ptr %slot)\n";

#[test]
fn markers_do_not_break_a_match_and_end_up_around_the_call() {
    let text = module(2, |number| {
        let (start, end) = if number == 0 { (START, END) } else { ("", "") };
        format!(
            "() {{\n%slot = alloca i8\ncall void @use(ptr @a)\n{start}{USE}{end}call void @use(ptr @b)\nret i32 0\n}}"
        )
    });
    let result = outlined(&text, Policy::Size);
    let calls: Vec<_> =
        function(&result, "f0").lines().filter_map(|line| line.split_once('@')?.1.split('(').next()).collect();
    assert_eq!(calls, ["f0", "llvm.lifetime.start.p0", "outlined_ir_func_0", "llvm.lifetime.end.p0"]);
}

#[test]
fn an_object_that_loses_its_starts_gets_no_end_back() {
    let text = module(2, |number| {
        let fence = ["fence acquire\n", "fence release\n"][number];
        format!(
            "() {{\n%slot = alloca i8\n{START}{fence}store i8 1, ptr %slot\n{END}{START}{USE}{END}call void @use(ptr @a)\n{fence}{START}load i8, ptr %slot\nret i32 0\n}}"
        )
    });
    let result = outlined(&text, Policy::Size);
    assert!(!function(&result, "f0").contains("lifetime"), "{result}");
}

#[test]
fn a_cast_that_a_marker_needs_may_be_outlined_apart_from_it() {
    let body = |fence| {
        format!(
            "(i32 %n) {{\n%a = alloca i32\n%p = bitcast i32* %a to i8*\nstore i8 1, i8* %p\nfence {fence}
            store i32 %n, i32* %a\ncall void @llvm.lifetime.end.p0i8(i64 4, i8* %p)\n%r = mul i32 %n, %n\nret i32 %r\n}}\n"
        )
    };
    let text = format!(
        "declare void @llvm.lifetime.end.p0i8(i64, i8*)\ndefine i32 @f{}define i32 @g{}",
        body("acquire"),
        body("release")
    );
    let result = outlined(&text, Policy::Size);
    assert!(
        !shared(&result).contains("lifetime") && function(&result, "f").contains("bitcast i32* %a to i8*"),
        "{result}"
    );
}

#[test]
fn what_a_profile_marks_as_hot_stays() {
    let text = module(14, |number| {
        let calls = if number == 0 { 5000 } else { 3 };
        format!(
            "(ptr %p) !prof !{{!\"function_entry_count\", i64 {calls}}} {{\n  call void @report(ptr %p, ptr @a, ptr @b)\n  ret i32 0\n}}"
        )
    }) + r#"!llvm.module.flags = !{!0}
        !0 = !{i32 1, !"ProfileSummary", !{!{!"DetailedSummary", !{!{i32 10000, i64 9000, i32 1}, !{i32 990000, i64 1000, i32 2}}}}}"#;
    let survey = survey_with(&text, &Options::default());
    let fates: Vec<_> = survey.winners()[0].members.iter().map(|member| member.fate).collect();
    assert!(matches!(fates[..], [Fate::Hot(_), Fate::Outlined, ..]), "{fates:?}");
}

#[test]
fn copies_that_the_linker_may_drop_give_up_code_only_beside_main() {
    let text = reports(12).replace("define ", "define linkonce_odr ");
    assert_eq!(costed(&text), text);
    assert!(!shared(&costed(&(text + "define i32 @main() {\n  ret i32 0\n}\n"))).is_empty());
}

#[test]
fn a_function_that_saves_every_register_gets_no_new_call() {
    let text = reports(12).replace("define ", "define preserve_mostcc ");
    assert_eq!(costed(&text), text);
}

#[test]
fn code_stays_in_its_comdat_only_if_it_names_what_is_local_to_that() {
    let text = reports(12).replace("(ptr %p) {", "(ptr %p) comdat($group) {") + "$group = comdat any\n";
    assert!(shared(&costed(&text)).contains("@report") && !shared(&costed(&text)).contains("comdat"));
    let text = text.replace("@a = external global i8", "@a = private global i8 0, comdat($group)");
    assert!(shared(&costed(&text)).contains(" comdat($group) {"));
}

#[test]
fn the_decisions_do_not_depend_on_what_is_explained() {
    let text = std::fs::read_to_string("examples/packet.ll").unwrap();
    let briefly = result(&survey_with(&text, &Options { explained: Explained::Winners, ..Options::default() }));
    assert!(briefly.contains("@outlined_ir_func_0"));
    assert_eq!(briefly, costed(&text));
}

/// A compiler under which each function takes 100 bytes, and a new call changes that by what it gives for the name.
struct Fickle(fn(&str) -> i64);

impl Measure for Fickle {
    type Error = std::convert::Infallible;

    fn bytes(&self, document: &Document) -> Result<CompiledSize, Self::Error> {
        let size = |global| {
            let name = document.pool.stem(document.name(global));
            let has_changed = !document.is_added(global) && document.edited().any(|edited| edited == global);
            (name.to_owned(), (100 + if has_changed { self.0(name) } else { 0 }) as u64)
        };
        let functions: rustc_hash::FxHashMap<_, _> = document.definitions().map(size).collect();
        Ok(CompiledSize { total: functions.values().sum(), functions })
    }
}

#[test]
fn measuring_drops_the_members_that_grow() {
    let mut survey = survey_with(&reports(12), &Options::default());
    let Ok(saved) = survey.measure(&Fickle(|name| if name == "f3" { 50 } else { -20 }), &Progress::default());
    assert_eq!((saved, survey.winners()[0].members[3].fate), (11 * 20 - 100, Fate::Measured));
    assert!(function(&result(&survey), "f3").contains("@report"));
}

#[test]
fn a_measured_result_is_never_larger() {
    let mut survey = survey_with(&reports(12), &Options::default());
    assert_eq!(survey.measure(&Fickle(|_| -1), &Progress::default()), Ok(0));
    assert_eq!(result(&survey), reports(12));
}

#[test]
fn llc_confirms_an_estimate() {
    let Some(_) = common::llvm("llc-22") else { return };
    let said = String::from_utf8(common::irx(&["outline", "examples/packet.ll", "--measure"], "").stderr).unwrap();
    assert!(said.contains("saving a measured"), "{said}");
}

#[test]
fn a_long_region_may_take_many_arguments() {
    let params: Vec<_> = (0..11).map(|index| format!("ptr %p{index}")).collect();
    let bump = |index| {
        format!(
            "  %v{index} = load i64, ptr %p{}\n  %w{index} = mul i64 %v{index}, 1000\n  store i64 %w{index}, ptr %p{}\n",
            index % 11,
            (index + 1) % 11
        )
    };
    let body: String = (0..60).map(bump).collect::<String>().replacen("mul", "xor", 7).replacen("mul", "add", 19);
    let shared = shared(&costed(&module(8, |_| format!("({}) {{\n{body}  ret i32 0\n}}", params.join(", ")))));
    assert!(shared.lines().next().is_some_and(|header| header.matches("ptr ").count() == 11), "{shared}");
}

#[test]
fn a_short_comparison_of_memory_is_not_costed_as_a_call() {
    let compares = |bytes| {
        let rest = format!("(ptr %p) {{\n  %same = call i32 @bcmp(ptr %p, ptr @a, i64 {bytes})\n  ret i32 %same\n}}");
        shared(&costed(&(module(30, |_| rest.clone()) + "declare i32 @bcmp(ptr, ptr, i64)\n"))).contains("@bcmp")
    };
    assert_eq!([compares(4), compares(400)], [false, true]);
}

#[test]
fn floats_that_live_across_a_new_call_cost_as_much_as_spills() {
    let is_shared = |ty: &str| {
        let made: String = (0..12).map(|index| format!("  %v{index} = va_arg ptr %p, {ty}\n")).collect();
        let work: String = (0..9).map(|index| format!("  store volatile i64 {index}000000000000, ptr %p\n")).collect();
        let used: Vec<_> = (0..12).map(|index| format!("{ty} %v{index}")).collect();
        let end = format!("  call void asm \"\", \"{}\"({})\n  ret i32 0\n}}", ["X"; 12].join(","), used.join(", "));
        !shared(&costed(&module(12, |_| format!("(ptr %p) {{\n{made}{work}{end}")))).is_empty()
    };
    assert_eq!([is_shared("i64"), is_shared("double")], [true, false]);
}

#[test]
fn more_results_than_registers_are_neither_costed_nor_forced() {
    let values: String = (1..6).map(|n| format!("%v{n} = mul i32 %x, {n}0001\n")).collect();
    let text = module(2, |number| {
        let callee = ["call i32", "call fastcc i32"][number];
        format!(
            "(i32 %x, ptr %p) {{\n{values}%r = {callee} %p(i32 %v1, i32 %v2, i32 %v3, i32 %v4, i32 %v5)\nret i32 %r\n}}"
        )
    });
    let crowded = |options: &Options| {
        let survey = survey_with(&text, options);
        let finding = survey.findings().iter().find(|it| it.members.iter().all(|it| it.fate == Fate::OtherOutputs));
        finding.map(|finding| (survey.key(finding), finding.gain()))
    };
    let mut options = Options::default();
    let (key, gain) = crowded(&options).unwrap();
    options.choices.toggle(key, None, Choice::Force);
    assert_eq!((gain, crowded(&options)), (None, Some((key, None))));
}

#[test]
fn a_better_group_takes_all_the_code_of_a_worse_one() {
    let text = "declare void @put(ptr, i32)\ndeclare i32 @say(ptr, ...)\n".to_owned()
        + &module(3, |number| {
            let (name, shift) = (["a", "b", "c"][number], ["lshr", "ashr", "lshr"][number]);
            let put = |value| format!("call void @put(ptr %p, i32 %{value})");
            format!(
                "(ptr %p, i32 %v) {{
                %room = load i32, ptr %p\n %full = icmp slt i32 %room, 4\n br i1 %full, label %fail, label %go
                fail: call void @put(ptr @{name}, i32 {number})\n unreachable
                go: %w = {shift} i32 %v, 24\n {}
                %x1 = lshr i32 %v, 16\n %x = and i32 %x1, 255\n {}
                %y1 = lshr i32 %v, 8\n %y = and i32 %y1, 255\n {}
                %z = and i32 %v, 255\n {}
                %n = load i32, ptr %p\n %at = getelementptr i8, ptr %p, i64 24\n %all = load i64, ptr %at
                %said = call i32 (ptr, ...) @say(ptr @{name}, i32 %n, i64 %all)
                %r = load i32, ptr %p\n ret i32 %r\n}}",
                put("w"),
                put("x"),
                put("y"),
                put("z")
            )
        });
    let mut options = Options::default();
    let survey = survey_with(&text, &options);
    assert_eq!(survey.winners()[0].gain(), survey.findings().iter().filter_map(|it| it.gain()).max());
    // Nor does a worse one get that code once the better is excluded.
    options.choices.toggle(survey.key(&survey.winners()[0]), None, Choice::Exclude);
    assert!(survey_with(&text, &options).winners().is_empty());
}

#[test]
fn exit_phis_that_swap_their_constants_are_different_results() {
    let orders = [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]];
    let text = module(orders.len(), |number| {
        let ([x, y, z], report) = (orders[number], "call void @report(ptr @a, ptr @b, ptr @c)");
        format!(
            "(i32 %n) {{
            entry: switch i32 %n, label %x [ i32 1, label %y i32 2, label %z ]
            x: {report}\n br label %done\n y: {report}\n br label %done\n z: {report}\n br label %done
            other: br label %done
            done: %r = phi i32 [ {x}, %x ], [ {y}, %y ], [ {z}, %z ], [ 0, %other ]\n ret i32 %r\n}}"
        )
    });
    let shared = shared(&costed(&text));
    assert!(shared.contains("@report") && shared.matches(" = phi ").count() <= 3, "{shared}");
}

#[test]
fn each_target_passes_its_own_number_of_arguments_in_registers() {
    // With sixteen places, the bytes of all are the sixteenths of one.
    let call_size = |triple: &str, arguments: usize| {
        let call = format!("call void @take({})", vec!["ptr @a"; arguments].join(", "));
        let text = module(16, |_| format!("() {{\n{call}\nret i32 0\n}}")).replace("x86_64", triple)
            + &format!("declare void @take({})\n", vec!["ptr"; arguments].join(", "));
        survey_with(&text, &Options::default()).winners()[0].cost.as_ref().unwrap().items[0].gain
    };
    let first_on_stack = |triple| {
        let growth = |arguments| call_size(triple, arguments) - call_size(triple, arguments - 1);
        (5..=10).find(|&arguments| growth(arguments) > growth(4))
    };
    assert_eq!(["x86_64", "aarch64"].map(first_on_stack), [Some(7), Some(9)]);
}

/// Twenty functions report `@b` and ten `@c`. The first three also share a long piece of code around that.
fn nested() -> Survey {
    let text = module(30, |number| {
        let stores = |from: usize| (from..from + 6).map(|n| format!("store volatile i32 {n}000, ptr %p\n")).collect();
        let [above, below]: [String; 2] = if number < 3 { [stores(1), stores(11)] } else { Default::default() };
        let last = if number < 20 { "b" } else { "c" };
        format!("(ptr %p) {{\n{above}call void @report(ptr %p, ptr @a, ptr @{last})\n{below}ret i32 0\n}}")
    });
    survey_with(&text, &Options::default())
}

/// The note and the state of one phase of a group's dry run.
fn told(survey: &Survey, places: usize, phase: &str) -> String {
    let group = survey.findings().iter().position(|finding| finding.members.len() == places).unwrap();
    let mut trace = Trace::recording();
    _ = survey.dry_run(group, &Progress::default(), &mut trace);
    let step = trace.into_steps().into_iter().find(|step| step.phase.name == phase).unwrap();
    let entries =
        step.state.iter().flat_map(|row| row.entries.iter().map(|it| format!("\n{}: {}", row.label, it.text)));
    step.note.clone() + &entries.collect::<String>()
}

#[test]
fn the_steps_tell_how_a_group_grew() {
    let survey = nested();
    assert_has(&told(&survey, 20, "number"), &["operands 1: %p→new", "operands 1: @b"]);
    assert_has(&told(&survey, 20, "grow"), &["30 places: have this `call`", "20 places: have the same constant"]);
    assert_has(&told(&survey, 30, "grow"), &["30 places: still match if a constant"]);
}

#[test]
fn the_steps_tell_of_rivals_with_the_gain_that_is_reported() {
    let survey = nested();
    let finding = |places| survey.findings().iter().find(|finding| finding.members.len() == places).unwrap();
    let [short, long] = [20, 3].map(|places| survey.outlined_as(finding(places)).unwrap());
    let wins = format!("It is outlined with 17 regions, and saves {} bytes.", finding(20).gain().unwrap());
    assert_has(&told(&survey, 20, "select"), &["gets: 20 regions", "loses: @f0", &format!("to {long}"), &wins]);
    assert_has(
        &told(&survey, 3, "select"),
        &["it takes over 3 of those", "takes: @f2", &format!("{short} would lose")],
    );
    assert_has(&told(&survey, 30, "select"), &["leaves: @f0", "it no longer saves bytes", "The next steps force it"]);
}

#[test]
fn a_group_is_called_unprofitable_only_if_its_cost_says_so() {
    let survey = survey_with(&std::fs::read_to_string("examples/packet.ll").unwrap(), &Options::default());
    let unprofitable: Vec<_> =
        survey.findings().iter().filter(|it| it.with_fate(Fate::Unprofitable).count() > 0).collect();
    assert!(!unprofitable.is_empty() && unprofitable.iter().all(|finding| finding.gain().unwrap() <= 0));
}
