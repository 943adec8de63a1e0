//! Reading, checking and printing IR.

mod common;

use irx_tui::syntax::{Document, Numbering, Printer};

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
