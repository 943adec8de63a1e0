//! An origin, and how it is put into words.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::analysis::{SourcePlace, file_name};
use crate::ir::Md;
use crate::similar::{Candidate, Window};
use crate::syntax::{Global, abbreviate};
use crate::wording::{counted, rough_size};

/// Why the same code is there several times.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OriginKind {
    /// A function was inlined in several places.
    Inlined,
    /// A template or a generic function has several instances.
    Instances,
    /// A macro was expanded in several places.
    Macro,
    /// The optimizer copied the same lines, as it does to unroll a loop.
    Duplicated,
    /// One function is called in the same way in several places.
    Calls,
    /// None of these, so the source itself repeats as far as is known.
    Copies,
}

/// A line of a source file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct SourceLine {
    /// Text from the module: not safe to show as it is.
    pub file: Arc<Path>,
    pub line: u32,
}

/// One inlined call, instance, expansion or copy. Several groups may have a member in the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Occurrence {
    /// A function of the module, or a call that was inlined into it.
    Function { host: Global, call: Option<Md> },
    /// A line and a column in one of those.
    Expansion { host: Global, call: Option<Md>, line: u32, column: u32 },
    /// The member that starts at this position.
    Member(u32),
}

/// What in the source a group's code comes from.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct SourceOrigin {
    pub kind: OriginKind,
    /// The function without its template arguments, or the macro. Copies go by the function of the first.
    pub name: String,
    /// Where that is defined, or else the first occurrence.
    pub place: Option<SourceLine>,
    /// The other functions that have copies.
    pub elsewhere: Vec<String>,
    pub(super) occurrences: FxHashSet<Occurrence>,
}

impl From<&SourcePlace> for SourceLine {
    fn from(place: &SourcePlace) -> Self {
        Self { file: place.file.clone(), line: place.line }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", file_name(&self.file), self.line)
    }
}

impl SourceOrigin {
    /// An origin without a place, of which each member is one occurrence.
    pub(super) fn of_members(kind: OriginKind, name: String, members: &[Window]) -> Self {
        let occurrences = members.iter().map(|&member| Occurrence::Member(Candidate::from(member).start)).collect();
        Self { kind, name, place: None, elsewhere: Vec::new(), occurrences }
    }

    /// How often it was inlined, instantiated, expanded or copied.
    pub fn count(&self) -> usize {
        self.occurrences.len()
    }

    /// "index2value (lapi.c:60), inlined 42 times". The name gives way if that would be wider than `width`, and then
    /// the place.
    pub fn title(&self, width: usize) -> String {
        /// How many cells a name keeps for as long as anything else can go.
        const LEAST: usize = 24;
        let times = counted(self.count(), "time");
        let (before, after) = match self.kind {
            OriginKind::Inlined => ("", format!(", inlined {times}")),
            OriginKind::Instances => ("", format!(", {}", counted(self.count(), "instance"))),
            OriginKind::Macro => ("macro ", format!(", expanded {times}")),
            OriginKind::Duplicated => ("code of ", format!(", duplicated {times}")),
            OriginKind::Calls => ("call of ", format!(", {times}")),
            OriginKind::Copies => (
                "copies in ",
                match &self.elsewhere[..] {
                    [] => String::new(),
                    [only] => format!(" and {}", abbreviate(only, LEAST.max(width / 3))),
                    others => format!(" and {} more functions", others.len()),
                },
            ),
        };
        let place = self.place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
        let room = |place: &str| width.saturating_sub(before.len() + place.len() + after.len());
        let is_tight = abbreviate(&self.name, room(&place).max(LEAST)).chars().count() > room(&place);
        let place = if is_tight { "" } else { &place };
        format!("{before}{}{place}{after}", abbreviate(&self.name, room(place).max(LEAST)))
    }

    /// What would help at the source, given what sharing the code is estimated to save.
    pub fn advice(&self, saving: i64) -> String {
        let change = match self.kind {
            OriginKind::Inlined => "not inlining this",
            OriginKind::Instances => "one plain function for what its instances share",
            OriginKind::Macro => "a function in place of the macro",
            OriginKind::Duplicated => "keeping one copy, as optimizing it for size may,",
            OriginKind::Calls => "one wrapper for the calls with the same arguments",
            OriginKind::Copies => "one function for the copies",
        };
        format!("{change} saves about {}", rough_size(saving))
    }

    /// Whether its bytes are those of the function or the macro that it names, wherever the members are.
    pub(super) fn is_one_definition(&self) -> bool {
        !matches!(self.kind, OriginKind::Calls | OriginKind::Copies)
    }
}
