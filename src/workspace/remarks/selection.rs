//! The remarks that pass the user's filter.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::path::Path;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::list::{RemarkId, RemarkList, RemarkSite};
use super::query::Query;
use crate::remarks::Kind;

/// Some remarks of a list. One is made for each key that is typed, so the tables to look them up in are the list's.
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
    is_selected: SecondaryMap<RemarkId, bool>,
}

impl Selection {
    /// The remarks that pass `query`.
    pub fn new(list: Arc<RemarkList>, query: String) -> Self {
        let filter = Query::new(&query);
        let (mut ids, mut is_selected) = (Vec::new(), SecondaryMap::new());
        let (mut kinds, mut passes) = (BTreeMap::new(), FxHashMap::default());
        for (id, listed) in list.remarks.iter().filter(|(_, listed)| filter.admits(listed)) {
            ids.push(id);
            is_selected[id] = true;
            *kinds.entry(listed.remark.kind.family()).or_default() += 1;
            *passes.entry(&listed.remark.pass).or_default() += 1;
        }
        let mut passes: Vec<_> = passes.into_iter().map(|(pass, count)| (pass.clone(), count)).collect();
        passes.sort_by_key(|(pass, count)| (Reverse(*count), pass.clone()));
        Self { list, query, ids, kinds, passes, is_selected }
    }

    /// Those that are placed at an instruction or on a whole function, the gravest first.
    pub fn at(&self, site: RemarkSite) -> impl Iterator<Item = RemarkId> {
        self.list.by_site.get(&site).into_iter().flatten().copied().filter(|&id| self.is_selected[id])
    }

    /// Those that name a line of the source, the gravest first.
    pub fn on_line(&self, file: &Path, line: u32) -> impl Iterator<Item = RemarkId> {
        self.list.on_line(file, line).filter(|&id| self.is_selected[id])
    }

    /// The next site in the module that has any, going round the end.
    pub fn site_after(&self, site: RemarkSite) -> Option<RemarkSite> {
        let all = &self.list.by_site;
        self.first_with_any(all.range((Excluded(site), Unbounded)).chain(all))
    }

    /// The previous one.
    pub fn site_before(&self, site: RemarkSite) -> Option<RemarkSite> {
        let all = &self.list.by_site;
        self.first_with_any(all.range(..site).rev().chain(all.iter().rev()))
    }

    fn first_with_any<'a>(
        &self,
        mut sites: impl Iterator<Item = (&'a RemarkSite, &'a Vec<RemarkId>)>,
    ) -> Option<RemarkSite> {
        sites.find(|(_, ids)| ids.iter().any(|&id| self.is_selected[id])).map(|(&site, _)| site)
    }
}
