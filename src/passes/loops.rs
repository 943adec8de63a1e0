//! Finds what the dump of a loop is to be compared with.
//!
//! A loop pass prints only its loop, and the banner does not tell unnamed loops apart. Nor can the dump be put back into
//! its function: the pass may have changed blocks that it does not print, and that shifts the numbers of all values. So a
//! loop is compared with itself, in its own previous dump or else in the last dump of the whole function.
//!
//! LLVM runs all passes of a group on one loop before it goes on to the next. So a dump shows either the loop of the
//! previous dump, or a loop of the function that has not come up yet. It is taken for the one with which it has most lines
//! in common, numbers aside. If the same pass runs twice in a row, the loop is another.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::step::Step;
use super::text::{Erased, code_lines, essence, label, lines, locals};
use super::types::Types;
use super::version::{Extent, Version};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Block, printable};
use crate::pair::Sides;

/// The dumps of loops that follow one dump of their function.
pub struct LoopDumps {
    /// The `define` line.
    signature: Vec<u8>,
    /// The step that gave the function.
    base: usize,
    /// Its loops that have not come up.
    waiting: Vec<Excerpt>,
    last: Option<Last>,
    /// Each step that changed a loop, with the blocks that the loop had in the function.
    changes: Vec<(usize, Arc<FxHashSet<Block>>)>,
}

/// The earlier state of a loop.
pub struct Earlier {
    /// The very version after, if nothing has changed.
    pub version: Arc<Version>,
    pub step: usize,
    /// The steps since then that changed some of its blocks, as a part of another loop.
    pub includes: Vec<usize>,
}

struct Last {
    dumped: Arc<[u8]>,
    excerpt: Excerpt,
    pass: Option<Arc<str>>,
    step: usize,
}

/// A loop with its preheader and its exit blocks.
struct Excerpt {
    version: Arc<Version>,
    /// A hash of each line, sorted.
    lines: Vec<u64>,
    /// The same without the numbers that a change elsewhere shifts.
    shapes: Vec<u64>,
    blocks: Arc<FxHashSet<Block>>,
}

/// The lines of a block. An unnamed entry block has no label.
struct BlockText<'a> {
    label: Option<&'a [u8]>,
    lines: Vec<&'a [u8]>,
}

impl LoopDumps {
    pub fn new(symbol: &str, whole: Option<(Arc<Version>, usize)>, types: &Types) -> Self {
        let (function, base) = whole.filter(|(version, _)| version.extent == Extent::Function).unzip();
        let first_line = function.as_ref().and_then(|function| lines(function.text()).next());
        let signature = first_line.map_or_else(|| format!("define void @\"{symbol}\"() {{").into(), Vec::from);
        let waiting = function.and_then(|function| cut_out_loops(&function, &signature, types)).unwrap_or_default();
        Self { signature, base: base.unwrap_or(0), waiting, last: None, changes: Vec::new() }
    }

    /// Makes an idle step show the loop of the last dump.
    pub fn show_last(&self, step: &mut Step) {
        if let Some(last) = &self.last {
            step.versions = Sides::new(|_| Some(last.excerpt.version.clone()));
            step.base = Some(last.step);
        }
    }

    /// Takes the next dump, which is to be the step with this index. Gives its version, and the loop's earlier state.
    pub fn add(&mut self, dumped: &Arc<[u8]>, pass: Option<Arc<str>>, step: usize) -> (Arc<Version>, Option<Earlier>) {
        if let Some(last) = self.last.as_mut().filter(|last| Arc::ptr_eq(&last.dumped, dumped)) {
            let version = last.excerpt.version.clone();
            last.pass = pass;
            return (version.clone(), Some(Earlier { version, step: last.step, includes: Vec::new() }));
        }
        let mut excerpt = Excerpt::of_dump(&self.signature, dumped);
        let last = self.last.take().filter(|last| last.pass != pass || pass.is_none() || self.waiting.is_empty());
        let likeness = |other: &Excerpt| excerpt.likeness(other);
        let likeliest = self.waiting.iter().map(likeness).enumerate().max_by_key(|&(_, likeness)| likeness);
        let earlier = match (last, likeliest) {
            (Some(last), _) if likeliest.is_none_or(|(_, best)| likeness(&last.excerpt) >= best) => {
                excerpt.blocks = last.excerpt.blocks;
                Some(Earlier { version: last.excerpt.version, step: last.step, includes: Vec::new() })
            }
            (_, Some((index, _))) => {
                let found = self.waiting.remove(index);
                Some(self.in_function(found, &mut excerpt))
            }
            (_, None) => None,
        };
        let same = earlier.as_ref().filter(|earlier| Arc::ptr_eq(&earlier.version, &excerpt.version));
        if same.is_none() {
            self.changes.push((step, excerpt.blocks.clone()));
        }
        let (version, step) = (excerpt.version.clone(), same.map_or(step, |earlier| earlier.step));
        self.last = Some(Last { dumped: dumped.clone(), excerpt, pass, step });
        (version, earlier)
    }

    /// A loop of the function as the earlier state of `dumped`.
    fn in_function(&self, found: Excerpt, dumped: &mut Excerpt) -> Earlier {
        // Once another loop has changed, the numbers of the values say nothing.
        let is_same = if self.changes.is_empty() { found.lines == dumped.lines } else { found.shapes == dumped.shapes };
        let overlapping = self.changes.iter().filter(|(_, blocks)| !blocks.is_disjoint(&found.blocks));
        dumped.blocks = found.blocks.clone();
        Earlier {
            version: if is_same { dumped.version.clone() } else { found.version },
            step: self.base,
            includes: overlapping.map(|&(step, _)| step).collect(),
        }
    }
}

