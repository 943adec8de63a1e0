//! What the compiler said between the dumps: warnings, remarks, and the report of a crash.

use crate::graph::{Charset, shorten};
use crate::ir::printable;

/// So many lines are kept, and so many bytes of each. A crash is noticed beyond that too.
const MOST_LINES: usize = 10_000;
const LONGEST_LINE: usize = 2_000;

/// A stack dump may spell out a whole pipeline as its pass.
const WIDEST_PASS: usize = 120;

/// The lines of a log that belong to no dump.
#[derive(Clone, Default, Debug)]
pub struct Messages {
    /// The first of them.
    pub lines: Vec<Message>,
    /// How many there are.
    pub count: usize,
    /// The crash or the fatal error that they report.
    pub crash: Option<Crash>,
}

/// One such line.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Message {
    pub line: usize,
    pub text: String,
}

/// What LLVM says of its crash.
#[derive(Clone, Default, Debug)]
pub struct Crash {
    /// The failed assertion or the fatal error, if there was one.
    pub error: Option<String>,
    /// The innermost entry of the stack dump that names a pass, as in `pass "gvn" on function "f"`.
    pub running: Option<String>,
}

impl Messages {
    pub(super) fn add(&mut self, line: usize, text: &[u8]) {
        let text = printable(&text[..text.len().min(LONGEST_LINE)]).replace('\t', " ");
        if text.contains("LLVM ERROR: ") || text.contains(": Assertion `") || text.contains("error in backend: ") {
            self.crash.get_or_insert_default().error.get_or_insert(text.clone());
        } else if text.starts_with("Stack dump:") {
            self.crash.get_or_insert_default();
        } else if let Some((crash, (_, running))) = self.crash.as_mut().zip(text.split_once(". Running ")) {
            crash.running = Some(running.trim_end_matches('.').into());
        }
        self.count += 1;
        if self.count <= MOST_LINES {
            self.lines.push(Message { line, text });
        }
    }
}

impl Crash {
    /// The symbol of the function that the pass was at.
    pub fn function(&self) -> Option<&str> {
        let (_, quoted) = self.running.as_ref()?.rsplit_once(" on function ")?;
        Some(quoted.trim_matches(['"', '\'', '@']))
    }
}

impl std::fmt::Display for Crash {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "The compiler crashed")?;
        self.running
            .iter()
            .try_for_each(|running| write!(out, " in {}", shorten(running, WIDEST_PASS, Charset::Unicode)))?;
        self.error.iter().try_for_each(|error| write!(out, ": {error}"))
    }
}
