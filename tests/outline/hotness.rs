//! Hot code stays where it is, unless its function asks for size.

use std::collections::BTreeSet;

use irx_tui::outline::{Fate, Options, Slowdown};

use crate::{common, survey_with};
use irx_tui::trace::Trace;
use irx_tui::transform::{self, Outline};

const REPEAT: &str = "call void @report(ptr %p, i64 1000, i64 2000, i64 3000)";

/// A module in which a dozen functions that nobody calls have the repeat too.
fn beside_cold_copies(text: &str) -> String {
    let copies = (0..12).map(|number| format!("define void @cold{number}(ptr %p) {{\n REPEAT\n ret void\n}}\n"));
    let prelude =
        "target triple = \"x86_64-linux-gnu\"\ndeclare void @report(ptr, i64, i64, i64)\ndeclare i1 @more()\n";
    (prelude.to_owned() + text + &copies.collect::<String>()).replace("REPEAT", REPEAT)
}

/// `@run`, with a loop around `body`.
fn looping(attributes: &str, body: &str) -> String {
    format!(
        "define void @run(ptr %p) {attributes} {{\n entry: br label %loop\n loop: {body}\n %more = call i1 @more()
         br i1 %more, label %loop, label %done\n done: ret void\n}}\n"
    )
}

/// So many instructions that differ in their types.
fn stores(count: usize) -> String {
    (1..=count).map(|bits| format!("store i{bits} 0, ptr %p\n")).collect()
}

/// The functions in which the repeat is too hot to be outlined.
fn hot(text: &str, options: &Options) -> BTreeSet<String> {
    let survey = survey_with(text, options);
    let repeat = survey.findings().iter().find(|finding| finding.length() < 3 && finding.members.len() > 12).unwrap();
    let members = repeat.members.iter().filter(|member| matches!(member.fate, Fate::Hot(_)));
    let names = members.map(|member| survey.window(member.candidate).function().header.name);
    names.map(|name| survey.document().pool.stem(name).to_owned()).collect()
}

#[track_caller]
fn assert_hot(text: &str, expected: &[&str]) {
    assert_eq!(Vec::from_iter(hot(&beside_cold_copies(text), &Options::default())), expected);
}

#[test]
fn a_short_loop_is_hot_unless_it_is_compiled_for_size() {
    assert_hot(&looping("", "REPEAT"), &["run"]);
    assert_hot(&looping("optsize", "REPEAT"), &[]);
}

#[test]
fn the_allowed_slowdown_decides_how_long_a_hot_loop_may_be() {
    let text = beside_cold_copies(&looping("", &("REPEAT\n".to_owned() + &stores(100))));
    let is_hot = |percent| !hot(&text, &Options { slowdown: Slowdown(percent), ..Options::default() }).is_empty();
    assert_eq!([0, 2, 10, 100].map(is_hot), [true, true, false, false]);
}

#[test]
fn heat_passes_through_calls_until_the_callees_outweigh_a_call() {
    let callee = |name: &str, rest: &str| format!("define void @{name}(ptr %p) {{\n REPEAT\n {rest}\n ret void\n}}\n");
    let long = stores(300) + "call void @after(ptr %p)";
    let text = looping("optsize", "call void @first(ptr %p)")
        + &callee("first", "call void @second(ptr %p)")
        + &callee("second", "call void @long(ptr %p)")
        + &callee("long", &long)
        + &callee("after", "");
    assert_hot(&text, &["first", "second"]);
}

#[test]
fn a_call_through_a_pointer_heats_the_functions_of_its_type_in_tables() {
    let text = looping("", "%f = load ptr, ptr %p\n call void %f(ptr %p)")
        + "@table = constant [2 x ptr] [ptr @handler, ptr @other]
           define void @handler(ptr %p) {\n REPEAT\n ret void\n}
           define void @other(ptr %p, i8 %n) {\n REPEAT\n ret void\n}\n";
    assert_hot(&text, &["handler"]);
}

#[test]
fn the_way_to_an_abort_in_a_loop_is_not_hot() {
    let body = "%bad = call i1 @more()\n br i1 %bad, label %fail, label %fine\n fail: REPEAT\n unreachable\n fine:";
    assert_hot(&looping("", body), &[]);
}

#[test]
fn a_hot_loop_is_shared_whole_and_stays_compiled_for_speed() {
    let define = |(name, ordering)| {
        format!(
            "define void @{name}(ptr %p, i32 %n) {{\n entry: fence {ordering}\n br label %loop
             loop: %i = phi i32 [ %n, %entry ], [ %next, %loop ]\n {} %next = udiv i32 %i, 7
             %more = icmp ne i32 %next, 0\n br i1 %more, label %loop, label %done
             done: fence {ordering}\n ret void\n}}\n",
            stores(30)
        )
    };
    let text = "target triple = \"x86_64-linux-gnu\"\n".to_owned()
        + &[("f", "acquire"), ("g", "release")].map(define).concat();
    let result = |text: &str| {
        let survey = survey_with(text, &Options::default());
        let applied = transform::run(&Outline::winners(&survey), &Default::default(), &mut Trace::off()).unwrap();
        String::from_utf8(applied.document.to_bytes()).unwrap()
    };
    let shared = result(&text);
    assert!(shared.matches("udiv").count() == 1 && !shared.contains("optsize"), "{shared}");
    // A divisor as a parameter would slow each trip.
    assert_eq!(result(&text.replacen("%i, 7", "%i, 9", 1)).matches("udiv").count(), 2);
}

const INTERPRETER: &str = "volatile unsigned s[8];
    #define WORK s[0] = s[1] * 3 + s[2]; s[3] = s[4] ^ s[5]; s[6] = s[7] * 5 + s[0]; s[1] = s[2] | s[3];
    __attribute__((noinline)) int run(unsigned char *code, long trips) {
      static void *handlers[] = {&&a, &&b, &&c, &&again, &&stop};
      unsigned char *next = code;
      goto *handlers[*next++];
      a: WORK s[2]++; goto *handlers[*next++];
      b: WORK s[4]--; goto *handlers[*next++];
      c: WORK s[5] <<= 1; goto *handlers[*next++];
      again: if (--trips) next = code; goto *handlers[*next++];
      stop: return 0;
    }
    unsigned char program[] = {0, 1, 2, 3, 4};
    int main(void) { return run(program, 100000); }";

#[test]
fn a_profile_from_the_front_end_protects_an_interpreters_handlers() {
    let (Some(clang), Some(profdata)) = (common::llvm("clang-22"), common::llvm("llvm-profdata-22")) else { return };
    let folder = tempfile::tempdir().unwrap();
    let [program, raw, profile] = ["run", "raw", "profile"].map(|name| folder.path().join(name).display().to_string());
    clang.output(&["-O2", &format!("-fprofile-instr-generate={raw}"), "-xc", "-", "-o", &program], INTERPRETER);
    assert!(std::process::Command::new(&program).status().unwrap().success());
    profdata.output(&["merge", &raw, "-o", &profile], "");
    let flags = ["-O2", &format!("-fprofile-instr-use={profile}"), "-S", "-emit-llvm", "-xc", "-", "-o", "-"];
    let text = clang.output(&flags, INTERPRETER);
    assert!(survey_with(&text, &Options::default()).winners().is_empty());
    assert!(!survey_with(&text, &Options { slowdown: Slowdown::ANY, ..Options::default() }).winners().is_empty());
}
