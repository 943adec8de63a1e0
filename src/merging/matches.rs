//! The best matches between two lists, where a match has a score and each gap between matches has one fixed cost.
//!
//! The result is that of Needleman and Wunsch, but only the cells of equal tokens are visited, which are few. A *chain*
//! is a list of matches that ends in some cell. It either extends the chain that ends just above and to the left, or
//! pays for a gap and follows the best chain that ends anywhere above and to the left. With 2 for a match and 1 for a gap:
//!
//! ```text
//!         entry  load  add  store
//! entry     0
//! load             2                 extends the chain of `entry`
//! call
//! store                       3      follows that of `load` after a gap: 2 - 1 + 2
//! ```

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::targets::Bytes;

/// The index of an entry in the first list, and of one in the second.
pub type Match = [usize; 2];

pub struct Scoring<Score, Most> {
    pub gap: Bytes,
    /// Of two entries with equal tokens, unless they cannot match.
    pub score: Score,
    /// No score of this entry of the first list is higher.
    pub most: Most,
}

#[derive(Clone, Copy)]
struct Chain {
    score: Bytes,
    row: u32,
    column: u32,
    /// The index of its last run.
    run: u32,
}

/// Matches with no gap between them.
struct Run {
    first_row: u32,
    previous: Option<Chain>,
}

impl Chain {
    fn beats(self, other: Self) -> bool {
        (self.score, Reverse(self.column)) > (other.score, Reverse(other.column))
    }
}

/// The matches in order, and their total. The first entries always match, and are not listed.
pub fn best_matches<T: Copy + Eq + Hash>(
    [first, second]: [&[T]; 2],
    Scoring { gap, score, most }: Scoring<impl Fn(Match) -> Option<Bytes>, impl Fn(usize) -> Bytes>,
) -> (Vec<Match>, Bytes) {
    let mut columns = FxHashMap::<T, Vec<usize>>::default();
    second.iter().enumerate().skip(1).for_each(|(column, &token)| columns.entry(token).or_default().push(column));
    let start = Chain { score: Bytes::ZERO, row: 0, column: 0, run: 0 };
    let mut runs = vec![Run { first_row: 0, previous: None }];
    // For each column, the best chain that ends in an earlier row, and in that column or before it.
    let mut best = vec![start; second.len()];
    let (mut above, mut chains) = (vec![start], Vec::new());
    // The chain that a match in `column` extends, if that is no worse than a gap.
    let to_extend = |diagonal: Option<&Chain>, column: usize, before_gap: Chain| {
        diagonal.copied().filter(|it| it.column as usize + 1 == column && it.score >= before_gap.score - gap)
    };
    for (row, token) in first.iter().enumerate().skip(1) {
        let (mut diagonals, most) = (above.iter().peekable(), most(row));
        for &column in columns.get(token).into_iter().flatten() {
            while diagonals.next_if(|chain| chain.column as usize + 1 < column).is_some() {}
            let before_gap = best[column - 1];
            let extended = to_extend(diagonals.peek().copied(), column, before_gap);
            let before = extended.map_or(before_gap.score - gap, |chain| chain.score);
            // A chain is of use if it is the best, or if it can go on without the gap that the best would need.
            let may_go_on = first.get(row + 1) == second.get(column + 1);
            let least = if may_go_on { best[column].score - gap } else { best[column].score };
            if before + most >= least
                && let Some(score) = score([row, column]).map(|score| before + score).filter(|&it| it >= least)
            {
                runs.extend(extended.is_none().then_some(Run { first_row: row as u32, previous: Some(before_gap) }));
                let run = extended.map_or(runs.len() as u32 - 1, |chain| chain.run);
                chains.push(Chain { score, row: row as u32, column: column as u32, run });
            }
        }
        raise(&mut best, &chains);
        std::mem::swap(&mut above, &mut chains);
        chains.clear();
    }
    let before_gap = best[second.len() - 1];
    match to_extend(above.last(), second.len(), before_gap) {
        Some(chain) => (matches_of(chain, &runs), chain.score),
        None => (matches_of(before_gap, &runs), before_gap.score - gap),
    }
}

/// Takes the chains of one more row into `best`.
fn raise(best: &mut [Chain], chains: &[Chain]) {
    let Some(mut leader) = chains.first().copied() else { return };
    for (index, &chain) in chains.iter().enumerate() {
        leader = if chain.beats(leader) { chain } else { leader };
        let end = chains.get(index + 1).map_or(best.len(), |next| next.column as usize);
        let columns = &mut best[chain.column as usize..end];
        let beaten = columns.partition_point(|&old| leader.beats(old));
        columns[..beaten].fill(leader);
    }
}

fn matches_of(chain: Chain, runs: &[Run]) -> Vec<Match> {
    let mut matches = Vec::new();
    for Chain { row, column, run, .. } in std::iter::successors(Some(chain), |it| runs[it.run as usize].previous) {
        let length = row + 1 - runs[run as usize].first_row;
        matches.extend((0..length).map(|back| [(row - back) as usize, (column - back) as usize]));
    }
    matches.pop();
    matches.reverse();
    matches
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const GAP: Bytes = Bytes::new(3.0);

    fn score([row, column]: Match) -> Option<Bytes> {
        ((row + column) % 7 != 0).then(|| Bytes::new(((row * 5 + column * 3) % 8) as f32 - 2.0))
    }

    fn step(from: Match, to: Match) -> Bytes {
        if to == from.map(|index| index + 1) { Bytes::ZERO } else { Bytes::ZERO - GAP }
    }

    /// The best total of all that can follow the match `from`.
    fn by_trying_all(lists: [&[u8]; 2], from: Match) -> Bytes {
        let cells =
            (from[0] + 1..lists[0].len()).flat_map(|row| (from[1] + 1..lists[1].len()).map(move |it| [row, it]));
        let equal = cells.filter(|to| lists[0][to[0]] == lists[1][to[1]]);
        let totals = equal.filter_map(|to| Some(step(from, to) + score(to)? + by_trying_all(lists, to)));
        totals.fold(step(from, lists.map(<[u8]>::len)), Bytes::max)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_other_matches_score_more(lists in prop::array::uniform2(prop::collection::vec(0..3u8, 1..11))) {
            let lists = [&lists[0][..], &lists[1][..]];
            let (matches, total) = best_matches(lists, Scoring { gap: GAP, score, most: |_| Bytes::new(5.0) });
            prop_assert_eq!(total, by_trying_all(lists, [0, 0]));
            let path = [&[[0, 0]], &matches[..], &[lists.map(<[u8]>::len)]].concat();
            let gaps: Bytes = path.windows(2).map(|two| step(two[0], two[1])).sum();
            prop_assert_eq!(total, gaps + matches.iter().map(|&it| score(it).unwrap()).sum());
        }
    }
}
