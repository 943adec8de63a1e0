//! What a user has decided: groups and members to force or exclude, and code to leave alone.

use std::path::PathBuf;

use super::keys::{GroupKey, MemberKey};
use crate::similar::Candidate;
use crate::wording::{counted, listed};

/// What an [`Exclusion`] names.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ExclusionKind {
    /// A symbol, or a demangled name with or without its template arguments.
    Function,
    /// The end of a source file's path.
    File,
    /// The section that a function is placed in.
    Section,
}

/// Code that stays where it is. With debug info, so do the copies of it that were inlined elsewhere.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Exclusion {
    pub kind: ExclusionKind,
    /// `*` stands for any text, and `?` for one character.
    pub pattern: String,
}

/// What a user wants of a group or a member.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::Display, serde::Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// Outline it first, whatever it costs. What would be unsound is still refused.
    Force,
    /// Leave its code where it is.
    Exclude,
}

/// The choice for a group, or for one of its members.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct GroupChoice {
    pub group: GroupKey,
    pub member: Option<MemberKey>,
    pub choice: Choice,
}

/// All of a user's choices.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Choices {
    /// Those for groups and members.
    pub groups: Vec<GroupChoice>,
    /// The functions, files and sections that give up no code.
    pub exclusions: Vec<Exclusion>,
    /// The file that holds them, for a command that is to make the same choices.
    pub file: Option<PathBuf>,
}

impl Choices {
    /// The choice for a group, or for one of its members.
    pub fn get(&self, group: GroupKey, member: Option<&MemberKey>) -> Option<Choice> {
        self.groups.iter().rfind(|it| it.group == group && it.member.as_ref() == member).map(|it| it.choice)
    }

    /// Makes this choice, or takes it back if it was made before.
    pub fn toggle(&mut self, group: GroupKey, member: Option<MemberKey>, choice: Choice) {
        let before = self.get(group, member.as_ref());
        self.groups.retain(|it| it.group != group || it.member != member);
        self.groups.extend((before != Some(choice)).then_some(GroupChoice { group, member, choice }));
    }

    /// The same exclusions and the choices for the members of `group`, with `choice` for the group and none for others.
    pub(crate) fn only(&self, group: GroupKey, choice: Choice) -> Self {
        let for_members = self.groups.iter().filter(|it| it.group == group && it.member.is_some()).cloned();
        let groups = for_members.chain([GroupChoice { group, member: None, choice }]).collect();
        Self { groups, exclusions: self.exclusions.clone(), file: None }
    }

    /// How many choices there are.
    pub fn count(&self) -> usize {
        self.groups.len() + self.exclusions.len()
    }

    /// "1 forced group and 2 excluded functions".
    pub fn summary(&self) -> String {
        let of_group = |it: &GroupChoice| {
            let done = if it.choice == Choice::Force { "forced" } else { "excluded" };
            format!("{done} {}", if it.member.is_some() { "member" } else { "group" })
        };
        let excluded = self.exclusions.iter().map(|it| format!("excluded {}", it.kind));
        let mut nouns: Vec<_> = self.groups.iter().map(of_group).chain(excluded).collect();
        nouns.sort();
        listed(nouns.chunk_by(|one, next| one == next).map(|same| counted(same.len(), &same[0])))
    }
}

/// What the choices mean for one group.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The choice for the group as a whole.
    pub group: Option<Choice>,
    /// Those for single members, in module order.
    pub members: Vec<(Candidate, Choice)>,
}

impl Overrides {
    /// Whether the group goes first and whatever it costs, as it does for the sake of a forced member too.
    pub fn is_forced(&self) -> bool {
        self.group.map_or_else(|| self.members.iter().any(|entry| entry.1 == Choice::Force), |it| it == Choice::Force)
    }

    /// The choice for this member itself.
    pub fn of(&self, member: Candidate) -> Option<Choice> {
        self.members.binary_search_by_key(&member, |entry| entry.0).ok().map(|index| self.members[index].1)
    }

    /// Whether `member` is to be left alone.
    pub fn excludes(&self, member: Candidate) -> bool {
        self.group == Some(Choice::Exclude) || self.of(member) == Some(Choice::Exclude)
    }
}
