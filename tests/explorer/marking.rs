//! Marks, and the verdict that follows them.

use crossterm::event::{MouseButton, MouseEventKind};

use crate::driver::{Driver, SAMPLE, marked, sample};

#[test]
fn the_verdict_follows_every_mark() {
    let mut explorer = sample();
    explorer.keys("binner<enter> ").shows("1 block · eligible").shows("@scan.inner(").shows("%sum (used in outer)");
    explorer.keys("blatch<enter> ").shows("2 blocks · eligible").shows("%next.row");
    explorer.keys(" ").shows("1 block · eligible").keys("X").lacks("eligible");
}

#[test]
fn a_refusal_lights_the_branch_at_fault_and_is_mended() {
    let mut explorer = sample();
    let branch = explorer.find("br i1 %more");
    let plain = explorer.buffer()[branch].bg;
    explorer.keys("bouter<enter> blatch<enter> ").shows("not eligible");
    assert_ne!(explorer.buffer()[branch].bg, plain);
    explorer.keys("<tab><tab><enter>").is_at("br i1 %more").keys("=").shows("3 blocks · eligible");
}

#[test]
fn a_folded_loop_is_marked_whole() {
    sample().keys("bouter<enter>-<space>").shows("3 blocks · eligible").keys("<space>").lacks("eligible");
}

#[test]
fn mending_trims_a_block_to_what_can_move() {
    let module = "define void @f(ptr %p) {\n  %a = alloca i8\n  store ptr %a, ptr %p\n  %b = alloca i8\n\
        store ptr %b, ptr %p\n  store i8 0, ptr %b\n  br label %next\nnext:\n  ret void\n}\n";
    Driver::open(module).keys("<space>").shows("not eligible").keys("=").shows("3 instructions · eligible");
}

#[test]
fn a_long_signature_leaves_room_for_the_outputs_and_exits() {
    let mut explorer = Driver::open(SAMPLE.replace("@scan", &format!("@scan{}", "_long".repeat(30))));
    explorer.resize(80, 24).keys("binner<enter>L").shows("out  %sum").shows("exit  latch");
}

#[test]
fn one_key_marks_the_loop_and_again_the_loop_around_it() {
    sample().keys("binner<enter>L").shows("1 block · eligible").keys("L").shows("3 blocks · eligible");
    sample().keys("L").shows("in no loop");
}

#[test]
fn one_key_marks_the_subtree_or_the_smallest_region() {
    sample().keys("binner<enter>D").shows("2 blocks · eligible").shows("● latch:");
    sample().keys("fclamp<enter>btest<enter>S").shows("· eligible").shows("● test:");
}

#[test]
fn loops_and_cold_paths_are_offered() {
    sample().keys("r").shows("2 of 2").keys("outer<enter>").shows("3 blocks · eligible");
    sample().keys("fcheck<enter>r").shows("cold").keys("<enter>").shows("● panic:");
}

#[test]
fn a_range_may_start_and_end_inside_a_block() {
    let mut explorer = sample();
    explorer.keys("/%cell =<enter>vjjv").shows("3 instructions · eligible").keys("jy");
    assert_eq!(explorer.copied().lines().count(), 3);
    explorer.keys("a").shows("Accepted").lacks("%cell =").shows("%sum = add");
    sample().keys("/%cell =<enter>vj<esc>").lacks("eligible");
}

#[test]
fn the_mouse_marks_blocks_and_ranges() {
    let mut explorer = sample();
    let (from, to) = (explorer.find("%cell ="), explorer.find("%value ="));
    explorer.mouse(MouseEventKind::Down(MouseButton::Right), from).shows("1 block · eligible");
    explorer.mouse(MouseEventKind::Drag(MouseButton::Left), to).shows("2 instructions · eligible");
}

#[test]
fn each_function_keeps_its_marks() {
    marked().keys("fscan<enter>").lacks("eligible").keys("<ctrl-o>").shows("2 blocks · eligible");
}

#[test]
fn an_accepted_extraction_is_undone_redone_and_saved() {
    let mut explorer = marked();
    explorer.keys("a").shows("4 functions").shows("unsaved").shows("codeRepl:").lacks("eligible");
    explorer.keys("u").shows("3 functions").lacks("unsaved").shows("● widen:").keys("U").shows("4 functions");
    explorer.keys("<ctrl-s>").lacks("unsaved");
    assert!(explorer.read("sample.ll").contains("define internal i1 @_ZN4ring5clampEii.test("));
}

#[test]
fn inputs_and_outputs_may_go_in_one_struct() {
    marked().lacks("struct").keys(":aggregate<enter>").shows("in one struct").keys("a").shows("%structArg");
}
