//! The rows of a diff as text, in colour where that is wanted.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use clap::ColorChoice;
use clap::builder::styling::{AnsiColor, Style};

use super::files::takes_colours;
use crate::pair::diff::{Cell, Change, Row};
use crate::pair::{Pair, Side};
use crate::toolchain;

/// How many rows are shown on each side of a change.
pub const CONTEXT: usize = 3;

/// Text for standard output. What is put on it has to be printable.
#[derive(Clone)]
pub struct Page {
    text: String,
    colours: bool,
}

impl Page {
    pub fn new(choice: ColorChoice) -> Self {
        let colours = match choice {
            ColorChoice::Auto => takes_colours(&io::stdout()),
            choice => choice == ColorChoice::Always,
        };
        Self { text: String::new(), colours }
    }

    pub fn put(&mut self, style: Style, text: impl Display) {
        _ = if self.colours { write!(self.text, "{style}{text}{style:#}") } else { write!(self.text, "{text}") };
    }

    pub fn line(&mut self, style: Style, text: impl Display) {
        self.put(style, text);
        self.text.push('\n');
    }

    /// Adds runs of rows, each below the name of its first block.
    pub fn hunks(&mut self, pair: &Pair, hunks: &[Vec<Row>]) {
        for (index, hunk) in hunks.iter().enumerate() {
            match hunk.first().and_then(|row| block_of(pair, row)) {
                Some(block) => self.line(AnsiColor::Cyan.on_default(), format_args!("@@ {block} @@")),
                None if index > 0 => self.line(AnsiColor::Cyan.on_default(), "@@"),
                None => {}
            }
            for row in hunk {
                row.unified().for_each(|(side, cell)| self.cell(row, side, cell));
            }
        }
    }

    fn cell(&mut self, row: &Row, side: Side, cell: &Cell) {
        let (sign, style) = match (row.change, side) {
            (None, _) => (' ', Style::new()),
            (Some(Change::Moved), _) => ('>', AnsiColor::Blue.on_default()),
            (Some(_), Side::Before) => ('-', AnsiColor::Red.on_default()),
            (Some(_), Side::After) => ('+', AnsiColor::Green.on_default()),
        };
        self.put(style, sign);
        self.text.push(' ');
        (0..row.latest().1.place.depth).for_each(|_| self.put(Style::new().dimmed(), "  | "));
        let mut done = 0;
        for words in &cell.differing {
            self.put(style, &cell.text[done..words.start]);
            self.put(style.invert(), &cell.text[words.clone()]);
            done = words.end;
        }
        self.line(style, &cell.text[done..]);
    }
}

/// Writes pages to standard output. A reader that has had enough is no error.
pub fn print(pages: &[Page]) -> anyhow::Result<()> {
    let write = |out: &mut dyn Write| pages.iter().try_for_each(|page| out.write_all(page.text.as_bytes()));
    // Saving would take our colours for a file's escape sequences.
    match pages.iter().any(|page| page.colours) {
        true => write(&mut io::stdout().lock())
            .or_else(|it| if it.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(it.into()) }),
        false => {
            toolchain::save("-".as_ref(), write).or_else(|it| if it.is_closed_pipe() { Ok(()) } else { Err(it.into()) })
        }
    }
}

/// The block that a row is in, unless it is the header.
fn block_of(pair: &Pair, row: &Row) -> Option<String> {
    let (side, cell) = row.latest();
    let (document, place) = (pair.document(side), cell.place);
    let block = document.function(place.global).ok()?.local_text(place.block?);
    Some(if place.depth == 0 {
        block
    } else {
        format!("{block} in {}", document.name_text("@", document.name(place.global)))
    })
}
