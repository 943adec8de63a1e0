//! Where LLVM 22 is wrong, the result is sound and LLVM's error is named.

use crate::common::{self, has_in_order};
use crate::{guarded, module, same_as_llvm, split, why_says};

/// Demands that nothing is split, and that both the summary and `why` name the error.
#[track_caller]
fn stays(text: &str, error: &str) {
    let printed = split(text, &[]);
    assert_eq!(printed.out, text);
    has_in_order(&printed.notes, &["note: ", error]);
    why_says(text, "@f", &[error]);
}

#[test]
fn setjmp_stays() {
    stays(
        &(guarded("", "REPORT\n  call i32 @setjmp(ptr %p)") + "declare i32 @setjmp(ptr) returns_twice\n"),
        "finds its frame gone",
    );
}

#[test]
fn the_return_address_stays() {
    let text = guarded("", "REPORT\n  call ptr @llvm.returnaddress(i32 0)") + "declare ptr @llvm.returnaddress(i32)\n";
    stays(&text, "the new function's frame");
}

#[test]
fn deoptimization_stays() {
    let code = "REPORT\n  call void (...) @llvm.experimental.deoptimize.isVoid() [ \"deopt\"() ]\n  ret void\nother:";
    stays(&(guarded("", code) + "declare void @llvm.experimental.deoptimize.isVoid(...)\n"), "wrong return type");
}

#[test]
fn a_token_is_not_passed() {
    let text = guarded("", "REPORT\n  call void @use(ptr null) [ \"tag\"(token %token) ]")
        .replace("entry:", "entry:\n  %token = call token @llvm.make()");
    stays(&(text + "declare token @llvm.make()\n"), "for a token is invalid IR");
}

#[test]
fn a_sub_region_that_stays_keeps_its_number() {
    let code = "REPORT\n  call i32 @setjmp(ptr %p)\n  br label %next\nnext:\n  br label %done\nsecond:\n  REPORT";
    let text = guarded("", code).replace(
        "br i1 %c, label %cold, label %done",
        "switch i32 %x, label %done [i32 0, label %second i32 1, label %cold]",
    );
    let result = split(&(text + "declare i32 @setjmp(ptr)\n"), &[]).out;
    assert!(result.contains("@f.cold.2") && !result.contains("@f.cold.1"), "{result}");
}

#[test]
fn an_alloca_keeps_its_value_between_trips() {
    let text = "declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
@seen = global i32 0
define i32 @main() {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is.rare = icmp ult i32 %trip, 2
  br i1 %is.rare, label %rare, label %latch, !prof !0
rare:
  %old = load i32, ptr %slot
  %is.first = icmp eq i32 %trip, 0
  %new = select i1 %is.first, i32 7, i32 %old
  store i32 %new, ptr %slot
  store i32 %new, ptr @seen
  %third = sdiv i32 %new, 3
  br label %latch
latch:
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, 500
  br i1 %again, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %slot)
  %result = load i32, ptr @seen
  ret i32 %result
}
!0 = !{!\"branch_weights\", i32 1, i32 1000}
";
    let printed = split(text, &[]);
    has_in_order(&printed.out, &["%slot = alloca", "call void @main.cold.1(ptr %slot"]);
    has_in_order(&printed.notes, &["%rare in @main", "loses what it holds from one call to the next"]);
    why_says(text, "@main:rare", &["split into", "loses what it holds"]);
    let (Some(opt), Some(lli)) = (common::llvm("opt-22"), common::llvm("lli-22")) else { return };
    assert_eq!(lli.run(&[], opt.output(&["-S", "-O2"], printed.out)).status.code(), Some(7));
}

#[test]
fn optdebug_code_gets_no_minsize() {
    for text in
        [guarded("optdebug", "REPORT"), guarded("optdebug", "").replace("entry:", "entry:\n  call void @warn()")]
    {
        let printed = split(&text, &[]);
        assert!(printed.out.contains("{ cold optdebug }") && !printed.out.contains("minsize"), "{}", printed.out);
        assert!(printed.notes.contains("to `optdebug` code, and writes invalid IR"));
        let as_llvm = common::irx(&["check", "-"], printed.out.replace("cold optdebug", "cold minsize optdebug"));
        assert!(String::from_utf8_lossy(&as_llvm.stderr).contains("both `optdebug` and `minsize`"));
    }
}

#[test]
fn firmware_keeps_its_section_and_needs_no_new_helper() {
    let text = guarded("section \"ram\"", "REPORT\n  %wide = zext i32 %x to i128\n  %shifted = shl i128 1, %wide");
    let printed = split(&text.replace("x86_64-unknown-linux-gnu", "x86_64-unknown-none"), &["--cold-section"]);
    has_in_order(&printed.out, &["@f.cold.1(i32 %x) #0 section \"ram\"", "#0 = { cold }"]);
    assert!(printed.notes.contains("may call a helper") && printed.notes.contains("out of its function's section"));
}

#[test]
fn the_join_of_a_likely_if_stays_hot_unless_llvm_is_followed() {
    let weights = "!0 = !{!\"branch_weights\", i32 2000, i32 1}\n";
    let likely = "br i1 %c, label %then, label %join, !prof !0\nthen:\n  br label %join\njoin:\n  WORK\n  ret void";
    let whole = module(&format!("define void @f(i1 %c) {{\nentry:\n  {likely}\n}}\n{weights}"));
    stays(&whole, "makes the whole function `cold minsize`");
    let part = whole.replace("entry:", "entry:\n  br i1 %c, label %out, label %if\nout:\n  ret void\nif:");
    stays(&part, "moves hot code to a cold function");

    assert!(same_as_llvm(&whole, &["--split-joins"], &[]).contains("cold minsize"));
    assert!(same_as_llvm(&part, &["--split-joins"], &[]).contains("@f.cold.1"));
    assert!(split(&part, &["--split-joins"]).notes.contains("moves hot code"));

    // What is really cold after the join is still split.
    let later = whole.replace(
        "  ret void",
        "  br i1 %c, label %bad, label %end\nbad:\n  call void @warn()\n  call void @warn()\n  unreachable\nend:\n  ret void",
    );
    why_says(&later, "@f:bad", &["split into @f.cold.1"]);
}

/// LLVM's heuristics would send nearly all runs to `%join`, since `%other` is a dead end.
#[test]
fn only_weights_make_a_join_hot() {
    let text = module(
        "define void @f(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %join, !prof !0
then:
  br i1 %d, label %join, label %other
other:
  call void @use(ptr null) noreturn
  unreachable
join:
  WORK
  ret void
}
!0 = !{!\"branch_weights\", i32 2000, i32 1}
",
    );
    assert!(same_as_llvm(&text, &[], &[]).contains("@f.cold.1"));
}

/// To hoist the end of `%slot`, LLVM takes the exit of the first sub-region, which is the header of the second.
#[test]
fn one_child_takes_no_block_of_another() {
    let text = "declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
define void @f(i1 %c) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %first, label %other, !prof !0
first:
  store i32 1, ptr %slot
  br i1 %c, label %left, label %right
left:
  br i1 %c, label %second, label %stuck
stuck:
  br label %stuck
right:
  br label %second
other:
  br i1 %c, label %second, label %done
second:
  %sum = add i32 1, 2
  unreachable
done:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}
!0 = !{!\"branch_weights\", i32 1, i32 1000}
";
    let result = split(text, &["--threshold=-1"]).out;
    has_in_order(&result, &["@f.cold.1(i1 %c)", "%slot = alloca", "second.exitStub:", "lifetime.end", "@f.cold.2()"]);
}
