//! Cuts a log into banners, functions, loops and other lines, as its bytes arrive.
//!
//! Only the piece in hand is buffered, so a dump of a large module takes no more room than its largest function, and a
//! function shows as soon as its last line has been written.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter, memrchr};

use super::banner::{self, Banner, Moment, Unit};
use super::log::{Filter, Log};
use super::text::{defined_symbol, label};
use super::version::Extent;
use crate::ir::escape;

/// The most bytes of one line, or of one function in one dump.
const LARGEST_PIECE: usize = 256 << 20;

/// The most bytes that the different texts of a log may have together.
const MOST_KEPT: u64 = 16 << 30;

static BANNER: LazyLock<Finder> = LazyLock::new(|| Finder::new(banner::MARK));
static END_OF_IR: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\n}"));
static END_OF_MACHINE_IR: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\n# End machine code"));

/// How the lines of a module start, other than its functions.
const MODULE_LINES: [&str; 11] =
    ["!", "@", "%", "$", "^", ";", "declare ", "attributes #", "target ", "source_filename", "module asm"];

/// Reads one log.
#[derive(Default)]
pub struct Reader {
    log: Log,
    /// What has arrived of a piece that is not complete.
    unread: Vec<u8>,
    /// So many bytes of that are known not to hold its end.
    searched: usize,
    lines_read: usize,
    /// What the last line has listed for the function below it.
    attributes: Vec<u8>,
    state: State,
}

/// What the lines since the last banner have been.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum State {
    /// There have been none, and those of a loop may follow.
    MayBeLoop,
    /// There have been none.
    Opened,
    Module,
    #[default]
    Other,
}

/// Why a log is not read any further.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ReadError {
    #[error("has a function or a line of more than {most} MiB at line {0}", most = LARGEST_PIECE >> 20)]
    PieceTooLarge(usize),
    #[error("has more than {} GiB of different text; cut it down with `-filter-print-funcs`", MOST_KEPT >> 30)]
    TooLarge,
    #[error("has a diff at line {0}, as `-print-changed=diff` writes; use plain `-print-changed`")]
    Diffs(usize),
    #[error("has no dump; write a log with `-print-after-all`, and redirect standard error with `2>`")]
    NoDump,
}

impl Reader {
    /// A reader that keeps the text of only those functions whose symbols `wanted` accepts.
    pub fn keeping(wanted: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { log: Log::keeping(Filter(Some(Box::new(wanted)))), ..Self::default() }
    }

