//! Screens as they look, themes, the config, and text that must stay text.

use std::collections::HashSet;
use std::fs;

use irx_tui::internals::tui::Config;
use ratatui::style::{Color, Modifier};

use crate::driver::{Driver, SAMPLE, marked, sample};

fn config(text: &str) -> Result<Config, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("themes")).unwrap();
    let theme = include_str!("../../assets/themes/dark.tmTheme").replace("#1a1c23", "#010203");
    fs::write(folder.path().join("themes/mine.tmTheme"), theme).unwrap();
    fs::write(folder.path().join("config.toml"), text).unwrap();
    Config::load(Some(&folder.path().join("config.toml"))).map_err(|error| format!("{error:#}"))
}

fn configured(text: &str) -> Driver {
    Driver::with(SAMPLE, config(text).unwrap(), |_| {})
}

fn colours(explorer: &mut Driver) -> HashSet<Color> {
    explorer.buffer().content.iter().flat_map(|cell| [cell.fg, cell.bg]).collect()
}

#[test]
fn screens() {
    insta::assert_snapshot!("explore", sample().keys("binner<enter>L").screen());
    insta::assert_snapshot!("explore_small", marked().resize(80, 24).screen());
    insta::assert_snapshot!("steps", marked().keys(&"]".repeat(20)).keys("[").screen());
    insta::assert_snapshot!("steps_small", marked().resize(80, 24).keys("]]]]]").screen());
}

#[test]
fn the_ir_is_coloured_and_each_theme_is_its_own() {
    let mut explorer = sample();
    let (opcode, ty) = (explorer.find("icmp"), explorer.find("i32"));
    let buffer = explorer.buffer();
    assert_ne!(buffer[opcode].fg, buffer[ty].fg);
    let looks = ["dark", "light", "high-contrast", "terminal"]
        .map(|name| explorer.keys(&format!("T{name}<enter>")).buffer()[opcode].fg);
    assert_eq!(HashSet::from(looks).len(), 4);
    assert!(colours(&mut explorer).iter().all(|colour| !matches!(colour, Color::Rgb(..) | Color::Indexed(_))));
}

#[test]
fn colours_fit_the_terminal() {
    assert_eq!(colours(&mut configured("colours = 'none'")), [Color::Reset].into());
    assert!(colours(&mut configured("colours = 256")).iter().all(|colour| matches!(colour, Color::Indexed(_))));
    assert!(colours(&mut configured("colours = 'true'\ntheme = 'mine'")).contains(&Color::Rgb(1, 2, 3)));
}

#[test]
fn ascii_mode_draws_with_ascii_alone() {
    let mut explorer = configured("ascii = true");
    for keys in ["binner<enter>L", "o", "o]]]]]]]]]", "t", "?"] {
        let screen = explorer.keys(keys).screen();
        assert!(screen.is_ascii() && screen.matches('?').count() < 3, "{screen}");
    }
}

#[test]
fn keys_are_rebound_everywhere_at_once() {
    let mut explorer = configured("[keys]\nmark = ['<ctrl-t>', 'z']");
    explorer.shows("ctrl-t mark").keys("j ").lacks("Region ·").keys("z").shows("Region ·").shows("Functions");
}

#[test]
fn a_mistake_in_the_config_is_located() {
    for (text, place, hint) in [
        ("ascii = true\ntheem = 'dark'", "config.toml:2:1", "theme"),
        ("theme = 'drak'", "config.toml:1:9", "dark, light"),
        ("[keys]\nmarck = ['m']", "config.toml:2:1", "did you mean mark?"),
        ("[keys]\nmark = ['<spcae>']", "config.toml:2:9", "no key <spcae>"),
    ] {
        let error = config(text).err().unwrap();
        assert!(error.contains(place) && error.contains(hint), "{error}");
    }
}

#[test]
fn the_graphs_cursor_shows_without_colours() {
    let mut explorer = configured("colours = 'none'");
    let (x, y) = explorer.find("outer │");
    let is_reversed = |explorer: &mut Driver| explorer.buffer()[(x, y)].modifier.contains(Modifier::REVERSED);
    assert!(!is_reversed(&mut explorer) && is_reversed(explorer.keys("j")));
}

#[test]
fn a_narrow_title_bar_drops_its_notes_whole() {
    sample().shows("sample.ll · 3 functions").resize(60, 24).shows("sample.ll  ");
}
