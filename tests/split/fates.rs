//! Each fate, as `why` words it. The result is LLVM's throughout.

use crate::common::has_in_order;
use crate::{guarded, module, run, same_as_llvm, why_says};

const UNLIKELY: &str = "!0 = !{!\"branch_weights\", i32 1, i32 99}\n";

#[track_caller]
fn check(text: &str, place: &str, pieces: &[&str]) -> String {
    why_says(text, place, pieces);
    same_as_llvm(text, &[], &[])
}

#[test]
fn a_cold_call_is_split_with_its_cost() {
    let text = guarded("section \"boot\"", "REPORT\n  call void @use(ptr %p)");
    let cost = [
        "@f.cold.1, since its benefit of 12 exceeds its penalty of 4",
        "+12",
        "-2  the threshold",
        "-2  passing %p in",
    ];
    let result = check(&text, "@f:cold", &cost);
    has_in_order(&result, &["@f.cold.1(ptr %p) noinline", "@f.cold.1(ptr %p) #0 section \"boot\"", "{ cold minsize }"]);
}

#[test]
fn some_functions_are_skipped_and_some_marked() {
    for attribute in ["noinline", "alwaysinline", "noreturn", "sanitize_thread"] {
        check(&guarded(attribute, "REPORT"), "@f:cold", &[&format!("is not split, since it is `{attribute}`")]);
    }
    check(&guarded("cold noinline optnone", "REPORT"), "@f", &["since it is `optnone`"]);
    check(&guarded("cold", "REPORT"), "@f", &["marked `cold minsize` as a whole", "`cold` already"]);
    check(&guarded("", "REPORT").replace("define void", "define coldcc void"), "@f", &["it is `coldcc`"]);
    let funclets = guarded("personality ptr @__CxxFrameHandler3", "REPORT") + "declare i32 @__CxxFrameHandler3(...)";
    check(&funclets, "@f", &["funclets"]);
}

#[test]
fn a_marked_function_makes_only_its_later_callers_cold() {
    let caller =
        |name| guarded("", "WORK\n  call void @always()").split_once("define void @f").unwrap().1.replacen("", name, 1);
    let text = module(&format!(
        "{}define void @always() {{\nentry:\n  br label %end\nend:\n  call void @warn()\n  ret void\n}}\n{}",
        caller("define void @early"),
        caller("define void @late"),
    ));
    why_says(&text, "@always:entry", &["the region of the cold block %end reaches its start"]);
    why_says(&text, "@early:cold", &["is not cold", "only once that function is marked"]);
    check(&text, "@late:cold", &["that function has just been marked", "split into @late.cold.1"]);
}

#[test]
fn what_only_looks_cold_is_explained() {
    let no_return = guarded("", "call void @use(ptr %p) noreturn\n  unreachable\nother:");
    check(&no_return, "@f:cold", &["is not cold", "follows a `noreturn` call of @use"]);
    why_says(&no_return, "@f:other", &["is unreachable"]);
    check(&guarded("", "REPORT, !nosanitize !{}"), "@f:cold", &["is not cold", "`!nosanitize`"]);
    check(&guarded("", "call coldcc void %p()"), "@f:cold", &["indirect call is `coldcc`"]);
    check(&guarded("", "WORK"), "@f:cold", &["is not cold", "no edge to it has weights"]);
    let off = run("why", &guarded("", "REPORT"), &["@f:cold", "--policy=split", "--no-static-analysis"]);
    has_in_order(&off.out, &["is not cold", "static analysis is off"]);
}

#[test]
fn an_edge_is_unlikely_up_to_one_in_a_hundred() {
    let text = guarded("", "WORK").replace("label %cold, label %done", "label %cold, label %done, !prof !0") + UNLIKELY;
    check(&text, "@f:cold", &["the edge from %entry (weight 1 of 100) is unlikely", "split into"]);
    check(&text.replace("i32 99", "i32 98"), "@f:cold", &["is not cold", "more likely than 1 in 100"]);
    let switch = text.replace("br i1 %c, label %cold, label %done", "switch i32 %x, label %cold [i32 0, label %done]");
    check(&switch, "@f:cold", &["is not cold", "only the weights of a `br`"]);
}

