//! Occurrences of one token string that also share their data flow.

use std::cmp::Reverse;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::body::{Body, Flow};
use super::candidate::{Candidate, Group};
use super::matcher::Matcher;
use super::sequence::Sequence;
use super::suffixes::Suffixes;

/// How many positions one thread hashes at a time.
const CHUNK: usize = 1 << 13;

/// The groups among the [longest repeats](Suffixes::longest_repeats): longest first, then in module order.
pub fn groups(sequence: &Sequence) -> Vec<Group> {
    let prepare = || sequence.bodies().par_iter().with_max_len(8).for_each(Body::prepare);
    let (mut repeats, ()) = rayon::join(|| Suffixes::of(sequence.tokens()).longest_repeats(), prepare);
    // The tails of a repeat follow it, while its members are still in the processor's cache.
    repeats.par_sort_unstable_by_key(|repeat| (repeat.starts[0] + repeat.len, Reverse(repeat.len)));
    let flows = flows(sequence, &repeats);
    let split = |matcher: &mut Matcher, repeat| matcher.split(sequence, repeat, &flows);
    let mut groups: Vec<_> = repeats.par_iter().map_init(Matcher::default, split).flatten_iter().collect();
    groups.par_sort_unstable_by_key(|group| (Reverse(group.len), group.starts[0]));
    groups
}

/// By position: the flow of the one candidate that starts there. Most are the next one with an instruction more.
fn flows(sequence: &Sequence, repeats: &[Group]) -> Vec<Flow> {
    let mut lens = vec![0; sequence.tokens().len()];
    repeats.iter().flat_map(Group::members).for_each(|member| lens[member.start as usize] = member.len);
    let mut flows = vec![Flow::default(); lens.len()];
    flows.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, flows)| {
        let (mut known, mut flow) = (Candidate { start: 0, len: 0 }, Flow::default());
        for (offset, slot) in flows.iter_mut().enumerate().rev() {
            let (start, len) = (chunk * CHUNK + offset, lens[chunk * CHUNK + offset]);
            if len > 0 && known.end() != start as u32 + len {
                (known, flow) = (Candidate { start: start as u32 + len, len: 0 }, Flow::default());
            }
            while known.len < len {
                known = Candidate { start: known.start - 1, len: known.len + 1 };
                flow = sequence.window(known).flow_from(flow);
            }
            *slot = flow;
        }
    });
    flows
}

/// For each group, the index of the longest one that it is only the tail of: with as many members, which end in the
/// same places. That is its own index if there is none.
pub fn heads(groups: impl Iterator<Item = impl Iterator<Item = Candidate> + Clone> + Clone) -> Vec<usize> {
    let mut longest = rustc_hash::FxHashMap::default();
    for (index, members) in groups.clone().enumerate() {
        let len = members.clone().next().map(|first| first.len);
        let head = longest.entry(ends(members)).or_insert((len, index));
        if len > head.0 {
            *head = (len, index);
        }
    }
    groups.map(|members| longest[&ends(members)].1).collect()
}

fn ends(members: impl Iterator<Item = Candidate>) -> SmallVec<[u32; 4]> {
    members.map(Candidate::end).collect()
}

impl Matcher {
    /// Splits occurrences of one token string into groups of two or more. `flows` goes by position.
    fn split(
        &mut self,
        sequence: &Sequence,
        &Group { len, ref starts }: &Group,
        flows: &[Flow],
    ) -> SmallVec<[Group; 1]> {
        let mut hashed: SmallVec<[_; 8]> = starts.iter().map(|&start| (flows[start as usize], start)).collect();
        hashed.sort_unstable();
        let window = |start| sequence.window(Candidate { start, len });
        let mut groups = SmallVec::<[Group; 1]>::new();
        for bucket in hashed.chunk_by(|left, right| left.0 == right.0).filter(|bucket| bucket.len() > 1) {
            let first = groups.len();
            for &(_, start) in bucket {
                match groups[first..].iter_mut().find(|group| self.matches(window(group.starts[0]), window(start))) {
                    Some(group) => group.starts.push(start),
                    None => groups.push(Group { len, starts: smallvec::smallvec![start] }),
                }
            }
        }
        groups.retain(|group| group.starts.len() > 1);
        groups
    }
}
