//! The source pane.

use std::collections::HashSet;
use std::fs;

use irx_tui::internals::tui::{Config, Effect};

use crate::driver::{Driver, sample};

const SOURCE: &str = "static int twice(int n) { return n + n; } /* \x1b[2J */
int first(int a) {
  int b = twice(a);
  return b - 7;
}
int second(int a) { return a * 3; }
";

const MODULE: &str = r#"define i32 @first(i32 %a) !dbg !4 {
entry:
  %b = add i32 %a, %a, !dbg !DILocation(line: 1, scope: !3, inlinedAt: !6)
  %less = sub i32 %b, 7, !dbg !DILocation(line: 4, scope: !4)
  ret i32 %less, !dbg !DILocation(line: 4, scope: !4)
}

define i32 @second(i32 %a) !dbg !5 {
entry:
  %thrice = mul i32 %a, 3, !dbg !DILocation(line: 6, scope: !5)
  ret i32 %thrice, !dbg !DILocation(line: 6, scope: !5)
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "sums.c", directory: ".")
!3 = distinct !DISubprogram(name: "twice", file: !1, line: 1, unit: !0)
!4 = distinct !DISubprogram(name: "first", file: !1, line: 2, unit: !0)
!5 = distinct !DISubprogram(name: "second", file: !1, line: 6, unit: !0)
!6 = distinct !DILocation(line: 3, scope: !4)
"#;

fn open(at: Option<&str>) -> Driver {
    Driver::with(MODULE, Config::default(), |options| {
        fs::write(options.file.as_ref().unwrap().with_file_name("sums.c"), SOURCE).unwrap();
        options.at = at.map(Into::into);
    })
}

#[test]
fn the_source_follows_the_ir_and_the_ir_the_source() {
    let mut explorer = open(None);
    explorer.keys("s").is_at("1 static int twice").lacks("\x1b").keys("<tab>jj").is_at("4   return b - 7");
    explorer.keys("<tab>k").is_at("%b = add").shows("frame 2 of 2").keys("l").is_at("1 static int twice");
    explorer
        .keys("G<enter>")
        .is_at("%thrice = mul")
        .keys("<ctrl-o>")
        .shows("%less = sub")
        .keys("s")
        .lacks("╭ sums.c")
        .shows("sums.c:");
}

#[test]
fn every_line_that_a_region_covers_is_marked() {
    open(None).keys("s<tab>jv").shows("● 1 static").shows("● 3   int b").lacks("● 4").keys("j").shows("● 4");
}

#[test]
fn only_lines_with_ir_are_coloured() {
    let mut explorer = open(None);
    explorer.keys("s");
    let places = ["return b", "int b", "7;", "b - 7", "return a", "int second", "3; }"].map(|text| explorer.find(text));
    let buffer = explorer.buffer();
    let kinds = |places: &[_]| places.iter().map(|&place| buffer[place].fg).collect::<HashSet<_>>().len();
    assert_eq!((kinds(&places[..4]), kinds(&places[4..])), (4, 1));
}

#[test]
fn the_explorer_opens_at_a_source_line() {
    open(Some("sums.c:6")).is_at("%thrice = mul").is_at("6 int second");
    assert!(open(Some("sums.c:60")).abort().contains("sums.c:60"));
}

#[test]
fn the_outside_editor_opens_the_source_from_its_pane() {
    let effects = open(Some("sums.c:4")).keys("<tab>E").session.take_effects();
    assert!(matches!(&effects[..], [Effect::Edit(path, 4)] if path.ends_with("sums.c")));
}

#[test]
fn a_lack_of_source_is_explained() {
    sample().keys("s").shows("no debug info");
    Driver::open(MODULE).keys("s").shows("does not exist");
}

#[test]
fn the_source_stays_while_the_edited_text_does_not_parse() {
    let mut explorer = open(Some("sums.c:4"));
    explorer.keys("ex").shows("1 error").shows("return b - 7").lacks("no debug info");
    explorer.keys("<esc>").shows("No source: the function does not parse.");
}
