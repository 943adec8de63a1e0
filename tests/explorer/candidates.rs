//! The Candidates screen, and "why not?".

use crate::driver::Driver;

const PHI_PARAMETER: &str = include_str!("../../examples/phi-parameter.ll");
const PACKET: &str = include_str!("../../examples/packet.ll");
const LOOP_PHI: &str = include_str!("../../examples/loop-phi.ll");

/// The screen under the `llvm` policy.
fn candidates(module: &str) -> Driver {
    let mut explorer = Driver::open(module);
    explorer.resize(140, 40).keys("p3").shows("llvm policy");
    explorer
}

#[test]
fn a_group_shows_its_members_side_by_side_with_its_fate_and_cost() {
    let mut explorer = candidates(PHI_PARAMETER);
    explorer.shows("unprofitable").shows("Outlining the group would add").shows("arguments at the calls");
    let (left, right) = (explorer.find("%sum = add i32 %n, %step"), explorer.find("%sum = add i32 %n, 5"));
    assert_eq!(left.1, right.1);
    let buffer = explorer.buffer();
    let style = |offset: u16| buffer[(right.0 + offset, right.1)].bg;
    assert_ne!(style(19), style(15), "the constant is lit, and the register is not");
}

#[test]
fn shorter_groups_fold_and_filters_narrow_the_list() {
    let mut explorer = candidates(LOOP_PHI);
    explorer
        .lacks("↳ a shorter part")
        .keys("<space>")
        .shows("↳ a shorter part")
        .keys("<space>")
        .lacks("↳ a shorter part");
    explorer.keys("t").shows("refused (1)").keys("6").shows("two edges from outside");
    explorer.keys("t1").shows("No group passes the filters");
}

#[test]
fn a_group_is_forced_and_a_member_excluded_until_that_is_taken_back() {
    let mut explorer = candidates(PHI_PARAMETER);
    explorer.keys("t4+").shows("Outlined as @outlined_ir_func_0").shows("1 choice");
    explorer.keys("<tab>-").shows("You excluded this code").shows("0 of").keys("-").shows("1 of");
    explorer.save_outside(PHI_PARAMETER.replace("@scale", "@resize")).shows("in resize").shows("1 of");
    explorer.shows("resize joined this group; scale left this group");
}

#[test]
fn an_unprofitable_group_can_be_stepped_through_and_accepted() {
    let mut explorer = candidates(PHI_PARAMETER);
    explorer.keys("<enter>]").shows("Each region numbers its values");
    explorer.save_outside(PHI_PARAMETER.replace("%big", "%large")).shows("Each region numbers").shows("%large");
    explorer.keys("a").shows("Accepted: outline a group").shows("@outlined_ir_func_0");
}

#[test]
fn a_member_opens_at_what_decided_its_fate() {
    candidates(LOOP_PHI).keys("t6o").is_at("%i = phi").shows("two edges from outside");
}

#[test]
fn candidates_are_marked_in_the_code_and_can_be_visited() {
    let mut explorer = candidates(PHI_PARAMETER);
    explorer.keys("+1").shows("▌").keys(")").is_at("%sum = add").shows("Outlined as");
}

#[test]
fn why_explains_a_place_and_compares_two() {
    let mut explorer = candidates(LOOP_PHI);
    explorer.keys("1gl@up:loop<enter>w").shows("Why · @up:loop").shows("two edges from outside").keys("<esc>");
    explorer.keys("Pgl@until:loop<enter>w").shows("they differ in the predicate").shows("✗ %more = icmp ult");
    explorer.keys("<esc>:why 13-15 29-31<enter>").shows("They match.");
}

#[test]
fn the_screen_fits_any_terminal() {
    let mut explorer = candidates(PHI_PARAMETER);
    for (width, height) in [(1, 1), (20, 6), (300, 90), (80, 24)] {
        explorer.resize(width, height).keys("<tab>lhjz").screen();
    }
    explorer.shows("2 members").shows("%sum = add i32 %n, 5");
}

#[test]
fn the_entry_block_stands_for_its_function_in_a_comparison() {
    let function = |name, op| {
        format!("define i32 @{name}(i32 %a) {{\nentry:\nbr label %rest\nrest:\n%x = {op} i32 %a, 3\nret i32 %x\n}}\n")
    };
    let mut explorer = Driver::open(function("times", "mul") + &function("over", "sdiv"));
    explorer.keys("P").shows("Pinned the function times.").keys("fover<enter>w");
    explorer.shows("They differ after 1 instruction: `mul` is not `sdiv`.");
    explorer.keys("<esc>jP").shows("Pinned block rest of over.").keys("<backtab>P").shows("Pinned the function over.");
}

