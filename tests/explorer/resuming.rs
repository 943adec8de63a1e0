//! Returning to where a module was left.

use std::fs;

use irx_tui::internals::tui::Config;
use tempfile::TempDir;

use crate::driver::{Driver, SAMPLE};

fn remembering(folder: &TempDir) -> Config {
    let mut config = Config::default();
    config.sessions = Some(folder.path().into());
    config
}

#[test]
fn the_function_the_cursor_the_marks_and_the_phase_come_back() {
    let sessions = TempDir::new().unwrap();
    let mut explorer = Driver::with(SAMPLE, remembering(&sessions), |_| {});
    explorer.keys("/%cell =<enter>vjv<esc>fclamp<enter>btest<enter> bwiden<enter> j");
    explorer.restart(remembering(&sessions), |_| {}).shows("2 blocks · eligible").is_at("%span = sub");
    explorer.keys("]]]").shows("Sever exit phis ─").restart(remembering(&sessions), |_| {}).shows("Sever exit phis ─");
    explorer.keys("1Fgg").shows("Region · 2 instructions");
}

#[test]
fn a_place_on_the_command_line_wins() {
    let sessions = TempDir::new().unwrap();
    let mut explorer = Driver::with(SAMPLE, remembering(&sessions), |_| {});
    explorer.keys("3").restart(remembering(&sessions), |options| options.function = Some("ring::clamp".into()));
    explorer.shows("[1 Explore]").is_at("begin:");
}

#[test]
fn the_screen_the_policy_and_the_group_come_back() {
    let sessions = TempDir::new().unwrap();
    let mut explorer = Driver::with(include_str!("../../examples/packet.ll"), remembering(&sessions), |_| {});
    let screen = explorer.keys("3pj").screen();
    assert_eq!(explorer.restart(remembering(&sessions), |_| {}).screen(), screen);
    explorer.keys("go").restart(remembering(&sessions), |_| {}).shows("Repeated bytes by origin");
}

#[test]
fn a_mark_follows_its_code_and_not_its_number() {
    let module = |first: &str| {
        let start = "define i32 @f(i32 %n) {\nentry:\n  br label %0\n0:\n";
        format!("{start}{first}  %x = mul i32 %n, 7\n  br label %end\nend:\n  ret i32 %x\n}}\n")
    };
    let sessions = TempDir::new().unwrap();
    let mut explorer = Driver::with(module(""), remembering(&sessions), |_| {});
    explorer.keys("j ").shows("● 0:");
    fs::write(&explorer.file, module("  br label %1\n1:\n")).unwrap();
    explorer.restart(remembering(&sessions), |_| {}).shows("● 1:").lacks("● 0:");
}
