//! What a box says of how often its block runs.

use cranelift_entity::EntitySet;

use super::{Frequency, Options};
use crate::analysis::{Frequencies, entry_count};
use crate::ir::{Block, Function};
use crate::syntax::Document;

/// The note for each block, such as `cold, freq 0.031` or `count 1200`, if the options ask for either.
pub(super) fn notes(
    document: &Document,
    function: &Function,
    options: &Options,
) -> impl Fn(Block) -> Option<String> + use<> {
    let frequencies = (options.frequency == Frequency::Shown).then(|| Frequencies::of(document, function));
    let (calls, mut cold) = (entry_count(document, function), EntitySet::new());
    cold.extend(options.cold.iter().copied());
    move |block| {
        let frequency = frequencies.as_ref().map(|frequencies| match calls {
            Some(calls) => format!("count {}", frequencies.count(block, calls)),
            None => format!("freq {}", rounded(frequencies.runs(block))),
        });
        let words: Vec<_> = cold.contains(block).then(|| "cold".into()).into_iter().chain(frequency).collect();
        (!words.is_empty()).then(|| words.join(", "))
    }
}

/// A number with two or three digits that matter.
fn rounded(runs: f64) -> String {
    match runs {
        0.0 => "0".into(),
        0.001..10.0 => {
            let digits = if runs < 1.0 { 3 } else { 2 };
            format!("{runs:.digits$}").trim_end_matches('0').trim_end_matches('.').into()
        }
        10.0..1e6 => format!("{runs:.0}"),
        _ => format!("{runs:.0e}"),
    }
}
