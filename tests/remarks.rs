//! Reading and writing optimization remarks.

mod common;

use common::llvm;
use irx_tui::remarks::{Arg, DebugLoc, Kind, ReadError, Remark, read};

fn sample(kind: Kind) -> Remark {
    let location = Some(DebugLoc { file: "dir/it's.c".into(), line: 3, column: 7 });
    let args = vec![
        Arg::new("Callee", "_ZN4ring4pushEi"),
        Arg::string("\n--- \"at\" _ZN4core3fmt5write17h0123456789abcdefE:1. "),
        Arg { location: location.clone(), ..Arg::new("DebugLoc", "a.c:3:7") },
    ];
    Remark { kind, pass: "inline".into(), name: "12".into(), location, function: "é".into(), hotness: Some(9), args }
}

fn written(remarks: &[Remark]) -> String {
    let mut yaml = Vec::new();
    remarks.iter().for_each(|remark| remark.write(&mut yaml).unwrap());
    String::from_utf8(yaml).unwrap()
}

#[test]
fn every_kind_is_read_as_it_was_written_with_any_line_ends() {
    use Kind::*;
    let remarks = [Passed, Missed, Analysis, AnalysisFPCommute, AnalysisAliasing, Failure].map(sample);
    let yaml = written(&remarks);
    for text in [format!("\u{feff}{}", yaml.replace('\n', "\r\n")), yaml.replace("...\n", ""), yaml] {
        let file = read(text.as_bytes()).unwrap();
        assert_eq!((&file.remarks[..], file.is_cut_short), (&remarks[..], false));
    }
    assert_eq!(read(b"").unwrap().remarks, []);
}

#[test]
fn a_message_is_one_demangled_line() {
    assert_eq!(sample(Kind::Passed).message(), "ring::push --- \"at\" core::fmt::write:1. a.c:3:7");
}

#[test]
fn a_file_that_is_cut_anywhere_keeps_its_whole_remarks() {
    let one = written(&[sample(Kind::Missed)]);
    let two = one.repeat(2);
    for end in one.len() + 1..two.len() - 1 {
        let file = read(&two.as_bytes()[..end]).unwrap();
        assert_eq!((file.remarks, file.is_cut_short), (vec![sample(Kind::Missed)], true), "{}", &two[..end]);
    }
}

#[test]
fn a_large_file_keeps_its_order_and_its_line_numbers() {
    let remarks: Vec<_> = (0..2000).map(|count| Remark { hotness: Some(count), ..sample(Kind::Passed) }).collect();
    let yaml = written(&remarks);
    assert_eq!(read(yaml.as_bytes()).unwrap().remarks, remarks);
    let line = yaml.lines().position(|line| line.ends_with(" 1990")).unwrap() + 1;
    let error = read(yaml.replace(" 1990\n", " warm\n").as_bytes()).unwrap_err();
    assert_eq!(error.to_string(), format!("{line}:18: expected a number"));
}

#[test]
fn mistakes_have_a_place() {
    for (yaml, expected) in [
        ("define void @f()", "1:1: expected a remark"),
        ("--- !Mised\nPass: a\n", "1:5: `!Mised` is no kind of remark"),
        ("--- !Missed\nPass: a\nName: b\n...\n", "1:5: this remark lacks `Function`"),
        ("--- !Missed\nPass: a\nNme: b\n...\n", "3:1: a remark has no field `Nme`"),
        ("--- !Missed\nPass: a\nDebugLoc: { File: a }\n...\n", "3:11: a `DebugLoc` needs"),
        ("--- !Missed\nPass: 'a\n...\n", "2:7: while scanning a quoted scalar"),
        ("--- !Missed\nPass: 0\n...\n", "2:7: the strings of these remarks are in an object file"),
        (&format!("--- !Missed\nArgs:\n  - {}: a\n...\n", "K".repeat(101)), "3:108: the key of an argument is a short"),
    ] {
        let error = read(yaml.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    assert_eq!(read(b"RMRK\x01\x08\0\0"), Err(ReadError::Bitstream));
}

#[test]
fn reads_what_each_release_of_llc_writes() {
    let module = "define i32 @\"a: b\"(i32 %n) {\n  %p = alloca i32\n  ret i32 %n\n}\n";
    for llc in ["llc-14", "llc-22"].into_iter().filter_map(llvm) {
        let yaml = llc.output(&["-mtriple=x86_64", "-pass-remarks-output=-", "-filetype=null"], module);
        let remarks = read(yaml.as_bytes()).unwrap().remarks;
        assert_eq!(remarks.len(), yaml.matches("--- !").count());
        let count = remarks.iter().find(|remark| &*remark.name == "InstructionCount").unwrap();
        assert_eq!((&*count.function, count.message().as_str()), ("a: b", "2 instructions in function"));
    }
}
