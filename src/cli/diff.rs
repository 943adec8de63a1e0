//! `irx-tui diff`.

use clap::ColorChoice;
use clap::builder::styling::Style;
use rayon::prelude::*;

use super::hunks::{self, CONTEXT, Page};
use super::pair_input::{PairInput, PairSource, demangled_suffix};
use crate::pair::diff::{self, Change, Difference};
use crate::pair::{Changed, Pair, Sides};
use crate::syntax::{Detail, GlobalKind};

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

    let (mut head, blank) = (Page::new(args.color), Page::new(args.color));
    head.line(Style::new().bold(), format_args!("--- {}", sources.before.name));
    head.line(Style::new().bold(), format_args!("+++ {}", sources.after.name));
    head.line(Style::new(), diff::summary(pair, &differences));
    let mut pages = vec![head];
    pages.par_extend(differences.par_iter().with_max_len(4).map(|it| with_difference(blank.clone(), pair, it)));
    let written = hunks::print(&pages);
    // Freeing takes a while, and the process is about to end.
    std::mem::forget(differences);
    written.map(|()| true)
}

fn with_difference(mut page: Page, pair: &Pair, difference: &Difference) -> Page {
    page.line(Style::new(), "");
    page.put(Style::new().bold(), heading(pair, difference.changed));
    let size = difference.alignment.is_some().then(|| difference.size.to_string());
    let notes = Vec::from_iter(size.into_iter().chain(difference.moves(pair)));
    page.line(Style::new(), if notes.is_empty() { String::new() } else { format!(": {}", notes.join("; ")) });
    // The lines of a function that code has moved into or out of stand in the diffs of its callers.
    if difference.hosts.is_empty() || difference.changed.kind() == Change::Edited {
        page.hunks(pair, &difference.hunks(pair, Detail::Plain, CONTEXT));
    }
    page
}

/// `changed @_Z1fv (f)`.
fn heading(pair: &Pair, changed: Changed) -> String {
    let (side, global) = changed.latest();
    let (document, name) = (pair.document(side), pair.document(side).name(global));
    let title = demangled_suffix(document.pool.stem(name));
    format!("{} {}{title}", changed.word(), document.name_text("@", name))
}
