//! A user's overrides for single groups and members. They go by content, so they outlast edits of the file.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::ir::{Access, Op};
use crate::similar::{Candidate, Feature, Key, Tokens, Window};
use crate::syntax::Document;

/// What a user wants of a group or a member.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Choice {
    /// Outline it first, whatever it costs. What would be unsound is still refused.
    Force,
    /// Leave it alone.
    Exclude,
}

/// A group, known by its tokens and its data flow.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct GroupKey {
    len: u32,
    content: u64,
}

impl GroupKey {
    /// The key of the group that has a member at `window`.
    pub fn of(document: &Document, tokens: &dyn Tokens, window: Window) -> Self {
        let (mut hasher, mut key) = (FxHasher::default(), Key::new());
        window.flow().hash(&mut hasher);
        for &inst in window.insts() {
            let data = &window.function()[inst];
            key.clear();
            _ = tokens.describe(window.function(), data, &mut key);
            data.op.keyword().hash(&mut hasher);
            key.iter().for_each(|&feature| hash_content(document, feature, &mut hasher));
        }
        Self { len: window.insts().len() as u32, content: hasher.finish() }
    }
}

/// Interner ids differ from one reading of a file to the next, so this hashes what they stand for.
fn hash_content(document: &Document, feature: Feature, hasher: &mut FxHasher) {
    match feature {
        Feature::Operation(Op::GetElementPtr { source }) => document.type_text(source).hash(hasher),
        Feature::Operation(Op::ExtractValue(indices) | Op::InsertValue(indices)) => document.pool[indices].hash(hasher),
        Feature::Operation(Op::Load(access) | Op::Store(access)) => Access { sync_scope: None, ..access }.hash(hasher),
        Feature::Operation(Op::ICmp(_) | Op::FCmp(_)) | Feature::InBounds(_) => feature.hash(hasher),
        _ => feature.text(document).hash(hasher),
    }
}

/// A member of a group: its function, and how many members come before it there.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct MemberKey {
    function: String,
    nth: usize,
}

impl MemberKey {
    /// The name of its function.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The keys of all members of a group, which must be in module order.
    pub fn all<'a>(document: &Document, members: impl Iterator<Item = Window<'a>>) -> Vec<Self> {
        let mut keys = Vec::<Self>::new();
        for window in members {
            let function = document.pool.spelling(window.function().header.name).into_owned();
            let nth = keys.last().filter(|last| last.function == function).map_or(0, |last| last.nth + 1);
            keys.push(Self { function, nth });
        }
        keys
    }
}

/// All of a user's overrides.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Choices(Vec<(GroupKey, Option<MemberKey>, Choice)>);

impl Choices {
    /// The override for a group, or for one of its members.
    pub fn get(&self, group: GroupKey, member: Option<&MemberKey>) -> Option<Choice> {
        self.0.iter().find(|entry| entry.0 == group && entry.1.as_ref() == member).map(|entry| entry.2)
    }

    /// Sets this override, or takes it back if it was set before.
    pub fn toggle(&mut self, group: GroupKey, member: Option<MemberKey>, choice: Choice) {
        let before = self.get(group, member.as_ref());
        self.0.retain(|entry| entry.0 != group || entry.1 != member);
        self.0.extend((before != Some(choice)).then_some((group, member, choice)));
    }

    /// The overrides for the members of `group` alone, with `choice` for the group.
    pub(crate) fn only(&self, group: GroupKey, choice: Choice) -> Self {
        let for_members = self.0.iter().filter(|entry| entry.0 == group && entry.1.is_some()).cloned();
        Self(for_members.chain([(group, None, choice)]).collect())
    }

    /// Whether any override is for a group of this length.
    pub(super) fn has_length(&self, len: u32) -> bool {
        self.0.iter().any(|entry| entry.0.len == len)
    }

    /// How many overrides there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// The overrides for one group.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The override for the group as a whole.
    pub group: Option<Choice>,
    /// Those for single members.
    pub members: Vec<(Candidate, Choice)>,
}

impl Overrides {
    /// Whether the group goes first and whatever it costs, as it does for the sake of a forced member too.
    pub fn is_forced(&self) -> bool {
        self.group.map_or_else(|| self.members.iter().any(|entry| entry.1 == Choice::Force), |it| it == Choice::Force)
    }

    /// The override for this member itself.
    pub fn of(&self, member: Candidate) -> Option<Choice> {
        self.members.iter().find(|entry| entry.0 == member).map(|entry| entry.1)
    }

    /// Whether `member` is to be left alone.
    pub fn excludes(&self, member: Candidate) -> bool {
        self.group == Some(Choice::Exclude) || self.of(member) == Some(Choice::Exclude)
    }
}
