//! What a group saves and what it costs, item by item.

use serde::Serialize;

/// A policy's estimate for one group.
#[derive(Clone, PartialEq, Eq, Debug, Default, Serialize)]
pub struct Cost {
    /// The items, savings first.
    pub items: Vec<CostItem>,
    /// The size of all its regions but one.
    #[serde(skip)]
    pub repeated: i64,
}

/// One line of a [`Cost`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
pub struct CostItem {
    /// What is saved or paid for.
    pub what: &'static str,
    /// In the policy's [unit](crate::outline::Policy::unit). A saving is positive.
    pub gain: i64,
}

impl Cost {
    /// The estimate with these items, less those that come to nothing.
    pub fn new(repeated: i64, items: impl IntoIterator<Item = (&'static str, i64)>) -> Self {
        Self {
            items: items.into_iter().filter(|item| item.1 != 0).map(|(what, gain)| CostItem { what, gain }).collect(),
            repeated,
        }
    }

    /// Roughly the estimate with only `kept` of the `all` regions that it was made for.
    pub(crate) fn narrow(&mut self, all: usize, kept: usize) {
        let (all, lost) = (all as i64, (all - kept) as i64);
        let region = self.repeated / (all - 1).max(1);
        let gain = -(self.gain() + region) * lost / all;
        self.items.extend((lost > 0).then_some(CostItem { what: "the regions that stay after all", gain }));
        self.repeated -= region * lost;
    }

    /// What is saved in all. Outlining pays if this is positive.
    pub fn gain(&self) -> i64 {
        self.items.iter().map(|item| item.gain).sum()
    }
}
