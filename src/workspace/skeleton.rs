//! Finding blocks again in another version of their function.
//!
//! A label is not enough: a compiler numbers its blocks, or their suffixes, so one new block renames all later ones.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::time::{Duration, Instant};

use ::similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{Block, ConstKind, Function, InstData, Pool};

/// How many blocks away from its old place an edited block is looked for.
const REACH: usize = 16;

/// A diff takes time by the square of the changes, so after this long a coarser one has to do.
const PATIENCE: Duration = Duration::from_millis(200);

/// What a function's blocks are known by, in layout order.
#[derive(PartialEq, Eq, Debug, Default)]
pub(super) struct Skeleton(Vec<Fingerprint>);

#[derive(PartialEq, Eq, Debug)]
struct Fingerprint {
    block: Block,
    /// Empty for a numbered block.
    name: String,
    /// The gist of each instruction, sorted.
    code: Vec<u64>,
}

impl Skeleton {
    pub fn of(pool: &Pool, function: &Function) -> Self {
        let fingerprint = |block| {
            let mut code: Vec<_> = function.insts(block).map(|inst| gist(pool, &function[inst])).collect();
            code.sort_unstable();
            Fingerprint { block, name: pool.stem(function[block].name).into(), code }
        };
        Self(function.blocks().map(fingerprint).collect())
    }

    /// Each block with a hash of its code.
    pub fn digests(&self) -> impl Iterator<Item = (Block, u64)> + Clone + '_ {
        self.0.iter().map(|print| (print.block, FxBuildHasher.hash_one(&print.code)))
    }

    /// Each block that a later version still has, with what it is there.
    pub fn partners<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = (Block, Block)> + 'a {
        let partners = self.0.iter().zip(Pairing::of(&self.0, &later.0));
        partners.filter_map(|(old, partner)| Some((old.block, later.0[partner?].block)))
    }
}

/// A hash of what a change elsewhere leaves alone: the opcode, the callee and the integers.
fn gist(pool: &Pool, data: &InstData) -> u64 {
    let start = FxBuildHasher.hash_one((data.op.keyword(), data.callee_name(pool).map(|name| pool.stem(name))));
    data.operands.iter().fold(start, |hash, operand| match operand.constant().map(|constant| &pool[constant].kind) {
        Some(ConstKind::Int(value)) => FxBuildHasher.hash_one((hash, value)),
        _ => hash,
    })
}

impl Fingerprint {
    fn content(&self) -> (&str, &[u64]) {
        (self.name.trim_end_matches(|it: char| it.is_ascii_digit()), &self.code)
    }

    /// How many of a hundred instructions of either block the other has too.
    fn likeness(&self, other: &Self) -> usize {
        let shared =
            |ours: &Self, theirs: &Self| ours.code.iter().filter(|it| theirs.code.binary_search(it).is_ok()).count();
        100 * (shared(self, other) + shared(other, self)) / (self.code.len() + other.code.len()).max(1)
    }
}

/// The blocks of two versions, by their indices, while they are being paired.
struct Pairing<'a> {
    old: &'a [Fingerprint],
    new: &'a [Fingerprint],
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// The partner of each old block. The surest evidence goes first.
    fn of(old: &'a [Fingerprint], new: &'a [Fingerprint]) -> Vec<Option<usize>> {
        let mut pairing = Self { old, new, partners: vec![None; old.len()], taken: vec![false; new.len()] };
        let [before, after] = [old, new].map(|blocks| blocks.iter().map(Fingerprint::content).collect::<Vec<_>>());
        let diff = capture_diff_slices_deadline(Algorithm::Patience, &before, &after, Some(Instant::now() + PATIENCE));
        let runs = |tag| diff.iter().filter(move |run| run.tag() == tag).map(|run| (run.old_range(), run.new_range()));

        pairing.pair_named(|print| (&print.name, &print.code));
        runs(DiffTag::Equal).flat_map(|(old, new)| old.zip(new)).for_each(|(old, new)| pairing.pair(old, new));
        pairing.pair_named(|print| &print.name);
        runs(DiffTag::Replace).for_each(|(old, new)| pairing.pair_alike(old, new));
        pairing.partners
    }

    fn pair(&mut self, old: usize, new: usize) {
        if self.partners[old].is_none() && !self.taken[new] {
            (self.partners[old], self.taken[new]) = (Some(new), true);
        }
    }

    fn pair_named<K: Hash + Eq>(&mut self, key: impl Fn(&'a Fingerprint) -> K) {
        let named = |blocks: &'a [Fingerprint]| blocks.iter().zip(0..).filter(|(print, _)| !print.name.is_empty());
        let indices: FxHashMap<_, _> = named(self.new).map(|(print, index)| (key(print), index)).collect();
        for (print, old) in named(self.old) {
            indices.get(&key(print)).inspect(|&&new| self.pair(old, new));
        }
    }

    /// Pairs the blocks that have most of their code in common.
    fn pair_alike(&mut self, old: Range<usize>, new: Range<usize>) {
        let near = |nth: usize| new.clone().take(nth + REACH).skip(nth.saturating_sub(REACH));
        let pairs = old.enumerate().flat_map(|(nth, old)| near(nth).map(move |new| (old, new)));
        let rated = pairs.map(|(old, new)| (self.old[old].likeness(&self.new[new]), old, new));
        let mut alike: Vec<_> = rated.filter(|&(likeness, ..)| likeness > 50).collect();
        alike.sort_by_key(|&(likeness, ..)| Reverse(likeness));
        alike.into_iter().for_each(|(_, old, new)| self.pair(old, new));
    }
}
