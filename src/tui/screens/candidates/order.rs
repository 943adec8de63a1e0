//! The orders that the groups can be listed in.

use std::cmp::Reverse;

use super::results::Results;

/// A column of the list.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum SortColumn {
    /// The outlined groups in the order in which they were chosen, then the others by gain.
    #[default]
    Gain,
    Measured,
    Length,
    Places,
    Fate,
    Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Order {
    pub column: SortColumn,
    pub is_reversed: bool,
}

impl SortColumn {
    /// What comes first, unless the order is reversed.
    pub fn first(self) -> &'static str {
        match self {
            Self::Gain => "the best first",
            Self::Measured => "the worst first",
            Self::Length => "the longest first",
            Self::Places => "the most first",
            Self::Fate => "the outlined first",
            Self::Origin => "by name",
        }
    }
}

impl Order {
    /// Sorts groups that are in the survey's order. Those that have no value in the column come last either way.
    pub fn sort(self, results: &Results, groups: &mut [usize]) {
        let findings = results.survey.findings();
        match self.column {
            SortColumn::Gain if !self.is_reversed => {}
            SortColumn::Gain => self.by(groups, |group| findings[group].gain().map(Reverse)),
            SortColumn::Measured => self.by(groups, |group| results.saved[group].get()),
            SortColumn::Length => self.by(groups, |group| Some(Reverse(findings[group].length()))),
            SortColumn::Places => self.by(groups, |group| Some(Reverse(findings[group].members.len()))),
            SortColumn::Fate => self.by(groups, |group| Some(findings[group].verdict())),
            SortColumn::Origin => self.by(groups, |group| results.origins[group].get().map(|origin| &origin.name)),
        }
    }

    fn by<K: Ord>(self, groups: &mut [usize], key: impl Fn(usize) -> Option<K>) {
        match self.is_reversed {
            true => groups.sort_by_cached_key(|&group| Reverse(key(group))),
            false => groups.sort_by_cached_key(|&group| Reverse(key(group).map(Reverse))),
        }
    }
}
