//! The module as every policy sees it.

use rayon::prelude::*;

use super::choices::{Choice, Overrides};
use super::exclusions::ExcludedCode;
use super::keys::{GroupKey, MemberKey};
use super::options::Options;
use crate::ir::{Function, Linkage};
use crate::legality::{Barrier, Legality};
use crate::progress::Progress;
use crate::similar::{Candidate, Sequence, Tokens};
use crate::syntax::Document;

/// What a policy works from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub document: &'a Document,
    pub options: &'a Options,
    pub rules: &'a Legality<'a>,
    pub tokens: &'a dyn Tokens,
    pub sequence: &'a Sequence,
    pub excluded: &'a ExcludedCode,
    pub progress: &'a Progress<'a>,
}

impl Context<'_> {
    /// Why a function gives up no code. Another copy of a `linkonce_odr` one may be the one that is linked.
    pub fn barrier(self, function: &Function, allows_linkonce_odr: bool) -> Option<Barrier> {
        let is_copy = function.header.linkage == Linkage::LinkonceOdr && !allows_linkonce_odr;
        match self.rules.host(function).barrier() {
            asked @ Some(Barrier::OptNone | Barrier::NoOutline) => asked,
            other => is_copy.then_some(Barrier::LinkonceOdr).or(other),
        }
    }

    /// What the choices mean for each of `groups`, whose `members` are in module order. Without choices it is empty.
    ///
    /// The code of an excluded member stays where it is. So a member of another group is excluded too if most of it is
    /// such code, or the same group would come back one instruction shorter.
    pub fn overrides<'g, G: Sync, I>(&self, groups: &'g [G], members: impl Fn(&'g G) -> I + Sync) -> Vec<Overrides>
    where
        I: Iterator<Item = Candidate> + Clone,
    {
        if self.options.choices.groups.is_empty() {
            return Vec::new();
        }
        let mut overrides: Vec<_> = groups.par_iter().map(|group| self.own_overrides(members(group))).collect();
        let mut is_excluded = vec![false; self.sequence.tokens().len()];
        for (group, overrides) in groups.iter().zip(&overrides) {
            members(group).filter(|&it| overrides.excludes(it)).for_each(|it| is_excluded[it.range()].fill(true));
        }
        let mut excluded_before = vec![0];
        excluded_before.extend(is_excluded.iter().scan(0, |count, &is_excluded| {
            *count += u32::from(is_excluded);
            Some(*count)
        }));
        let is_mostly_excluded =
            |it: &Candidate| 2 * (excluded_before[it.end() as usize] - excluded_before[it.start as usize]) > it.len;
        for (group, overrides) in groups.iter().zip(&mut overrides).filter(|(_, it)| !it.is_forced()) {
            overrides.members.extend(members(group).filter(is_mostly_excluded).map(|it| (it, Choice::Exclude)));
            overrides.members.sort_by_key(|entry| entry.0);
            overrides.members.dedup_by_key(|entry| entry.0);
        }
        overrides
    }

    fn own_overrides(&self, members: impl Iterator<Item = Candidate> + Clone) -> Overrides {
        let (choices, windows) = (&self.options.choices, members.clone().map(|member| self.sequence.window(member)));
        let instructions = windows.clone().next().map_or(0, |first| first.compared(self.tokens).len() as u32);
        if choices.groups.iter().all(|it| it.group.instructions != instructions) {
            return Overrides::default();
        }
        let group = GroupKey::of(self.document, self.tokens, windows.clone());
        if choices.groups.iter().all(|it| it.group != group) {
            return Overrides::default();
        }
        let chosen = |(member, key)| Some((member, choices.get(group, Some(&key))?));
        let members = members.zip(MemberKey::all(self.document, windows)).filter_map(chosen).collect();
        Overrides { group: choices.get(group, None), members }
    }
}
