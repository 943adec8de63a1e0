//! A row of a function, known by its block and its text, so that it is found again in another version.

use std::ops::Range;

use super::kept_blocks::KeptBlocks;
use super::listing::Listing;
use super::names;
use super::sheet::Sheet;

/// Where a cursor or the end of a range was.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Bookmark {
    block: KeptBlocks,
    /// How many rows lay between the block's label and this one.
    depth: usize,
    text: String,
    row: usize,
}

impl Bookmark {
    /// A bookmark of this row.
    pub fn at(sheet: &Sheet, row: usize) -> Self {
        let listing = &sheet.listing;
        let block = listing.rows().get(row).and_then(|row| row.block);
        let depth = row.saturating_sub(block.and_then(|block| listing.row_of_block(block)).unwrap_or(0));
        Self { block: KeptBlocks::of(sheet, block), depth, text: names::without_numbers(listing.line(row)), row }
    }

    /// The row of the same block that is most like the old one, if that block is still there.
    pub fn find(&self, sheet: &Sheet) -> Option<usize> {
        let rows = sheet.listing.rows_of_block(self.block.find(sheet).pop_first()?);
        let expected = (rows.start + self.depth).min(rows.end - 1);
        Some(self.best(&sheet.listing, rows, expected))
    }

    /// The same, or else the row of the whole function that is most like the old one.
    pub fn nearest(&self, sheet: &Sheet) -> usize {
        let count = sheet.listing.rows().len();
        self.find(sheet).unwrap_or_else(|| self.best(&sheet.listing, 0..count, self.row.min(count - 1)))
    }

    fn best(&self, listing: &Listing, rows: Range<usize>, expected: usize) -> usize {
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|row| row.abs_diff(expected));
        let nearest = |same: &dyn Fn(&str) -> bool| {
            rows.iter().copied().find(|&row| same(&names::without_numbers(listing.line(row))))
        };
        // Showing details lengthens a line at its end.
        let identical =
            nearest(&|line| line.starts_with(&self.text) || self.text.starts_with(line) && !line.is_empty());
        let result = self.text.split_inclusive(" = ").next().filter(|start| !start.ends_with("% = "));
        let redefined = || result.and_then(|result| nearest(&|line| line.starts_with(result)));
        identical.or_else(redefined).unwrap_or(expected)
    }
}
