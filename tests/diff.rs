//! `irx-tui diff`, and the alignment behind it.

mod common;

use common::{irx, llvm};
use irx_tui::pair::Pair;
use irx_tui::pair::diff::{Size, differences};
use irx_tui::syntax::Document;

/// A loop with a cold path. Its values are numbered, so that any edit renames the later ones.
const BEFORE: &str = r#"@.str = private unnamed_addr constant [4 x i8] c"bad\00"
declare void @report(ptr, i32) cold
declare void @abort() noreturn

define i32 @sum(ptr %0, i32 %1) {
  br label %3
3:
  %4 = phi i32 [ 0, %2 ], [ %14, %12 ]
  %5 = phi i32 [ 0, %2 ], [ %13, %12 ]
  %6 = getelementptr i32, ptr %0, i32 %4
  %7 = load i32, ptr %6, align 4, !range !0
  %8 = icmp slt i32 %7, 0
  br i1 %8, label %9, label %12
9:
  %10 = mul i32 %7, %4
  %11 = xor i32 %10, 99
  call void @report(ptr @.str, i32 %11)
  call void @report(ptr @.str, i32 %10)
  call void @abort()
  unreachable
12:
  %13 = sub i32 %5, %7
  %14 = add i32 %4, 1
  %15 = icmp eq i32 %14, %1
  br i1 %15, label %16, label %3
16:
  ret i32 %13
}
!0 = !{i32 -5, i32 5}
"#;

/// The status, the output after the names of the files, and the errors.
fn run(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>, options: &[&str]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("after.ll");
    std::fs::write(&path, after).unwrap();
    let done = irx(&[&["diff", "-", path.to_str().unwrap()], options].concat(), before);
    let output = String::from_utf8(done.stdout).unwrap().split_inclusive('\n').skip(2).collect();
    (done.status.code().unwrap(), output, String::from_utf8(done.stderr).unwrap())
}

