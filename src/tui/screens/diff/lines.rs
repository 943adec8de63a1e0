//! The entries of the list, and the signs of outcomes.

use super::comparison::Comparison;
use crate::graph::{Charset, shorten};
use crate::pair::Outcome;
use crate::syntax::GlobalKind;
use crate::tui::look::{Rich, Role};
use crate::tui::widgets::pair::sign;

/// How many cells of a name show, however narrow the list.
const SHORTEST_NAME: usize = 10;

/// A function's sign and name, in about `width` cells.
pub fn list_entry(comparison: &Comparison, index: usize, width: usize) -> Rich {
    let difference = &comparison.differences[index];
    let (change, (side, global)) = (difference.changed.kind(), difference.changed.latest());
    let kind = match comparison.pair.document(side).kind(global) {
        GlobalKind::Definition => "",
        GlobalKind::Declaration => " declaration",
        GlobalKind::Variable => " variable",
    };
    let sign = if difference.size.total() > 0 { sign(change) } else { Rich::default().dim("=") };
    // The ends of a long name say most.
    let name =
        shorten(&comparison.titles[index], width.saturating_sub(2 + kind.len()).max(SHORTEST_NAME), Charset::Unicode);
    sign.text(" ").text(name).dim(kind)
}

/// The sign of an outcome, and its colour.
pub fn outcome_sign(outcome: &Outcome) -> (Role, &'static str) {
    match outcome {
        Outcome::Equivalent => (Role::Good, "✓"),
        Outcome::Different(_) => (Role::Error, "✗"),
        Outcome::Unknown(_) => (Role::Warning, "?"),
    }
}
