//! All that differs in a pair, the largest change first.

use std::cmp::Reverse;
use std::fmt;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::alignment::{Alignment, Change, Reach};
use crate::pair::changes::Changed;
use crate::pair::comparer::Correspondence;
use crate::pair::modules::Pair;
use crate::pair::sides::{Side, Sides};
use crate::parallel::largest_first;
use crate::syntax::Global;

/// How one function or variable differs.
pub struct Difference {
    /// What differs.
    pub changed: Changed,
    /// How much.
    pub size: Size,
    /// Its lines, unless it is a variable or does not parse.
    pub alignment: Option<Alignment>,
    /// For a new function, those that its code came from; for one that is gone, those that its code went to. They are
    /// globals of the later module.
    pub hosts: Vec<Global>,
}

/// How many instructions, labels and headers have met each kind of [`Change`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub struct Size {
    pub added: usize,
    pub removed: usize,
    pub edited: usize,
    pub moved: usize,
}

/// Aligns these changes of a pair on all threads, and puts the largest first. Equals keep their order.
pub fn differences(pair: &Pair, changes: Vec<Changed>) -> Vec<Difference> {
    let known = Correspondence::new(pair, None);
    let length = |&(_, changed): &(usize, Changed)| {
        let (side, global) = changed.latest();
        pair.document(side).span(global).range().len()
    };
    let align = |(index, changed): (usize, Changed)| {
        let alignment = Alignment::with(&known.comparer(), changed, Reach::Callees);
        let size = match &alignment {
            Some(alignment) => alignment.changes().collect(),
            None => Size::from_iter([changed.kind()]),
        };
        (index, Difference { changed, size, alignment, hosts: Vec::new() })
    };
    let mut all: Vec<_> = largest_first(changes.into_iter().enumerate(), length).map(align).collect();
    all.sort_unstable_by_key(|(index, difference)| (Reverse(difference.size.total()), *index));
    let mut all: Vec<_> = all.into_iter().map(|(_, difference)| difference).collect();
    find_hosts(&mut all);
    all
}

fn find_hosts(all: &mut [Difference]) {
    let mut hosts = FxHashMap::<(Side, Global), Vec<Global>>::default();
    for difference in all.iter() {
        for side in Side::BOTH {
            for callee in difference.followed(side) {
                hosts.entry((side, callee)).or_default().extend(difference.changed.after);
            }
        }
    }
    for difference in all {
        difference.hosts = hosts.remove(&difference.changed.latest()).unwrap_or_default();
    }
}

impl Changed {
    /// Whether it was added, removed or edited.
    pub fn kind(self) -> Change {
        match Sides::new(|side| self.on(side)) {
            Sides { before: None, .. } => Change::Added,
            Sides { after: None, .. } => Change::Removed,
            _ => Change::Edited,
        }
    }
}

impl Difference {
    /// The functions that its code has moved into, or on the side before, out of.
    pub fn followed(&self, side: Side) -> Vec<Global> {
        self.alignment.as_ref().map(|alignment| alignment.followed(side)).unwrap_or_default()
    }
}

impl Size {
    /// What differences are ranked by.
    pub fn total(self) -> usize {
        self.added + self.removed + self.edited + self.moved
    }

    /// The counts that are not zero.
    pub fn counts(self) -> impl Iterator<Item = (Change, usize)> {
        let changes = [Change::Added, Change::Removed, Change::Edited, Change::Moved];
        changes.into_iter().zip([self.added, self.removed, self.edited, self.moved]).filter(|&(_, count)| count > 0)
    }
}

impl FromIterator<Change> for Size {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Self {
        let mut size = Self::default();
        for change in changes {
            *match change {
                Change::Added => &mut size.added,
                Change::Removed => &mut size.removed,
                Change::Edited => &mut size.edited,
                Change::Moved => &mut size.moved,
            } += 1;
        }
        size
    }
}

impl fmt::Display for Size {
    /// "2 added, 1 edited".
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&Vec::from_iter(self.counts().map(|(change, count)| format!("{count} {change}"))).join(", "))
    }
}
