//! The Assembly screen.

use crate::common::llvm;
use crate::driver::{Driver, SAMPLE, example, marked};
use crate::tools::llvm_folder;

/// The text of the lit lines, without their margins.
fn lit(explorer: &mut Driver) -> Vec<String> {
    let screen = explorer.screen();
    let cells = screen.split(['│', '┃']).filter_map(|cell| cell.split_once('▌'));
    cells.map(|(_, text)| text.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn the_assembly_opens_at_the_cursor_and_the_panes_follow_each_other() {
    let Some(_) = llvm("llc-22") else { return };
    let mut explorer = example("packet.ll");
    explorer.keys("<tab>/shr1 =<enter><esc>ga").shows("put_size · 85 bytes").lacks(".cfi_");
    let mut lines = lit(&mut explorer);
    lines.sort();
    assert_eq!(
        lines,
        ["%shr1 = lshr i32 %size, 16", "16 put_byte(p, size >> 16);", "2 movl %ebp, %esi", "3 shrl $16, %esi"]
    );

    explorer.keys("G").is_at("jmp     flush@PLT").is_at("call void @flush").is_at("flush(p, p->sum + 5);");
    explorer.keys("<backtab>kk").is_at("size >> 8").is_at("%shr2 = lshr").is_at("movl    %ebp, %esi");
    explorer.keys("i").shows(".loc").shows("encoding: [").is_at("movl    %ebp, %esi");
    explorer.keys("o").shows("[1 Explore]").is_at("%shr2 = lshr");
}

#[test]
fn a_region_shows_before_and_after_with_the_measured_sizes() {
    let Some(_) = llvm("llc-22") else { return };
    let mut explorer = example("packet.ll");
    explorer.keys("<space>ga").shows("85 → 96 bytes of code (+11)").shows("before put_size · 85 bytes");
    explorer.shows("after put_size · 11 bytes").shows("- 5   callq   put_byte@PLT").shows("+ 5   callq   put_size.");
    explorer.keys("m").shows("85       96      +11  code").keys("<esc>");
    explorer.keys("<tab>/callq<enter><esc><enter>").shows("2 of 2").shows("· 85 bytes").lacks("before put_size");
    explorer.keys("/shrl<enter>o").shows("[1 Explore]").is_at("%shr = lshr");
}

#[test]
fn a_group_shows_each_host_and_the_shared_function() {
    let Some(_) = llvm("llc-22") else { return };
    let mut explorer = example("packet.ll");
    explorer
        .keys("3ga")
        .shows("before put_size")
        .keys("J")
        .shows("before put_time")
        .keys("A")
        .shows("in the whole module")
        .shows("before put_time")
        .keys("KK")
        .shows("new, ");
    explorer.keys("<esc>").shows("[3 Candidates]");
}

#[test]
fn symbols_are_demangled_and_named_blocks_follow_without_debug_info() {
    let Some(_) = llvm("llc-22") else { return };
    let mut explorer = Driver::open(format!("target triple = \"aarch64-unknown-linux-gnu\"\n{SAMPLE}"));
    explorer
        .keys("ga/bl <enter>")
        .is_at("bl      ring::clamp")
        .is_at("%column = phi")
        .shows("only named blocks are linked");
    explorer.keys("i").is_at("bl      _ZN4ring5clampEii");
}

#[test]
fn a_function_is_compiled_again_when_it_changes_and_a_region_is_closed() {
    let Some(_) = llvm("llc-22") else { return };
    let mut explorer = example("packet.ll");
    let module = explorer.read("packet.ll");
    explorer.keys("ga").shows("$83").save_outside(module.replace("i32 noundef 83", "i32 noundef 77")).shows("$77");
    explorer.save_outside(module.replace("@put_size", "@other")).shows("no longer in the module");
    marked().keys("ga").shows("Assembly]").save_outside(SAMPLE.replace("90", "91")).shows("[1 Explore]");
}

#[test]
#[cfg(unix)]
fn a_missing_or_failing_llc_is_named() {
    let (folder, config) = llvm_folder();
    let mut explorer = Driver::with(SAMPLE, config, |_| {});
    explorer.keys("ga").shows("llc is not in").keys("gm").shows("llc is not in");
    crate::common::script(&folder.path().join("llc"), "echo 'no such target' >&2; exit 1");
    explorer.keys("gm").shows("failed").shows("no such target").keys("1ga").shows("failed").shows("no such target");
}
