//! Whatever the user does, and however large the function, the explorer stands.

use std::fmt::Write;

use crossterm::event::{Event as TerminalEvent, MouseButton, MouseEventKind};
use irx_tui::internals::tui::{Config, Event};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::driver::{Driver, SAMPLE};

const KEYS: &str = "<space> <space> v L D S r = X ] ] ] [ a u U w p gd gr gc gC b ) ( P s F e t o d - _ + A j j k h l \
    <ctrl-d> <ctrl-u> gg G } { <enter> <enter> <ctrl-o> <ctrl-n> f gl / n N 1 2 3 <tab> <tab> <backtab> z i T <esc> \
    <esc> <esc> ? y R ! gn <backspace> <delete> <up> <down> <end> <home> <pagedown> <shift-down> <shift-left> \
    <ctrl-z> <ctrl-r> <ctrl-g> <ctrl-q> % 漢 ga gm pp gf J K > > < gR";

const REMARKS: &str = "--- !Missed\n{ Pass: inline, Name: A, Function: check, Args: [Callee: abort] }\n\
                       --- !Passed\n{ Pass: licm, Name: B, Function: scan }\n\
                       --- !Analysis\n{ Pass: 漢, Name: C, Function: gone }\n";

#[derive(Clone, Debug)]
enum Deed {
    Keys(&'static str),
    Mouse(MouseEventKind, u16, u16),
    Resize(u16, u16),
    Paste(&'static str),
    /// A save with these lines left out.
    Save(usize, usize),
}

fn deed() -> impl Strategy<Value = Deed> {
    use MouseEventKind::*;
    let kinds = vec![
        Down(MouseButton::Left),
        Down(MouseButton::Right),
        Drag(MouseButton::Left),
        ScrollDown,
        ScrollUp,
        ScrollRight,
    ];
    prop_oneof![
        40 => select(KEYS.split_whitespace().collect::<Vec<_>>()).prop_map(Deed::Keys),
        6 => (select(kinds), 0..140_u16, 0..44_u16).prop_map(|(kind, x, y)| Deed::Mouse(kind, x, y)),
        2 => (1..180_u16, 1..50_u16).prop_map(|(width, height)| Deed::Resize(width, height)),
        1 => (1..9_u16, 1..9_u16).prop_map(|(width, height)| Deed::Resize(width, height)),
        1 => select(vec!["}\n", "\tx:\r\n", "\x1b[2J", ""]).prop_map(Deed::Paste),
        1 => (0..60_usize, select(vec![0, 0, 1, 100])).prop_map(|(start, count)| Deed::Save(start, count)),
    ]
}

fn asks_for_path(explorer: &mut Driver) -> bool {
    let (width, height) = explorer.size;
    let asks = explorer.resize(100, 30).screen().lines().last().is_some_and(|line| line.starts_with(" Write "));
    explorer.resize(width, height);
    asks
}

/// `PROPTEST_CASES` asks for a longer run.
fn cases() -> u32 {
    std::env::var("PROPTEST_CASES").map_or(20, |cases| cases.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: cases(), ..ProptestConfig::default() })]

    #[test]
    fn random_keys_clicks_resizes_and_reloads(deeds in prop::collection::vec(deed(), 0..200)) {
        let mut explorer = Driver::with(SAMPLE, Config::default(), |options| {
            options.marks = vec!["inner".into()];
            std::fs::write(options.file.as_ref().unwrap().with_extension("opt.yaml"), REMARKS).unwrap();
        });
        for deed in deeds {
            match deed {
                // A path that was typed at random could lie anywhere.
                Deed::Keys("<enter>") if asks_for_path(&mut explorer) => explorer.keys("<esc>"),
                Deed::Keys(keys) => explorer.keys(keys),
                Deed::Mouse(kind, x, y) => explorer.mouse(kind, (x, y)),
                Deed::Resize(width, height) => explorer.resize(width, height),
                Deed::Paste(text) => explorer.send(Event::Input(TerminalEvent::Paste(text.into()))),
                Deed::Save(start, count) => {
                    let kept = SAMPLE.split_inclusive('\n').enumerate().filter(|line| !(start..start + count).contains(&line.0));
                    explorer.save_outside(kept.map(|line| line.1).collect::<String>())
                }
            }
            .lacks("internal error");
        }
    }
}

#[test]
fn a_long_chain_of_blocks_is_navigable() {
    let mut module = "define void @chain() {\n".to_owned();
    (0..100_000).for_each(|index| writeln!(module, "b{index}:\n  br label %b{}", index + 1).unwrap());
    Driver::open(module + "b100000:\n  ret void\n}\n")
        .keys("G")
        .is_at("b100000:")
        .keys("k ")
        .shows("1 block · eligible")
        .keys("o")
        .shows("overview");
}

#[test]
fn a_wide_switch_a_long_line_and_many_functions_open() {
    let cases: String = (0..70_000).map(|case| format!("i32 {case}, label %c{}\n", case % 7_000)).collect();
    let targets: String = (0..7_000).map(|case| format!("c{case}:\n  ret void\n")).collect();
    let mut module =
        format!("define void @wide(i32 %n) {{\nentry:\n  switch i32 %n, label %c0 [\n{cases}]\n{targets}}}\n");
    writeln!(
        module,
        "define void @long() {{\n  call void asm \"{}\", \"\"()\n  ret void\n}}",
        "nop;".repeat(2_500_000)
    )
    .unwrap();
    (0..100_000).for_each(|index| writeln!(module, "define void @f{index}() {{\n  ret void\n}}").unwrap());
    let mut explorer = Driver::open(module);
    explorer.keys("<tab>G{").is_at("c6999:").keys(":function long<enter>").shows("nop;").keys("e").shows("too long");
    explorer.keys("ff99999<enter>").is_at("f99999");
}
