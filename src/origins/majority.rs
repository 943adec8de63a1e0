//! Votes. Optimized code is a mix, so no rule asks for all instructions or all members.

/// The value that at least `least` of the `votes` are for, with their number. The first wins a tie.
pub fn commonest<T: PartialEq>(votes: impl IntoIterator<Item = T>, least: usize) -> Option<(T, usize)> {
    let mut counts = Vec::<(T, usize)>::new();
    for vote in votes {
        match counts.iter_mut().find(|(value, _)| *value == vote) {
            Some((_, count)) => *count += 1,
            None => counts.push((vote, 1)),
        }
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count).filter(|&(_, count)| count >= least)
}

/// How many of a group's `count` members must agree on its origin.
pub fn most_members(count: usize) -> usize {
    (2 * count).div_ceil(3).max(2)
}

/// At most `most` of the `items`, spread evenly.
pub fn sample<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}
