//! Loop rolling.

mod common;

use common::has_in_order;
use common::random_function::config;
use irx_tui::pair::{Pair, validate};
use irx_tui::syntax::Document;
use proptest::prelude::*;

const EXAMPLE: &str = include_str!("../examples/roll.ll");

#[track_caller]
fn run(command: &str, text: &str, words: &[&str]) -> String {
    common::run(command, text, words).out
}

/// The result without the cost model, which LLVM has verified.
#[track_caller]
fn rolled(text: &str) -> String {
    let result = run("roll", text, &["--no-cost"]);
    if let Some(opt) = common::llvm("opt-22") {
        opt.output(&["-passes=verify", "-disable-output"], &result);
    }
    result
}

fn is_proved(before: &str, after: &str) -> bool {
    let pair = Pair::new(Document::open(before.into()), Document::open(after.into()));
    validate(&pair).iter().all(|validated| validated.outcome.name() == "equivalent")
}

/// `@f`, with what `code` gives for the numbers from 1 to 6.
fn six_times(code: impl Fn(usize) -> String) -> String {
    let code = String::from_iter((1..=6).map(|n| format!("  {}\n", code(n))));
    format!(
        "target triple = \"x86_64-unknown-linux-gnu\"\ndeclare void @g(i32)\ndefine void @f(ptr %p) minsize {{\n{code}  store i8 0, ptr %p\n  ret void\n}}\n"
    )
}

#[test]
fn an_offset_becomes_an_induction_variable_and_a_sum_is_carried() {
    let result = run("roll", EXAMPLE, &[]);
    has_in_order(
        &result,
        &["%i = phi i64 [ 4,", "%carried = phi i32 [ %sum0,", "ptr %data, i64 %i", "%i, 4", "%i, 32"],
    );
    assert_eq!(result.matches("load").count(), 1);
}

#[test]
fn the_loop_asserts_only_what_all_iterations_did() {
    let text = EXAMPLE
        .replace("inbounds i8, ptr %data, i64 12", "i8, ptr %data, i64 12")
        .replace("%at5, align 4", "%at5, align 1");
    has_in_order(&rolled(&text), &["getelementptr i8", "align 1", "%i, 32"]);
}

#[test]
fn a_run_ends_where_a_result_is_needed_later() {
    let text = EXAMPLE.replace("ret i32 %sum8", "%both = add i32 %sum8, %word4\n  ret i32 %both");
    has_in_order(
        &rolled(&text),
        &["[ 4,", "%word4 = load", "i64 %i, 16", "[ 20,", "[ %sum4,", "%word8 = load", "%both"],
    );
}

#[test]
fn equal_iterations_get_a_counter() {
    has_in_order(&rolled(&six_times(|_| "call void @g(i32 9)".into())), &["phi i32 [ 0,", "@g(i32 9)", "%i, 5"]);
}

#[test]
fn what_must_stay_straight_is_not_rolled() {
    let with_call = |call: &dyn Fn(usize) -> String| six_times(call) + "declare void @llvm.ubsantrap(i8 immarg)\n";
    let in_struct = |n| {
        format!("%a{n} = getelementptr {{i8, i8, i8, i8, i8, i8, i8}}, ptr %p, i32 0, i32 {n}\n store i8 1, ptr %a{n}")
    };
    for text in [
        with_call(&|n| format!("call void @g(i32 {})", n * n)),
        with_call(&|n| format!("call void @llvm.ubsantrap(i8 {n})")),
        with_call(&|n| format!("call void asm sideeffect \"\", \"i\"(i32 {n})")),
        with_call(&|n| format!("call void @g(i32 {n}) convergent")),
        six_times(in_struct),
        // It would no longer be in the entry block.
        six_times(|n| format!("call void @g(i32 {n})")).replace("  store i8 0", "  %local = alloca i8\n  store i8 0"),
    ] {
        assert_eq!(rolled(&text), text);
        has_in_order(&run("why", &text, &["@f", "--policy=roll"]), &["@f has no run"]);
    }
}

#[test]
fn why_gives_each_fate() {
    let says = |text: &str, flags: &[&str], fate: &str| {
        let answer = run("why", text, &[&["@checksum", "--policy=roll"], flags].concat());
        has_in_order(&answer, &["has 1 run", "iterations of 4 instructions in @checksum, from line 6", fate, "margin"]);
        assert_eq!(run("roll", text, flags) == text, fate.starts_with("not"));
    };
    says(EXAMPLE, &[], "rolled into a loop, which saves");
    says(EXAMPLE, &["--exclude-function=checksum"], "not rolled, as some of its code is excluded");
    says(&EXAMPLE.replace("minsize", ""), &[], "not rolled, as its function is compiled for speed");
    says(&EXAMPLE.replace("minsize", ""), &["--slowdown=100"], "rolled into a loop");
    says(&EXAMPLE.replace("minsize", "noinline optnone"), &[], "not rolled, as its function");
    says(&(EXAMPLE[..EXAMPLE.find("  %at4").unwrap()].to_owned() + "  ret i32 %sum3\n}\n"), &[], "not rolled, as that");
}

