//! Seeded random keys, clicks, resizes and saves, starting on each screen and in each layer.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for a longer run, or for another.

use std::cell::Cell;
use std::fs;

use crossterm::event::{Event as TerminalEvent, MouseButton, MouseEventKind};
use irx_tui::internals::tui::{Config, Event};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::common::{llvm, packet_for};
use crate::driver::{Driver, SAMPLE, example};
use crate::{blame, focus, pair, passes};

const KEYS: &str = "<space> <space> v L D S r = X ] ] ] [ a u U w p gd gr gc gC b ge ) ( P s F e t o d - _ + A j j k h l \
    <ctrl-d> <ctrl-u> gg G } { <enter> <enter> <ctrl-o> <ctrl-n> f gl / n N 1 2 3 4 <tab> <tab> <backtab> z i T <esc> \
    <esc> ? y R ! gn <backspace> <delete> <up> <down> <end> <home> <pagedown> <shift-down> <shift-left> <ctrl-z> \
    <ctrl-r> <ctrl-g> <ctrl-q> % 漢 ga gm pp gf J K > > < gR go gM gL C Z I gw B c m M x :opt<space>mergefunc<enter>";

const REMARKS: &str = "--- !Missed\n{ Pass: inline, Name: A, Function: check, Args: [Callee: abort] }\n\
                       --- !Passed\n{ Pass: licm, Name: B, Function: scan }\n\
                       --- !Analysis\n{ Pass: 漢, Name: C, Function: gone }\n";

/// A size at which no text that the tests look for is cut.
const ROOMY: (u16, u16) = (160, 40);

/// Where a run starts.
#[derive(Clone, Copy)]
struct Start {
    open: fn() -> Driver,
    /// The keys that lead there. They are typed again now and then, since other keys lead away.
    keys: &'static str,
    /// A text that shows only there.
    sign: &'static str,
    /// The keys that mean most there, which are typed more often.
    own_keys: &'static str,
}

