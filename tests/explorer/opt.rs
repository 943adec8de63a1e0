//! Running the user's passes with `opt`.

use crate::common::{llvm, script};
use crate::driver::{Driver, SAMPLE};
use crate::pair::pair;
use crate::tools::llvm_folder;

const STOCK: &str = include_str!("../../examples/stock.ll");

const COLD: &str = "declare void @sink(i32) cold
define void @f(i1 %c) nounwind {
entry:\n  br i1 %c, label %rare, label %done
rare:\n  call void @sink(i32 1)\n  call void @sink(i32 2)\n  call void @sink(i32 3)\n  unreachable
done:\n  ret void\n}\n";

fn opt(module: &str, passes: &str) -> Driver {
    let mut explorer = Driver::open(module);
    explorer.keys(":opt<space>");
    passes.chars().for_each(|it| _ = explorer.keys(&if it == ' ' { "<space>".into() } else { it.to_string() }));
    explorer.keys("<enter>");
    explorer
}

#[test]
fn the_result_is_validated_and_can_be_accepted() {
    let Some(_) = llvm("opt-22") else { return };
    let mut explorer = Driver::open(COLD);
    explorer.keys(":opt<enter>").shows("partial-inliner").keys("hot<enter>");
    explorer.shows("1 function changed, 1 added · ✓ 1 equivalent").shows("-S -passes=hotcoldsplit · 1 remark");
    explorer
        .lacks("Validation follows")
        .keys("a")
        .shows("Accepted: opt hotcoldsplit")
        .shows("@f.cold.1")
        .lacks("4 Diff");
    explorer.keys(">").shows("1 remark of opt").shows("f split cold code into f.cold.1");
    explorer.keys("u").lacks("f.cold.1");
    explorer.keys(":opt<enter>").is_at("The last one");
}

#[test]
fn a_miscompile_is_different() {
    let Some(_) = llvm("opt-22") else { return };
    opt(STOCK, "mergefunc").shows("1 different").keys("!").shows("gains or changes its `!tbaa`");
}

#[test]
fn options_reach_opt_and_no_shell() {
    let Some(_) = llvm("opt-22") else { return };
    opt(COLD, "hotcoldsplit -hotcoldsplit-threshold=99").shows("No differences");
    opt(STOCK, "default<O2>").shows("'-passes=default<O2>'").shows("Validation follows moved code only");
    opt(COLD, "$HOME").shows("unknown pass name '$HOME'");
    opt(COLD, "sroa other.ll").shows("other.ll is no option");
    opt(COLD, "sroa -disable-output").shows("wrote no module");
    opt(COLD, "print<domtree>").shows("What opt printed").shows("DominatorTree for function: f");

    let mut explorer = Driver::open(COLD);
    let file = explorer.file.display().to_string();
    explorer.keys(&format!(":opt<space>hotcoldsplit<space>-o={file}<enter>")).shows("1 added");
    assert_eq!(explorer.read("sample.ll"), COLD);
}

#[test]
fn an_invalid_result_shows_and_is_not_accepted() {
    let Some(_) = llvm("opt-22") else { return };
    let mut explorer = opt(&COLD.replace("nounwind", "optdebug"), "hotcoldsplit");
    explorer.shows("-disable-verify").shows("optdebug").keys("a").shows("The result is invalid IR");
}

#[test]
fn a_result_for_an_earlier_module_is_not_accepted() {
    let Some(_) = llvm("opt-22") else { return };
    opt(COLD, "hotcoldsplit").save_outside(COLD.replace("i32 3", "i32 4")).keys("a").shows("The module has changed");
}

#[test]
fn a_remark_leads_into_the_diff_or_to_a_function_that_did_not_change() {
    let Some(_) = llvm("opt-22") else { return };
    let mut explorer = opt(STOCK, "inline");
    explorer.keys("gRadd_pears<enter>").is_at("call void @add_pears").shows("'add_pears' inlined into 'restock_pears'");
    explorer
        .keys("gR<ctrl-u>kind:missed<enter>")
        .shows("[1 Explore]")
        .is_at("call i32 @restock_pears")
        .shows("noinline");
}

#[cfg(unix)]
#[test]
fn a_crash_shows_the_pass_and_not_the_frames() {
    let (folder, config) = llvm_folder();
    let said = "Stack dump:\n1.\tRunning pass \"gvn\" on function \"f\"\n #0 0x00007f63 llvm::sys::PrintStackTrace";
    script(&folder.path().join("opt"), &format!("echo '{said}' >&2; kill -s SEGV $$"));
    let mut explorer = Driver::with(SAMPLE, config, |_| {});
    explorer
        .keys(":opt<space>gvn<enter>")
        .shows("crashed (signal: 11")
        .shows("Running pass \"gvn\"")
        .lacks("PrintStack");
}

#[test]
fn the_settings_of_two_files_are_judged_too() {
    pair(COLD, &format!("module asm \"nop\"\n{COLD}"))
        .shows("? unknown as a whole: the modules differ in their module-level assembly")
        .shows("but the settings of the modules do");
}
