//! The rules that name a group, in the order in which they are tried.

use super::origin::{OriginKind, SourceLine, SourceOrigin};
use super::source_texts::SourceTexts;
use super::{by_debug_info, by_names};
use crate::analysis::Sources;
use crate::outline::{Finding, Survey};
use crate::similar::Window;
use crate::syntax::{Document, demangle, without_arguments};

/// A group with no more instructions than this is only its call.
const LONGEST_CALL: usize = 2;

/// Where a group's code comes from.
pub fn origin_of(survey: &Survey, finding: &Finding, texts: &SourceTexts) -> SourceOrigin {
    let (document, members) =
        (survey.document(), Vec::from_iter(finding.candidates().map(|member| survey.window(member))));
    let has_debug_info = members.iter().any(|member| member.function().header.subprogram.is_some());
    survey.with_sources(|sources| {
        let found = calls(document, &members).or_else(|| match has_debug_info {
            true => by_debug_info::origin(&members, sources, texts),
            false => by_names::origin(document, &members),
        });
        found.unwrap_or_else(|| copies(document, &members, sources))
    })
}

fn calls(document: &Document, members: &[Window]) -> Option<SourceOrigin> {
    let callee = |member: &Window| {
        let insts = Some(member.insts()).filter(|insts| insts.len() <= LONGEST_CALL)?;
        insts.iter().find_map(|&inst| member.function()[inst].callee_name(&document.pool))
    };
    let first = callee(&members[0]).filter(|&first| members.iter().all(|member| callee(member) == Some(first)))?;
    let name = document.pool.spelling(first);
    let name = name.strip_prefix("llvm.").and_then(|rest| rest.split(".p0").next()).unwrap_or(&name);
    Some(SourceOrigin::of_members(OriginKind::Calls, without_arguments(&demangle(name)), members))
}

fn copies(document: &Document, members: &[Window], sources: &mut Sources) -> SourceOrigin {
    let mut hosts: Vec<_> = members.iter().map(|member| member.function().header.name).collect();
    hosts.dedup();
    let mut names = hosts.into_iter().map(|host| demangle(&document.pool.spelling(host)));
    let place = sources.own_place(members[0].function(), members[0].insts().iter().copied());
    let origin = SourceOrigin::of_members(OriginKind::Copies, names.next().unwrap_or_default(), members);
    SourceOrigin { place: place.as_ref().map(SourceLine::from), elsewhere: names.collect(), ..origin }
}
