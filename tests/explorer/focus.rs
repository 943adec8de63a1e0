//! Reading a part of a large function.

use crate::driver::Driver;

/// An interpreter whose opcodes 130 and 131 share their end, and whose blocks are not in the order of its cases.
pub fn interpreter() -> Driver {
    let cases: String = (120..136_u8).map(|op| format!("    i8 {}, label %op{op}\n", op.cast_signed())).collect();
    let next = |op| if matches!(op, 130 | 131) { "store.back" } else { "next" };
    let ops: String =
        (120..136).map(|op| format!("op{op}:\n  call void @do{op}()\n  br label %{}\n", next(op))).collect();
    let declarations: String = (120..136).map(|op| format!("declare void @do{op}()\n")).collect();
    Driver::open(format!(
        "define void @run(ptr %pc) {{\nentry:\n  br label %fetch\nfetch:\n  %op = load i8, ptr %pc\n  \
         switch i8 %op, label %done [\n{cases}  ]\n{ops}next:\n  br label %fetch\n\
         store.back:\n  store i8 0, ptr %pc\n  br label %next\ndone:\n  ret void\n}}\n{declarations}"
    ))
}

#[test]
fn a_case_shows_from_its_start_to_its_end_and_nothing_else() {
    let mut explorer = interpreter();
    explorer.keys("C130<enter>").shows("run · case 130").shows("▼ 130 ").shows("do130()").is_at("op130:");
    explorer.shows("store i8 0").shows("not shown").lacks("op131").lacks("br label %fetch");
    explorer.keys("jjj").is_at("store.back:").keys("<esc>").lacks("case 130").is_at("store.back:").shows("done:");
}

#[test]
fn a_case_has_one_number_in_the_graph_and_in_the_lists() {
    let mut explorer = interpreter();
    explorer.keys("jge").shows("case 132 → op132").keys("132<enter>").is_at("op132:").shows("▼ 132 ").lacks("▼ -124");
}

#[test]
fn a_search_leaves_the_focus() {
    interpreter().keys("C130<enter>/@do121<enter>").lacks("case 130").is_at("call void @do121");
}

#[test]
fn the_neighbourhood_moves_with_the_cursor() {
    let mut explorer = interpreter();
    explorer.keys("bstore.back<enter>Z").shows("around store.back").shows("op131:").lacks("op125");
    explorer.keys("kk").shows("around fetch").keys("Z").lacks("around");
}

#[test]
fn the_overview_names_its_blocks() {
    interpreter().keys("o").shows("█entry").shows("fetch (17 cases)");
}
