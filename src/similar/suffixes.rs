//! The token strings that repeat.

use libsais::SuffixArrayConstruction;

use super::candidate::Group;

/// The suffix array of a token string, and its LCP array.
#[derive(Debug, Default)]
pub struct Suffixes {
    /// The positions, sorted by the strings that start there.
    pub order: Vec<u32>,
    /// By rank: how many tokens that string shares with the one before it. The first entry is 0.
    pub common: Vec<u32>,
}

impl Suffixes {
    /// Sorts the suffixes of `tokens`, which must be small numbers, in linear time.
    pub fn of(tokens: &[u32]) -> Self {
        if tokens.is_empty() {
            return Self::default();
        }
        let mut text: Vec<i32> = tokens.iter().map(|&token| token as i32).collect();
        let sorted = SuffixArrayConstruction::for_text_mut(&mut text).in_owned_buffer32().single_threaded().run();
        let with_common = sorted
            .and_then(|sorted| sorted.plcp_construction().single_threaded().run())
            .and_then(|permuted| permuted.lcp_construction().single_threaded().run());
        let (order, common, ..) = with_common.expect("only a lack of memory makes sorting fail").into_parts();
        let unsigned = |numbers: Vec<i32>| numbers.into_iter().map(|number| number as u32).collect();
        Self { order: unsigned(order), common: unsigned(common) }
    }

    /// LLVM's repeats, whatever their data flow: each position goes with the longest string that starts both there and
    /// elsewhere. Strings of one token are left out, and so are those that only one position goes with.
    pub fn longest_repeats(&self) -> Vec<Group> {
        let mut repeats = Vec::new();
        // The path to the current leaf of the suffix tree: each node's depth, and where its own leaves start.
        let (mut path, mut leaves) = (Vec::<(u32, usize)>::new(), Vec::new());
        let descend = |path: &mut Vec<(u32, usize)>, depth, first_leaf| {
            if path.last().is_none_or(|node| node.0 < depth) {
                path.push((depth, first_leaf));
            }
        };
        for (rank, &position) in self.order.iter().enumerate() {
            let shared = self.common.get(rank + 1).copied().unwrap_or(0);
            descend(&mut path, shared, leaves.len());
            leaves.push(position);
            while let Some((len, first_leaf)) = path.pop_if(|node| node.0 > shared) {
                if len >= 2 && leaves.len() - first_leaf >= 2 {
                    leaves[first_leaf..].sort_unstable();
                    repeats.push(Group { len, starts: leaves[first_leaf..].into() });
                }
                leaves.truncate(first_leaf);
            }
            descend(&mut path, shared, leaves.len());
        }
        repeats
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Suffixes;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn repeats_are_those_of_a_search_by_brute_force(tokens in prop::collection::vec(0..3_u32, 0..40)) {
            let shared = |a: usize, b: usize| tokens[a..].iter().zip(&tokens[b..]).take_while(|(a, b)| a == b).count();
            let mut by_string = BTreeMap::<_, Vec<_>>::new();
            for start in 0..tokens.len() {
                let len = (0..tokens.len()).filter(|&other| other != start).map(|other| shared(start, other)).max();
                by_string.entry(&tokens[start..][..len.unwrap_or(0)]).or_default().push(start as u32);
            }
            by_string.retain(|string, starts| string.len() >= 2 && starts.len() >= 2);
            let expected: BTreeSet<_> = by_string.into_iter().map(|(string, at)| (string.len() as u32, at)).collect();
            let found = Suffixes::of(&tokens).longest_repeats().into_iter().map(|it| (it.len, it.starts.to_vec()));
            prop_assert_eq!(found.collect::<BTreeSet<_>>(), expected);
        }
    }
}
