//! Regions to offer: natural ones at a block, and the nearest eligible one.

use rustc_hash::FxHashSet;

use super::extraction::Passing;
use super::plan::{Plan, Selection};
use super::region::Region;
use crate::analysis::{Cfg, Dominators, Loops, Site, reached};
use crate::ir::{Block, Function, Inst};
use crate::legality::Reason;
use crate::legality::parted_resume;
use crate::syntax::{Document, Global};

/// How often a region is grown or trimmed before mending gives up.
const MOST_MENDS: usize = 256;

/// A change to a region's blocks that answers one refusal.
type Remedy<'a> = dyn Fn(&[Block], Reason, Site) -> Option<Vec<Block>> + 'a;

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
