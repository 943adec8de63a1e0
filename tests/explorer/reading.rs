//! Moving in a module, and finding things in it.

use crossterm::event::{Event as TerminalEvent, KeyCode, MouseEventKind};
use irx_tui::internals::tui::{Config, Event};

use crate::driver::{Driver, SAMPLE, sample};

#[test]
fn functions_are_found_by_their_demangled_names() {
    sample().shows("ring::clamp").keys("frgclmp").shows("1 of 3").keys("<enter>").is_at("begin:");
    sample().keys("<backtab>jj").is_at("check").shows("%bad = icmp");
    sample()
        .keys(":function check<enter>")
        .shows("%bad = icmp")
        .keys(":function chek<enter>")
        .shows("did you mean @check?");
}

#[test]
fn the_ir_follows_the_graph_and_the_graph_the_ir() {
    let mut explorer = sample();
    explorer.keys("j").is_at("outer:").keys("G").is_at("done:").keys("gg").is_at("entry:");
    explorer.keys("<tab>}}j").is_at("%column = phi").keys("<backtab>k").is_at("outer:");
    explorer.keys("blat<enter>").is_at("latch:");
}

#[test]
fn definitions_are_followed_and_jumps_retraced() {
    let mut explorer = sample();
    explorer.keys("<tab>/%sum =<enter>").is_at("%sum = add").keys("ll<enter>").is_at("%small = call");
    explorer.keys("gd").is_at("begin:").keys("<ctrl-o>").is_at("%small = call").keys("<ctrl-o>").is_at("%sum = add");
    explorer.keys("<ctrl-n><ctrl-n>").is_at("begin:").keys("/@limit<enter><enter>").shows("@limit = global i32 90");
    sample().keys("/%pair<enter>gd").shows("%pair = type { i32, i32 }");
}

#[test]
fn uses_callers_and_callees_are_listed() {
    sample()
        .keys("/%sum =<enter>gr")
        .shows("Uses of %sum")
        .shows("2 of 2")
        .keys("<down><enter>")
        .is_at("%partial = phi");
    sample().keys("fclamp<enter>gc").shows("2 of 2").keys("check<enter>").is_at("%clamped = call");
    sample().keys("fcheck<enter>gC").shows("declared").keys("clamp<enter>").shows("%flip = icmp");
    sample().keys("gc").shows("Callers of scan: none");
}

#[test]
fn search_goes_round_and_esc_returns() {
    let mut explorer = sample();
    explorer.keys("/ICMP").is_at("entry:").keys("<ctrl-u>icmp").is_at("%finished").keys("<esc>").is_at("entry:");
    explorer.keys("/icmp<enter>n").is_at("%more").keys("n").is_at("%finished").keys("N").is_at("%more");
    explorer.keys("/absent<enter>").shows("\"absent\" is in no function");
    explorer.keys("/%flip<enter>").shows("2 of 2").keys("<enter>").is_at("%flip = icmp");
}

#[test]
fn places_are_gone_to() {
    sample().keys(":24<enter>").is_at("%next.row = add").keys("gl37<enter>").is_at("%span = sub");
    sample()
        .keys("gl@check:fine<enter>")
        .is_at("fine:")
        .keys("j")
        .is_at("@\"ring::clamp\"")
        .keys("gl@check:nine<enter>")
        .shows("did you mean %fine?");
}

#[test]
fn details_are_hidden_until_asked_for() {
    sample().keys("/load<enter>").lacks("!range").keys("i<tab>z").shows("!range !0").is_at("%value = load");
}

#[test]
fn a_pane_zooms() {
    sample().keys("<tab>z").lacks("Functions").lacks("▼").shows("%sum = add").keys("<esc>").shows("▼");
}

#[test]
fn the_list_of_functions_gives_way_on_a_small_screen() {
    sample().resize(80, 24).lacks("Functions").keys("F").shows("Functions").keys("F").lacks("Functions");
}

#[test]
fn the_value_at_the_cursor_is_lit_where_it_is_used() {
    let mut explorer = sample();
    let (used, other) = (explorer.find("%small ="), explorer.find("%value = load"));
    let before = explorer.buffer();
    let after = explorer.keys("<tab>/%sum =<enter><esc>ll").buffer();
    assert_ne!(before[used].bg, after[used].bg);
    assert_eq!(before[other].bg, after[other].bg);
}

#[test]
fn the_graph_has_other_views() {
    let mut explorer = sample();
    let flow = explorer.screen();
    for (keys, title) in [("tl", "listing"), ("td", "dominators"), ("tn", "loops"), ("tco", "overview")] {
        explorer.keys(keys).shows(&format!("scan · {title}"));
    }
    assert_eq!(explorer.keys("o").screen(), flow);
    explorer.keys("z").lacks("br label").keys("d").shows("br label");
}

#[test]
fn loops_fold() {
    let mut explorer = sample();
    explorer.keys("z-").shows("This block is in no loop").keys("j-").lacks("latch").keys("-").shows("latch");
    explorer.keys("_").lacks("latch").save_outside(format!("; note\n{SAMPLE}")).lacks("latch").keys("_").shows("latch");
}

