//! Names for the shared functions that stay the same when other code changes: `outlined_ir_func_482139_Vec_push`.
//!
//! The number is a hash of the code, and the rest names a function that the code came from.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::selection::{GroupSelection, Proposal};
use crate::outline::input::GroupKey;
use crate::outline::plan::NAME_PREFIX;
use crate::syntax::{bare_name, demangle};

/// The least number, and how many there are.
const FIRST_NUMBER: u64 = 100_000;
const NUMBERS: u64 = 900_000;

const LONGEST_SOURCE: usize = 32;

impl GroupSelection<'_> {
    /// The name of each winner's function.
    pub fn names(&self) -> Vec<String> {
        let context = self.model.context;
        let parts = |(turn, winner): (usize, &Proposal)| {
            let members = winner.members.iter().map(|it| context.sequence.window(self.region(winner.group, it)));
            // Unlike the first in the module, this one does not depend on the order of linking.
            let host = members.clone().map(|it| context.document.pool.stem(it.function().header.name)).min();
            let hash = GroupKey::of(context.document, context.tokens, members).content;
            (source_words(host.unwrap_or_default()), hash, winner.members[0].start, turn)
        };
        let mut parts: Vec<_> = self.winners.par_iter().enumerate().map(parts).collect();
        // Of two with one number, the same one must give way in each build, whichever gains more.
        parts.sort_unstable();
        let (mut names, mut taken) = (vec![String::new(); parts.len()], FxHashSet::default());
        for (source, hash, _, turn) in parts {
            let number = (FIRST_NUMBER + hash % NUMBERS..).find(|&number| taken.insert(number)).unwrap_or_default();
            names[turn] = format!("{NAME_PREFIX}{number}{source}");
        }
        names
    }
}

/// A function's name and its innermost scope, each word after a `_`, and with nothing that an assembler would refuse.
pub fn source_words(symbol: &str) -> String {
    let name = bare_name(&demangle(symbol));
    let start = name.rmatch_indices("::").nth(1).map_or(0, |(at, _)| at);
    let words = name[start..].split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|it| !it.is_empty());
    words.flat_map(|word| ["_", word]).flat_map(str::chars).take(LONGEST_SOURCE).collect()
}

#[cfg(test)]
mod tests {
    use super::source_words;

    #[test]
    fn a_source_is_named_in_plain_words() {
        assert_eq!(source_words("luaV_execute"), "_luaV_execute");
        assert_eq!(source_words("_ZNSt6vectorIiSaIiEE9push_backERKi"), "_vector_push_back");
        assert_eq!(source_words("_ZN4core3fmt5write17h0123456789abcdefE"), "_fmt_write");
        assert_eq!(source_words("-[View draw:]"), "_View_draw");
        assert_eq!(source_words(""), "");
    }
}
