//! Reading, checking and printing IR.

mod common;

use irx_tui::internals::syntax::{Numbering, Printer};
use irx_tui::ir::Function;
use irx_tui::syntax::Document;

fn files(folder: &str) -> impl Iterator<Item = String> {
    std::fs::read_dir(folder).unwrap().map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap())
}

/// Each invalid file names in its first line the lines at which its error may be reported.
#[test]
fn errors_have_their_places() {
    for text in files("tests/invalid") {
        let done = common::irx(&["check", "-"], &text);
        let errors = String::from_utf8(done.stderr).unwrap();
        let mut lines = text.lines().next().unwrap().strip_prefix("; ERROR AT LINE: ").unwrap().split(' ');
        assert_eq!(done.status.code(), Some(1), "{text}");
        assert!(lines.any(|line| errors.contains(&format!("<stdin>:{line}:"))), "{errors}");
    }
}

#[test]
fn an_error_has_a_caret_and_the_likely_name() {
    let text = "define i32 @f(i32 %count) {\n  %twice = add i32 %count, %cuont\n  ret i32 %twice\n}\n";
    insta::assert_snapshot!(String::from_utf8(common::irx(&["check", "-"], text).stderr).unwrap());
}

#[test]
fn slips_in_flags_orderings_and_keywords_are_errors() {
    for (line, said) in [
        ("%v = add exact i8 1, 2", "add takes no `exact`"),
        ("%v = fadd nsw float 1.0, 2.0", "fadd takes no `nsw`"),
        ("%v = load atomic i8, ptr %p release, align 1", "load cannot have the ordering `release`"),
        ("%v = cmpxchg ptr %p, i8 0, i8 1 seq_cst acq_rel", "cmpxchg cannot have the ordering `acq_rel`"),
        ("%v = select fast i1 true, i8 1, i8 2", "select takes no `fast`"),
        ("%v = load atomic i8, ptr %p acquire", "needs an alignment"),
        ("%v = ad i8 1, 2", "did you mean `add`?"),
        ("call void %p(ptr nonnul %p)", "did you mean `nonnull`?"),
        ("call void %p() nounwnd", "did you mean `nounwind`?"),
    ] {
        let done = common::irx(&["check", "-"], format!("define void @f(ptr %p) {{\n  {line}\n  ret void\n}}\n"));
        let errors = String::from_utf8(done.stderr).unwrap();
        assert!(errors.contains("<stdin>:2:") && errors.contains(said), "{line}: {errors}");
    }
}

#[test]
fn a_word_that_starts_an_item_is_no_attribute() {
    let faults = |word| {
        irx_tui::analysis::verify_module(&Document::open(format!("define void @f() {word} {{\nret void\n}}").into()))
            .len()
    };
    assert_eq!([faults("yet_unknown"), faults("source_filename")], [0, 1]);
}

#[test]
fn a_broken_function_leaves_the_others_readable() {
    let document =
        Document::open("define void @bad() {\n  frobnicate\n}\ndefine void @good() {\n  ret void\n}\n".into());
    let parses = |name| document.function(document.definition_named(name).unwrap()).is_ok();
    assert_eq!((parses("bad"), parses("good")), (false, true));
}

#[test]
fn what_is_not_touched_is_written_byte_for_byte() {
    for text in files("tests/cases") {
        assert_eq!(Document::open(text.clone().into()).to_bytes(), text.as_bytes());
    }
}

#[test]
fn printing_every_function_changes_nothing_for_llvm() {
    let Some(opt) = common::llvm("opt-22") else { return };
    for text in files("tests/cases").chain([include_str!("language.ll").into()]) {
        let mut document = Document::open(text.clone().into());
        assert_eq!(irx_tui::analysis::verify_module(&document), []);
        for global in document.definitions().collect::<Vec<_>>() {
            let function = document.take_function(global);
            assert!(Printer::new(&document, &function, Numbering::Compact).header().starts_with("define"));
            document.set_function(global, function);
        }
        assert_eq!(opt.output(&["-S"], document.to_bytes()), opt.output(&["-S"], &text));
    }
}

/// `function` reads by the patterns of earlier lines, and `parse` reads every token.
#[track_caller]
fn assert_patterns_change_nothing(text: &str) {
    let document = Document::open(text.into());
    for global in document.definitions() {
        let whole = |function: &Function| {
            let insts = function.blocks().flat_map(|block| function.insts_and_records(block));
            insts.map(|inst| format!("{:?}\n", function[inst])).collect::<String>()
        };
        let parsed = document.parse(global);
        let expected = parsed.function.as_ref().map(whole).ok_or(&parsed.errors[..]);
        assert_eq!(document.function(global).map(|function| whole(function)), expected, "{text}");
    }
}

#[test]
fn a_line_that_comes_again_is_read_as_the_first_time() {
    for text in files("tests/cases").chain(files("tests/invalid")).chain([include_str!("language.ll").into()]) {
        assert_patterns_change_nothing(&text.repeat(2));
    }
}

#[test]
fn a_line_that_only_looks_like_an_earlier_one_is_read_for_itself() {
    for (first, second) in [
        ("%v = load i32, ptr %p", "%v = load i32, ptr %p\n , align 2"),
        ("call void @g()", "call void @g()\n nounwind"),
        ("%v = landingpad i32", "%v = landingpad i32\n cleanup"),
        ("%v = getelementptr %A, ptr %p, i32 1", "%v = getelementptr %B, ptr %p, i32 1"),
        ("%v = getelementptr %p, ptr %\"p\", i32 1", "%v = getelementptr %q, ptr %\"p\", i32 1"),
        ("call void asm \"%p\", \"r\"(ptr %\"p\")", "call void asm \"%q\", \"r\"(ptr %\"p\")"),
        ("call void %p(ptr %q)", "call void %q(ptr %later)\n %later = freeze ptr %p"),
        ("store i8 0, ptr %p, !tbaa !1, !dbg !1", "store i8 0, ptr %p, !tbaa !1, !dbg !2"),
        ("store i8 0, ptr %p, !dbg !1, !tbaa !2", "store i8 0, ptr %p, !dbg !3, !tbaa !99999999999"),
        ("store i8 0, ptr %p, !a !{!1}", "store i8 0, ptr %p, !a !{!2}"),
        ("#dbg_value(ptr %p, !1, !DIExpression(), !2)", "#dbg_value(ptr %q, !3, !DIExpression(), !4)"),
        ("store i8 0, ptr %p", "store i8 0, ptr %missing"),
        ("store ptr %p, ptr %p", "%n = add i8 0, 0\n store ptr %n, ptr %p"),
    ] {
        let function = |name, line| format!("define void @{name}(ptr %p, ptr %q) {{\n {line}\n ret void\n}}\n");
        assert_patterns_change_nothing(&(function("a", first) + &function("b", second)));
    }
}

/// A large file is indexed in parts, which start where a line looks like an item.
#[test]
fn a_line_that_only_looks_like_an_item_starts_none() {
    let functions = |count| (0..count).map(|number| format!("define void @f{number}() {{\nret void\n}}\n"));
    let hidden = format!("/*\n{}*/\n", functions(20_000).collect::<String>());
    let spread = format!("define void @g() {{\n{}ret void\n}}\n", "fence seq_cst, !note\n!0\n".repeat(20_000));
    let text = [hidden, spread, "!0 = !{}\n".into()].into_iter().chain(functions(10_000)).collect::<String>();
    let document = Document::open(text.into());
    assert_eq!((document.definitions().count(), irx_tui::analysis::verify_module(&document)), (10_001, vec![]));
}
