//! Writing small logs, and reading them.

use irx_tui::passes::{Effect, History, Reader};

pub const TWINS: &str = include_str!("../../examples/twins.log");

/// A dump of `@f` with these lines as its body.
pub fn dump(banner: &str, body: &str) -> String {
    format!("; *** IR Dump {banner} ***\n{}", function("f", body))
}

pub fn function(name: &str, body: &str) -> String {
    let line = |line: &str| format!("{}{line}\n", if line.ends_with(':') { "" } else { "  " });
    format!("define i32 @{name}(i32 %n) {{\n{}}}\n", String::from_iter(body.split("; ").map(line)))
}

pub fn read(log: impl AsRef<[u8]>) -> Reader {
    let mut reader = Reader::default();
    reader.feed(log.as_ref()).and_then(|()| reader.finish()).unwrap();
    reader
}

pub fn history(log: impl AsRef<[u8]>, function: &str) -> History {
    let reader = read(log);
    reader.log().history(reader.log().functions_named(function).unwrap()[0])
}

/// Each step's title and effect.
pub fn steps(history: &History) -> Vec<(&str, Effect)> {
    history.steps.iter().map(|step| (step.title(), step.effect)).collect()
}

/// What happened to the instruction that holds `text`.
pub fn life(history: &History, text: &str) -> Vec<String> {
    history.life(history.find_instruction(text).unwrap()).iter().map(|event| history.describe(event)).collect()
}
