//! Any two modules are validated without a panic. A valid module equals itself, and two that are proved equivalent do the
//! same when they are run.
//!
//! An input is the earlier module, the line `; AFTER`, and the later module, as in `tests/validate/pairs`.

#![no_main]

mod interpreter;
mod mutate;

use irx_tui::analysis::verify_module;
use irx_tui::pair::{Outcome, Pair, validate};
use irx_tui::syntax::Document;

const SEPARATOR: &[u8] = b"; AFTER";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let separator = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
    let (before, after) = bytes.split_at(separator.unwrap_or(bytes.len()));
    let pair_of = |before: &[u8], after: &[u8]| Pair::with_text(Document::open(before.to_vec()), after.to_vec());
    let is_valid = |document: &Document| verify_module(document).is_empty();

    let pair = pair_of(before, after);
    let results = validate(&pair);
    for discrepancy in results.iter().filter_map(|result| result.outcome.discrepancy()) {
        assert!(!discrepancy.message.contains('\x1b'));
        discrepancy.before.map(|location| location.span(pair.before()));
        discrepancy.after.map(|location| location.span(pair.after()));
    }
    if !is_valid(pair.after()) {
        return;
    }
    assert_eq!(validate(&pair_of(after, after)), []);
    if is_valid(pair.before()) && results.iter().all(|result| result.outcome == Outcome::Equivalent) {
        require_same_behaviour(&pair);
    }
});

fn require_same_behaviour(pair: &Pair) {
    // A local function may change along with its callers.
    let is_exported = |&global: &_| pair.before().header(global).is_some_and(|header| !header.linkage.is_local());
    for before in pair.before().definitions().filter(is_exported) {
        let Some(after) = pair.successor(before) else { continue };
        for seed in 0..8 {
            if let Some(earlier) = interpreter::run(pair.before(), before, seed)
                && let Some(later) = interpreter::run(pair.after(), after, seed)
            {
                assert_eq!(earlier, later, "{before:?} with seed {seed}");
            }
        }
    }
}
