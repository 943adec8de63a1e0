//! One loop of a function, as a dump shows it or as it is cut out of the whole function.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::text::{Erased, code_lines, essence, label, lines, locals};
use super::types::Types;
use super::version::{Extent, Version};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Block, printable};

/// A loop with its preheader and its exit blocks.
pub struct Excerpt {
    pub version: Arc<Version>,
    /// A hash of each line, sorted.
    pub lines: Vec<u64>,
    /// The same without the numbers that a change elsewhere shifts.
    pub shapes: Vec<u64>,
    /// The blocks that it has in the last dump of its function. There are none if that is not known.
    pub blocks: Arc<FxHashSet<Block>>,
}

/// The lines of a block. An unnamed entry block has no label.
struct BlockText<'a> {
    label: Option<&'a [u8]>,
    lines: Vec<&'a [u8]>,
}

impl Excerpt {
    pub fn of_dump(signature: &[u8], dump: &[u8]) -> Self {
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

    pub fn likeness(&self, other: &Self) -> Likeness {
        Likeness {
            shapes: share_in_common(&self.shapes, &other.shapes),
            lines: share_in_common(&self.lines, &other.lines),
        }
    }
}

/// How many of a million lines two loops have in common. Shapes count first, and numbers tell apart loops of one shape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    shapes: usize,
    lines: usize,
}

impl Likeness {
    /// Whether most lines are in both.
    pub fn is_high(self) -> bool {
        self.shapes >= 600_000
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
pub fn cut_out_loops(version: &Version, signature: &[u8], types: &Types) -> Option<Vec<Excerpt>> {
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
