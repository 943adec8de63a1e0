//! The origin of a group, by the frames of its instructions.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::macros::{Macro, expanded_at, rules_around};
use super::majority::{commonest, most_members, sample};
use super::origin::{Occurrence, OriginKind, SourceLine, SourceOrigin};
use super::source_texts::SourceTexts;
use crate::analysis::{Frame, SourceFunction, SourcePlace, Sources};
use crate::similar::Window;
use crate::syntax::{Global, without_arguments};

/// How many members have a say, and how many instructions of each.
const MOST_MEMBERS: usize = 16;
const MOST_INSTRUCTIONS: usize = 64;
/// Without the source at hand, this many instructions with one line and column are taken for a macro's.
const LEAST_IN_MACRO: usize = 6;

pub fn origin(members: &[Window], sources: &mut Sources, texts: &SourceTexts) -> Option<SourceOrigin> {
    let located: Vec<_> = sample(members, MOST_MEMBERS).filter_map(|&member| Located::of(member, sources)).collect();
    let functions = shared_functions(&located);
    let copied = functions.iter().find(|function| 2 * function.copies > function.members);
    if let Some(function) = copied {
        return Some(function.origin(members, sources));
    }
    let most_copied = functions.iter().rev().max_by_key(|function| function.copies).filter(|it| it.copies > 1);
    expansions(&located, members, sources, texts)
        .or_else(|| {
            same_lines(&located, members, texts).filter(|it| it.kind == OriginKind::Macro || most_copied.is_none())
        })
        .or_else(|| Some(most_copied?.origin(members, sources)))
}

/// A source function, which is equal to the other instances of its template.
struct Definition<'a>(&'a SourceFunction);

impl PartialEq for Definition<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_same_definition(other.0)
    }
}

/// Where most of one member's code is.
struct Located {
    host: Global,
    /// The functions that hold more than half of it, from the outside in.
    nest: Vec<Arc<Frame>>,
    /// The frames of its instructions in the innermost of those.
    frames: Vec<Arc<Frame>>,
}

impl Located {
    fn of(member: Window, sources: &mut Sources) -> Option<Self> {
        let locations = sample(member.insts(), MOST_INSTRUCTIONS).filter_map(|&inst| member.function()[inst].location);
        let mut stacks: Vec<_> = locations.map(|location| sources.frames(location)).collect();
        stacks.retain(|stack| stack.first().is_some_and(|frame| frame.place.line > 0));
        let (least, mut nest, mut frames) = (stacks.len() / 2 + 1, Vec::new(), Vec::new());
        loop {
            let outermost = stacks.iter().filter_map(|stack| stack.last());
            let Some((Definition(function), _)) = commonest(outermost.map(|it| Definition(&it.function)), least) else {
                return (!nest.is_empty()).then_some(Self { host: member.body.global, nest, frames });
            };
            let holds = |stack: &Vec<Arc<Frame>>| {
                stack.last().is_some_and(|it| Definition(&it.function) == Definition(function))
            };
            let mut within: Vec<_> = stacks.iter().filter(|stack| holds(stack)).cloned().collect();
            frames = within.iter_mut().filter_map(Vec::pop).collect();
            nest.push(frames[0].clone());
            stacks = within;
        }
    }

    /// The macro that half of it or more expands, with the frame of an expansion.
    fn expansion(&self, texts: &SourceTexts) -> Option<(Macro, &Arc<Frame>)> {
        let least = self.frames.len().div_ceil(2);
        if texts.get(&self.frames[0].place.file).is_none() {
            let places = self.frames.iter().map(|frame| &frame.place).filter(|place| place.column > 0);
            let (place, _) = commonest(places, least.max(LEAST_IN_MACRO))?;
            let unknown = Macro { name: "of unknown name".into(), definition: None };
            return Some((unknown, self.frames.iter().find(|frame| frame.place == *place)?));
        }
        let macros: Vec<_> = self.frames.iter().map(|frame| expanded_at(texts, &frame.place)).collect();
        let (found, _) = commonest(macros.iter().flatten(), least)?;
        Some((found.clone(), &self.frames[macros.iter().position(|it| it.as_ref() == Some(found))?]))
    }
}

/// A source function that most members are in.
struct SharedFunction<'a> {
    function: &'a SourceFunction,
    members: usize,
    /// In how many copies of it they are.
    copies: usize,
    is_inlined: bool,
}

