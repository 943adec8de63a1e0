//! The remarks of one revision of a module.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::ir::Inst;
use crate::remarks::{DebugLoc, Fit, Kind, Placement, Placer, Remark, short_name};
use crate::syntax::{Document, Global};
use crate::wording::listed;

/// A remark's position in a [`RemarkList`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RemarkId(u32);
entity_impl!(RemarkId);

/// A remark with its words and its place.
pub struct ListedRemark {
    pub remark: Arc<Remark>,
    /// How often it was made. Passes run more than once, and on each copy of the code.
    pub count: usize,
    pub message: String,
    /// The demangled name of the function that it names.
    pub function: String,
    placement: Option<Placement>,
    /// All that a word of a filter may match, in lower case.
    pub(super) searched: String,
}

/// An instruction, or without one a function as a whole. Ids rise in layout order, so sites sort as the module does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RemarkSite {
    pub global: Global,
    pub inst: Option<Inst>,
}

/// Remarks without repeats: the hottest first, and otherwise in the order of the module. Analyses of whole functions,
/// such as their sizes, come after the others, and those without a place last.
pub struct RemarkList {
    pub(super) remarks: PrimaryMap<RemarkId, ListedRemark>,
    /// The gravest first, here and below.
    pub(super) by_site: BTreeMap<RemarkSite, Vec<RemarkId>>,
    /// By the name of the source file and the line.
    by_line: FxHashMap<(OsString, u32), Vec<RemarkId>>,
}

impl RemarkList {
    /// Places the remarks in `document`.
    pub fn new(document: &Document, remarks: &[Arc<Remark>]) -> Self {
        let (placer, counted) = rayon::join(|| Placer::new(document), || counted(remarks));
        let mut listed: Vec<_> =
            counted.into_par_iter().map(|(remark, count)| ListedRemark::new(remark, count, &placer)).collect();
        listed.sort_by_cached_key(|it| {
            let is_statistic = it.remark.kind == Kind::Analysis && it.site().is_some_and(|site| site.inst.is_none());
            (it.placement.is_none(), Reverse(it.remark.hotness), is_statistic, it.site())
        });

        let mut list = Self { remarks: listed.into(), by_site: BTreeMap::new(), by_line: FxHashMap::default() };
        let mut gravest_first: Vec<_> = list.remarks.iter().collect();
        gravest_first.sort_by_key(|(_, listed)| listed.remark.kind);
        for (id, listed) in gravest_first {
            if let Some(site) = listed.site() {
                list.by_site.entry(site).or_default().push(id);
            }
            if let Some(location) = &listed.remark.location {
                list.by_line.entry((location.file_name().into(), location.line)).or_default().push(id);
            }
        }
        list
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.remarks.len()
    }

    /// How many are about functions of which the module has no code.
    pub fn count_without_place(&self) -> usize {
        self.remarks.values().rev().take_while(|listed| listed.placement.is_none()).count()
    }

    pub(super) fn on_line(&self, file: &Path, line: u32) -> impl Iterator<Item = RemarkId> {
        let namesakes = self.by_line.get(&(file.file_name().unwrap_or_default().into(), line)).into_iter().flatten();
        namesakes.copied().filter(|&id| self[id].remark.location.as_ref().is_some_and(|location| location.is_in(file)))
    }
}

impl std::ops::Index<RemarkId> for RemarkList {
    type Output = ListedRemark;

    fn index(&self, id: RemarkId) -> &ListedRemark {
        &self.remarks[id]
    }
}

impl ListedRemark {
    fn new(remark: &Arc<Remark>, count: usize, placer: &Placer) -> Self {
        let message = Some(remark.message()).filter(|it| !it.is_empty()).unwrap_or_else(|| remark.name.to_string());
        let (function, Remark { kind, pass, name, location, .. }) = (short_name(&remark.function), &**remark);
        let location = location.as_ref().map(ToString::to_string).unwrap_or_default();
        let searched = format!("{kind} {pass} {name} {function} {location} {message}").to_lowercase();
        Self { remark: remark.clone(), count, message, function, placement: placer.place(remark), searched }
    }

    /// Where it shows.
    pub fn site(&self) -> Option<RemarkSite> {
        self.placement.map(|Placement { global, inst, .. }| RemarkSite { global, inst })
    }

    /// Its line without the folders, as in `ring.c:60`.
    pub fn line(&self) -> Option<String> {
        line(self.remark.location.as_ref()?)
    }

    /// The lines of the other things that it names, such as the store that keeps a load from being removed.
    pub fn related_lines(&self) -> Option<String> {
        let places = self.remark.args.iter().filter(|arg| !["Caller", "Original", "DebugLoc"].contains(&&*arg.key));
        let phrases: Vec<_> = places
            .filter_map(|arg| Some(format!("{} at {}", short_name(&arg.value), line(arg.location.as_ref()?)?)))
            .collect();
        (!phrases.is_empty()).then(|| listed(phrases))
    }

    /// Why it has no place, or how its place falls short.
    pub fn caveat(&self) -> Option<String> {
        let Some(Placement { fit, has_moved, .. }) = self.placement else {
            return Some(format!(
                "the module has no code of {}: it was deleted, or inlined without a trace",
                self.function
            ));
        };
        let shortfall = match fit {
            Fit::Exact => None,
            Fit::Line => Some("placed by its line alone".into()),
            Fit::Callee => Some("placed at the first such call".into()),
            Fit::NearestLine(line) => Some(format!("its line has no code left; placed at line {line}")),
            Fit::NoCode => Some("no code is left near its line".into()),
            Fit::NoLocation => Some("it names no line".into()),
            Fit::NoDebugInfo => Some("the function has no debug info to place it by".into()),
        };
        let origin = has_moved.then(|| format!("made in {}", self.function));
        origin.into_iter().chain(shortfall).reduce(|origin, shortfall| format!("{origin}; {shortfall}"))
    }
}

fn line(location: &DebugLoc) -> Option<String> {
    (location.line > 0).then(|| format!("{}:{}", location.file_name().display(), location.line))
}

/// Each remark once, in order, with how often it comes.
fn counted(remarks: &[Arc<Remark>]) -> Vec<(&Arc<Remark>, usize)> {
    let (mut positions, mut counted) = (FxHashMap::default(), Vec::new());
    for remark in remarks {
        let position = *positions.entry(remark).or_insert(counted.len());
        match counted.get_mut(position) {
            Some((_, count)) => *count += 1,
            None => counted.push((remark, 1)),
        }
    }
    counted
}