    /// All that has been read.
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// Takes the next bytes.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        self.unread.extend_from_slice(bytes);
        // Only whole lines are looked at.
        if let Some(last) = memrchr(b'\n', bytes) {
            self.read_pieces(self.unread.len() - bytes.len() + last + 1, false)?;
        }
        match self.unread.len() {
            LARGEST_PIECE.. => Err(ReadError::PieceTooLarge(self.lines_read + 1)),
            _ if self.log.bytes_kept > MOST_KEPT => Err(ReadError::TooLarge),
            _ => Ok(()),
        }
    }

    /// Takes the end of the log.
    pub fn finish(&mut self) -> Result<(), ReadError> {
        self.read_pieces(self.unread.len(), true)?;
        if self.log.has_dumps() { Ok(()) } else { Err(ReadError::NoDump) }
    }

    fn read_pieces(&mut self, end: usize, is_last: bool) -> Result<(), ReadError> {
        let (mut unread, mut done) = (std::mem::take(&mut self.unread), 0);
        while done < end
            && let Some(length) = self.read_piece(&unread[done..end], is_last)?
        {
            self.lines_read += memchr_iter(b'\n', &unread[done..done + length]).count();
            (done, self.searched) = (done + length, 0);
        }
        unread.drain(..done);
        self.unread = unread;
        Ok(())
    }

    /// Reads the piece at the start of `text`, and gives its length, unless more of it has to arrive first.
    fn read_piece(&mut self, text: &[u8], is_last: bool) -> Result<Option<usize>, ReadError> {
        let whole_line = first_line(text);
        let (line, number) = (whole_line.trim_ascii_end(), self.lines_read + 1);
        if let Some((banner, length)) = Banner::parse(whole_line) {
            self.log.begin_dump(banner, number);
            self.attributes.clear();
            self.state = match (banner.moment, banner.unit) {
                (Moment::Before | Moment::After, Unit::Loop(_) | Unit::Unstated) => State::MayBeLoop,
                (Moment::Start | Moment::Before | Moment::After, _) => State::Opened,
                _ => State::Other,
            };
            return Ok(Some(length));
        }
        let is_opened = matches!(self.state, State::Opened | State::MayBeLoop);
        if line.is_empty() || !self.log.has_dumps() && line.starts_with(b";") {
            return Ok(Some(whole_line.len()));
        } else if let Some(symbol) = line.starts_with(b"define ").then(|| defined_symbol(line)).flatten() {
            return Ok(self.read_function(text, &symbol, Extent::Function, is_last));
        } else if let Some(rest) = line.strip_prefix(b"# Machine code for function ") {
            let name = &rest[..memchr::memmem::rfind(rest, b":").unwrap_or(rest.len())];
            return Ok(self.read_function(text, &escape(name), Extent::Machine, is_last));
        } else if self.state == State::MayBeLoop && (line == b"; Preheader:" || label(line).is_some()) {
            return Ok(self.read_loop(text, is_last));
        } else if is_opened && is_line_of_diff(whole_line) {
            return Err(ReadError::Diffs(number));
        }
        self.attributes.clear();
        if let Some(attributes) = line.strip_prefix(b"; Function Attrs: ") {
            self.attributes.extend(attributes);
        } else if let Some(name) = line.strip_prefix(b"; ModuleID = ").filter(|_| self.log.has_dumps()) {
            // Without a banner of its own, this is the compiler's output.
            if !is_opened {
                self.log.begin_dump(Banner { moment: Moment::Start, pass: b"", unit: Unit::Module }, number);
            }
            self.log.begin_module(name);
            self.state = State::Module;
        } else if self.state == State::Module && MODULE_LINES.iter().any(|start| line.starts_with(start.as_bytes())) {
            self.log.add_module_line(line);
        } else if !is_remark_of_printer(line) {
            self.log.messages.add(number, line);
        }
        Ok(Some(whole_line.len()))
    }

    fn read_function(&mut self, text: &[u8], symbol: &str, extent: Extent, is_last: bool) -> Option<usize> {
        let closer = if extent == Extent::Machine { &END_OF_MACHINE_IR } else { &END_OF_IR };
        // The search goes on at the end of the last line that it has seen.
        let from = self.searched.saturating_sub(1);
        let end = closer.find(&text[from..]).map(|at| from + at + 1);
        let banner = BANNER.find(&text[from..end.unwrap_or(text.len())]).map(|at| from + at);
        let length = match (end, banner) {
            (Some(end), None) => {
                let length = end + first_line(&text[end..]).len();
                self.log.add_function(symbol, extent, &self.attributes, &text[..length]);
                length
            }
            (None, None) if !is_last => {
                self.searched = text.len();
                return None;
            }
            _ => {
                self.log.note_cut(self.lines_read + 1);
                let crash = memchr::memmem::find(text, b"PLEASE submit a bug report");
                [banner, crash].into_iter().flatten().min().unwrap_or(text.len()).max(1)
            }
        };
        self.attributes.clear();
        self.state = if self.state == State::Module { State::Module } else { State::Other };
        Some(length)
    }

    /// A loop has no last line of its own. It ends before the first line that cannot be a part of it.
    fn read_loop(&mut self, text: &[u8], is_last: bool) -> Option<usize> {
        let is_part = |line: &[u8]| {
            let marks = [&b""[..], b"; Preheader:", b"; Loop:", b"; Exit blocks"];
            line.starts_with(b"  ") || marks.contains(&line.trim_ascii_end()) || label(line).is_some()
        };
        while self.searched < text.len() && is_part(first_line(&text[self.searched..])) {
            self.searched += first_line(&text[self.searched..]).len();
        }
        match &text[..self.searched] {
            blocks if blocks.len() == text.len() && !is_last => return None,
            blocks if blocks.ends_with(b"\n") => self.log.add_loop(blocks),
            _ => self.log.note_cut(self.lines_read + 1),
        }
        self.state = State::Other;
        Some(self.searched)
    }
}

/// With its end.
fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr(b'\n', text).map_or(text.len(), |end| end + 1)]
}

fn is_line_of_diff(line: &[u8]) -> bool {
    ["+  ", "-  ", "\x1b[31m-", "\x1b[32m+"].iter().any(|start| line.starts_with(start.as_bytes()))
}

/// Whether a line is written by the code that prints the dumps, and says nothing of the program.
fn is_remark_of_printer(line: &[u8]) -> bool {
    ["Printing <null> ", " Running pass ", "declare ", "uselistorder"]
        .iter()
        .any(|start| line.starts_with(start.as_bytes()))
}
