//! `irx-tui similar`: where in the source the repeats come from.

mod common;

use std::path::Path;

use common::{REPEATS, compiled, has_in_order, irx};
use serde_json::Value;

fn similar(module: &Path, arguments: &[&str]) -> String {
    let done = irx(&[&["similar", module.to_str().unwrap()], arguments].concat(), "");
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

#[test]
fn debug_info_names_the_inlined_function_the_macro_and_the_template() {
    for debug in ["-g", "-gline-tables-only"] {
        let folder = tempfile::tempdir().unwrap();
        let Some(module) = compiled(folder.path(), "repeats.cpp", REPEATS, &["-O2", debug]) else { return };
        let text = similar(&module, &["--by", "source"]);
        has_in_order(&text, &["header (repeats.cpp:3), inlined 4 times\n", "not inlining this saves about"]);
        has_in_order(&text, &["macro TRACE (repeats.cpp:11), expanded 4 times\n", "a function in place of the macro"]);
        has_in_order(&text, &["send<…> (repeats.cpp:18), 4 instances\n", "saving  file", "repeats.cpp\n"]);
    }
}

#[test]
fn the_totals_by_origin_by_file_and_by_namespace_agree() {
    let folder = tempfile::tempdir().unwrap();
    let Some(module) = compiled(folder.path(), "repeats.cpp", REPEATS, &["-O2", "-g"]) else { return };
    let report: Value = serde_json::from_str(&similar(&module, &["--by", "source", "--format", "json"])).unwrap();
    assert!(report["repeated"].as_i64() > report["saving"].as_i64() && report["saving"].as_i64() > Some(0));
    for list in ["origins", "files", "crates"] {
        for figure in ["repeated", "saving"] {
            let sum: i64 = report[list].as_array().unwrap().iter().map(|row| row[figure].as_i64().unwrap()).sum();
            assert_eq!(Some(sum), report[figure].as_i64(), "{figure} of {list}");
        }
    }
    assert!(report["crates"].as_array().unwrap().iter().any(|row| row["name"] == "wire"));
}

#[test]
fn without_the_source_a_macro_is_still_found_and_without_debug_info_a_template() {
    let folder = tempfile::tempdir().unwrap();
    let Some(module) = compiled(folder.path(), "repeats.cpp", REPEATS, &["-O2", "-g"]) else { return };
    std::fs::remove_file(folder.path().join("repeats.cpp")).unwrap();
    has_in_order(&similar(&module, &["--by", "source"]), &["macro of unknown name (repeats.cpp:12), expanded 4 times"]);
    let module = compiled(folder.path(), "repeats.cpp", REPEATS, &["-O2"]).unwrap();
    let text = similar(&module, &["--by", "source"]);
    has_in_order(&text, &["Without debug info", "wire::send<…>, 4 instances"]);
    has_in_order(&text, &["copies in one and 3 more functions"]);
}

#[test]
fn the_list_of_groups_starts_with_the_one_that_is_outlined_first() {
    let module = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/packet.ll");
    let text = similar(&module, &["--no-choices"]);
    assert!(
        text.starts_with("copies in put_size (packet.c:14) and put_time\n  12 instructions in 2 places: outlined"),
        "{text}"
    );
    has_in_order(&text, &["@put_time:entry, packet.c:23 (IR lines 33-44)"]);
}
