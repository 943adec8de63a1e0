//! The remarks that pass the user's filter.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::path::Path;
use std::sync::Arc;

use super::list::{RemarkId, RemarkList, RemarkSite};
use super::query::Query;
use crate::remarks::Kind;

/// Some remarks of a list.
pub struct Selection {
    pub list: Arc<RemarkList>,
    /// The filter as it was typed.
    pub query: String,
    /// In the order of the list.
    pub ids: Vec<RemarkId>,
    /// How many there are of each kind, the gravest first.
    pub kinds: BTreeMap<Kind, usize>,
    /// How many each pass has made, the most first.
    pub passes: Vec<(Arc<str>, usize)>,
    by_site: BTreeMap<RemarkSite, Vec<RemarkId>>,
}

impl Selection {
    /// The remarks that pass `query`.
    pub fn new(list: Arc<RemarkList>, query: String) -> Self {
        let filter = Query::new(&query);
        let ids: Vec<_> = list.remarks.iter().filter(|(_, listed)| filter.admits(listed)).map(|(id, _)| id).collect();
        let (mut kinds, mut passes, mut by_site) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for &id in &ids {
            *kinds.entry(list[id].remark.kind.family()).or_default() += 1;
            *passes.entry(&list[id].remark.pass).or_default() += 1;
            if let Some(site) = list[id].site() {
                by_site.entry(site).or_default().push(id);
            }
        }
        by_site.values_mut().for_each(|ids| ids.sort_by_key(|&id| list[id].remark.kind));
        let mut passes: Vec<_> = passes.into_iter().map(|(pass, count)| (pass.clone(), count)).collect();
        passes.sort_by_key(|&(_, count)| Reverse(count));
        Self { list, query, ids, kinds, passes, by_site }
    }

    /// Those that are placed at an instruction or on a whole function, the gravest first.
    pub fn at(&self, site: RemarkSite) -> &[RemarkId] {
        self.by_site.get(&site).map_or(&[], Vec::as_slice)
    }

    /// Those that name a line of the source, the gravest first.
    pub fn on_line(&self, file: &Path, line: u32) -> impl Iterator<Item = RemarkId> {
        self.list.on_line(file, line).filter(|id| self.ids.binary_search(id).is_ok())
    }

    /// The next site in the module that has any, going round the end.
    pub fn site_after(&self, site: RemarkSite) -> Option<RemarkSite> {
        self.by_site.range((Excluded(site), Unbounded)).chain(&self.by_site).map(|(&site, _)| site).next()
    }

    /// The previous one.
    pub fn site_before(&self, site: RemarkSite) -> Option<RemarkSite> {
        self.by_site.range(..site).rev().chain(self.by_site.iter().rev()).map(|(&site, _)| site).next()
    }
}
