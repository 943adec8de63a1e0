//! Optimization remarks beside the module.

use std::fs;

use irx_tui::internals::tui::{Config, Event};

use crate::common::llvm;
use crate::driver::Driver;

const MODULE: &str = include_str!("remarks.ll");

const SOURCE: &str = "int get(int *p) { return *p; }\nint sum(int *p) {\n    return get(p + 1);\n}\n\
                      int main(int *p) {\n    int n = get(p);\n    n += sum(p);\n    n += 0;\n    return n * 2;\n}\n";

/// One remark. Its place is `LINE:COLUMN` or empty, and its arguments are in YAML's flow style.
fn remark(kind: &str, pass: &str, function: &str, place: &str, args: &str) -> String {
    let location = place.split_once(':').map_or(String::new(), |(line, column)| {
        format!("DebugLoc: {{ File: ../project/remarks.c, Line: {line}, Column: {column} }}\n")
    });
    format!("--- !{kind}\nPass: {pass}\nName: Name\n{location}Function: {function}\nArgs: [{args}]\n...\n")
}

fn three() -> String {
    remark("Missed", "gvn", "sum", "1:26", "String: load not eliminated").repeat(2)
        + &remark("Passed", "inline", "main", "6:13", "Callee: get, String: ' inlined'")
        + &remark("Analysis", "licm", "_ZN4ring4pushEi", "", "Callee: second, String: ' is in _ZN4ring4pushEi'")
}

/// The module, with these remarks in the file that clang would write.
fn beside(remarks: &str) -> Driver {
    Driver::with(MODULE, Config::default(), |options| {
        let module = options.file.as_ref().unwrap();
        fs::write(module.with_extension("opt.yaml"), remarks).unwrap();
        fs::write(module.with_file_name("remarks.c"), SOURCE).unwrap();
    })
}

#[test]
fn each_remark_gets_the_best_place_that_is_left() {
    for (function, place, args, at, caveat) in [
        ("main", "9:5", "String: x", "ret i32", "x · remarks.c:9  "),
        ("main", "9:12", "String: x", "%twice =", "placed by its line alone"),
        ("main", "8:7", "String: x", "ret i32", "placed at line 9"),
        ("main", "80:1", "String: x", "define i32 @main", "no code is left near its line"),
        ("main", "5:0", "String: x", "define i32 @main", "x · remarks.c:5  "),
        ("main", "7:10", "Callee: sum", "%address =", "sum · remarks.c:7  "),
        ("main.cold.1", "7:7", "String: x", "%total =", "made in main.cold.1"),
        ("get", "1:26", "String: x", "%direct =", "made in get"),
        ("sum", "1:26", "String: a load", "%nested =", "made in sum"),
        ("sum", "", "String: x", "%address =", "made in sum; it names no line"),
        ("_ZN3any3sumIiEEvv", "3:12", "String: x", "%address =", "made in any::sum<int>"),
        ("_ZN4ring4pushEi", "3:1", "Callee: second", "call void @second", "placed at the first such call"),
        ("_ZN4ring4pushEi", "3:1", "String: x", "define void", "no debug info"),
    ] {
        beside(&remark("Missed", "gvn", function, place, args)).keys(">").is_at(at).shows(caveat);
    }
}

#[test]
fn a_remark_on_code_that_is_not_inlined_yet_goes_to_the_callee() {
    let yaml = remark("Missed", "gvn", "restock_pears", "10:63", "String: a store");
    let mut explorer = Driver::with(include_str!("../../examples/stock.ll"), Config::default(), |options| {
        let file = options.file.as_ref().unwrap().with_extension("opt.yaml");
        fs::write(file, yaml.replace("../project/remarks.c", "stock.c")).unwrap();
    });
    explorer.keys(">").shows("@add_pears(ptr %to").is_at("store i32 %add").shows("made in restock_pears");
}

#[test]
fn a_remark_on_a_deleted_function_says_so() {
    let mut explorer = beside(&remark("Missed", "gvn", "gone", "7:7", "String: x"));
    explorer.shows("The module has no code of 1 of them").keys(">").shows("No remark has a place");
    explorer.keys("gR<enter>").shows("the module has no code of gone");
}

#[test]
fn the_gutters_show_the_kinds_and_keys_go_round_the_module() {
    let mut explorer = beside(&three());
    explorer.shows("3 remarks in sample.opt.yaml").shows("✓   %direct =").shows("✗   %nested =");
    explorer.keys("s").shows("✗  1 int get").shows("✓  6     int n");
    explorer.keys(">").shows("✓ inline get inlined");
    explorer.keys(">").is_at("%nested =").shows("✗ gvn load not eliminated · remarks.c:1 · 2 times");
    explorer.keys(">").is_at("i   call void @second").shows("second is in ring::push");
    explorer.keys(">").is_at("%direct =").keys("<").keys("<").is_at("%nested =");
    explorer.keys("{").keys("<").is_at("%direct =");
}

