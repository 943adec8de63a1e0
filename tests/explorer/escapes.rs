//! Escape sequences and control characters in a user's files and in the messages of tools show as text.
//!
//! The driver checks every frame for them. These tests bring them onto each screen.

use std::fs;

use irx_tui::internals::tui::{Config, Event};

use crate::common::llvm;
use crate::driver::{Driver, SAMPLE};
use crate::pair::{BEFORE, pair, swapped};
use crate::passes::TWINS;

/// It clears the screen, rings the bell, starts an 8-bit sequence and reverses the text.
const RAW: &str = "\x1b[2J\x07\u{9b}\u{202e}";
/// The same in a string or a name of the IR.
const IN_IR: &str = r"\1B[2J\07\C2\9B\E2\80\AE";
const SHOWN: &str = "\u{fffd}[2J";

const PACKET: &str = include_str!("../../examples/packet.ll");

/// Asserts that the sequence shows, in either of its harmless forms.
#[track_caller]
fn shows_it(explorer: &mut Driver) -> &mut Driver {
    let screen = explorer.screen();
    assert!(screen.contains(SHOWN) || screen.contains(r"\1B[2J"), "{screen}");
    explorer
}

/// The module, with the sequence in the name of a function.
fn renamed(module: &str, function: &str) -> String {
    module.replace(&format!("@{function}("), &format!("@\"{IN_IR}{function}\"("))
}

#[test]
fn in_a_module() {
    let module = SAMPLE.replace("@scan", &format!("@\"s{RAW}漢\"")).replace("%latch", &format!("%\"l{RAW}\""));
    let module = module.replace("latch:", &format!("\"l{RAW}\": ; {RAW}")).replace("ret i32 0", RAW);
    let mut explorer = Driver::open(module);
    for keys in ["", "jL", "d", "]]]]]]]]", "<esc>b", "<esc>e", "<esc>!", "<enter>", "e", "<esc>f"] {
        shows_it(explorer.keys(keys));
    }
}

#[test]
fn in_a_pair() {
    let before = renamed(BEFORE, "scale");
    shows_it(shows_it(&mut pair(&before, &swapped(&before))).keys("t"));
}

#[test]
fn in_a_log_of_passes() {
    let crash = format!("warning: {RAW}\nStack dump:\n0.\tRunning pass \"{RAW}\" on function \"row_of_board\"\n");
    let mut explorer = Driver::open(TWINS.replace("SROAPass", &format!("SROA{RAW}Pass")) + &crash);
    explorer.shows(&format!("SROA{SHOWN}")).shows(&format!("crashed in pass \"{SHOWN}"));
    explorer.keys("gw").shows(&format!("warning: {SHOWN}"));
}

#[test]
fn in_cold_regions_merges_and_rolls() {
    shows_it(Driver::open(renamed(include_str!("../../examples/split.ll"), "push")).keys("pp3").shows("Cold regions"));
    shows_it(Driver::open(renamed(include_str!("../../examples/merge.ll"), "enable")).keys("gM").shows("[2 Steps]"));
    shows_it(Driver::open(renamed(include_str!("../../examples/roll.ll"), "checksum")).keys("gL").shows("[2 Steps]"));
}

#[test]
fn in_a_source_file() {
    let source = include_str!("../../examples/packet.c").replace("'S');", &format!("'S'); /* {RAW} */"));
    let mut explorer = Driver::with(PACKET, Config::default(), |options| {
        fs::write(options.file.as_ref().unwrap().with_file_name("packet.c"), source).unwrap();
    });
    explorer.keys("s").shows(SHOWN).keys("go").shows("[go Origins]").shows(SHOWN);
    let Some(_) = llvm("llc-22") else { return };
    explorer.keys("1ga").shows("[ga Assembly]").shows(SHOWN);
}

#[test]
fn in_assembly_and_the_machine_outliner() {
    let Some(_) = llvm("llc-22") else { return };
    let mut explorer = Driver::open(renamed(&renamed(PACKET, "put_size"), "put_byte"));
    shows_it(explorer.keys("ga").shows("callq").keys("z"));
    shows_it(explorer.keys("gm").shows("OUTLINED_FUNCTION_0"));
}

#[test]
fn in_the_file_of_choices_and_in_a_section() {
    let mut explorer = Driver::open(PACKET.replace(" #0 !dbg", &format!(" #0 section \"{IN_IR}\" !dbg")));
    explorer.keys("3X").shows(&format!("the section {SHOWN}"));
    shows_it(explorer.keys("e").shows("You excluded the section"));
    fs::write(explorer.path("irx.toml"), format!("version = 1\n{RAW} = 2\n")).unwrap();
    explorer.send(Event::FileChanged).shows("irx.toml:2:");
}

#[test]
#[cfg(unix)]
fn in_the_messages_of_tools_and_builds() {
    let failing = format!("echo 'error: {RAW}' >&2; exit 1");
    let (folder, config) = crate::tools::llvm_folder();
    for tool in ["opt", "llc"] {
        crate::common::script(&folder.path().join(tool), &failing);
    }
    let mut explorer = Driver::with(SAMPLE, config, |options| options.marks = vec!["latch".into()]);
    for keys in ["m", "c", "B", "ga", "gm", ":opt<space>sroa<enter>"] {
        explorer.keys("<esc>1").keys(keys).shows(&format!("error: {SHOWN}"));
    }
    if let Some(opt) = llvm("opt-22") {
        let noting = format!("echo 'note: {RAW}' >&2; exec '{}' \"$@\"", opt.0.display());
        crate::common::script(&folder.path().join("opt"), &noting);
        explorer.keys("<esc>:opt<space>sroa<enter>").shows("What opt printed").shows(&format!("note: {SHOWN}"));
    }

    let mut explorer = Driver::with(SAMPLE, Config::default(), |options| options.build = Some(failing));
    explorer.shows(&format!("The build failed: error: {SHOWN}")).keys("!").shows("exit status");
}
