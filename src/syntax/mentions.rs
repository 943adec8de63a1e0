//! Checking that what an item names is defined and has the type that it is used as, and reading every item to that end.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{GlobalKind, ItemKind};
use super::parser::{Mention, Outcome, Parser};
use super::{Diagnostic, Document, Global, likely_meant};
use crate::ir::{Name, Pointers, Span, Type};

/// How many undefined names in one item get a suggestion, which costs a search through all names.
const SUGGESTIONS: usize = 3;

/// With more globals than this, a module full of undefined names would take too long to get suggestions.
const MOST_CANDIDATES: usize = 20_000;

impl Document {
    /// The faults in everything but the functions that have a body, and in each `blockaddress`, in file order.
    pub fn check_items(&self) -> Vec<Diagnostic> {
        let index = &self.source.index;
        let globals = index.globals.values().as_slice().par_iter().flat_map_iter(|item| match item.kind {
            GlobalKind::Definition => Vec::new(),
            GlobalKind::Declaration => self.check_item(item.span, |parser| parser.declaration().map(drop)),
            GlobalKind::Variable => self.check_item(item.span, |parser| parser.variable().map(drop)),
        });
        let nodes =
            index.nodes.par_iter().flat_map_iter(|node| self.check_item(node.1, |parser| parser.skip_numbered_node()));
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
        errors.extend(self.wrong_block_addresses());
        errors.extend_from_slice(&self.source.errors);
        errors.sort_by_key(|error| error.span);
        errors
    }

    fn wrong_block_addresses(&self) -> impl Iterator<Item = Diagnostic> {
        let mut blocks = FxHashMap::<Global, FxHashSet<Name>>::default();
        self.block_addresses().all.iter().filter_map(move |address| {
            let global = self.lookup(address.function)?;
            let message = if self.kind(global) == GlobalKind::Definition {
                let function = self.original(global).ok()?;
                let names = || function.blocks().skip(1).map(|block| function[block].name).collect();
                let has_block = blocks.entry(global).or_insert_with(names).contains(&address.block);
                (!has_block).then_some("a blockaddress must name a block of its function, other than the entry")?
            } else {
                "a blockaddress must name a function with a body"
            };
            Some(Diagnostic::new(address.span, message))
        })
    }

    fn check_item(&self, span: Span, read: impl FnOnce(&mut Parser) -> Outcome<()>) -> Vec<Diagnostic> {
        let mut parser = self.parser(span).noting_mentions();
        read(&mut parser).map_or_else(|error| vec![*error], |()| self.misuses(parser.mentions()))
    }

    /// One error for each name that is not defined or has another type, at its first mention.
    pub(super) fn misuses(&self, mentions: &[(Mention, Span)]) -> Vec<Diagnostic> {
        let mut seen = FxHashSet::default();
        let subject =
            |mention| if let Mention::Global(name, _) = mention { Mention::Global(name, None) } else { mention };
        let wrong = mentions.iter().filter(|&&(mention, _)| !self.is_right(mention) && seen.insert(subject(mention)));
        wrong.enumerate().map(|(earlier, &(mention, span))| self.misuse(mention, span, earlier < SUGGESTIONS)).collect()
    }

    fn misuse(&self, mention: Mention, span: Span, suggest: bool) -> Diagnostic {
        let undefined =
            |what: &str, name| Diagnostic::new(span, format!("{what}{} is not defined", self.pool.spelling(name)));
        match mention {
            Mention::Node(number) => undefined("!", Name::Number(number)),
            Mention::Type(name) => undefined("the type %", name),
            Mention::Comdat(name) => undefined("the comdat $", name),
            Mention::Global(name, Some(used))
                if let Some(ty) = self.lookup(name).and_then(|it| self.address_type(it)) =>
            {
                let (name, ty, used) = (self.pool.spelling(name), self.type_text(ty), self.type_text(used));
                Diagnostic::new(span, format!("@{name} has type {ty}, but is used as {used}"))
            }
            Mention::Global(name, _) => {
                undefined("@", name).with_help(suggest.then(|| self.suggestion(name)).flatten())
            }
        }
    }

    fn suggestion(&self, name: Name) -> Option<String> {
        let names = self.globals().take(MOST_CANDIDATES).map(|global| self.pool.stem(self.name(global)));
        likely_meant(self.pool.stem(name), names).map(|name| format!("did you mean @{name}?"))
    }

    #[inline]
    fn is_right(&self, mention: Mention) -> bool {
        match mention {
            Mention::Node(number) => self.source.index.node(number).is_some() || self.added_node(number).is_some(),
            Mention::Type(name) => self.named_types.contains_key(&name),
            Mention::Comdat(name) => self.comdats().contains(&name),
            Mention::Global(name, used) => match self.lookup(name) {
                Some(global) => used.zip(self.address_type(global)).is_none_or(|(used, ty)| self.may_use_as(ty, used)),
                // LLVM declares intrinsics itself.
                None => self.pool.stem(name).starts_with("llvm."),
            },
        }
    }

    /// A file that spells no pointer may be meant for a release that has no pointees.
    fn may_use_as(&self, address: Type, used: Type) -> bool {
        address == used
            || self.dialect.pointers == Pointers::Unstated
                && self.pool.address_space(address) == self.pool.address_space(used)
    }
}
