//! Checking that what an item names is defined, and reading every item to that end.

use rayon::prelude::*;

use super::index::{GlobalKind, ItemKind};
use super::parser::{Mention, Outcome, Parser};
use super::{Diagnostic, Document, likely_meant};
use crate::ir::{Name, Span};

/// How many undefined names in one item get a suggestion, which costs a search through all names.
const SUGGESTIONS: usize = 3;

/// With more globals than this, a module full of undefined names would take too long to get suggestions.
const MOST_CANDIDATES: usize = 20_000;

impl Document {
    /// The faults in everything but the functions that have a body, in file order.
    pub fn check_items(&self) -> Vec<Diagnostic> {
        let index = &self.source.index;
        let globals = index.globals.values().as_slice().par_iter().flat_map_iter(|item| match item.kind {
            GlobalKind::Definition => Vec::new(),
            GlobalKind::Declaration => self.check_item(item.span, |parser| parser.declaration().map(drop)),
            GlobalKind::Variable => self.check_item(item.span, |parser| parser.variable().map(drop)),
        });
        let nodes = index
            .nodes
            .par_iter()
            .flat_map_iter(|node| self.check_item(node.1, |parser| parser.numbered_node().map(drop)));
        let repeats = index.nodes.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        let mut errors: Vec<_> = globals.chain(nodes).collect();
        errors.extend(repeats.map(|pair| Diagnostic::new(pair[1].1, format!("!{} is defined twice", pair[1].0))));
        for &(kind, span) in &index.others {
            errors.extend(self.check_item(span, |parser| match kind {
                // Their own faults were noted at opening; here, only what they name matters.
                ItemKind::Type => parser.type_definition().map(drop).or(Ok(())),
                ItemKind::NamedNode => parser.named_node().map(drop),
                ItemKind::Comdat => parser.comdat(),
                ItemKind::Junk => parser.junk(),
                ItemKind::Group | ItemKind::Setting | ItemKind::UseListOrder | ItemKind::Summary => Ok(()),
            }));
        }
        errors.extend_from_slice(&self.source.errors);
        errors.sort_by_key(|error| error.span);
        errors
    }

    fn check_item(&self, span: Span, read: impl FnOnce(&mut Parser) -> Outcome<()>) -> Vec<Diagnostic> {
        let mut parser = self.parser(span).noting_mentions();
        read(&mut parser).map_or_else(|error| vec![*error], |()| self.undefined(parser.mentions()))
    }

    /// One error for each name that is not defined, at its first mention.
    pub(super) fn undefined(&self, mentions: &[(Mention, Span)]) -> Vec<Diagnostic> {
        let mut seen = rustc_hash::FxHashSet::default();
        let missing = mentions.iter().filter(|(mention, _)| !self.defines(*mention) && seen.insert(*mention));
        let describe = |(earlier, &(mention, span)): (usize, &(Mention, Span))| match mention {
            Mention::Node(number) => Diagnostic::new(span, format!("!{number} is not defined")),
            Mention::Type(name) => {
                Diagnostic::new(span, format!("the type %{} is not defined", self.pool.spelling(name)))
            }
            Mention::Global(name) => Diagnostic::new(span, format!("@{} is not defined", self.pool.spelling(name)))
                .with_help((earlier < SUGGESTIONS).then(|| self.suggestion(name)).flatten()),
        };
        missing.enumerate().map(describe).collect()
    }

    fn suggestion(&self, name: Name) -> Option<String> {
        let names = self.globals().take(MOST_CANDIDATES).map(|global| self.pool.stem(self.name(global)));
        likely_meant(self.pool.stem(name), names).map(|name| format!("did you mean @{name}?"))
    }

    #[inline]
    fn defines(&self, mention: Mention) -> bool {
        match mention {
            Mention::Node(number) => self.source.index.node(number).is_some() || self.added_node(number).is_some(),
            Mention::Type(name) => self.named_types.contains_key(&name),
            // LLVM declares intrinsics itself.
            Mention::Global(name) => self.lookup(name).is_some() || self.pool.stem(name).starts_with("llvm."),
        }
    }
}
