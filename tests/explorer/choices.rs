//! Forced and excluded code, kept in `irx.toml`.

use std::fs;

use irx_tui::internals::tui::{Config, Event};

use crate::common::{has_in_order, irx};
use crate::driver::Driver;

const PACKET: &str = include_str!("../../examples/packet.ll");

#[test]
fn a_choice_outlasts_the_explorer_and_can_be_taken_back() {
    let mut explorer = Driver::open(PACKET);
    explorer.keys("3-").shows("Excluded, in ").shows("0 of ");
    has_in_order(
        &explorer.read("irx.toml"),
        &["version = 1", "# copies in put_size", "[[group]]", "choice = \"exclude\""],
    );
    explorer.restart(Config::default(), |_| {}).shows("1 excluded group").keys("3").is_at("excluded");
    explorer.shows("1 choice in irx.toml").keys("-").shows("1 of ");
    assert!(!explorer.read("irx.toml").contains("[[group]]"));
}

#[test]
fn the_users_comments_and_line_ends_stay() {
    let mut explorer = Driver::open(PACKET);
    let own =
        "# Ours.\r\nversion = 1  # so far\r\n\r\n[exclude]\r\n# Runs before RAM is up.\r\nfunctions = [\"boot\"]\r\n";
    fs::write(explorer.path("irx.toml"), own).unwrap();
    explorer.send(Event::FileChanged).keys("3-");
    assert!(explorer.read("irx.toml").starts_with(own));
    explorer.keys("-Xf").shows("You excluded the function put_size");
    assert_eq!(explorer.read("irx.toml"), own.replace("\"boot\"", "\"boot\", \"put_size\""));
    explorer.keys("X").shows("No longer exclude the function put_size").keys("f");
    assert_eq!(explorer.read("irx.toml"), own);
}

#[test]
fn the_exported_command_saves_what_the_screen_says() {
    let mut explorer = Driver::open(PACKET);
    explorer.keys("3j+").shows("2 of ").shows("outlined, adds ").keys("xc").click("Outline the module");
    let command = shlex::split(&explorer.copied()).unwrap();
    assert!(command.iter().any(|word| word.starts_with("--choices=")), "{command:?}");
    let said = String::from_utf8(irx(&Vec::from_iter(command[1..].iter().map(String::as_str)), "").stderr).unwrap();
    let bytes = said.split("estimated -").nth(1).and_then(|rest| rest.lines().next()).expect(&said);
    explorer.keys("<esc>").shows(&format!("outlined, adds {bytes}"));
}

#[test]
fn a_file_with_a_mistake_is_reported_and_left_alone() {
    let mut explorer = Driver::open(PACKET);
    let broken = "version = 1\n[exclude]\nfunctions = \"f\"\n";
    fs::write(explorer.path("irx.toml"), broken).unwrap();
    explorer.send(Event::FileChanged).shows("irx.toml:3:13").keys("<esc>3").shows("irx.toml has a mistake");
    assert_eq!(explorer.keys("-").shows("irx.toml:3:13").read("irx.toml"), broken);
}

#[test]
fn a_choice_that_cannot_be_written_is_not_dropped_in_silence() {
    let mut explorer = Driver::with(PACKET, Config::default(), |options| {
        options.choices = options.file.as_ref().map(|file| file.with_file_name("missing/irx.toml"));
    });
    explorer.keys("3-").shows("only until you quit").shows("0 of ").keys("q").shows("could not be written");
    assert!(!explorer.has_quit() && explorer.keys("d").has_quit());
}

#[test]
fn a_section_whose_name_needs_escapes_is_excluded_by_the_file_that_is_written() {
    let module = PACKET.replace(" #0 !dbg", r#" #0 section "a\22b'\5Cc\09\C3\A4\1B" !dbg"#);
    let mut explorer = Driver::open(module);
    explorer.keys("3").shows("1 of 3 outlined").keys("Xe").shows("You excluded the section").shows("0 of ");
    explorer.restart(Config::default(), |_| {}).keys("3").shows("1 choice in irx.toml").shows("0 of ");

    let outlined = |explorer: &Driver| {
        let done = irx(&["outline", explorer.file.to_str().unwrap()], "");
        assert!(done.status.success());
        String::from_utf8(done.stdout).unwrap().contains("outlined_ir_func")
    };
    assert!(!outlined(&explorer));
    explorer.keys("X").shows("No longer exclude the section").keys("e").shows("1 of 3 outlined");
    assert!(outlined(&explorer));
}
