//! `irx-tui outline` and `irx-tui why`.

use crate::common::irx;

const PHI_PARAMETER: &str = include_str!("../../examples/phi-parameter.ll");
const LOOP_PHI: &str = include_str!("../../examples/loop-phi.ll");
const WITH_SOURCE: &str = include_str!("../cases/debug-info-loop.ll");

/// The exit status, standard output and standard error of a command under the `llvm` policy.
fn run(command: &str, arguments: &[&str], module: &str) -> (i32, String, String) {
    let done = irx(&[&[command, "-", "--policy=llvm"], arguments].concat(), module);
    (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap(), String::from_utf8(done.stderr).unwrap())
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
}

#[test]
fn a_module_that_gains_nothing_is_written_as_it_was() {
    let (status, module, summary) = run("outline", &[], PHI_PARAMETER);
    assert_eq!((status, module.as_str()), (0, PHI_PARAMETER));
    assert_has(&summary, &["nothing was outlined"]);
}

#[test]
fn a_trace_tells_each_phase_with_its_state() {
    let (_, trace, _) = run("outline", &["--no-cost", "--trace"], PHI_PARAMETER);
    assert_has(
        &trace,
        &["== number", "%step→2", "== constants", "for (%step, 5)", "-- exit-stubs", "== exit-phis", "== check"],
    );
    assert!(!trace.contains("verifier: broken"), "{trace}");
}

#[test]
fn every_phase_can_be_stopped_after() {
    for phase in irx_tui::internals::outline::phases(irx_tui::outline::Policy::Llvm) {
        let (status, module, errors) = run("outline", &["--no-cost", "--stop-after", phase.name], PHI_PARAMETER);
        assert_eq!(status, 0, "{errors}");
        assert!(module.starts_with("; Unfinished") || irx(&["check", "-"], &module).status.success(), "{module}");
    }
    assert_eq!(run("outline", &["--stop-after=nothing"], PHI_PARAMETER).0, 2);
}

#[test]
fn one_group_is_outlined_even_at_a_loss_but_not_against_a_rule() {
    let (_, module, summary) = run("outline", &["--group=@bump:test"], PHI_PARAMETER);
    assert_has(&module, &["define internal void @outlined_ir_func_0"]);
    assert_has(&summary, &["only the group of 5 instructions in 2 places, which adds"]);
    let (status, trace, errors) = run("outline", &["--group=11-15", "--trace"], LOOP_PHI);
    assert_eq!(status, 1);
    assert_has(&trace, &["== prune", "so the group is not outlined"]);
    assert_has(&errors, &["cannot be outlined", "two edges from outside"]);
}

#[test]
fn the_report_has_a_fate_for_every_member() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.json");
    run("outline", &["--no-cost", "--report", path.to_str().unwrap()], LOOP_PHI);
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let groups = report["groups"].as_array().unwrap();
    assert_eq!(groups[0]["function"], "@outlined_ir_func_0");
    let members = groups.iter().flat_map(|group| group["members"].as_array().unwrap());
    let refused = members.clone().find(|member| member["fate"] == "phi-edges").unwrap();
    assert_eq!((&refused["function"], &refused["at_line"]), (&"up".into(), &11.into()));
    assert!(members.into_iter().all(|member| member["reason"].is_string()));
}

#[test]
fn why_lists_the_groups_at_a_place_with_their_costs() {
    let (_, answer, _) = run("why", &["@bump:test"], PHI_PARAMETER);
    assert_has(
        &answer,
        &["unprofitable", "> @bump:test, lines 26-31: outlining the group would add", "its parameters"],
    );
    assert_has(&run("why", &["10"], PHI_PARAMETER).1, &["Nothing of line 10 is outlined", "`switch` is never matched"]);
}

#[test]
fn why_aligns_two_places_and_marks_the_first_mismatch() {
    let (_, answer, _) = run("why", &["@up:loop", "@until:loop"], LOOP_PHI);
    assert_has(&answer, &["> %more = icmp ult", "They differ after 5 instructions: they differ in the predicate."]);
    assert_has(&run("why", &["13-15", "29-31"], LOOP_PHI).1, &["They match."]);
}

#[test]
fn why_tells_when_matching_code_is_in_no_group() {
    let function = |name, last| {
        format!("define void @{name}(i32 %a) {{\n%x = sub i32 %a, 1\n%y = mul i32 %x, 3\n{last}\nret void\n}}\n")
    };
    let module = function("f", "%z = udiv i32 %y, %y") + &function("g", "%z = udiv i32 %y, %a");
    assert_has(
        &run("why", &["2-3", "8-9"], &module).1,
        &["They match, but LLVM tries only the longest repeat", "other data flow"],
    );
}

#[test]
fn a_place_may_be_a_source_line() {
    let field = |label: &str| WITH_SOURCE.split(label).nth(1).unwrap().split(['"', ',']).next().unwrap();
    let place = format!("{}:{}", field("DIFile(filename: \""), field("DILocation(line: "));
    let (status, answer, errors) = run("why", &[&place], WITH_SOURCE);
    assert_eq!(status, 0, "{errors}");
    assert_has(&answer, &[&place]);
}

#[test]
fn a_wrong_place_gets_a_clear_error() {
    for (place, status, words) in [
        ("@bumps", 1, "did you mean @bump"),
        ("@bump:tests", 1, "did you mean %test"),
        ("1-3", 1, "no instruction at lines 1-3"),
        ("9000", 1, "no instruction at line 9000"),
        ("ring.c:60", 1, "no debug info"),
        ("9-3", 2, "expected @function"),
    ] {
        let (found, _, errors) = run("why", &[place], PHI_PARAMETER);
        assert!(found == status && errors.contains(words), "{place}: {found}, {errors}");
    }
}