impl Excerpt {
    fn of_dump(signature: &[u8], dump: &[u8]) -> Self {
        let all = Vec::from_iter(lines(dump));
        let after = |mark: &[u8]| all.iter().position(|&line| line == mark).map(|at| at + 1);
        let (start, end) = (after(b"; Loop:").unwrap_or(0), after(b"; Exit blocks").unwrap_or(all.len()));
        let [preheader, inside, exits] = [0..start, start..end.max(start), end.max(start)..all.len()]
            .map(|part| split_blocks(all[part].iter().copied()));
        Self::new(signature, preheader.first(), &Vec::from_iter(&inside), &Vec::from_iter(&exits), Arc::default())
    }

    /// `inside` starts with the header.
    fn new(
        signature: &[u8],
        preheader: Option<&BlockText>,
        inside: &[&BlockText],
        exits: &[&BlockText],
        blocks: Arc<FxHashSet<Block>>,
    ) -> Self {
        let labels = FxHashSet::from_iter(inside.iter().filter_map(|block| block.label));
        // The comment on the header has the number of an unnamed entry block.
        let header_line = inside.first().and_then(|header| header.lines.first().copied()).unwrap_or_default();
        let entry = locals(header_line).find(|name| !labels.contains(name)).unwrap_or(b"entry");
        let mut all = Vec::from_iter(inside.iter().chain(exits).copied());
        // Dumps list the blocks in no fixed order, and one for each edge to it.
        let number = |block: &&BlockText| str::from_utf8(block.label?).ok()?.parse::<u32>().ok();
        let order = |block: &&BlockText| (block.label.is_none_or(|label| !labels.contains(label)), number(block));
        let mut seen = FxHashSet::default();
        all.retain(|block| seen.insert(block.label));
        all.get_mut(1..).unwrap_or_default().sort_by_key(order);

        let mut text = [signature, b"\n"].concat();
        for block in preheader.into_iter().chain(all) {
            if block.label.is_none() {
                text.extend([entry, b":\n"].concat());
            }
            for line in &block.lines {
                text.extend_from_slice(line);
                text.push(b'\n');
            }
        }
        text.extend(b"}\n");
        let parameters = FxHashSet::from_iter(locals(signature));
        let [lines, shapes] = [Erased::ModuleNumbers, Erased::AllNumbers].map(|erased| {
            let hash = |line: &[u8]| {
                let code = essence(line, Erased::ModuleNumbers);
                let used = Vec::from_iter(locals(&code).filter(|name| parameters.contains(name)));
                FxBuildHasher.hash_one((essence(&code, erased), used))
            };
            let mut hashes = Vec::from_iter(code_lines(&text).skip(1).map(hash));
            hashes.sort_unstable();
            hashes
        });
        let name = |block: &&BlockText| printable(block.label.unwrap_or(entry)).into_owned();
        let extent = Extent::Loop {
            header: inside.first().map(name).unwrap_or_default(),
            complete: inside.iter().skip(preheader.is_none().into()).map(name).collect(),
        };
        Self { version: Arc::new(Version::new(extent, b"", text)), lines, shapes, blocks }
    }

    /// Shapes count first, and numbers tell apart loops of one shape.
    fn likeness(&self, other: &Self) -> [usize; 2] {
        [share_in_common(&self.shapes, &other.shapes), share_in_common(&self.lines, &other.lines)]
    }
}

/// How many of a million items of two sorted lists are in both.
fn share_in_common(one: &[u64], other: &[u64]) -> usize {
    let (mut others, mut common) = (other.iter().peekable(), 0);
    for item in one {
        while others.next_if(|&other| other < item).is_some() {}
        common += usize::from(others.next_if_eq(&item).is_some());
    }
    2_000_000 * common / (one.len() + other.len()).max(1)
}

/// The loops of a function as their dumps would show them, inner loops first.
fn cut_out_loops(version: &Version, signature: &[u8], types: &Types) -> Option<Vec<Excerpt>> {
    let document = version.open(types, Arc::default());
    let function = document.function(document.definitions().next()?).ok()?;
    let texts = split_blocks(lines(version.text()).skip(1).filter(|&line| line != b"}"));
    let texts = FxHashMap::from_iter(function.blocks().zip(&texts));
    let cfg = Cfg::of(function);
    let loops = Loops::of(&cfg, &Dominators::of(&cfg));
    let cut_out = |this| {
        let inside = loops.blocks(this);
        let is_outside = |block: &&Block| !loops.contains(this, **block);
        let entries = Vec::from_iter(cfg.predecessors(inside[0]).iter().filter(is_outside).copied());
        let preheader = entries.first().filter(|&&block| entries.len() == 1 && cfg.successors(block).len() == 1);
        let exits = Vec::from_iter(inside.iter().flat_map(|&block| cfg.successors(block)).filter(is_outside).copied());
        let blocks = Arc::new(preheader.into_iter().chain(inside).chain(&exits).copied().collect());
        let of = |blocks: &[Block]| Vec::from_iter(blocks.iter().filter_map(|block| texts.get(block).copied()));
        Excerpt::new(signature, preheader.and_then(|block| texts.get(block).copied()), &of(inside), &of(&exits), blocks)
    };
    Some(loops.all().map(cut_out).collect())
}

fn split_blocks<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<BlockText<'a>> {
    let mut blocks = Vec::<BlockText>::new();
    for line in lines.filter(|line| !matches!(line, [] | [b';', ..])) {
        match (label(line), blocks.last_mut()) {
            (None, Some(block)) => block.lines.push(line),
            (label, _) => blocks.push(BlockText { label, lines: vec![line] }),
        }
    }
    blocks
}
