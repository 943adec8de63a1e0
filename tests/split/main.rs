//! Hot/cold splitting, through the library and the command line.

#[path = "../common/mod.rs"]
mod common;

mod bugs;
mod command;
mod fates;
mod random;

use common::random_function::code_of;
use common::{Printed, run};

/// What the tests' functions call. A call of `@report` is cold, and large enough to pay for a split.
const PRELUDE: &str = r#"
target triple = "x86_64-unknown-linux-gnu"
declare void @report(i32, i32, i32, i32, i32, i32, i32, i32, i32) cold
declare void @work(i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @warn() cold
declare void @use(ptr)
declare i32 @personality(...)
"#;

/// A whole module, in which `REPORT` and `WORK` stand for calls of those functions.
fn module(functions: &str) -> String {
    let call = |name| format!("call void @{name}({})", ["i32 0"; 9].join(", "));
    PRELUDE.to_owned() + &functions.replace("REPORT", &call("report")).replace("WORK", &call("work"))
}

/// `@f`, whose block `%cold` holds `code` and is passed over unless `%c` is set.
fn guarded(attributes: &str, code: &str) -> String {
    module(&format!(
        "define void @f(i1 %c, i32 %x, ptr %p) {attributes} {{
entry:
  br i1 %c, label %cold, label %done
cold:
  {code}
  br label %done
done:
  ret void
}}
"
    ))
}

/// Splits `text`, and has LLVM verify the result.
#[track_caller]
fn split(text: &str, flags: &[&str]) -> Printed {
    let printed = run("split", text, flags);
    if let Some(opt) = common::llvm("opt-22") {
        opt.output(&["-passes=verify", "-disable-output"], &printed.out);
    }
    printed
}

/// Demands that `why` says these things of `place`, in this order.
#[track_caller]
fn why_says(text: &str, place: &str, pieces: &[&str]) {
    common::has_in_order(&run("why", text, &[place, "--policy=split"]).out, pieces);
}

/// Splits `text`, and demands that `opt` writes the same with `their_flags`.
#[track_caller]
fn same_as_llvm(text: &str, our_flags: &[&str], their_flags: &[&str]) -> String {
    let ours = run("split", text, our_flags).out;
    if let Some(opt) = common::llvm("opt-22") {
        let theirs = opt.output(&[&["-S", "-passes=hotcoldsplit"], their_flags].concat(), text);
        assert_eq!(code_of(&opt, &ours), code_of(&opt, theirs), "{text}");
    }
    ours
}
