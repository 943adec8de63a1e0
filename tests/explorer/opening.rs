//! Leaving one module for another.

use std::fs;
use std::time::Duration;

use crossterm::event::{Event as TerminalEvent, KeyCode};
use irx_tui::internals::tui::{Config, Event};

use crate::driver::{Driver, SAMPLE, marked, sample};

const PACKET: &str = include_str!("../../examples/packet.ll");

/// Writes a module beside the first, and gives the keys that open it.
fn beside(explorer: &Driver, module: &str) -> String {
    fs::write(explorer.path("other.ll"), module).unwrap();
    "Oother.ll<enter>".into()
}

#[test]
fn nothing_of_the_first_module_is_left() {
    let mut explorer = marked();
    let open = beside(&explorer, SAMPLE);
    explorer.keys("]3p1/widen<enter>").keys(&open).shows(" other.ll · 3 functions").is_at("entry:");
    explorer.keys("<ctrl-o>").shows("no jump to retrace").keys("fclamp<enter>").lacks("eligible");
    explorer.keys("2").shows("Mark a region first").keys("n").shows("Nothing is searched for");
    explorer.keys("3").shows("size policy");
}

#[test]
fn the_second_module_is_outlined_and_saved_to_its_own_file() {
    let mut explorer = sample();
    let open = beside(&explorer, PACKET);
    explorer.keys("3").keys(&open).keys("p3").shows("put_size and put_time").keys("A<ctrl-s>").shows("Saved");
    assert!(explorer.read("other.ll").contains("@outlined_ir_func_0"));
    assert_eq!(explorer.read("sample.ll"), SAMPLE);
}

#[test]
fn unsaved_changes_are_asked_about() {
    let mut explorer = marked();
    let open = beside(&explorer, PACKET);
    explorer.keys("a").keys(&open).shows("has unsaved changes").keys("<esc>").shows("sample.ll · unsaved");
    explorer.keys(&open).keys("s").shows("put_size").keys("u").shows("Nothing to undo");
    assert!(explorer.read("sample.ll").contains("codeRepl"));

    explorer.keys("p3A").shows("other.ll · unsaved").keys("Osample.ll<enter>d").shows("ring::clamp");
    assert_eq!(explorer.read("other.ll"), PACKET);
}

#[test]
fn a_file_that_cannot_be_read_costs_nothing() {
    marked().keys("aOmissing.ll<enter>d").shows("missing.ll does not exist").shows("sample.ll · unsaved");
    sample().keys(":e -<enter>").shows("Name a regular file").keys("O<enter>").shows("Name a regular file");
}

#[test]
fn a_late_result_for_the_first_module_is_dropped() {
    let mut explorer = Driver::open(PACKET);
    let open = beside(&explorer, SAMPLE);
    explorer.keys("p");
    explorer.session.handle(Event::Input(TerminalEvent::Key(KeyCode::Char('p').into())));
    let late = explorer.session.receive(None).unwrap();
    for key in open.trim_end_matches("<enter>").chars().map(KeyCode::Char).chain([KeyCode::Enter]) {
        explorer.session.handle(Event::Input(TerminalEvent::Key(key.into())));
    }
    while !explorer.screen().contains("other.ll · ") {
        let event = explorer.session.receive(Some(Duration::from_secs(60))).unwrap();
        explorer.session.handle(event);
    }
    explorer.send(late).keys("3").shows("size policy").lacks("put_size");
}

#[test]
fn the_watcher_moves_to_the_second_module() {
    let mut explorer = Driver::with(SAMPLE, Config::default(), |options| options.no_watch = false);
    let open = beside(&explorer, PACKET);
    explorer.keys(&open).shows("watching");
    fs::write(explorer.path("other.ll"), PACKET.replace("%shr1", "%renamed")).unwrap();
    while !explorer.screen().contains("%renamed") {
        let event = explorer.session.receive(Some(Duration::from_secs(60))).unwrap();
        explorer.send(event);
    }
}
