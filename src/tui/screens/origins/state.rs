//! The state of the Origins screen.

use std::sync::Arc;

use crate::origins::{OriginTotal, Share, SourceTexts, Totals};
use crate::tui::context::RevisionId;
use crate::tui::derived::Derived;
use crate::tui::widgets::Cursor;

/// What the rows of the list are.
#[derive(Clone, Copy, PartialEq, Eq, Default, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Grouping {
    #[default]
    Origin,
    File,
    #[strum(serialize = "crate or namespace")]
    Crate,
}

/// The totals of one revision, with the source files that they name, which have been read.
pub struct Results {
    pub revision: RevisionId,
    pub totals: Totals,
    pub texts: SourceTexts,
}

/// The state of the screen.
#[derive(Default)]
pub struct Origins {
    /// The revision that was last asked for.
    pub(super) asked: Derived<RevisionId>,
    /// They stay in view while the next ones are worked out.
    pub(super) results: Option<Arc<Results>>,
    pub(super) grouping: Grouping,
    /// The index of the file or the crate whose origins are listed in place of the files or the crates.
    pub(super) opened: Option<usize>,
    pub(super) cursor: Cursor,
}

/// What the list holds.
pub enum Rows<'a> {
    Origins(Vec<&'a OriginTotal>),
    Shares(&'a [Share]),
}

impl Origins {
    pub(super) fn shares<'a>(&self, totals: &'a Totals) -> &'a [Share] {
        match self.grouping {
            Grouping::Origin => &[],
            Grouping::File => &totals.files,
            Grouping::Crate => &totals.crates,
        }
    }

    pub(super) fn rows<'a>(&self, totals: &'a Totals) -> Rows<'a> {
        match self.opened.and_then(|index| self.shares(totals).get(index)) {
            Some(share) => Rows::Origins(share.origins.iter().map(|&index| &totals.origins[index]).collect()),
            None if self.grouping == Grouping::Origin => Rows::Origins(totals.origins.iter().collect()),
            None => Rows::Shares(self.shares(totals)),
        }
    }

    /// The origin at the cursor, or the largest of the file or the crate there.
    pub(super) fn chosen<'a>(&self, totals: &'a Totals) -> Option<&'a OriginTotal> {
        match self.rows(totals) {
            Rows::Origins(origins) => origins.get(self.cursor.at).copied(),
            Rows::Shares(shares) => Some(&totals.origins[*shares.get(self.cursor.at)?.origins.first()?]),
        }
    }
}

impl Rows<'_> {
    pub fn count(&self) -> usize {
        match self {
            Self::Origins(origins) => origins.len(),
            Self::Shares(shares) => shares.len(),
        }
    }
}
