//! A module's instructions, end to end.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::body::{Body, Window};
use super::candidate::Candidate;
use super::token::{Feature, Key, Tokens};
use crate::syntax::{Document, Global};

/// The real instructions of all functions that parse, in module order, with one spare position after each function.
#[derive(Debug)]
pub struct Sequence {
    bodies: Vec<Body>,
    /// By position: the index in `bodies`.
    owners: Vec<u32>,
    tokens: Vec<u32>,
    first_unique: u32,
}

const UNIQUE: u32 = u32::MAX;

/// Numbers keys in the order of their first appearance.
#[derive(Default)]
struct Alphabet {
    /// The keys, end to end.
    features: Vec<Feature>,
    /// By token.
    keys: Vec<StoredKey>,
    tokens: HashTable<u32>,
}

struct StoredKey {
    /// Kept so that alphabets merge without hashing again.
    hash: u64,
    features: Range<usize>,
}

impl Alphabet {
    fn token(&mut self, key: &[Feature], hash: u64) -> u32 {
        let Self { features, keys, tokens } = self;
        let is_key = |&token: &u32| features[keys[token as usize].features.clone()] == *key;
        let entry = tokens.entry(hash, is_key, |&token| keys[token as usize].hash);
        let add = || {
            keys.push(StoredKey { hash, features: features.len()..features.len() + key.len() });
            features.extend_from_slice(key);
            keys.len() as u32 - 1
        };
        *entry.or_insert_with(add).get()
    }

    /// Takes over the keys of `later`, and tells what each of its tokens has become.
    fn absorb(&mut self, later: Self) -> Vec<u32> {
        later.keys.into_iter().map(|key| self.token(&later.features[key.features], key.hash)).collect()
    }
}

/// The consecutive functions that one thread has read.
#[derive(Default)]
struct Batch {
    bodies: Vec<Body>,
    tokens: Vec<u32>,
    alphabet: Alphabet,
}

impl Batch {
    fn with(mut self, body: Body, policy: &dyn Tokens) -> Self {
        let mut key = Key::with_capacity(16);
        self.tokens.extend(body.insts().iter().map(|&inst| {
            key.clear();
            let described = policy.describe(&body.function, &body.function[inst], &mut key);
            described.map_or(UNIQUE, |()| self.alphabet.token(&key, FxBuildHasher.hash_one(&key)))
        }));
        self.tokens.push(UNIQUE);
        self.bodies.push(body);
        self
    }
}

impl Sequence {
    /// Reads the functions of `document` as they stand now, in parallel.
    pub fn new(document: &Document, policy: &dyn Tokens) -> Self {
        Self::of_functions(document, &document.definitions().collect::<Vec<_>>(), policy)
    }

    /// The same for some of its functions, which must be in module order.
    pub fn of_functions(document: &Document, functions: &[Global], policy: &dyn Tokens) -> Self {
        document.read_ahead(functions.iter().copied());
        let read = |&global| Some(Body::new(global, document.function(global).ok()?.clone(), policy));
        let batches: Vec<_> = functions
            .par_iter()
            .with_max_len(functions.len() / 32 + 1)
            .filter_map(read)
            .fold(Batch::default, |batch, body| batch.with(body, policy))
            .collect();

        let len = batches.iter().map(|batch| batch.tokens.len()).sum();
        let (mut tokens, mut owners) = (Vec::with_capacity(len), Vec::with_capacity(len));
        let (mut alphabet, mut bodies) = (Alphabet::default(), Vec::with_capacity(functions.len()));
        for batch in batches {
            let renamed = alphabet.absorb(batch.alphabet);
            tokens.extend(batch.tokens.iter().map(|&token| renamed.get(token as usize).copied().unwrap_or(UNIQUE)));
            for mut body in batch.bodies {
                body.start = owners.len() as u32;
                owners.resize(owners.len() + body.insts().len() + 1, bodies.len() as u32);
                bodies.push(body);
            }
        }
        let first_unique = alphabet.keys.len() as u32;
        for (token, unique) in tokens.iter_mut().filter(|token| **token == UNIQUE).zip(first_unique..) {
            *token = unique;
        }
        Self { bodies, owners, tokens, first_unique }
    }

    /// By position: the token. Tokens count from 0 in the order of their first appearance; then come those that match
    /// nothing, one for each illegal instruction and each function's end.
    pub fn tokens(&self) -> &[u32] {
        &self.tokens
    }

    /// Whether `position` holds an instruction that may match another.
    pub fn is_legal(&self, position: u32) -> bool {
        self.tokens[position as usize] < self.first_unique
    }

    /// The functions, in module order.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The index in [`bodies`](Self::bodies) of the function at `position`.
    #[inline]
    pub fn owner(&self, position: u32) -> usize {
        self.owners[position as usize] as usize
    }

    /// The tables of `global`, if it has a body that parses.
    pub fn body_of(&self, global: Global) -> Option<&Body> {
        self.bodies.binary_search_by_key(&global, |body| body.global).ok().map(|index| &self.bodies[index])
    }

    /// The instructions of `candidate`.
    #[inline]
    pub fn window(&self, candidate: Candidate) -> Window<'_> {
        let body = &self.bodies[self.owner(candidate.start)];
        body.window((candidate.start - body.start) as usize..(candidate.end() - body.start) as usize)
    }

    /// The instruction's number when those of the whole module are counted from 1.
    pub fn ordinal(&self, position: u32) -> u32 {
        position + 1 - self.owners[position as usize]
    }
}

impl From<Window<'_>> for Candidate {
    fn from(window: Window) -> Self {
        Self { start: window.body.start + window.start as u32, len: (window.end - window.start) as u32 }
    }
}
