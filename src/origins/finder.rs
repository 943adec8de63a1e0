//! The rules that name a group, in the order in which they are tried.

use super::origin::{OriginKind, SourceLine, SourceOrigin};
use super::source_texts::SourceTexts;
use super::{by_debug_info, by_names};
use crate::analysis::Sources;
use crate::outline::{Finding, Survey};
use crate::similar::Window;
use crate::syntax::{demangle, without_arguments};

/// A group with no more instructions than this is only its call.
const LONGEST_CALL: usize = 2;

/// Names the groups of a survey. It remembers the debug info that it has read, so each thread has its own.
pub struct OriginFinder<'a> {
    survey: &'a Survey,
    texts: &'a SourceTexts,
    pub(super) sources: Sources<'a>,
}

impl<'a> OriginFinder<'a> {
    pub fn new(survey: &'a Survey, texts: &'a SourceTexts) -> Self {
        Self { survey, texts, sources: Sources::new(survey.document()) }
    }

    /// The origin of the members that are outlined, or of all if none is.
    pub fn origin(&mut self, finding: &Finding) -> SourceOrigin {
        let members: Vec<_> = finding.regions().map(|member| self.survey.window(member)).collect();
        let has_debug_info = members.iter().any(|member| member.function().header.subprogram.is_some());
        let found = self.calls(&members).or_else(|| match has_debug_info {
            true => by_debug_info::origin(&members, &mut self.sources, self.texts),
            false => by_names::origin(self.survey.document(), &members),
        });
        found.unwrap_or_else(|| self.copies(&members))
    }

    fn calls(&self, members: &[Window]) -> Option<SourceOrigin> {
        let pool = &self.survey.document().pool;
        let callee = |member: &Window| {
            let insts = Some(member.insts()).filter(|insts| insts.len() <= LONGEST_CALL)?;
            insts.iter().find_map(|&inst| member.function()[inst].callee_name(pool))
        };
        let first = callee(&members[0]).filter(|&first| members.iter().all(|member| callee(member) == Some(first)))?;
        let name = pool.spelling(first);
        let name = name.strip_prefix("llvm.").and_then(|rest| rest.split(".p0").next()).unwrap_or(&name);
        Some(SourceOrigin::of_members(OriginKind::Calls, without_arguments(&demangle(name)), members))
    }

    fn copies(&mut self, members: &[Window]) -> SourceOrigin {
        let pool = &self.survey.document().pool;
        let mut hosts: Vec<_> = members.iter().map(|member| member.function().header.name).collect();
        hosts.dedup();
        let mut names = hosts.into_iter().map(|host| demangle(&pool.spelling(host)));
        let place = self.sources.own_place(members[0].function(), members[0].insts().iter().copied());
        let origin = SourceOrigin::of_members(OriginKind::Copies, names.next().unwrap_or_default(), members);
        SourceOrigin { place: place.as_ref().map(SourceLine::from), elsewhere: names.collect(), ..origin }
    }
}