#[test]
fn the_mouse_selects_and_scrolls() {
    let mut explorer = sample();
    explorer.click("%more = icmp").is_at("%more = icmp").click(" latch │").is_at("latch:");
    let place = explorer.find("%cell =");
    explorer.mouse(MouseEventKind::ScrollUp, place).is_at("%next.column = add");
    explorer.click("ring::clamp").shows("%flip = icmp").click("? help").shows("Mark or unmark the block");
}

#[test]
fn help_palette_and_prefixes_come_from_the_action_table() {
    sample().keys("?").shows("Marking a region").keys("G").shows("In the editor").keys("q").lacks("In the editor");
    sample().keys("g").shows("gd definition").shows("gc callers");
    sample().keys(":zoom<enter>").lacks("Functions");
    assert!(sample().keys(":q<enter>").has_quit());
}

#[test]
fn keys_typed_ahead_wait_for_the_function_they_are_meant_for() {
    let mut explorer = sample();
    let keys = "fcheck".chars().map(KeyCode::Char).chain([KeyCode::Enter, KeyCode::Char('G')]);
    keys.for_each(|key| explorer.session.handle(Event::Input(TerminalEvent::Key(key.into()))));
    explorer.keys("").shows("%bad = icmp").keys("gg").is_at("entry:");
}

#[test]
fn a_broken_function_shows_its_errors_in_place_and_the_rest_works() {
    let mut explorer = Driver::open(SAMPLE.replace("sub i32 %high, %low", "sub i32 %hihg, %low"));
    explorer.shows("1 error").shows("✗").shows("▼").keys("!").shows("37:").keys("<enter>");
    explorer.is_at("%span = sub").shows("did you mean %high?").shows("it does not parse");
    let mut explorer = Driver::open(SAMPLE.replace("ret i32 %total", "ret i32 %sum"));
    explorer.is_at("ret i32 %sum").shows("▲").shows("▼");
    let mut explorer =
        Driver::open(SAMPLE.replace("ret i32 %total", "%n = call i32 @llvm.ctpop.i32(i8 1)\n  ret i32 %n"));
    explorer.is_at("@llvm.ctpop").shows("▲");
    sample().keys("!").shows("The whole module parses and verifies");
}

#[test]
fn a_module_without_bodies_says_so() {
    Driver::open("declare void @f()\n")
        .shows("No function in this module has a body")
        .keys(" ]efx<esc>")
        .shows("0 functions");
}

#[test]
fn what_the_command_line_names_must_exist() {
    let open =
        |adjust: fn(&mut irx_tui::internals::tui::Options)| Driver::with(SAMPLE, Config::default(), adjust).abort();
    assert!(open(|options| options.function = Some("scam".into())).contains("did you mean @scan?"));
    assert!(open(|options| options.marks = vec!["iner".into()]).contains("did you mean %inner?"));
    assert!(open(|options| options.file = Some("absent.ll".into())).contains("does not exist"));
    assert!(Driver::open("").abort().contains("is empty"));
}

#[test]
fn edges_are_followed_from_a_list() {
    sample()
        .keys("b<space>clamp<enter>")
        .is_at("inner:")
        .keys("ge")
        .shows("→ latch")
        .keys("outer<enter>")
        .is_at("outer:");
    sample().resize(80, 16).keys("j").shows("← entry,").shows("done, inner ╯");
    let switch = "define void @f(i8 %n) {\nentry:\n  switch i8 %n, label %a [ i8 4, label %b i8 17, label %c ]\n\
        a:\n  ret void\nb:\n  ret void\nc:\n  ret void\n}\n";
    Driver::open(switch).keys("ge").shows("default → a").keys("17<enter>").is_at("c:");
}

#[test]
fn a_case_is_found_by_its_number_with_or_without_a_sign() {
    let switch = "define void @f(i8 %0) {\n  switch i8 %0, label %2 [ i8 72, label %4 i8 4, label %3 i8 -125, label %5 ]\n\
        2:\n  ret void\n3:\n  ret void\n4:\n  ret void\n5:\n  ret void\n}\n";
    for (typed, block) in [("4", "3:"), ("131", "5:"), ("-125", "5:")] {
        Driver::open(switch).keys("ge").shows("case 131 → 5").keys(typed).keys("<enter>").is_at(block);
    }
}

#[test]
fn overloads_are_listed_with_their_parameters() {
    let module = ["_Z4sizei", "_Z4sizel", "_Z4porti"].map(|name| format!("define void @{name}() {{\n  ret void\n}}\n"));
    Driver::open(module.concat()).keys("f").shows("size(int)").shows("size(long)").lacks("port(int)");
}

#[test]
fn the_listing_keeps_its_gutter_in_a_narrow_pane() {
    let mut explorer = Driver::open(SAMPLE.replace("latch", "a.latch.whose.name.is.wider.than.the.pane"));
    let gutter = |explorer: &mut Driver| explorer.find("▶").0;
    let column = gutter(explorer.resize(80, 24).keys("tl"));
    assert_eq!(gutter(explorer.keys("jjj").is_at("a.latch")), column);
}
