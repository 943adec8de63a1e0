//! `irx-tui extract`.

use crate::common::irx;
use crate::has_in_order;

const TEXT: &str = "; A comment that must survive.
define i32 @f(i32 %n, ptr %p) {
entry:
  %slot = alloca i32
  br label %work
work:
  %a = add i32 %n, 1
  %b = mul i32 %a, %a
  %c = xor i32 %b, 5
  br label %done
done:
  ret i32 %c
}
";

/// The exit status, standard output and standard error.
fn run(arguments: &[&str]) -> (i32, String, String) {
    let done = irx(&[&["extract", "-"], arguments].concat(), TEXT);
    (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap(), String::from_utf8(done.stderr).unwrap())
}

#[test]
fn a_refusal_has_its_place_and_a_misspelling_its_cure() {
    let (status, out, errors) = run(&["-f", "@f", "-b", "%entry"]);
    assert_eq!((status, &*out), (1, ""));
    has_in_order(&errors, &["<stdin>:4:3", "%slot in %entry allocates memory"]);
    has_in_order(&run(&["-f", "f", "-b", "wrok"]).2, &["did you mean %work?"]);
    assert_eq!(run(&["-f", "f", "-b", "work", "--stop-after", "nothing"]).0, 2);
}

#[test]
fn a_range_may_start_and_end_inside_a_block() {
    let pieces = [
        "; A comment that",
        "%a = add",
        "call void @f.work.range(i32 %a, ptr %b.loc)",
        "xor i32 %b.reload",
        "%b = mul",
    ];
    has_in_order(&run(&["--lines", "8-8"]).1, &pieces);
}

#[test]
fn a_list_goes_on_past_refusals_and_follows_moved_blocks() {
    let folder = tempfile::tempdir().unwrap();
    let [list, report] = ["list", "report"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&list, "\u{feff}f entry\r\nf work\r\n\r\nf work\r\nf ;\r\n").unwrap();
    assert_eq!(run(&["--blocks-file", &list]).0, 1);
    let (status, out, errors) = run(&["--blocks-file", &list, "--keep-going", "--report", &report]);
    has_in_order(&errors, &["list:5:1: no block is named", "extracted 2 regions, refused 2"]);
    assert_eq!(status, 0);
    has_in_order(&out, &["define internal void @f.work(", "define internal void @f.work.work("]);
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(report).unwrap()).unwrap();
    assert_eq!((&report["refused"][0]["rule"], &report["refused"][0]["line"]), (&"alloca".into(), &4.into()));
    assert_eq!(report["extracted"][0]["outputs"][0]["name"], "%c");
}

#[test]
fn a_comment_has_no_say_in_the_number_of_a_new_attribute_group() {
    let text = "define void @f() nounwind willreturn {\n  br label %b\nb: ret void ; see #7\n}\n";
    let out = String::from_utf8(irx(&["extract", "-", "-f", "f", "-b", "b"], text).stdout).unwrap();
    has_in_order(&out, &["attributes #1 = { nounwind }"]);
}

#[test]
fn an_unfinished_module_says_so() {
    assert!(run(&["-f", "f", "-b", "work", "--stop-after", "move-blocks"]).1.starts_with("; Unfinished: "));
    assert!(run(&["-f", "f", "-b", "work", "--stop-after", "rewire"]).1.starts_with("; A comment"));
}

#[test]
fn the_trace_tells_each_phase() {
    insta::assert_snapshot!(run(&["-f", "f", "-b", "work", "--trace"]).1);
}

#[test]
fn a_function_goes_with_blocks_only() {
    for region in ["--lines=7-8", "--blocks-file=list"] {
        let (status, _, errors) = run(&["--function", "f", region]);
        assert_eq!(status, 2);
        has_in_order(&errors, &["'--function <F>' cannot be used with", region.split('=').next().unwrap()]);
    }
}

#[test]
fn a_block_is_extracted_again_with_the_struct_of_its_first_call() {
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, "f work\n".repeat(3)).unwrap();
    let (status, out, errors) = run(&["--aggregate", "--blocks-file", list.path().to_str().unwrap()]);
    assert_eq!(status, 0, "{errors}");
    has_in_order(
        &out,
        &["call void @f.work(ptr", "call void @f.work.work(ptr", "call void @f.work.work.work(ptr", "%c = xor"],
    );
}

#[test]
fn each_region_of_a_list_takes_the_allocas_that_only_it_uses() {
    let text = "
declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
define void @f() {
  %first = alloca i8
  %both = alloca i8
  %second = alloca i8
  call void @llvm.lifetime.start.p0(ptr %both)
  br label %a
a:
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @use(ptr %first)
  call void @use(ptr %both)
  call void @llvm.lifetime.end.p0(ptr %first)
  br label %b
b:
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @use(ptr %second)
  call void @use(ptr %both)
  call void @llvm.lifetime.end.p0(ptr %second)
  call void @llvm.lifetime.end.p0(ptr %both)
  ret void
}";
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, "f a\nf b\n").unwrap();
    let out = irx(&["extract", "-", "--blocks-file", list.path().to_str().unwrap()], text).stdout;
    let children = ["void @f.a(ptr %both) {", "%first = alloca", "void @f.b(ptr %both) {", "%second = alloca"];
    has_in_order(&String::from_utf8(out).unwrap(), &[&["%both = alloca"], &children[..]].concat());
}

#[test]
fn a_tail_call_into_another_module_moves_with_a_warning() {
    let said = |callee: &str| {
        let text = format!(
            "declare i32 @odd(i32)\ndeclare i32 @log(i32, i32)
            define i32 @even(i32 %n) {{\nentry:\n br label %more\nmore:\n %r = tail call i32 {callee}\n ret i32 %r\n}}"
        );
        String::from_utf8(irx(&["extract", "-", "-f", "even", "-b", "more"], &text).stderr).unwrap()
    };
    has_in_order(&said("@odd(i32 %n)"), &["extracted", "warning: the tail call of @odd", "leads back to @even"]);
    assert!(!said("@log(i32 %n, i32 1)").contains("warning"));
}
