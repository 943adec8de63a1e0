//! `irx-tui diff`.

use std::fmt::Write as _;
use std::io::{self, Write};

use clap::ColorChoice;
use clap::builder::styling::{AnsiColor, Style};
use rayon::prelude::*;

use super::files::takes_colours;
use super::pair_input::{PairInput, PairSource, demangled_suffix};
use crate::pair::diff::{self, Cell, Change, Difference, Row};
use crate::pair::{Changed, Pair, Side, Sides};
use crate::syntax::{Detail, GlobalKind};
use crate::toolchain;

/// How many rows are shown on each side of a change.
const CONTEXT: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 0 if the modules do not differ, 1 if they do, and 2 if one cannot be read.")]
pub struct Args {
    #[command(flatten)]
    input: PairInput,
    /// Compare only this function
    #[arg(short, long, value_name = "F")]
    function: Option<String>,
    /// When to use colours
    #[arg(long, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

/// Prints what differs, and says whether anything does.
pub fn run(args: Args) -> anyhow::Result<bool> {
    let PairSource { pair, sources } = args.input.open()?;
    let changes = match &args.function {
        Some(name) => vec![pair.function_named(name)?],
        None => pair.changes(),
    };
    let mut differences = diff::differences(pair, changes);
    let readable = Sides::new(|side| {
        let document = pair.document(side);
        let globals = differences.iter().filter_map(|difference| difference.changed.on(side));
        let definitions = globals.filter(|&global| document.kind(global) == GlobalKind::Definition);
        let faults = definitions.filter_map(|global| document.function(global).err()).flatten();
        sources[side].require_none(&Vec::from_iter(faults.cloned()))
    });
    readable.before.and(readable.after)?;
    differences.retain(|difference| args.function.is_none() || difference.size.total() > 0);
    if differences.is_empty() {
        return Ok(false);
    }

    let colours = match args.color {
        ColorChoice::Auto => takes_colours(&io::stdout()),
        choice => choice == ColorChoice::Always,
    };
    let mut head = Page { text: String::new(), colours };
    head.line(Style::new().bold(), format_args!("--- {}", sources.before.name));
    head.line(Style::new().bold(), format_args!("+++ {}", sources.after.name));
    head.line(Style::new(), diff::summary(pair, &differences));
    let page = |difference| Page { text: String::new(), colours }.with_difference(pair, difference);
    let pages: Vec<_> = differences.par_iter().with_max_len(4).map(page).collect();
    let write =
        |out: &mut dyn Write| [&head].into_iter().chain(&pages).try_for_each(|it| out.write_all(it.text.as_bytes()));
    // Saving would take our colours for a file's escape sequences. The text itself is printable already.
    let written = match colours {
        true => write(&mut io::stdout().lock())
            .or_else(|it| if it.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(it.into()) }),
        false => {
            toolchain::save("-".as_ref(), write).or_else(|it| if it.is_closed_pipe() { Ok(()) } else { Err(it.into()) })
        }
    };
    // Freeing takes a while, and the process is about to end.
    std::mem::forget(differences);
    written.map(|()| true)
}

struct Page {
    text: String,
    colours: bool,
}

impl Page {
    fn put(&mut self, style: Style, text: impl std::fmt::Display) {
        _ = if self.colours { write!(self.text, "{style}{text}{style:#}") } else { write!(self.text, "{text}") };
    }

    fn line(&mut self, style: Style, text: impl std::fmt::Display) {
        self.put(style, text);
        self.text.push('\n');
    }

    fn with_difference(mut self, pair: &Pair, difference: &Difference) -> Self {
        self.text.push('\n');
        self.put(Style::new().bold(), heading(pair, difference.changed));
        let size = difference.alignment.is_some().then(|| difference.size.to_string());
        let notes = Vec::from_iter(size.into_iter().chain(difference.moves(pair)));
        self.line(Style::new(), if notes.is_empty() { String::new() } else { format!(": {}", notes.join("; ")) });
        // The lines of a function that code has moved into or out of stand in the diffs of its callers.
        if !difference.hosts.is_empty() && difference.changed.kind() != Change::Edited {
            return self;
        }
        for hunk in difference.hunks(pair, Detail::Plain, CONTEXT) {
            if let Some(block) = hunk.first().and_then(|row| block_of(pair, row)) {
                self.line(AnsiColor::Cyan.on_default(), format_args!("@@ {block} @@"));
            }
            for row in &hunk {
                row.unified().for_each(|(side, cell)| self.cell(row, side, cell));
            }
        }
        self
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

/// `changed @_Z1fv (f)`.
fn heading(pair: &Pair, changed: Changed) -> String {
    let (side, global) = changed.latest();
    let (document, name) = (pair.document(side), pair.document(side).name(global));
    let title = demangled_suffix(document.pool.stem(name));
    format!("{} {}{title}", changed.word(), document.name_text("@", name))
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