#[test]
fn why_answers_for_the_instruction_or_the_source_line_at_the_cursor() {
    let mut explorer = Driver::copy_of("examples/packet.ll".as_ref());
    explorer.keys("pglpacket.c:24<enter>w").shows("Why · @put_time:entry, packet.c:24 (IR lines 34-35) ·");
    explorer.keys("<esc>3").is_at("✓ put_time").keys("1sjw").shows("Why · @put_time:entry, packet.c:24 (IR line 35) ·");
    explorer.keys("<esc>s").keys("<tab>jP").shows("Pinned packet.c:25.");
}

#[test]
fn only_a_reload_is_called_one() {
    let mut explorer = candidates(PACKET);
    explorer.keys("A").shows("Accepted: outline 1 group. u undoes it").keys("u").shows("Undid: outline 1 group");
    explorer.keys("/%shr1 =<enter>e<home>%new = udiv i32 %size, 3<enter><esc>").shows("Edited: ").lacks("Reloaded");
}

#[test]
fn reports_give_demangled_names() {
    let mut explorer = candidates(&PACKET.replace("@put_size", "@_ZN3put4sizeEj"));
    explorer
        .shows("@put::size:entry, packet.c:15 (IR lines 10-20)")
        .keys("<enter>")
        .shows("region 1  @put::size:entry");
    explorer.keys("3ow").shows("Why · @put::size:entry").shows("outlined     @put::size:entry");
}

#[test]
fn going_back_restores_the_marks_that_a_member_has_replaced() {
    let mut explorer = Driver::open(PACKET);
    explorer.keys("p 3").keys("gd").shows("Region · 11 instructions").keys("<ctrl-o>").shows("Region · 1 block");
    explorer.keys("<ctrl-n>").shows("Region · 11 instructions").keys("<ctrl-o>fcheck<enter>3gd");
    explorer.shows("Region · 11 instructions").keys("<ctrl-o>fsize<enter>").shows("Region · 1 block");
}

#[test]
fn the_list_counts_no_shorter_groups_and_keeps_its_names_at_80_columns() {
    let mut explorer = candidates(PACKET);
    explorer.resize(80, 24).shows("put_size and put_time").shows("›✓ put_size").shows(" 1 of 3 outlined, ");
}

#[test]
fn a_loss_is_said_to_add_and_a_new_winner_is_named() {
    let mut explorer = candidates(PHI_PARAMETER);
    explorer
        .resize(240, 40)
        .keys("t4+")
        .shows("outlined, adds ")
        .shows("outlining now adds ")
        .shows("where it saved nothing");
    explorer.shows("1 group newly outlined from scale and bump").lacks("saves -");
}

/// Three functions with these names that each make `count` calls.
fn reporters(prefix: &str, count: usize) -> String {
    let calls = "  call void @report(ptr %p, ptr @a, ptr @a)\n".repeat(count);
    let function = |name| format!("define void @{prefix}{name}(ptr %p) {{\n{calls}  ret void\n}}\n");
    let prelude =
        "target triple = \"x86_64-unknown-linux-gnu\"\n@a = global i8 0\ndeclare void @report(ptr, ptr, ptr)\n";
    prelude.to_owned() + &["one", "two", "three"].map(function).concat()
}

#[test]
fn a_group_that_grows_is_not_said_to_come_and_go() {
    let mut explorer = Driver::open(reporters("", 2));
    explorer.resize(200, 40).keys("3").save_outside(reporters("", 3));
    explorer.shows("a group in one, two and three went from 2 to 3 instructions").lacks("no longer");
}

#[test]
fn long_names_keep_their_ends() {
    let mut explorer = Driver::open(reporters(&"name.".repeat(20), 2));
    assert_eq!(explorer.resize(80, 24).keys("3").screen().lines().filter(|line| line.contains(".two")).count(), 2);
}

#[test]
fn a_large_group_says_what_its_steps_leave_out() {
    let module = reporters("", 2)
        + &["b", "c", "d"].map(|prefix| reporters(prefix, 2).split_once("ptr)\n").unwrap().1.to_owned()).concat();
    Driver::open(module)
        .resize(200, 50)
        .keys("3")
        .shows("call of report, 12 times")
        .keys("<enter>")
        .shows("4 more regions");
}
