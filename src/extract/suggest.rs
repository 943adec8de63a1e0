//! Regions to offer: natural ones at a block, the nearest eligible one, a function's loops and cold paths.

use rustc_hash::FxHashSet;

use super::extraction::Passing;
use super::plan::{Plan, Selection};
use super::region::Region;
use crate::analysis::{Cfg, Dominators, Frequencies, Loops, Site, call_has_attr, reached};
use crate::ir::{Block, Function, Inst, Op};
use crate::legality::Reason;
use crate::legality::parted_resume;
use crate::syntax::{Document, Global};

/// An edge that is taken at most this often, for each run of its block, is cold.
const COLD_SHARE: f64 = 0.01;

/// How often a region is grown or trimmed before mending gives up.
const MOST_MENDS: usize = 256;

/// A change to a region's blocks that answers one refusal.
type Remedy<'a> = dyn Fn(&[Block], Reason, Site) -> Option<Vec<Block>> + 'a;

/// A region worth a look. It may yet be refused.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Suggestion {
    pub kind: SuggestionKind,
    /// The header, then the others in layout order.
    pub blocks: Vec<Block>,
}

/// Why a region is offered.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::Display)]
#[allow(missing_docs)]
pub enum SuggestionKind {
    #[strum(to_string = "loop at depth {depth}")]
    Loop { depth: u32 },
    #[strum(to_string = "cold: calls a cold function")]
    ColdCall,
    #[strum(to_string = "cold: never returns")]
    DeadEnd,
    #[strum(to_string = "cold: rarely taken")]
    RareEdge,
}

/// `header`, then the other `members` in layout order.
fn ordered(function: &Function, header: Block, members: impl IntoIterator<Item = Block>) -> Vec<Block> {
    let members: FxHashSet<_> = members.into_iter().collect();
    std::iter::once(header)
        .chain(function.blocks().filter(|block| *block != header && members.contains(block)))
        .collect()
}

/// The innermost loop that holds `block`.
pub fn loop_at(function: &Function, block: Block) -> Option<Vec<Block>> {
    let cfg = Cfg::of(function);
    let loops = Loops::of(&cfg, &Dominators::of(&cfg));
    let found = loops.innermost(block)?;
    Some(ordered(function, loops.header(found), loops.blocks(found).iter().copied()))
}

/// `block` and all that it dominates.
pub fn dominated_by(function: &Function, block: Block) -> Vec<Block> {
    ordered(function, block, Dominators::of(&Cfg::of(function)).subtree(block).iter().copied())
}

/// The smallest region with one way in that holds all of `blocks`, or for a single block, one more than that.
pub fn region_around(function: &Function, blocks: &[Block]) -> Vec<Block> {
    let (cfg, mut members) = (Cfg::of(function), blocks.to_vec());
    let dominators = Dominators::of(&cfg);
    if let [only] = *blocks {
        let owned = cfg.successors(only).iter().filter(|&&next| next != only && dominators.dominates(only, next));
        members.extend(owned);
        members.extend(dominators.parent(only).filter(|_| members.len() == 1));
    }
    close(function, &dominators, &members)
}

/// Adds the nearest common dominator of `blocks` as the header, and all that leads from there to them.
fn close(function: &Function, dominators: &Dominators, blocks: &[Block]) -> Vec<Block> {
    let common = blocks.iter().copied().reduce(|first, second| dominators.common(first, second).unwrap_or(first));
    let Some(header) = common else { return Vec::new() };
    let above = |block| function.predecessors(block).filter(move |_| block != header);
    ordered(function, header, reached(blocks.iter().copied(), above))
}

/// The eligible region nearest to `blocks`: grown to take in what it depends on, or else trimmed of what cannot move.
pub fn mend(document: &Document, global: Global, blocks: &[Block], passing: Passing) -> Option<Vec<Block>> {
    let function = document.function(global).ok().filter(|_| !blocks.is_empty())?;
    let dominators = Dominators::of(&Cfg::of(function));
    let settle = |change: &Remedy| {
        let mut blocks = blocks.to_vec();
        for _ in 0..MOST_MENDS {
            match Plan::new(document, global, Selection::Blocks(blocks.clone()), passing) {
                Ok(_) => return Some(blocks),
                Err(refusal) => {
                    blocks =
                        change(&blocks, refusal.reason, refusal.site).filter(|new| !new.is_empty() && *new != blocks)?
                }
            }
        }
        None
    };
    let grow = |blocks: &[Block], reason, site| {
        let needed: Vec<_> = match (reason, site) {
            (Reason::SecondEntry | Reason::UnwindsOut, Site::Edge(from, to)) => vec![from, to],
            (Reason::HeaderIsPad, Site::Block(pad)) => function.predecessors(pad).collect(),
            (Reason::PartedResume, _) => {
                let region = Region::of_listed(function, blocks);
                let pair = parted_resume(function, |inst| region.holds(function, inst))?;
                pair.map(|inst| function.block_of(inst)).into()
            }
            (
                Reason::SplitFunclet | Reason::CannotCross | Reason::CannotPass | Reason::StackPointer,
                Site::Inst(inst),
            ) => {
                let related = function.users(inst).chain(function[inst].operands.iter().filter_map(|it| it.inst()));
                related.chain([inst]).map(|inst| function.block_of(inst)).collect()
            }
            _ => return None,
        };
        Some(close(function, &dominators, &[blocks, &needed].concat()))
    };
    settle(&grow).or_else(|| settle(&|blocks, reason, site| trim(function, blocks, reason, site)))
}