#[test]
fn some_weights_are_never_read() {
    let text = module(
        "define void @f(i1 %c) {
entry:
  br i1 %c, label %loop, label %small
loop:
  WORK
  br label %latch
latch:
  br i1 %c, label %loop, label %done, !prof !0
small:
  call void @warn()
  br label %passed
passed:
  br i1 %c, label %done, label %end, !prof !0
done:
  br label %end
end:
  ret void
}
",
    ) + UNLIKELY;
    why_says(&text, "@f:loop", &["is not cold", "the search has visited"]);
    why_says(&text, "@f:passed", &["is passed over", "exactly when the cold block %small does"]);
    let text = text.replace("label %done, !prof !0", "label %done");
    check(
        &text,
        "@f:done",
        &["is not cold", "passed over that block and its weights", "can be reached without %small"],
    );
}

#[test]
fn a_region_with_two_ways_in_is_cut() {
    let text = module(
        "define void @f(i32 %x) {
entry:
  switch i32 %x, label %done [i32 0, label %a i32 1, label %b]
a:
  WORK
  br label %cold
b:
  br label %cold
cold:
  REPORT
  br label %after
after:
  unreachable
done:
  ret void
}",
    );
    let pieces = [
        "takes %b and %a, post-dominated by %cold",
        "stops at %entry",
        "takes %after, dominated by %cold",
        "cut into 3 sub-regions, at %b, %a and %cold",
        "%b is not split, since its benefit of 0 does not exceed its penalty of 2",
        "%a is split into @f.cold.1",
        "%cold and %after is split into @f.cold.2",
        "+2  a bonus for 2 blocks",
    ];
    check(&text, "@f:cold", &pieces);
}

#[test]
fn pads_and_invokes_stay_and_the_code_between_them_moves() {
    let text = module(
        "define void @f() personality ptr @personality {
entry:
  invoke void @use(ptr null) to label %next unwind label %pad
next:
  invoke void @use(ptr null) to label %done unwind label %bare
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %clean
clean:
  WORK
  br label %rethrow
rethrow:
  resume { ptr, i32 } %e
bare:
  %b = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %b
done:
  ret void
}",
    );
    why_says(&text, "@f:bare", &["it is an exception pad", "The region is empty"]);
    let pieces = ["%pad itself stays", "takes %clean", "%rethrow, which ends in `resume`", "split into @f.cold.1"];
    check(&text, "@f:pad", &pieces);
    why_says(&text, "@f:rethrow", &["it ends in `resume`", "it overlaps the earlier sub-region at %clean"]);
}

#[test]
fn a_dead_predecessor_makes_the_function_cold_or_the_block_abandoned() {
    let text = guarded("", "REPORT").replace("done:", "dead:\n  br label %cold\ndone:");
    check(&text, "@f:cold", &["is marked `cold minsize`", "%dead, a dead block without predecessors"]);
    let resumes =
        text.replace("br label %done", "resume i32 0").replace("%p)  {", "%p) personality ptr @personality {");
    check(&resumes, "@f:cold", &["while it is empty, and is given up"]);
}

#[test]
fn refusals_cost_the_whole_sub_region() {
    check(
        &guarded("", "REPORT\n  %slot = alloca i32"),
        "@f:cold",
        &["not split, since %slot in %cold allocates memory"],
    );
    let scalable = "REPORT\n  %same = icmp eq <vscale x 2 x i64> zeroinitializer, poison";
    check(&guarded("", scalable), "@f:cold", &["no size for its `icmp`"]);
    let text = guarded("", "REPORT\n  REPORT\n  store i1 %c, ptr %p\n  store i32 %x, ptr %p");
    let limited = run("why", &text, &["@f:cold", "--policy=split", "--max-params=2"]);
    has_in_order(&limited.out, &["it needs 3 parameters, and the limit is 2"]);
}

#[test]
fn divisions_count_in_full_and_hints_not_at_all() {
    let code = "call void @warn()\n  sdiv i32 %x, 7\n  udiv i32 %x, 8\n  call void @llvm.assume(i1 true)";
    check(&(guarded("", code) + "declare void @llvm.assume(i1)"), "@f:cold", &["its benefit of 6 exceeds"]);
}