#[derive(Clone, Debug)]
enum Input {
    Keys(&'static str),
    /// Keys that do not wait for the jobs which they start.
    HastyKeys(&'static str),
    Mouse {
        kind: MouseEventKind,
        column: u16,
        row: u16,
    },
    Resize {
        width: u16,
        height: u16,
    },
    Paste(&'static str),
    /// Another program saves the file without `count` lines. The next input does not wait for the reload.
    Save {
        percent_above: usize,
        count: usize,
    },
}

fn input(start: Start) -> impl Strategy<Value = Input> {
    use MouseEventKind::*;
    let kinds = vec![
        Down(MouseButton::Left),
        Down(MouseButton::Right),
        Drag(MouseButton::Left),
        ScrollDown,
        ScrollUp,
        ScrollRight,
    ];
    let one_of = |keys: &'static str| select(Vec::from_iter(keys.split_whitespace()));
    let keys = prop_oneof![5 => one_of(KEYS), 6 => one_of(start.own_keys), 1 => Just(start.keys)];
    prop_oneof![
        32 => keys.clone().prop_map(Input::Keys),
        10 => keys.prop_map(Input::HastyKeys),
        6 => (select(kinds), 0..140_u16, 0..44_u16).prop_map(|(kind, column, row)| Input::Mouse { kind, column, row }),
        2 => (1..180_u16, 1..50_u16).prop_map(|(width, height)| Input::Resize { width, height }),
        1 => (1..9_u16, 1..9_u16).prop_map(|(width, height)| Input::Resize { width, height }),
        1 => select(vec!["}\n", "\tx:\r\n", "\x1b[2J", ""]).prop_map(Input::Paste),
        2 => (0..100_usize, select(vec![0, 0, 1, 1, 20, 1000]))
            .prop_map(|(percent_above, count)| Input::Save { percent_above, count }),
    ]
}

/// The screen at a roomy size, as it is without waiting for any job.
fn roomy_screen(explorer: &mut Driver) -> String {
    let size = std::mem::replace(&mut explorer.size, ROOMY);
    let screen = explorer.screen();
    explorer.size = size;
    screen
}

/// Presses keys, but never confirms a path, since one that was typed at random could lie anywhere.
fn press(explorer: &mut Driver, keys: &str) {
    for part in keys.split_inclusive("<enter>") {
        explorer.session.press_keys(part.trim_end_matches("<enter>"));
        if part.ends_with("<enter>") {
            while explorer.session.is_catching_up() {
                let event = explorer.session.receive(None).unwrap();
                explorer.session.handle(event);
            }
            let screen = roomy_screen(explorer);
            let questions = ["\n Write ", "\n Export to ", "\n Open ", "\n No remarks are open", "╭▸ Commands"];
            let is_path = !part.starts_with(':') && questions.iter().any(|question| screen.contains(question));
            explorer.session.press_keys(if is_path { "<esc>" } else { "<enter>" });
        }
    }
}

fn apply(explorer: &mut Driver, input: Input, original: &str) {
    match input {
        Input::Keys(keys) => {
            press(explorer, keys);
            explorer.settle();
        }
        Input::HastyKeys(keys) => press(explorer, keys),
        Input::Mouse { kind, column, row } => _ = explorer.mouse(kind, (column, row)),
        Input::Resize { width, height } => explorer.size = (width, height),
        Input::Paste(text) => _ = explorer.send(Event::Input(TerminalEvent::Paste(text.into()))),
        Input::Save { percent_above, count } => {
            let mut lines = Vec::from_iter(original.split_inclusive('\n'));
            let first = lines.len() * percent_above / 100;
            lines.drain(first..lines.len().min(first + count));
            explorer.replace_file(lines.concat());
            explorer.session.handle(Event::FileChanged);
        }
    }
}

/// Demands that nothing panics, in a job or outside one, and that some of the inputs go to the place of the start.
fn run(start: Start) {
    let mut config = ProptestConfig { failure_persistence: None, max_shrink_time: 60_000, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = 3;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(start.sign.bytes().map(u64::from).sum());
    }
    let (total, there) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(config).run(&prop::collection::vec(input(start), 0..120), |inputs| {
        let mut explorer = (start.open)();
        let original = fs::read_to_string(&explorer.file).unwrap();
        explorer.keys(start.keys).shows(start.sign);
        for input in inputs {
            let screen = roomy_screen(&mut explorer);
            assert!(!screen.contains("internal error"), "{screen}");
            total.update(|count| count + 1);
            there.update(|count| count + usize::from(screen.contains(start.sign)));
            // A click goes to the frame that was drawn last.
            explorer.buffer();
            apply(&mut explorer, input, &original);
        }
        explorer.settle().lacks("internal error");
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    println!("{} inputs, {} of them at {:?}", total.get(), there.get(), start.sign);
    assert!(there.get() > 0, "no input went to {:?}", start.sign);
}

fn run_with_llvm(start: Start) {
    if llvm("opt-22").and(llvm("llc-22")).is_some() {
        run(start);
    }
}

fn with_marks_and_remarks() -> Driver {
    Driver::with(SAMPLE, Config::default(), |options| {
        options.marks = vec!["inner".into()];
        fs::write(options.file.as_ref().unwrap().with_extension("opt.yaml"), REMARKS).unwrap();
    })
}

const EXPLORE: Start = Start {
    open: with_marks_and_remarks,
    keys: "1",
    sign: "[1 Explore]",
    own_keys: "<space> v L D S = X j j k l <tab> <enter> s o d - _ > a u",
};

const STEPS: Start =
    Start { keys: "1]", sign: "[2 Steps]", own_keys: "] ] ] [ t o } { j k l G <tab> i ! z", ..EXPLORE };

const CANDIDATES: Start = Start {
    open: || example("packet.ll"),
    keys: "3",
    sign: "Groups · ",
    own_keys: "j j k l G <tab> <space> s t F + - X 1 i z /e<enter> n",
};

const DIFF: Start = Start {
    open: || pair::pair(pair::BEFORE, &pair::swapped(&pair::split())),
    keys: "4",
    sign: "[4 Diff]",
    own_keys: "J K } { t s d ! j j k l G <tab> <enter> i z /e<enter> n",
};

const ASSEMBLY: Start = Start {
    keys: "1ga",
    sign: "[ga Assembly]",
    own_keys: "J K s A } { j j k l G <tab> <tab> <enter> i z n",
    ..CANDIDATES
};

const LAYER_KEYS: &str = "<down> <down> <up> <pagedown> <backspace> e i j k l - } G";

#[test]
fn explore() {
    run(EXPLORE);
}

#[test]
fn source_pane() {
    run(Start { open: CANDIDATES.open, keys: "1K", sign: " packet.c:", own_keys: "<tab> j j k l G J K ) w" });
}

#[test]
fn editor() {
    let own_keys = "% a <space> <enter> <backspace> <up> <down> <shift-down> <ctrl-z> <ctrl-r> <ctrl-s> <ctrl-g>";
    run(Start { keys: "1e", sign: "Editing", own_keys, ..EXPLORE });
}

#[test]
fn one_case_of_a_switch() {
    run(Start { open: focus::interpreter, keys: "1C130<enter>", sign: "· case 1", ..EXPLORE });
}

#[test]
fn neighbourhood() {
    run(Start { keys: "1jZ", sign: "· around ", ..EXPLORE });
}

#[test]
fn steps_of_an_extraction() {
    run(STEPS);
}

#[test]
fn steps_of_a_merge() {
    run(Start { open: || example("merge.ll"), keys: "1gM]", sign: "second only", ..STEPS });
}

#[test]
fn steps_of_a_roll() {
    run(Start { open: || example("roll.ll"), keys: "1gL]", sign: "Find the iterations", ..STEPS });
}

#[test]
fn blame() {
    run_with_llvm(Start { open: || Driver::open(blame::after_a_risky_group()), keys: "B<esc>", ..STEPS });
}

#[test]
fn candidates() {
    run(CANDIDATES);
}

#[test]
fn cold_regions() {
    let open = || {
        let mut explorer = example("split.ll");
        explorer.keys("pp");
        explorer
    };
    run(Start { open, sign: "Cold regions · ", ..CANDIDATES });
}

#[test]
fn origins() {
    run(Start { keys: "go", sign: "[go Origins]", own_keys: "j k G t t <enter> o y /e<enter> n", ..CANDIDATES });
}

#[test]
fn machine_outliner() {
    let open = || Driver::open(packet_for("aarch64-unknown-linux-gnu"));
    run_with_llvm(Start {
        open,
        keys: "gm",
        sign: "Machine outliner",
        own_keys: "j j k l G t F e <tab> i y z /a<enter> n",
    });
}

#[test]
fn assembly_of_a_function() {
    run_with_llvm(ASSEMBLY);
}

#[test]
fn assembly_of_a_group() {
    run_with_llvm(Start { keys: "3ga", ..ASSEMBLY });
}

#[test]
fn pair_of_modules() {
    run(DIFF);
}

#[test]
fn result_of_opt() {
    let own_keys = "J K } t s ! j <tab> <enter> gR a u";
    run_with_llvm(Start { open: || example("split.ll"), keys: ":opt<space>hotcoldsplit<enter>", own_keys, ..DIFF });
}

#[test]
fn log_of_passes() {
    run(Start {
        open: || Driver::open(passes::broken() + passes::LOOP),
        keys: "]",
        sign: "of the log",
        own_keys: "] ] ] [ [ J K I t d s b v ! gw f j k } <tab> <enter> <enter> <esc>",
    });
}

#[test]
fn list_of_remarks() {
    run(Start { keys: "<esc>gR", sign: "Remarks of ", own_keys: LAYER_KEYS, ..EXPLORE });
}

#[test]
fn picker() {
    run(Start { keys: "<esc>b", sign: "▸ Blocks", own_keys: LAYER_KEYS, ..EXPLORE });
}

#[test]
fn report() {
    run(Start { keys: "<esc>3w", sign: "Why · ", own_keys: LAYER_KEYS, ..CANDIDATES });
}

#[test]
fn menu() {
    run(Start { keys: "<esc>x", sign: "▸ Export", own_keys: "<down> <up> j k <enter> r b d t y c 1", ..EXPLORE });
}

#[test]
fn prompt() {
    run(Start { keys: "<esc>gl", sign: "Go to (", own_keys: "@ scan 1 2 - <left> <backspace> <enter>", ..EXPLORE });
}
