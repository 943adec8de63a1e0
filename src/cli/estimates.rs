//! What `why` has in common under the policies `merge` and `roll`.

use std::io::{self, Write};

use crate::outline::findings::Cost;
use crate::syntax::{Document, Global};
use crate::workspace::Place;
use crate::workspace::names::readable;

pub fn functions_at(document: &Document, place: &Place) -> anyhow::Result<Vec<Global>> {
    let mut functions: Vec<_> = place.resolve(document)?.iter().map(|excerpt| excerpt.global).collect();
    functions.dedup();
    Ok(functions)
}

/// One decision, with its estimate line by line.
pub fn write_estimate(out: &mut dyn Write, headline: &str, fate: &str, cost: &Cost) -> io::Result<()> {
    writeln!(out, "\n{}\n  {}", readable(headline), readable(fate))?;
    cost.items.iter().try_for_each(|item| writeln!(out, "  {:+7}  {}", item.gain, item.what))
}