/// The first and the last of the longest eligible run of `insts`, which stand in a row in one block.
pub fn mend_within(document: &Document, global: Global, insts: &[Inst], passing: Passing) -> Option<(Inst, Inst)> {
    let function = document.function(global).ok()?;
    let mut runs = vec![insts];
    for _ in 0..MOST_MENDS {
        runs.sort_by_key(|run| run.len());
        let run = runs.pop()?;
        let (first, last) = (*run.first()?, *run.last()?);
        let Err(refusal) = Plan::new(document, global, Selection::Range { first, last }, passing) else {
            return Some((first, last));
        };
        let fault = refusal.site.inst(function).filter(|inst| run.contains(inst)).unwrap_or(first);
        runs.extend(run.split(|&inst| inst == fault));
    }
    None
}

/// Drops the block at fault, and keeps the largest part of the rest that has one way in.
fn trim(function: &Function, blocks: &[Block], reason: Reason, site: Site) -> Option<Vec<Block>> {
    let faulty = match (reason, site) {
        (Reason::SecondEntry, Site::Edge(_, to)) => to,
        _ => site.block(function),
    };
    let implies_it = |block| function.pad(faulty).is_some() && function.successors(block).any(|next| next == faulty);
    let rest: Vec<_> = blocks.iter().copied().filter(|&block| block != faulty && !implies_it(block)).collect();
    let region = Region::new(rest.first().map(|_| rest.iter().copied())?);
    let entries = rest.iter().filter(|&&block| block == region.header || region.way_in(function, block).is_some());
    let entries: Vec<_> = entries.copied().collect();
    let is_entry = FxHashSet::from_iter(&entries);
    let inner = |block| function.successors(block).filter(|next| region.contains(*next) && !is_entry.contains(next));
    let parts = entries.iter().rev().map(|&entry| (entry, reached([entry], inner)));
    parts.max_by_key(|(_, part)| part.len()).map(|(header, part)| ordered(function, header, part))
}

/// The loops and the cold paths of a function, by the place of their headers.
pub fn suggestions(document: &Document, function: &Function) -> Vec<Suggestion> {
    let cfg = Cfg::of(function);
    let dominators = Dominators::of(&cfg);
    let (loops, frequencies) = (Loops::of(&cfg, &dominators), Frequencies::of(document, function));
    let coldness = |block: Block| {
        let is_rare = |&from: &Block| {
            let is_weighted = |branch: Inst| document.pool.attachment(function[branch].attachments, "prof").is_some();
            let flow = || frequencies.edges(from).filter(|edge| edge.0 == block).map(|edge| edge.1).sum::<f64>();
            function.terminator(from).is_some_and(is_weighted) && flow() <= COLD_SHARE * frequencies.runs(from)
        };
        let ends_dead = function.terminator(block).is_some_and(|inst| function[inst].op == Op::Unreachable);
        match function.insts(block).any(|inst| call_has_attr(document, &function[inst], "cold")) {
            true => Some(SuggestionKind::ColdCall),
            false if ends_dead && function.insts(block).nth(1).is_some() => Some(SuggestionKind::DeadEnd),
            false => cfg.predecessors(block).iter().all(is_rare).then_some(SuggestionKind::RareEdge),
        }
    };
    let mut places = cranelift_entity::SecondaryMap::new();
    function.blocks().enumerate().for_each(|(place, block)| places[block] = place);
    let suggest = |kind, blocks: &[Block]| {
        let mut blocks = blocks.to_vec();
        blocks[1..].sort_unstable_by_key(|&block| places[block]);
        Suggestion { kind, blocks }
    };
    let as_loop = |this| suggest(SuggestionKind::Loop { depth: loops.depth(loops.header(this)) }, loops.blocks(this));
    let mut found: Vec<_> = loops.all().map(as_loop).collect();
    let mut rest = dominators.preorder().get(1..).unwrap_or_default();
    while let Some(&block) = rest.first() {
        let kind = coldness(block).filter(|_| function.pad(block).is_none());
        let cold = kind.map(|kind| suggest(kind, dominators.subtree(block)));
        rest = &rest[cold.as_ref().map_or(1, |cold| cold.blocks.len())..];
        found.extend(cold);
    }
    found.sort_by_key(|suggestion| places[suggestion.blocks[0]]);
    found
}
