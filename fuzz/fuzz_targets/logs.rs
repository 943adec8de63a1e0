//! A log of passes reads the same whole and in pieces, and each question about it is answered without a panic, in plain text.

#![no_main]

mod mutate;

use irx_tui::internals::syntax::Detail;
use irx_tui::passes::{History, Log, Parting, ReadError, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut whole, mut pieces) = (Reader::default(), Reader::default());
    let result = read(&mut whole, bytes, usize::MAX);
    assert_eq!(read(&mut pieces, bytes, bytes.len() % 97 + 1), result);
    let log = whole.log();
    assert_eq!(summary(pieces.log()), summary(log));
    log.warnings().for_each(|warning| require_plain(&warning));

    let mut histories = Vec::new();
    for function in log.functions().take(3) {
        require_plain(&function.symbol);
        drop(log.functions_named(&function.symbol));
        histories.push(log.history(function.id));
    }
    histories.iter().for_each(|history| ask(history, bytes.len()));
    if let [first, second, ..] = &histories[..]
        && let Ok(parting) = Parting::of([first, second])
    {
        require_plain(&parting.answer);
        parting.survey.compare(parting.ranges);
    }
});

fn read(reader: &mut Reader, bytes: &[u8], piece_length: usize) -> Result<(), ReadError> {
    for (index, piece) in bytes.chunks(piece_length).enumerate() {
        reader.feed(piece)?;
        // The explorer looks at a log while it grows.
        if index % 64 == 63 {
            reader.log().functions().take(1).for_each(|function| drop(reader.log().history(function.id)));
        }
    }
    reader.finish()
}

/// All that must not depend on how the bytes arrive.
fn summary(log: &Log) -> Vec<String> {
    let mut lines = Vec::from_iter(log.warnings());
    lines.extend(log.messages.lines.iter().map(|message| format!("{message:?}")));
    for function in log.functions() {
        for step in log.history(function.id).steps {
            let text = step.versions.after.as_ref().map(|version| String::from_utf8_lossy(version.text()));
            lines.push(format!("{function:?} {} {} {:?} {text:?}", step.full_title(), step.line, step.effect));
        }
    }
    lines
}

fn ask(history: &History, seed: usize) {
    history.verify().iter().for_each(|verified| require_plain(&verified.to_string()));
    for (index, step) in history.steps.iter().enumerate() {
        require_plain(&step.full_title());
        step.growth();
        let diff = history.diff(index, [Detail::Plain, Detail::Full][seed % 2]);
        diff.rows.iter().flat_map(|row| row.unified()).for_each(|(_, cell)| require_plain(&cell.text));
        history.remark(index, Some(&diff)).iter().for_each(|remark| require_plain(remark));
    }
    let wanted = ["", "load", "phi", "br ", "add"][seed % 5];
    for event in history.find_instruction(wanted).map(|line| history.life(line)).unwrap_or_default() {
        require_plain(&(history.describe(&event) + &event.text));
    }
}

#[track_caller]
fn require_plain(text: &str) {
    assert!(!text.contains(['\x1b', '\u{9b}', '\r']), "{text:?}");
}