#[test]
fn the_validator_proves_the_loop_and_no_damaged_one() {
    let result = rolled(EXAMPLE);
    assert!(is_proved(EXAMPLE, &result));
    for (old, new) in [
        ("%i, 32", "%i, 28"),
        ("%i, 32", "%i, 36"),
        ("%i, 32", "%i, 33"),
        ("[ 4,", "[ 0,"),
        ("%i, 4", "%i, 2"),
        ("add i64", "sub i64"),
        ("icmp ne", "icmp eq"),
        ("[ %sum8,", "[ %word8,"),
        ("[ %sum0,", "[ 0,"),
        ("ret i32 %sum8", "ret i32 %carried"),
        ("%at8, align 4", "%at8, align 8"),
    ] {
        assert!(result.contains(old) && !is_proved(EXAMPLE, &result.replace(old, new)), "{old} -> {new}");
    }
}

#[test]
fn the_validator_lets_no_constant_vary_that_must_stay() {
    let call = |number: &str| format!("call void asm sideeffect \"\", \"i\"(i32 {number})");
    let before = six_times(|n| call(&n.to_string()));
    let after = rolled(&six_times(|n| format!("call void @g(i32 {n})"))).replace("call void @g(i32 %i)", &call("%i"));
    assert!(after.contains("asm") && !is_proved(&before, &after));
}

#[test]
fn a_loop_has_the_line_that_all_iterations_had_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let source =
        "int g(int, int); int f(int s) {\n s = g(s, 1);\n s = g(s, 2);\n s = g(s, 3);\n s = g(s, 4);\n return s + 1; }";
    let Some(path) = common::compiled(folder.path(), "lines.c", source, &["-Oz", "-g"]) else { return };
    let result = rolled(&std::fs::read_to_string(path).unwrap());
    let id = result.split_once("%i) ").unwrap().1.split_once("!dbg ").unwrap().1.lines().next().unwrap();
    has_in_order(
        &result,
        &["loop.end:", "#dbg_value(i32 poison", "#dbg_value(i32 %", &format!("\n{id} = !DILocation(line: 0,")],
    );
}

/// One instruction of an iteration: its opcode, how far back each operand lies, and its constant's start and step.
type Template = (&'static str, [usize; 2], (i8, i8));

fn program(iteration: &[Template], count: usize, kept: usize) -> String {
    let mut code = String::new();
    for (number, &(opcode, back, (start, step))) in iteration.iter().cycle().take(count * iteration.len()).enumerate() {
        let constant = start.wrapping_add(step.wrapping_mul((number / iteration.len()) as i8));
        let earlier = |back: usize| number.checked_sub(back).map_or("%n".into(), |it| format!("%v{it}"));
        let (left, right) = (earlier(back[0] + 1), if back[1] == 0 { constant.to_string() } else { earlier(back[1]) });
        code += &match opcode {
            "see" => format!("  %v{number} = call i8 @see(i8 {left}, i8 {right})\n"),
            _ => format!("  %v{number} = {opcode} i8 {left}, {right}\n"),
        };
    }
    let last = count * iteration.len() - 1;
    format!(
        "@format = constant [7 x i8] c\"%c %c\\0A\\00\"\ndeclare i32 @printf(ptr, ...)
        define i8 @see(i8 %a, i8 %b) {{\n %x = zext i8 %a to i32\n %y = zext i8 %b to i32
          call i32 (ptr, ...) @printf(ptr @format, i32 %x, i32 %y)\n %r = sub i8 %a, %b\n ret i8 %r\n}}
        define i32 @main() minsize {{\n %n = call i8 @see(i8 7, i8 2)\n{code}
          call i8 @see(i8 %v{last}, i8 %v{})\n ret i32 0\n}}\n",
        last.saturating_sub(kept)
    )
}

#[test]
fn random_runs_are_proved_and_print_the_same() {
    let template =
        (prop::sample::select(&["see", "add", "mul", "xor"]), [0..3_usize, 0..3_usize], (any::<i8>(), -40..40_i8));
    let (lli, loops) = (common::llvm("lli-22"), std::cell::Cell::new(0));
    proptest!(config(100), |(iteration in prop::collection::vec(template, 1..5), count in 3..12_usize, kept in 0..12_usize)| {
        let text = program(&iteration, count, kept);
        let result = run("roll", &text, &["--no-cost"]);
        loops.set(loops.get() + usize::from(result != text));
        if let Some(lli) = &lli {
            prop_assert_eq!(lli.run(&[], result), lli.run(&[], &text));
        }
    });
    assert!(loops.get() > 40, "only {} loops", loops.get());
}
