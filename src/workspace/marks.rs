//! What the user has marked in a function.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::bookmark::Bookmark;
use super::kept_blocks::KeptBlocks;
use super::listing::Listing;
use super::sheet::Sheet;
use crate::extract::Selection;
use crate::ir::{Block, Inst};
use crate::wording::counted;

/// Marks in a function that was just parsed, where ids rise in layout order.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Marks {
    /// Whole blocks, or none.
    Blocks(BTreeSet<Block>),
    /// The first and the last of some instructions in a row.
    Range(Inst, Inst),
}

/// Marks as they outlast a reload.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum KeptMarks {
    /// Whole blocks, or none.
    Blocks(KeptBlocks),
    /// The labels of blocks in a function that has not parsed yet.
    Labels(BTreeSet<String>),
    /// The ends of the range.
    Range(Bookmark, Bookmark),
}

impl Default for Marks {
    fn default() -> Self {
        Self::Blocks(BTreeSet::new())
    }
}

impl FromIterator<Block> for Marks {
    fn from_iter<I: IntoIterator<Item = Block>>(blocks: I) -> Self {
        Self::Blocks(blocks.into_iter().collect())
    }
}

impl Marks {
    /// The instructions between two rows, both included, in either order.
    pub fn between(sheet: &Sheet, one: usize, other: usize) -> Self {
        let rows = sheet.listing.rows().get(one.min(other)..=one.max(other)).unwrap_or_default();
        let is_real = |&inst: &Inst| sheet.function.as_ref().is_some_and(|function| !function[inst].op.is_debug());
        let mut insts = rows.iter().filter_map(|row| row.inst()).filter(is_real);
        let first = insts.next();
        first.map_or_else(Self::default, |first| Self::Range(first, insts.next_back().unwrap_or(first)))
    }

    /// The marks as the extractor takes them, which puts the header first.
    pub fn selection(&self) -> Selection {
        match *self {
            Self::Blocks(ref blocks) => Selection::Blocks(blocks.iter().copied().collect()),
            Self::Range(first, last) => Selection::Range { first, last },
        }
    }

    /// Whether nothing is marked.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Blocks(blocks) if blocks.is_empty())
    }

    /// The blocks that are marked in whole or in part.
    pub fn blocks(&self, listing: &Listing) -> BTreeSet<Block> {
        match self {
            Self::Blocks(blocks) => blocks.clone(),
            Self::Range(..) => {
                self.range(listing).into_iter().flatten().filter_map(|row| listing.rows()[row].block).collect()
            }
        }
    }

    /// Marks some blocks, or unmarks them if all are marked. A range gives way.
    pub fn toggle(&mut self, some: &[Block]) {
        match self {
            Self::Blocks(blocks) if some.iter().all(|it| blocks.contains(it)) => {
                some.iter().for_each(|it| _ = blocks.remove(it))
            }
            Self::Blocks(blocks) => blocks.extend(some),
            Self::Range(..) => *self = some.iter().copied().collect(),
        }
    }

    /// Whether a row is marked.
    pub fn covers(&self, listing: &Listing, row: usize) -> bool {
        let row = listing.rows()[row];
        match (self, row.inst()) {
            (Self::Blocks(blocks), _) => row.block.is_some_and(|block| blocks.contains(&block)),
            (Self::Range(first, last), Some(inst)) => (*first..=*last).contains(&inst),
            (Self::Range(..), None) => false,
        }
    }

    /// The marked rows.
    pub fn rows<'a>(&'a self, listing: &'a Listing) -> impl Iterator<Item = usize> + 'a {
        (0..listing.rows().len()).filter(|&row| self.covers(listing, row))
    }

    /// The same marks, to be found again in another version of the function.
    pub fn kept(&self, sheet: &Sheet) -> KeptMarks {
        match self.range(&sheet.listing) {
            Some(rows) => KeptMarks::Range(Bookmark::at(sheet, *rows.start()), Bookmark::at(sheet, *rows.end())),
            None => KeptMarks::Blocks(KeptBlocks::of(sheet, self.blocks(&sheet.listing))),
        }
    }

    fn range(&self, listing: &Listing) -> Option<RangeInclusive<usize>> {
        let Self::Range(first, last) = *self else { return None };
        Some(listing.row_of_inst(first)?..=listing.row_of_inst(last)?)
    }
}

impl KeptMarks {
    /// Those of the marks that this version of the function still has, and a sentence on any that it has not.
    pub fn find(&self, sheet: &Sheet) -> (Marks, Option<String>) {
        let (blocks, count) = match self {
            Self::Blocks(blocks) => (blocks.find(sheet), blocks.count()),
            Self::Labels(labels) => {
                (sheet.blocks().filter(|&block| labels.contains(sheet.listing.label(block))).collect(), labels.len())
            }
            Self::Range(first, last) => {
                return match first.find(sheet).zip(last.find(sheet)) {
                    Some((first, last)) => (Marks::between(sheet, first, last), None),
                    None => (Marks::default(), Some("This version of the function lacks the marked range.".into())),
                };
            }
        };
        let lost = count - blocks.len();
        let loss = format!("This version of the function lacks {}.", counted(lost, "marked block"));
        (Marks::Blocks(blocks), (lost > 0).then_some(loss))
    }
}