#[test]
fn the_list_filters_and_the_filter_holds_until_it_is_dropped() {
    let mut explorer = beside(&three());
    explorer.keys("gR").shows("✗ 1 missed  ✓ 1 passed  i 1 analysis").shows("3 of 3");
    for (query, count) in
        [("kind:m", 1), ("pass:gvn,licm", 2), ("-fn:Ring", 2), ("remarks.c:6", 1), ("pass:", 3), ("zz", 0)]
    {
        explorer.keys(&format!("<ctrl-u>{query}")).shows(&format!("{count} of 3"));
    }
    explorer.keys("<ctrl-u>eliminated<enter>").is_at("%nested =").shows("only eliminated").lacks("✓   %direct");
    explorer.keys(">").is_at("%nested =").keys("<esc>").shows("✓   %direct");
}

#[test]
fn the_hottest_remark_is_first() {
    let hot = remark("Passed", "licm", "main", "9:5", "String: x").replace("Args", "Hotness: 900\nArgs");
    beside(&(three() + &hot)).keys("gR<enter>").is_at("ret i32").shows("hotness 900");
}

#[test]
fn remarks_follow_their_file_and_the_module() {
    let mut explorer = beside(&three());
    let file = explorer.path("sample.opt.yaml");
    explorer.save_outside(MODULE.replace("  %direct =", "  %new = add i32 1, 2\n  %direct =")).shows("✓   %direct =");
    fs::write(&file, remark("Failure", "unroll", "main", "9:5", "String: x") + "--- !Passed\nPass: in").unwrap();
    explorer.send(Event::FileChanged).shows("!   ret i32").shows("cut short").lacks("✓   %direct =");
    fs::write(&file, "--- !Passed\nPas: x\n...\n").unwrap();
    explorer.send(Event::FileChanged).shows("sample.opt.yaml:2:1: a remark has no field `Pas`").shows("!   ret i32");
}

#[test]
fn a_folder_opens_and_bad_paths_are_explained() {
    let mut explorer = Driver::open(MODULE);
    let folder = explorer.path("remarks");
    let open = format!(":remarks<space>{}<enter>", folder.display());
    explorer.keys("gR").shows("No remarks are open").keys("<esc>").keys(&open).shows("does not exist");
    fs::create_dir(&folder).unwrap();
    explorer.keys(&open).shows("holds no file of remarks");
    fs::write(folder.join("a.opt.opt.yaml"), three()).unwrap();
    fs::write(folder.join("a.codegen.opt.yaml"), remark("Analysis", "size", "main", "5:0", "String: x")).unwrap();
    explorer.keys(&open).shows("4 remarks in remarks");
    fs::File::create(folder.join("sparse.opt.yaml")).unwrap().set_len(1 << 30).unwrap();
    explorer.keys(&open).shows("larger than the limit of 1 GiB").keys("gR").shows("4 of 4");

    let mut binary = Driver::with(MODULE, Config::default(), |options| {
        options.remarks = vec![options.file.as_ref().unwrap().with_extension("opt.bitstream")];
        fs::write(&options.remarks[0], b"RMRK\x01").unwrap();
    });
    assert!(binary.abort().contains("sample.opt.bitstream: these remarks are in LLVM's bitstream format"));
    assert!(Driver::open(three()).abort().contains("name their module first"));
}

#[test]
fn text_in_a_remark_stays_text() {
    let mut explorer = beside(&remark("Missed", r#""\e[2J""#, "main", "9:5", r#"String: "a\e]0;b\a\nc""#));
    explorer.keys(">").shows("\u{fffd}[2J a\u{fffd}]0;b\u{fffd} c").keys("gR").lacks("\x1b");
}

#[test]
fn clangs_remarks_land_on_the_code_that_they_name() {
    let Some(clang) = llvm("clang-22") else { return };
    let source = "void work(int);\nstatic void twice(int n) { work(n); work(n + 1); }\nvoid run(int n) { twice(n); }\n";
    let mut explorer = Driver::with("", Config::default(), |options| {
        let module = options.file.as_ref().unwrap().to_str().unwrap();
        let flags = ["-O2", "-fsave-optimization-record", "-S", "-emit-llvm", "-xc", "-", "-o", module];
        clang.output(&flags, source);
    });
    explorer.keys(">").is_at("@work(i32 %0)").shows("'twice' inlined into 'run'");
    explorer.keys(">").is_at("@work(i32 %2)").shows("work will not be inlined into twice");
}
