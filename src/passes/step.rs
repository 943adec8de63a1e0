//! What one pass did to one function.

use std::sync::Arc;

use super::version::{Extent, Version};
use crate::pair::Sides;

/// One run of a pass, as the log shows it.
#[derive(Clone, Debug)]
pub struct Step {
    /// The pass, unless the log has a dump here that it ascribes to none.
    pub pass: Option<Arc<str>>,
    /// The line of the log that has the banner of the dump after.
    pub line: usize,
    /// What came of it.
    pub effect: Effect,
    /// The function before and after, or the loop that the pass ran on.
    pub versions: Sides<Option<Arc<Version>>>,
    /// The index of the step that gave the version before, or the function that this was cut out of.
    pub base: Option<usize>,
    /// The indices of the steps since that one which changed the same code, and whose dumps show only a loop or
    /// nothing. The two versions differ by their changes too.
    pub includes: Vec<usize>,
    /// Whether the log seems to leave out passes, which may have run since the version before.
    pub follows_gap: bool,
}

/// What a [`Step`] came to.
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// The log has no earlier dump of this code.
    First,
    /// The module did not have the function before.
    Created,
    /// The code is another.
    Changed,
    /// The code is the same, debug info aside.
    Idle,
    /// The module has the function no longer.
    Deleted,
    /// The pass deleted the loop that it ran on, or changed the call graph, and the log has no dump.
    NotPrinted,
}

impl Step {
    /// The name of the pass, or what stands in its place.
    pub fn title(&self) -> &str {
        match (&self.pass, self.effect) {
            (Some(pass), _) => pass,
            (None, Effect::First) => "at the start",
            (None, _) if !self.includes.is_empty() => "the loop passes together",
            (None, _) => "passes that are not in the log",
        }
    }

    /// The same, with the loop that its dump shows, and with a word on changes that may not be this pass's.
    pub fn full_title(&self) -> String {
        let place = self.loop_header().map(|header| format!(" on loop %{header}")).unwrap_or_default();
        match self.effect {
            Effect::Deleted => format!("gone in the dump after {}", self.title()),
            _ if self.is_shared() => format!("{}{place}, with earlier loop passes", self.title()),
            Effect::Changed if self.follows_gap => {
                format!("{}{place}, with passes that are not in the log", self.title())
            }
            _ => format!("{}{place}", self.title()),
        }
    }

    /// Whether its title names a pass that has made only some of its changes, if any.
    pub fn is_shared(&self) -> bool {
        self.pass.is_some() && !self.includes.is_empty()
    }

    /// The label of the header of the loop that its dump shows, if it shows only that.
    pub fn loop_header(&self) -> Option<&str> {
        match &self.versions.after.as_ref()?.extent {
            Extent::Loop { header, .. } => Some(header),
            Extent::Function | Extent::Machine => None,
        }
    }

    /// How many instructions the function has after it, if its dump shows all.
    pub fn size(&self) -> Option<usize> {
        let after = self.versions.after.as_ref().filter(|after| !after.is_loop() && self.effect != Effect::NotPrinted);
        after.map(|after| after.size()).or((self.effect == Effect::Deleted).then_some(0))
    }

    /// By how many instructions the function or the loop has grown.
    pub fn growth(&self) -> isize {
        let size = Sides::new(|side| self.versions[side].as_ref().map_or(0, |version| version.size() as isize));
        if self.effect == Effect::First { 0 } else { size.after - size.before }
    }

    /// Whether a user may mean its pass by `name`: `gvn` for `GVNPass`, `greedy` for `Greedy Register Allocator (greedy)`.
    pub fn is_named(&self, name: &str) -> bool {
        let (pass, name) = (self.pass.as_deref().unwrap_or_default(), folded(name));
        let option = pass.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        let class = pass.split('<').next().unwrap_or(pass);
        let names = [pass, class, class.strip_suffix("Pass").unwrap_or(class)];
        names.into_iter().chain(option.into_iter().flat_map(<[_; 2]>::from)).any(|it| folded(it) == name)
    }

    /// Whether `name` is a part of the name of its pass.
    pub fn mentions(&self, name: &str) -> bool {
        self.pass.as_ref().is_some_and(|pass| folded(pass).contains(&folded(name)))
    }
}

fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}
