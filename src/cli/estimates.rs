//! What `why` prints under the policies `merge` and `roll`.

use std::io::{self, Write};

use super::files::left_out;
use crate::outline::findings::Cost;
use crate::syntax::{Document, Global};
use crate::workspace::Place;
use crate::workspace::names::readable;

/// What became of one function.
pub struct Answer<'a> {
    pub outcome: String,
    pub decisions: Vec<Decision<'a>>,
}

/// One pair or one run.
pub struct Decision<'a> {
    pub headline: String,
    pub fate: String,
    pub cost: &'a Cost,
}

/// Writes the `answer` for each function at `place`, with at most `most` decisions and their estimates line by line.
pub fn for_functions<'a>(
    document: &Document,
    place: &Place,
    most: usize,
    answer: impl Fn(Global) -> Answer<'a>,
) -> anyhow::Result<impl FnOnce(&mut dyn Write) -> io::Result<()>> {
    let mut functions: Vec<_> = place.resolve(document)?.iter().map(|excerpt| excerpt.global).collect();
    functions.dedup();
    Ok(move |out: &mut dyn Write| {
        for (nth, Answer { outcome, decisions }) in functions.into_iter().map(answer).enumerate() {
            writeln!(out, "{}{}", if nth > 0 { "\n" } else { "" }, readable(&outcome))?;
            for Decision { headline, fate, cost } in decisions.iter().take(most) {
                writeln!(out, "\n{}\n  {}", readable(headline), readable(fate))?;
                cost.items.iter().try_for_each(|item| writeln!(out, "  {:+7}  {}", item.gain, item.what))?;
            }
            left_out(decisions.len().saturating_sub(most), "\n", out)?;
        }
        Ok(())
    })
}
