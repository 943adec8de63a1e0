//! The order in which LLVM meets groups. It settles ties, and so the numbers of the new functions.

use std::cmp::Reverse;

use crate::similar::{Group, Sequence};

/// How many slots the smallest of LLVM's tables has.
const FEWEST_SLOTS: usize = 64;

/// Sorts by the code that each group covers, then by length, and then as LLVM walks its suffix tree. That visits the
/// children of a node from the last slot of a table to the first. Where tokens collide in one, LLVM may differ.
pub fn sort(sequence: &Sequence, groups: &mut [Group]) {
    let tokens = sequence.tokens();
    let is_legal = |position: usize| sequence.is_legal(position as u32);
    let kinds = (0..tokens.len()).filter(|&at| is_legal(at)).map(|at| tokens[at] as usize + 1).max().unwrap_or(0);
    let gaps = (1..tokens.len()).filter(|&at| is_legal(at - 1) && !is_legal(at)).count();
    let root_slots = ((kinds + gaps) * 4 / 3 + 1).next_power_of_two().max(FEWEST_SLOTS);
    let path = |group: &Group| {
        let slot = move |(depth, &token): (usize, &u32)| {
            (Reverse(token as usize * 37 % if depth == 0 { root_slots } else { FEWEST_SLOTS }), token)
        };
        tokens[group.starts[0] as usize..][..group.len as usize].iter().enumerate().map(slot)
    };
    let size = |group: &Group| Reverse((group.len as usize * group.starts.len(), group.len));
    groups.sort_by(|left, right| size(left).cmp(&size(right)).then_with(|| path(left).cmp(path(right))));
}
