//! The module as every policy sees it.

use super::choices::{GroupKey, MemberKey, Overrides};
use super::options::Options;
use super::progress::Progress;
use crate::ir::{Function, Linkage};
use crate::legality::{Barrier, Legality};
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

    /// The overrides for the group of these members, in module order. Without any of its length, this costs nothing.
    pub fn overrides(&self, members: impl Iterator<Item = Candidate> + Clone) -> Overrides {
        let choices = &self.options.choices;
        let is_meant = |first: &Candidate| choices.has_length(first.len);
        let Some(first) = members.clone().next().filter(is_meant) else { return Overrides::default() };
        let group = GroupKey::of(self.document, self.tokens, self.sequence.window(first));
        let keys = MemberKey::all(self.document, members.clone().map(|member| self.sequence.window(member)));
        let chosen = |(member, key)| Some((member, choices.get(group, Some(&key))?));
        Overrides { group: choices.get(group, None), members: members.zip(keys).filter_map(chosen).collect() }
    }
}