#[test]
fn why_passes_over_the_hints_that_size_passes_over() {
    let function = |name, hint| {
        format!("define void @{name}(i32 %a, i1 %q) {{\n%x = sub i32 %a, 1\n{hint}\n%y = mul i32 %x, 3\nret void\n}}\n")
    };
    let module = function("f", "call void @llvm.assume(i1 %q)") + &function("g", "");
    let answer = |policy| String::from_utf8(irx(&["why", "-", "2-4", "8-10", policy], &module).stdout).unwrap();
    assert_has(&answer("--policy=size"), &["They match"]);
    assert_has(&answer("--policy=llvm"), &["after 1 instruction", "only states a fact"]);
}

#[test]
fn a_function_goes_by_its_demangled_name_unless_that_is_ambiguous() {
    let function = |symbol| format!("define i32 @{symbol}(i32 %a) {{\nentry:\n%x = sub i32 %a, 1\nret i32 %x\n}}\n");
    let module = ["_ZN3cfg4portEi", "_ZN3cfg4sizeEi", "_ZN3cfg4sizeEj"].map(function).concat();
    let (_, answer, _) = run("why", &["@cfg::port", "cfg::port:entry"], &module);
    assert!(answer.contains("\nThey have the same instructions"), "{answer}");
    assert_has(&answer, &["@cfg::port:entry, lines 3-4 | @cfg::port:entry, lines 3-4"]);
    assert_has(
        &run("why", &["@cfg::size"], &module).2,
        &["several", "\n  @_ZN3cfg4sizeEi  cfg::size(int)\n  @_ZN3cfg4sizeEj"],
    );
    assert_has(&run("why", &["@cfg::size(unsigned int)", "@cfg::port"], &module).1, &["@cfg::size:entry, lines 13-14"]);
    assert_has(&run("why", &["@port"], &module).2, &["did you mean @cfg::port?"]);
    assert_has(&run("why", &["@cfg::prt"], &module).2, &["no function @\"cfg::prt\"; did you mean @cfg::port?"]);
    assert!(irx(&["cfg", "-", "-f", "cfg::port"], &module).status.success());
    assert!(irx(&["extract", "-", "-f", "cfg::port", "--blocks", "entry"], &module).status.success());
}

#[test]
fn why_looks_past_alike_instructions_that_never_match() {
    let function = |name, slot, op| {
        let code = format!("%p = alloca {slot}\nstore i32 %a, ptr %p\n%x = {op} i32 %a, 3\nret i32 %x");
        format!("define i32 @{name}(i32 %a) {{\n{code}\n}}\n")
    };
    let answer = |slot, op| run("why", &["@f", "@g"], &(function("f", "i32", "mul") + &function("g", slot, op))).1;
    assert_has(&answer("i32", "sdiv"), &["They differ after 2 instructions: `mul` is not `sdiv`."]);
    assert_has(&answer("i64", "mul"), &["They differ at the first instruction: they differ in what is allocated."]);
    assert_has(&answer("i32", "mul"), &["but only the code between their `alloca` and `ret` instructions"]);
}

#[test]
fn members_that_overlap_each_other_count_only_once() {
    let calls = "call void @step(ptr %p, i64 81985529216486895)\ncall void @turn(ptr %p)\n".repeat(30);
    let module = format!(
        "target triple = \"x86_64-linux-gnu\"\ndefine void @f(ptr %p) {{\n{calls}ret void\n}}
         declare hidden void @step(ptr, i64)\ndeclare hidden void @turn(ptr)"
    );
    let answer = String::from_utf8(irx(&["why", "-", "@f", "--all"], &module).stdout).unwrap();
    assert_has(&answer, &["6 instructions in 28 places: outlined", "it overlaps another member of its group"]);
    let gain = |line: &str| line.split_once(" save")?.1.split(' ').nth(1)?.parse::<u32>().ok();
    // The function has 60 calls, of less than 20 bytes each.
    assert!(answer.lines().filter_map(gain).max().is_some_and(|most| most < 60 * 20), "{answer}");
}

#[test]
fn an_unoptimised_module_is_named_as_the_reason_for_no_outlining() {
    let module = "define void @f() noinline optnone {\n  ret void\n}\n";
    let (_, trace, summary) = run("outline", &["--trace"], module);
    assert_has(&summary, &["every function is `optnone`"]);
    assert_has(&trace, &["Nothing was changed"]);
}

#[test]
fn text_never_replaces_the_bitcode_that_it_came_from() {
    let Some(assembler) = crate::common::llvm("llvm-as-22") else { return };
    let (file, bitcode) = (tempfile::NamedTempFile::new().unwrap(), assembler.run(&[], LOOP_PHI).stdout);
    std::fs::write(&file, &bitcode).unwrap();
    let path = file.path().to_str().unwrap();
    assert_eq!(irx(&["outline", path, "-o", path], "").status.code(), Some(2));
    assert_eq!(std::fs::read(path).unwrap(), bitcode);
}

#[test]
fn a_misspelt_command_gets_the_likely_one() {
    assert_has(&String::from_utf8(irx(&["outlin", "module.ll"], "").stderr).unwrap(), &["did you mean `outline`?"]);
}

#[test]
#[cfg(feature = "explorer")]
fn a_word_after_the_explorers_file_is_not_called_a_command() {
    for (words, message) in [
        (["a.ll", "b.ll", "c.ll"], "unexpected argument 'c.ll'; the explorer opens one file, or two"),
        (["a.ll", "outline", "--no-cost"], "the command `outline` must come first"),
    ] {
        let done = irx(&words, "");
        assert_eq!(done.status.code(), Some(2));
        assert_has(&String::from_utf8(done.stderr).unwrap(), &[message]);
    }
}
