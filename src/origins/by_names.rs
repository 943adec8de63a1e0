//! The origin of a group without debug info.

use super::majority::{commonest, most_members, sample};
use super::origin::{Occurrence, OriginKind, SourceOrigin};
use crate::similar::Window;
use crate::syntax::{Document, bare_name, demangle, without_arguments};

/// How many members are looked at.
const MOST_MEMBERS: usize = 16;

pub fn origin(document: &Document, members: &[Window]) -> Option<SourceOrigin> {
    instances(document, members).or_else(|| inlined(document, members))
}

/// Members in functions whose names differ only in their template arguments, or in Rust's hash.
fn instances(document: &Document, members: &[Window]) -> Option<SourceOrigin> {
    let name = |member: &Window| demangle(&document.pool.spelling(member.function().header.name));
    // One of Rust's two manglings leaves the arguments out.
    let stem = |member: &Window| bare_name(&name(member));
    let stems: Vec<_> = sample(members, MOST_MEMBERS).map(stem).collect();
    let (common, _) = commonest(&stems, most_members(stems.len()))?;
    let general = without_arguments(&name(members.iter().find(|member| stem(member) == *common)?));
    let hosts = members.chunk_by(|one, next| one.body.global == next.body.global).map(|same| &same[0]);
    let instance = |member: &Window| Occurrence::Function { host: member.body.global, call: None };
    let occurrences = hosts.filter(|member| stem(member) == *common).map(instance).collect();
    let origin = SourceOrigin { occurrences, ..SourceOrigin::of_members(OriginKind::Instances, general, &[]) };
    (origin.count() > 1).then_some(origin)
}

/// The inliner names the block after a call `CALLEE.exit`. So the code before a branch there was the callee's.
fn inlined(document: &Document, members: &[Window]) -> Option<SourceOrigin> {
    let callee = |member: &Window| {
        let (function, later_half) = (member.function(), &member.insts()[member.insts().len() / 2..]);
        let mut targets = later_half.iter().rev().flat_map(|&inst| function[inst].targets());
        let (symbol, _) = targets.find_map(|target| document.pool.stem(function[target].name).split_once(".exit"))?;
        // A block of the function's own may end so too, as `loop.exit` does.
        let name = Some(demangle(symbol)).filter(|name| name != symbol || !symbol.contains('.') && symbol != "loop")?;
        Some(without_arguments(&name))
    };
    let callees: Vec<_> = sample(members, MOST_MEMBERS).map(callee).collect();
    let (name, _) = commonest(callees.iter().flatten(), most_members(callees.len()))?;
    let copies: Vec<_> = members.iter().copied().filter(|member| callee(member).as_ref() == Some(name)).collect();
    Some(SourceOrigin::of_members(OriginKind::Inlined, name.clone(), &copies))
}