/// The lines that are marked, in the diff of two modules that differ.
fn marked(before: &str, after: &str) -> Vec<String> {
    let (status, output, errors) = run(before, after, &[]);
    assert_eq!((status, errors.as_str()), (1, ""), "{output}");
    let lines = output.lines().filter(|line| line.starts_with(['+', '-', '>']));
    lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

/// The module with each local from `%first` on numbered one higher.
fn renumbered(text: &str, first: u32) -> String {
    (first..100).rev().fold(text.to_owned(), |text, number| {
        let text = text.replace(&format!("\n{number}:"), &format!("\n{}:", number + 1));
        let ends = [" ", ",", ")", "\n"].iter();
        ends.fold(text, |text, end| text.replace(&format!("%{number}{end}"), &format!("%{}{end}", number + 1)))
    })
}

fn sizes(before: &str, after: &str) -> Vec<Size> {
    let pair = Pair::with_text(Document::open(before.into()), after.into());
    differences(&pair, pair.changes()).iter().map(|difference| difference.size).collect()
}

#[test]
fn names_numbers_comments_and_line_ends_are_no_difference() {
    let after =
        BEFORE.replace("%13", "%total").replace("!0", "!7").replace("@.str", "@.str.4").replace('\n', " ; so\r\n");
    assert_eq!(run(BEFORE, format!("\u{feff}{after}"), &[]), (0, String::new(), String::new()));
    assert_eq!(run(BEFORE, &after, &["--function", "sum"]).0, 0);
}

#[test]
fn an_inserted_instruction_renumbers_but_changes_nothing_else() {
    let after = renumbered(BEFORE, 6).replace("  %7 = get", "  %6 = freeze i32 %4\n  %7 = get");
    assert_eq!(marked(BEFORE, &after), ["+ %6 = freeze i32 %4"]);
    assert_eq!(marked(&after, BEFORE), ["- %old.6 = freeze i32 %4"]);
}

#[test]
fn an_operand_that_is_another_value_differs_even_under_the_same_number() {
    // Before, the `sub` takes %7, the load. After, it takes %7 too, which is now the new instruction.
    let after =
        renumbered(BEFORE, 7).replace("  %8 = load", "  %7 = freeze i32 %4\n  %8 = load").replace("%5, %8", "%5, %7");
    assert_eq!(marked(BEFORE, &after), ["+ %7 = freeze i32 %4", "- %14 = sub i32 %5, %8", "+ %14 = sub i32 %5, %7"]);
}

#[test]
fn swapped_operands_and_targets_are_edits_of_one_line() {
    let edited = Size { edited: 1, ..Size::default() };
    assert_eq!(sizes(BEFORE, &BEFORE.replace("%5, %7", "%7, %5")), [edited]);
    assert_eq!(sizes(BEFORE, &BEFORE.replace("label %9, label %12", "label %12, label %9")), [edited]);
    assert_eq!(sizes(BEFORE, &BEFORE.replace("sub i32", "add nsw i32")), [edited]);
}

#[test]
fn of_two_equal_loads_the_one_without_the_old_users_is_new() {
    let module = |body: &str| format!("define i32 @f(ptr %p) {{\n{body}\n%r = mul i32 %b, 7\nret i32 %r\n}}");
    let (one, two) = ("%b = load i32, ptr %p", "%a = load i32, ptr %p");
    assert_eq!(marked(&module(one), &module(&format!("{two}\n{one}"))), [format!("+ {two}")]);
    assert_eq!(marked(&module(one), &module(&format!("{one}\n{two}"))), [format!("+ {two}")]);
}

#[test]
fn a_block_in_another_place_has_only_moved() {
    let before = BEFORE.replace("%16", "%end").replace("\n16:", "\nend:");
    let after = before.replace("end:\n  ret i32 %13\n", "").replace("\n9:", "\nend:\n  ret i32 %13\n9:");
    assert_eq!(marked(&before, &after), ["> end:"]);
}

#[test]
fn what_the_plain_text_hides_is_named_in_a_comment() {
    let changes = |from: &str, to: &str| marked(BEFORE, &BEFORE.replace(from, to));
    assert_eq!(changes("i32 5}", "i32 6}")[1], "+ %7 = load i32, ptr %6, align 4 ; !range !{i32 -5, i32 6}");
    assert_eq!(changes("bad", "sad")[0], r#"- call void @report(ptr @.str, i32 %11) ; @.str = c"bad\00""#);
    assert_eq!(
        changes("i32 %11)", "i32 noundef %11)")[1],
        "+ call void @report(ptr @.str, i32 %11) ; argument 2 noundef"
    );
    assert_eq!(changes("%1) {", "%1) nounwind {")[1], "+ define i32 @sum(ptr %0, i32 %1) ; nounwind");
}

#[test]
fn of_a_switch_only_the_changed_case_is_marked() {
    let module = |last: u32| {
        let cases = String::from_iter([1, 2, 3, 4, 5, 6, last].map(|case| format!("i32 {case}, label %a\n")));
        format!("define void @f(i32 %n) {{\nswitch i32 %n, label %a [\n{cases}]\na:\nret void\n}}")
    };
    assert_eq!(marked(&module(7), &module(8)), ["- i32 7, label %a", "+ i32 8, label %a"]);
}

#[test]
fn our_extraction_is_followed_into_its_function_and_back_out() {
    let after = String::from_utf8(irx(&["extract", "-", "-f", "sum", "-b", "9"], BEFORE).stdout).unwrap();
    insta::assert_snapshot!(run(BEFORE, &after, &[]).1);
    let back = run(&after, BEFORE, &[]).1;
    assert!(
        back.contains("code inlined from @sum.extracted\n") && back.contains(">   %11 = xor i32 %10, 99"),
        "{back}"
    );
}

#[test]
fn code_that_llvm_moves_is_followed() {
    let Some(opt) = llvm("opt-22") else { return };
    let guarded = BEFORE.replace("  br label %3\n", "  br i1 false, label %3, label %none\nnone:\n  ret i32 0\n");
    for (pass, before) in [("hotcoldsplit", BEFORE), ("function(loop-simplify),loop-extract", &guarded)] {
        let after = opt.output(&["-S", "-passes", pass, "-hotcoldsplit-threshold=-9"], before);
        let size = sizes(before, &after).into_iter().find(|size| size.moved > 0).expect(pass);
        assert!(size.removed == 0 && size.moved >= 5, "{pass}: {size}");
    }
}

#[test]
fn each_call_of_a_shared_function_is_followed_with_its_own_constants() {
    let region = |n: u32| format!("%a{n} = mul i32 %x, {n}\n%b{n} = xor i32 %a{n}, %x\nstore i32 %b{n}, ptr %p\n");
    let before = format!("define void @f(i32 %x, ptr %p) {{\n{}{}ret void\n}}\n", region(3), region(5));
    let after = |second: u32| {
        format!(
            "define void @f(i32 %x, ptr %p) {{
               call void @shared(i32 %x, i32 3, ptr %p)\n call void @shared(i32 %x, i32 {second}, ptr %p)\n ret void\n}}
             define void @shared(i32 %0, i32 %1, ptr %2) {{
               %4 = mul i32 %0, %1\n %5 = xor i32 %4, %0\n store i32 %5, ptr %2\n ret void\n}}"
        )
    };
    assert_eq!(sizes(&before, &after(5))[0], Size { added: 6, moved: 6, ..Size::default() });
    assert_eq!(sizes(&before, &after(6))[0], Size { added: 6, moved: 5, edited: 1, removed: 0 });
}

#[test]
fn the_code_that_hands_back_results_does_not_hide_a_small_move() {
    let before = "define i32 @f(i32 %x) {\n%y = mul i32 %x, 3\nret i32 %y\n}";
    let fields = String::from_iter((1..4).map(|n| format!("%r{n} = insertvalue [4 x i32] %r{}, i32 %x, {n}\n", n - 1)));
    let after = format!(
        "define i32 @f(i32 %x) {{\n%r = call [4 x i32] @g(i32 %x)\n%y = extractvalue [4 x i32] %r, 0\nret i32 %y\n}}
         define [4 x i32] @g(i32 %x) {{
           %y = mul i32 %x, 3\n%r0 = insertvalue [4 x i32] poison, i32 %y, 0\n{fields}ret [4 x i32] %r3\n}}"
    );
    assert_eq!(sizes(before, &after)[0], Size { added: 8, moved: 1, ..Size::default() });
}

