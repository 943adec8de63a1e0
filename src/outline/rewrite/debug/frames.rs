//! Which frames the members of a merge have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::analysis::{Frame, Sources, file_name};
use crate::ir::{Md, unescaped_text};
use crate::outline::plan::Merge;
use crate::syntax::{Document, bare_name};

/// The frames of one instruction, from the inside out. It is empty without a location.
type Stack = Vec<Arc<Frame>>;

#[derive(Default)]
pub struct SharedFrames {
    /// By offset in the members. None for an instruction that has no location in any.
    pub insts: Vec<Option<SharedStack>>,
    /// By member: the location of its call.
    pub calls: Vec<Option<Md>>,
}

/// Where one instruction of the shared function comes from.
pub struct SharedStack {
    /// From the inside out.
    pub common: Vec<CommonFrame>,
    /// The members' lines in the next frame, unless their calls show those: "rx line 11, tx line 22 of net.c".
    pub differing: Option<String>,
}

/// A line of the source that all members come from.
pub struct CommonFrame {
    /// The first member's.
    pub frame: Arc<Frame>,
    pub has_one_column: bool,
    /// Whether they are in one function, and not in several instances of a template.
    pub has_one_instance: bool,
}

impl SharedFrames {
    pub fn of(document: &Document, merge: &Merge, sources: &mut Sources) -> Self {
        let hosts: Vec<_> = merge.members.iter().filter_map(|member| document.function(member.host).ok()).collect();
        if hosts.iter().all(|host| host.header.subprogram.is_none()) {
            return Self::default();
        }
        let mut stack = |location: Option<Md>| location.map_or_else(Stack::new, |it| sources.frames(it));
        let members: Vec<Vec<Stack>> = (hosts.iter().zip(&merge.members))
            .map(|(host, member)| member.insts.iter().map(|&inst| stack(host[inst].location)).collect())
            .collect();
        let at = |offset: usize| members.iter().map(move |stacks| &stacks[offset]);
        let common: Vec<_> = (0..members[0].len()).map(|offset| common_frames(&Vec::from_iter(at(offset)))).collect();
        let calls: Vec<_> = members.iter().map(|stacks| call_location(stacks, &common)).collect();
        let shared_stack = |(offset, common): (usize, Vec<CommonFrame>)| {
            at(offset).find(|stack| !stack.is_empty())?;
            let next = at(offset).map(|stack| stack[common.len()..].iter().find(|frame| frame.place.line > 0));
            let is_shown = |(next, call): (Option<&Arc<Frame>>, &Option<Md>)| {
                next.is_none_or(|frame| !common.is_empty() && Some(frame.location) == *call)
            };
            let differing = (!next.clone().zip(&calls).all(is_shown)).then(|| listed(next.flatten()));
            Some(SharedStack { common, differing })
        };
        Self { insts: common.into_iter().enumerate().map(shared_stack).collect(), calls }
    }

    /// For a function that stands for whole functions, from the locations that each of its instructions had in those.
    pub fn of_locations(insts: impl Iterator<Item = impl Iterator<Item = Option<Md>>>, sources: &mut Sources) -> Self {
        let shared_stack = |stacks: Vec<Stack>| {
            stacks.iter().find(|stack| !stack.is_empty())?;
            let common = common_frames(&Vec::from_iter(&stacks));
            let next =
                stacks.iter().filter_map(|stack| stack[common.len()..].iter().find(|frame| frame.place.line > 0));
            Some(SharedStack { differing: Some(listed(next)).filter(|lines| !lines.is_empty()), common })
        };
        let stacks = insts.map(|all| all.map(|it| it.map_or_else(Stack::new, |it| sources.frames(it))).collect());
        Self { insts: stacks.map(shared_stack).collect(), calls: Vec::new() }
    }
}

fn common_frames(stacks: &[&Stack]) -> Vec<CommonFrame> {
    let common = |(depth, frame): (usize, &Arc<Frame>)| {
        let others: Vec<_> = stacks[1..].iter().map(|stack| stack.get(depth)).collect::<Option<_>>()?;
        let is_same_line = |other: &&Arc<Frame>| {
            other.place.line == frame.place.line
                && other.place.file == frame.place.file
                && other.function.is_same_definition(&frame.function)
        };
        others.iter().all(is_same_line).then(|| CommonFrame {
            frame: frame.clone(),
            has_one_column: others.iter().all(|other| other.place.column == frame.place.column),
            has_one_instance: others.iter().all(|other| other.function.symbol == frame.function.symbol),
        })
    };
    stacks[0].iter().enumerate().map_while(common).collect()
}

/// The first line of a member, in the innermost frame that holds all of it and that the shared function does not show.
fn call_location(stacks: &[Stack], common: &[Vec<CommonFrame>]) -> Option<Md> {
    let from_outside = |stack: &Stack, level: usize| stack.iter().rev().nth(level).cloned();
    let located = || stacks.iter().zip(common).filter(|(stack, _)| !stack.is_empty());
    let (first, _) = located().next()?;
    let holds_all = |level: &usize| {
        let call = |stack: &Stack| from_outside(stack, *level).map(|frame| frame.call);
        located().all(|(stack, common)| level + common.len() < stack.len() && call(stack) == call(first))
    };
    let innermost = (1..).take_while(holds_all).last().unwrap_or(0);
    let frames = (0..=innermost).rev().flat_map(|level| located().filter_map(move |it| from_outside(it.0, level)));
    frames.into_iter().find(|frame| frame.place.line > 0).map(|frame| frame.location)
}

/// The lines of these frames, by file and function.
fn listed<'a>(frames: impl Iterator<Item = &'a Arc<Frame>>) -> String {
    let mut files = BTreeMap::<_, BTreeMap<_, BTreeSet<_>>>::new();
    for Frame { place, .. } in frames.map(|frame| &**frame) {
        files.entry(&place.file).or_default().entry(&place.function).or_default().insert(place.line);
    }
    let in_function = |(function, lines): (&&Arc<str>, &BTreeSet<u32>)| {
        let (name, word) = (bare_name(&unescaped_text(&***function)), if lines.len() > 1 { "lines" } else { "line" });
        format!("{name} {word} {}", Vec::from_iter(lines.iter().map(u32::to_string)).join(" "))
    };
    let in_file = |(file, functions): (&&Arc<std::path::Path>, &BTreeMap<_, _>)| {
        format!("{} of {}", Vec::from_iter(functions.iter().map(in_function)).join(", "), file_name(file))
    };
    Vec::from_iter(files.iter().map(in_file)).join("; ")
}
