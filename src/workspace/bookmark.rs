//! A row of a function, known by names and text, so that it is found again in another version.

use super::Listing;

/// Where a cursor or the end of a range was.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Bookmark {
    block: Option<String>,
    /// How many rows lay between the block's label and this one.
    depth: usize,
    text: String,
    row: usize,
}

impl Bookmark {
    /// A bookmark of this row.
    pub fn at(listing: &Listing, row: usize) -> Self {
        let block = listing.rows().get(row).and_then(|row| row.block);
        let depth = row.saturating_sub(block.and_then(|block| listing.row_of_block(block)).unwrap_or(0));
        Self { block: block.map(|block| listing.label(block).into()), depth, text: listing.line(row).into(), row }
    }

    /// The row of the same block that is most like the old one, if that block is still there.
    pub fn find(&self, listing: &Listing) -> Option<usize> {
        let label = self.block.as_deref()?;
        let rows = listing.rows_of_block(listing.blocks().find(|&block| listing.label(block) == label)?);
        let expected = (rows.start + self.depth).min(rows.end - 1);
        Some(self.best(listing, rows, expected))
    }

    /// The same, or else the row of the whole function that is most like the old one.
    pub fn nearest(&self, listing: &Listing) -> usize {
        let count = listing.rows().len();
        self.find(listing).unwrap_or_else(|| self.best(listing, 0..count, self.row.min(count - 1)))
    }

    fn best(&self, listing: &Listing, rows: std::ops::Range<usize>, expected: usize) -> usize {
        let result = |text: &'_ str| text.find(" = ").map(|end| text[..end].to_owned());
        let nearest = |same: &dyn Fn(&str) -> bool| {
            rows.clone().filter(|&row| same(listing.line(row))).min_by_key(|row| row.abs_diff(expected))
        };
        // Showing details lengthens a line at its end.
        let identical =
            nearest(&|line| line.starts_with(&self.text) || self.text.starts_with(line) && !line.is_empty());
        let redefined = || result(&self.text).and_then(|old| nearest(&|line| result(line).as_ref() == Some(&old)));
        identical.or_else(redefined).unwrap_or(expected)
    }
}
