//! Checking that what an item names is defined and has the type that it is used as, and reading every item to that end.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{GlobalKind, ItemKind};
use super::parser::{Mention, Outcome, Parser};
use super::{Diagnostic, Document, Global, lexer, likely_meant};
use crate::ir::{Function, Name, Pointers, Span, Type, unescaped_text};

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
            .flat_map_iter(|node| self.check_item(node.span, |parser| parser.skip_numbered_node()));
        let repeats = index.nodes.windows(2).filter(|pair| pair[0].number == pair[1].number);
        let mut errors: Vec<_> = globals.chain(nodes).collect();
        errors
            .extend(repeats.map(|pair| Diagnostic::new(pair[1].span, format!("!{} is defined twice", pair[1].number))));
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
        errors.extend(self.addresses_without_body());
        errors.extend_from_slice(&self.source.errors);
        errors.sort_by_key(|error| error.span);
        errors
    }

    /// How often the file names each global, its own definition and all assembly included.
    pub(crate) fn global_mentions(&self) -> FxHashMap<Name, usize> {
        let (text, mut counts) = (self.text(), FxHashMap::default());
        for token in lexer::tokens_at(text, memchr::memchr_iter(b'@', text)) {
            *counts.entry(lexer::name(&self.pool, &text[token.start() + 1..token.end()])).or_default() += 1;
        }
        for assembly in lexer::find_tokens(text, b"asm").filter_map(|word| string_after(text, word)) {
            let assembly = unescaped_text(assembly);
            let words = assembly.split(|it: char| !it.is_alphanumeric() && !"_.$".contains(it));
            // A symbol may have a prefix, such as Mach-O's `_`, or that of an immediate.
            for word in
                words.flat_map(|word| [word, word.trim_start_matches('$'), word.strip_prefix('_').unwrap_or(word)])
            {
                counts.entry(self.pool.name(word)).and_modify(|count| *count += 1);
            }
        }
        counts
    }

    fn addresses_without_body(&self) -> impl Iterator<Item = Diagnostic> {
        let lacks_body = |name| self.lookup(name).is_some_and(|global| self.kind(global) != GlobalKind::Definition);
        let wrong = self.block_addresses().all.iter().filter(move |address| lacks_body(address.function));
        wrong.map(|address| Diagnostic::new(address.span, "a blockaddress must name a function with a body"))
    }

    /// Each `blockaddress` in the file that names a block which `function`, as parsed from `global`, lacks.
    pub(crate) fn missing_blocks(&self, global: Global, function: &Function) -> Vec<Diagnostic> {
        let mut missing: FxHashSet<_> = self.address_taken(global).iter().collect();
        if !missing.is_empty() {
            function.blocks().skip(1).for_each(|block| _ = missing.remove(&function[block].name));
        }
        let addresses = if missing.is_empty() { &[][..] } else { &self.block_addresses().all };
        let wrong = addresses.iter().filter(|it| it.function == function.header.name && missing.contains(&it.block));
        let message = "a blockaddress must name a block of its function, other than the entry";
        wrong.map(|address| Diagnostic::new(address.span, message)).collect()
    }

    /// Whether a function names a type that the module does not define, as far as it parses.
    pub(crate) fn lacks_types(&self, global: Global) -> bool {
        let mut parser = self.parser(self.span(global)).noting_mentions();
        _ = parser.function();
        parser.mentions().iter().any(|&(mention, _)| matches!(mention, Mention::Type(_)) && !self.is_right(mention))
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

/// The text of the first string after `word`.
fn string_after(text: &[u8], word: lexer::Token) -> Option<&[u8]> {
    text[word.end()..].split(|&byte| byte == b'"').nth(1)
}