#[test]
fn with_a_profile_counts_take_the_place_of_weights() {
    let profile = r#"
!llvm.module.flags = !{!1}
!1 = !{i32 1, !"ProfileSummary", !2}
!2 = !{!{!"ProfileFormat", !"InstrProf"}, !{!"TotalCount", i64 1000}, !{!"MaxCount", i64 900}, !{!"MaxInternalCount", i64 9},
  !{!"MaxFunctionCount", i64 900}, !{!"NumCounts", i64 3}, !{!"NumFunctions", i64 1}, !{!"DetailedSummary", !3}}
!3 = !{!{i32 10000, i64 900, i32 1}, !{i32 990000, i64 100, i32 1}, !{i32 999999, i64 5, i32 2}}
"#;
    let called = |count: u32| {
        let text = guarded(&format!("!prof !{{!\"function_entry_count\", i64 {count}}}"), "WORK");
        text.replace("label %cold, label %done", "label %cold, label %done, !prof !0") + UNLIKELY + profile
    };
    let result = check(&called(500), "@f:cold", &["its count is 5, and up to 5 is cold", "split into"]);
    has_in_order(&result, &["define internal void @f.cold.1", "\"function_entry_count\", i64 0"]);
    check(&called(600), "@f:cold", &["is not cold", "only counts matter", "Its count is 6, and only up to 5"]);
    check(&called(5), "@f", &["the profile counts 5 calls"]);
    check(&(guarded("", "WORK") + profile), "@f:cold", &["has no entry count"]);
    for (ours, theirs) in [
        ("--cold-count=6", "-profile-summary-cold-count=6"),
        ("--cold-cutoff=990000", "-profile-summary-cutoff-cold=990000"),
    ] {
        assert!(same_as_llvm(&called(600), &[ours], &[theirs]).contains("@f.cold.1"));
    }
    assert!(run("split", &called(500), &["--cold-cutoff=1000000"]).notes.contains("no row for the cutoff"));
}

/// The first child's call would keep the second's alloca in the parent, if LLVM looked again.
#[test]
fn an_earlier_child_clobbers_no_alloca() {
    let text = module(
        "declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
define void @f(i32 %x) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  switch i32 %x, label %done [i32 0, label %second i32 1, label %first]
first:
  REPORT
  br label %done
second:
  REPORT
  store i32 0, ptr %slot
  br label %done
done:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}",
    );
    has_in_order(&same_as_llvm(&text, &[], &[]), &["define internal void @f.cold.2()", "%slot = alloca"]);
}

#[test]
fn an_invalid_function_is_left_alone() {
    let text = guarded("", "REPORT\n  %a = add i32 %b, 1\n  %b = add i32 1, 1");
    let printed = run("split", &text, &[]);
    assert_eq!(printed.out, text);
    assert!(printed.notes.contains("left 1 invalid function alone"));
}

#[test]
fn regions_that_cover_a_function_again_and_again_come_to_an_end() {
    let step = |index: usize| {
        let next = index + 1;
        format!("b{index}:\n  call void @warn()\n  br i1 %c, label %b{next}, label %r{index}\nr{index}:\n  ret void\n")
    };
    let steps: String = (0..500).map(step).collect();
    let body = format!("br i1 %c, label %b0, label %end\nend:\n  ret void\n{steps}b500:\n  alloca i8\n  ret void");
    let text = module(&format!("define void @f(i1 %c) {{\n  {body}\n}}"));
    let answer = run("why", &text, &["@f", "--policy=split", "--all"]).out;
    has_in_order(&answer, &["%b1 in @f", "allocates memory", "%b499 in @f", "has had too many already"]);
}

#[test]
fn a_tail_call_that_may_be_a_step_of_a_cycle_through_another_module_stays() {
    let step = |linkage: &str, argument: &str| {
        module(&format!(
            "declare i32 @next(i32)
            define {linkage} i32 @f(i32 %x) {{
            entry:\n %c = icmp eq i32 %x, 0\n br i1 %c, label %done, label %cold
            cold:\n REPORT\n REPORT\n %r = tail call i32 @next(i32 {argument})\n ret i32 %r
            done:\n ret i32 0\n}}"
        ))
    };
    why_says(&step("", "%x"), "@f:cold", &["not split", "tail call that may be recursive"]);
    check(&step("", "1"), "@f:cold", &["split into"]);
    check(&step("internal", "%x"), "@f:cold", &["split into"]);
}