#[test]
fn an_inlined_call_is_followed_but_another_callee_is_an_edit() {
    let module = |body: &str| {
        format!(
            "declare i32 @other(i32)\ndeclare i32 @inner(i32)\ndefine i32 @f(i32 %x) {{\n{body}\nret i32 %r\n}}
             define i32 @wrapper(i32 %n) {{\n%r = call i32 @inner(i32 %n)\nret i32 %r\n}}"
        )
    };
    let [before, inlined, other] =
        ["wrapper", "inner", "other"].map(|name| module(&format!("%r = call i32 @{name}(i32 %x)")));
    assert!(run(&before, &inlined, &[]).1.contains("3 removed, 1 moved; code inlined from @wrapper"));
    assert_eq!(sizes(&before, &other), [Size { edited: 1, ..Size::default() }]);
}

#[test]
fn a_new_function_with_new_code_is_not_laid_into_its_caller() {
    let after = BEFORE.replace("  ret i32 %13", "  call void @log()\n  ret i32 %13")
        + "define void @log() {\n  fence seq_cst\n  ret void\n}\n";
    assert_eq!(sizes(BEFORE, &after), [Size { added: 4, ..Size::default() }, Size { added: 1, ..Size::default() }]);
}

#[test]
fn changes_are_ranked_and_one_function_can_be_chosen() {
    let module = |small: u32, count: u32, other: &str| {
        format!(
            "@count = global i32 {count}\ndefine i32 @small() {{\nret i32 {small}\n}}\ndefine void @{other}() {{\nret void\n}}"
        )
    };
    let (before, after) = (module(1, 1, "old"), module(2, 2, "_Z3newv"));
    let headings = |options| {
        let output = run(&before, &after, options).1;
        Vec::from_iter(output.lines().filter(|line| line.starts_with(char::is_alphanumeric)).map(String::from))
    };
    let all = [
        "1 function changed, 1 added, 1 removed; 1 variable changed",
        "added @_Z3newv (new): 3 added",
        "removed @old: 3 removed",
        "changed @count",
        "changed @small: 1 edited",
    ];
    assert_eq!(headings(&[]), all);
    assert_eq!(headings(&["--function", "old"]), ["1 function removed", all[2]]);
    let (status, _, errors) = run(&before, &after, &["--function", "smal"]);
    assert!(status == 2 && errors.contains("did you mean @small?"), "{errors}");
}

#[test]
fn colours_mark_the_words_that_differ_and_none_come_from_the_file() {
    let module =
        |number: u32| format!("@v = global i32 {number} ; \x1b[2J\ndefine i32 @\"\\1B[2J\"() {{\nret i32 {number}\n}}");
    let output = run(module(1), module(2), &["--color=always"]).1;
    assert!(output.contains("ret i32 \x1b[0m\x1b[7m\x1b[32m2\x1b[0m") && !output.contains("\x1b[2J"), "{output:?}");
    assert!(!run(module(1), module(2), &[]).1.contains('\x1b'));
}

#[test]
fn trouble_has_status_2() {
    let (status, output, errors) = run(BEFORE, BEFORE.replace("xor i32", "xro i32"), &[]);
    assert!(status == 2 && output.is_empty() && errors.contains("after.ll:16:"), "{errors}");
    assert_eq!(irx(&["diff", "-", "missing.ll"], BEFORE).status.code(), Some(2));
    assert_eq!(irx(&["diff", "-", "-"], BEFORE).status.code(), Some(2));
}

#[test]
fn bitcode_is_compared_with_text() {
    let Some(assembler) = llvm("llvm-as-22") else { return };
    let bitcode = assembler.run(&[], BEFORE.replace("99", "98")).stdout;
    assert!(run(BEFORE, bitcode, &[]).1.contains("changed @sum: 1 edited\n"));
}

/// Each block reads like all others, so only the branches can tell which is which.
#[test]
fn one_edit_among_thousands_of_equal_blocks_in_reverse_order_is_found() {
    const COUNT: usize = 3000;
    let module = |order: &mut dyn Iterator<Item = usize>, odd: usize| {
        let block = |n: usize| {
            format!(
                "b{n}:\n%v{n} = load i32, ptr %p\nstore i32 %v{n}, ptr %q, align {}\nbr label %b{}\n",
                if n == odd { 1 } else { 4 },
                n + 1
            )
        };
        format!(
            "define void @f(ptr %p, ptr %q) {{\nbr label %b0\n{}b{COUNT}:\nret void\n}}",
            String::from_iter(order.map(block))
        )
    };
    let found = sizes(&module(&mut (0..COUNT), COUNT), &module(&mut (0..COUNT).rev(), 1234));
    assert_eq!(found, [Size { edited: 1, moved: COUNT - 1, ..Size::default() }]);
}
