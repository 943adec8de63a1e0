//! Finds for each function the few that it is most like, without comparing it to all others.
//!
//! The least hash among a function's tokens is the same in two functions with a probability that is the share of the
//! tokens that they have in common (MinHash). So sorting by it, under several hash functions, makes alike functions
//! neighbours at least once. Neighbours are then ranked by the bytes of the pairs of tokens that both have.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::eligibility::{Class, have_one_personality};
use super::listing::{Listing, Token};
use crate::targets::Bytes;

/// How many times the functions are sorted, and how many places apart two are still neighbours.
const SORTINGS: u64 = 12;
const NEIGHBOURS: usize = 6;

/// With how many others a function is aligned.
const PARTNERS: usize = 3;

/// Two functions are aligned if they have one in this many of all their bytes in common.
const LEAST_COMMON_SHARE: i32 = 8;

/// An alignment takes this many steps at most.
const MOST_CELLS: usize = 1 << 25;

/// The pairs that are worth aligning, as ascending indices of `listings`.
pub fn likely_pairs(listings: &[Listing]) -> Vec<[usize; 2]> {
    let mut numbers = FxHashMap::default();
    let mut class = |listing: &Listing| {
        let next = numbers.len();
        *numbers.entry(Class::of(listing.function())).or_insert(next)
    };
    let classes: Vec<_> = listings.iter().map(&mut class).collect();
    let fingerprints: Vec<_> = listings.par_iter().map(fingerprint).collect();
    let mut neighbours = vec![Vec::new(); listings.len()];
    for order in (0..SORTINGS).into_par_iter().map(|seed| sorted(listings, &classes, seed)).collect::<Vec<_>>() {
        for (place, &one) in order.iter().enumerate() {
            for &other in order[place + 1..].iter().take(NEIGHBOURS).filter(|&&it| classes[it] == classes[one]) {
                neighbours[one].push(other);
                neighbours[other].push(one);
            }
        }
    }
    let partners = |(one, mut others): (usize, Vec<usize>)| {
        others.sort_unstable();
        others.dedup();
        let rank = |other: usize| {
            let (ours, theirs) = (&listings[one], &listings[other]);
            let fits = have_one_personality([ours.function(), theirs.function()])
                && ours.entries.len() * theirs.entries.len() <= MOST_CELLS;
            // Where most of the two differs, what is left lies scattered.
            let common = common_bytes(&fingerprints[one], &fingerprints[other]);
            let worth = common * LEAST_COMMON_SHARE - ours.size - theirs.size;
            (fits && worth > Bytes::ZERO).then_some((Reverse(worth), other))
        };
        let mut ranked: Vec<_> = others.into_iter().filter_map(rank).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(PARTNERS).map(move |(_, other)| [one.min(other), one.max(other)])
    };
    let mut pairs: Vec<_> = neighbours.into_par_iter().enumerate().flat_map_iter(partners).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// The indices of `listings` by class, then by the least hash of two tokens in a row, then by size.
fn sorted(listings: &[Listing], classes: &[usize], seed: u64) -> Vec<usize> {
    let least_hash = |listing: &Listing| {
        let hash = |two: &[super::listing::Entry]| FxBuildHasher.hash_one((seed, two[0].token, two[1].token, seed));
        listing.entries.windows(2).map(|two| FxBuildHasher.hash_one(hash(two))).min().filter(|_| seed > 0)
    };
    let mut order = Vec::from_iter(0..listings.len());
    order.sort_by_cached_key(|&index| (classes[index], least_hash(&listings[index]), listings[index].size));
    order
}

/// A token with the one before it.
type Bigram = [Token; 2];

/// The bytes of the entries that end each bigram, in the order of the bigrams.
fn fingerprint(listing: &Listing) -> Vec<(Bigram, Bytes)> {
    let mut entries: Vec<_> =
        listing.entries.windows(2).map(|two| ([two[0].token, two[1].token], two[1].size)).collect();
    entries.sort_unstable();
    entries.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|it| it.1).sum())).collect()
}

fn common_bytes(ours: &[(Bigram, Bytes)], theirs: &[(Bigram, Bytes)]) -> Bytes {
    let mut theirs = theirs.iter().peekable();
    let common = |&(token, bytes): &(Bigram, Bytes)| {
        while theirs.next_if(|other| other.0 < token).is_some() {}
        Some(theirs.peek().filter(|other| other.0 == token)?.1.min(bytes))
    };
    ours.iter().filter_map(common).sum()
}