/// Those functions, from the outside in.
fn shared_functions(located: &[Located]) -> Vec<SharedFunction<'_>> {
    let mut shared = Vec::<(usize, SharedFunction)>::new();
    for Frame { function, .. } in located.iter().flat_map(|member| &member.nest).map(|frame| &**frame) {
        if shared.iter().any(|(_, known)| Definition(known.function) == Definition(function)) {
            continue;
        }
        let (mut copies, mut members, mut inner_levels) = (FxHashSet::default(), 0, 0);
        for member in located {
            let is_it = |frame: &Arc<Frame>| Definition(&frame.function) == Definition(function);
            let Some(depth) = member.nest.iter().position(is_it) else { continue };
            copies.insert((member.host, member.nest[depth].call));
            (members, inner_levels) = (members + 1, inner_levels + member.nest.len() - depth);
        }
        let is_inlined = 2 * copies.iter().filter(|(_, call)| call.is_some()).count() >= copies.len();
        shared.push((
            100 * inner_levels / members,
            SharedFunction { function, members, copies: copies.len(), is_inlined },
        ));
    }
    shared.retain(|(_, function)| function.members >= most_members(located.len()));
    shared.sort_by_key(|&(inner_levels, _)| std::cmp::Reverse(inner_levels));
    shared.into_iter().map(|(_, function)| function).collect()
}

impl SharedFunction<'_> {
    fn origin(&self, members: &[Window], sources: &mut Sources) -> SourceOrigin {
        let copy = |member: &Window| {
            // The ends of a member may belong to the calls before and after.
            let (earlier, later) = member.insts().split_at(member.insts().len() / 2);
            let locations = later.iter().chain(earlier).filter_map(|&inst| member.function()[inst].location);
            let mut frames = locations.flat_map(|location| sources.frames(location).into_iter().rev());
            let frame = frames.find(|frame| Definition(&frame.function) == Definition(self.function))?;
            Some(Occurrence::Function { host: member.body.global, call: frame.call })
        };
        SourceOrigin {
            kind: if self.is_inlined { OriginKind::Inlined } else { OriginKind::Instances },
            name: without_arguments(&self.function.full_name()),
            place: Some(SourceLine { file: self.function.file.clone(), line: self.function.line }),
            elsewhere: Vec::new(),
            occurrences: members.iter().filter_map(copy).collect(),
        }
    }
}

/// Members that expand one macro.
fn expansions(
    located: &[Located],
    members: &[Window],
    sources: &mut Sources,
    texts: &SourceTexts,
) -> Option<SourceOrigin> {
    let expansions: Vec<_> = located.iter().filter_map(|member| member.expansion(texts)).collect();
    // Macros that share their code are often thin wrappers of another, so the commonest speaks for them.
    let (found, _) =
        commonest(expansions.iter().map(|it| &it.0), 1).filter(|_| expansions.len() >= most_members(located.len()))?;
    let first = expansions.iter().find(|it| it.0 == *found).map(|(_, frame)| SourceLine::from(&frame.place));
    let occurrence = |&member: &Window| {
        let member = Located::of(member, sources)?;
        let (_, frame) = member.expansion(texts)?;
        let SourcePlace { line, column, .. } = frame.place;
        Some(Occurrence::Expansion { host: member.host, call: frame.call, line, column })
    };
    let occurrences = members.iter().filter_map(occurrence).collect();
    let (name, place) = (found.name.clone(), found.definition.clone().or(first));
    let origin = SourceOrigin { kind: OriginKind::Macro, name, place, elsewhere: Vec::new(), occurrences };
    (origin.count() > 1).then_some(origin)
}

/// Members that come from the very same lines: those of a macro in Rust, or those that the optimizer has copied.
fn same_lines(located: &[Located], members: &[Window], texts: &SourceTexts) -> Option<SourceOrigin> {
    let middle = |member: &'_ Located| member.frames[member.frames.len() / 2].clone();
    let frames: Vec<_> = located.iter().map(middle).collect();
    let (place, _) = commonest(frames.iter().map(|frame| SourceLine::from(&frame.place)), most_members(located.len()))?;
    let frame = frames.iter().find(|frame| SourceLine::from(&frame.place) == place)?;
    let (kind, name, place) = match rules_around(texts, &frame.place) {
        Some(Macro { name, definition }) => (OriginKind::Macro, name, definition),
        None => (OriginKind::Duplicated, without_arguments(&frame.function.full_name()), Some(place)),
    };
    Some(SourceOrigin { place, ..SourceOrigin::of_members(kind, name, members) })
}
