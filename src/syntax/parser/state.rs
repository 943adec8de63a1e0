//! The parser itself: its state, and the steps over tokens that the other files are made of.

use std::str::FromStr;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::foreign;
use super::local_names::Locals;
use super::patterns::{Line, Memory};
use super::{Groups, Patterns};
use crate::ir::{Align, Module, Name, Pool, Span, Symbol, Type, TypeKind, printable};
use crate::syntax::Diagnostic;
use crate::syntax::lexer::{self, Kind, Lexer, Token, decimal};

/// How deep types and constants may nest. It keeps every recursion over them within a thread's stack.
pub const DEEPEST_NESTING: u32 = 256;

pub(in crate::syntax) type Outcome<T> = Result<T, Box<Diagnostic>>;

/// What the text of any item may depend on.
#[derive(Default)]
pub(in crate::syntax) struct Context {
    pub module: Module,
    pub groups: Groups,
    pub patterns: Patterns,
    /// Whether the functions have only some of their blocks, in any order.
    pub is_excerpt: bool,
    /// Named types that are not structs, and so are only another spelling.
    pub(super) aliases: FxHashMap<Name, Type>,
}

impl Context {
    /// Defines a named type, and says whether the name was free.
    pub fn define_type(&mut self, name: Name, body: Option<Type>) -> bool {
        match body {
            Some(ty) if !matches!(self.module.pool[ty], TypeKind::Struct { .. }) => {
                self.aliases.insert(name, ty).is_none()
            }
            _ => self.module.named_types.insert(name, body).is_none(),
        }
    }
}

/// A name that another item must define.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::syntax) enum Mention {
    /// With the type that its address is used as, if it is used as a value.
    Global(Name, Option<Type>),
    Comdat(Name),
    Type(Name),
    Node(u32),
}

pub(in crate::syntax) struct Parser<'a> {
    pub(super) context: &'a Context,
    pub(super) pool: &'a Pool,
    pub(super) added_groups: Option<&'a Groups>,
    pub(super) lexer: Lexer<'a>,
    pub(super) token: Token,
    /// Where the last token that was taken ends.
    pub(super) taken: usize,
    pub(super) depth: u32,
    pub(super) mentions: Option<SmallVec<[(Mention, Span); 8]>>,
    pub(super) locals: Locals,
    pub(super) memory: Memory,
    pub(super) line: Line,
    pub(super) scratch: String,
}

impl<'a> Parser<'a> {
    pub fn new(context: &'a Context, text: &'a [u8], start: usize) -> Self {
        let mut lexer = Lexer::new(text, start);
        Self {
            context,
            pool: &context.module.pool,
            added_groups: None,
            token: lexer.next(),
            lexer,
            taken: start,
            depth: 0,
            mentions: None,
            locals: Locals::default(),
            memory: Memory::Extended,
            line: Line::default(),
            scratch: String::new(),
        }
    }

    pub fn of_item(context: &'a Context, text: &'a [u8], item: Span) -> Self {
        Self::new(context, &text[..item.range().end], item.range().start)
    }

    pub fn with_groups(self, groups: &'a Groups) -> Self {
        Self { added_groups: Some(groups), memory: self.memory.min(Memory::Consulted), ..self }
    }

    /// Reads every token itself, since a pattern does not know where its names stand.
    pub fn noting_mentions(self) -> Self {
        Self { mentions: Some(SmallVec::new()), memory: Memory::Unused, ..self }
    }

    pub fn mentions(&self) -> &[(Mention, Span)] {
        self.mentions.as_deref().unwrap_or_default()
    }

    #[inline]
    pub(super) fn mention(&mut self, mention: Mention, span: Span) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push((mention, span));
        }
    }

    #[inline]
    pub(super) fn advance(&mut self) -> Token {
        self.taken = self.token.end();
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    /// The span from `start` through the last token taken.
    pub(super) fn since(&self, start: Token) -> Span {
        Span::new(start.start(), self.taken.max(start.start()))
    }

    #[inline]
    pub(super) fn slice(&self) -> &'a [u8] {
        self.lexer.slice(self.token)
    }

    /// The current token if it is a word, and otherwise nothing.
    #[inline]
    pub(super) fn word(&self) -> &'a [u8] {
        if self.token.kind == Kind::Word { self.slice() } else { b"" }
    }

    #[inline]
    pub(super) fn at(&self, mark: u8) -> bool {
        self.token.kind == Kind::Mark(mark)
    }

    #[inline]
    pub(super) fn take_if(&mut self, wanted: bool) -> bool {
        if wanted {
            self.advance();
        }
        wanted
    }

    #[inline]
    pub(super) fn eat(&mut self, mark: u8) -> bool {
        self.take_if(self.at(mark))
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.take_if(self.word() == word.as_bytes())
    }

    /// Takes a comma, unless the metadata that ends an item follows it.
    #[inline]
    pub(super) fn eat_inner_comma(&mut self) -> bool {
        let wanted = self.at(b',') && self.lexer.skip_trivia() != Some(b'!');
        self.take_if(wanted)
    }

    /// Takes the current word if it is one of `T`'s keywords.
    pub(super) fn eat_keyword<T: FromStr>(&mut self) -> Option<T> {
        let keyword = ascii(self.word()).parse().ok()?;
        self.advance();
        Some(keyword)
    }

    pub(super) fn keyword<T: FromStr>(&mut self, what: &str) -> Outcome<T> {
        self.eat_keyword().ok_or_else(|| self.expected(what))
    }

    #[inline]
    pub(super) fn expect(&mut self, mark: u8) -> Outcome<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(mark)))) }
    }

    #[inline]
    pub(super) fn expect_word(&mut self, word: &str) -> Outcome<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    #[inline]
    pub(super) fn take(&mut self, kind: Kind, what: &str) -> Outcome<&'a [u8]> {
        let text = self.slice();
        if self.take_if(self.token.kind == kind) { Ok(text) } else { Err(self.expected(what)) }
    }

    pub(super) fn finish(&mut self) -> Outcome<()> {
        self.take(Kind::End, "the end of this item").map(drop)
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Box<Diagnostic> {
        let text = self.slice();
        match self.token.kind {
            _ if let Some(foreign) = foreign::recognise(self.lexer.text, self.token.span) => foreign.into(),
            Kind::End => error(Span::new(self.taken, self.taken), format!("expected {what}, but the text ends here")),
            Kind::Unknown if text.ends_with(b"\"") => error(self.token.span, "this string is never closed"),
            _ => error(self.token.span, format!("expected {what}, found `{}`", printable(&text[..text.len().min(60)]))),
        }
    }

    /// Reads `item`s between brackets, with commas between them.
    #[inline]
    pub(super) fn list(
        &mut self,
        [open, close]: &[u8; 2],
        mut item: impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        self.expect(*open)?;
        if self.eat(*close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(*close);
            }
        }
    }

    pub(super) fn collect<T>(
        &mut self,
        brackets: &[u8; 2],
        mut item: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        self.list(brackets, |parser| item(parser).map(|item| items.push(item)))?;
        Ok(items)
    }

    pub(super) fn parenthesised<T>(&mut self, inside: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.expect(b'(')?;
        let result = inside(self)?;
        self.expect(b')').map(|()| result)
    }

    pub(super) fn descend(&mut self) -> Outcome<()> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(error(self.token.span, format!("this is nested more than {DEEPEST_NESTING} deep")));
        }
        Ok(())
    }

    pub(super) fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let depth = self.depth;
        self.descend()?;
        let result = inside(self);
        self.depth = depth;
        result
    }

    #[inline]
    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Outcome<T> {
        self.numbered(Kind::Int, "a number")
    }

    /// The number in a token such as `12`, `!12` or `#12`.
    #[inline]
    pub(super) fn numbered<T: TryFrom<u64>>(&mut self, kind: Kind, what: &str) -> Outcome<T> {
        let span = self.token.span;
        let digits = &self.take(kind, what)?[usize::from(kind != Kind::Int)..];
        decimal(digits)
            .and_then(|number| number.try_into().ok())
            .ok_or_else(|| error(span, "this number is out of range"))
    }

    #[inline]
    pub(super) fn align(&mut self) -> Outcome<Align> {
        let span = self.token.span;
        Align::new(self.number()?).ok_or_else(|| error(span, "an alignment must be a power of two"))
    }

    pub(super) fn string(&mut self) -> Outcome<Symbol> {
        self.take(Kind::String, "a string").map(|quoted| lexer::string(self.pool, quoted))
    }

    #[inline]
    pub(super) fn name(&mut self, kind: Kind, what: &str) -> Outcome<Name> {
        self.take(kind, what).map(|text| lexer::name(self.pool, &text[1..]))
    }

    pub(super) fn global_name(&mut self) -> Outcome<Name> {
        self.name(Kind::Global, "a global name")
    }

    /// Takes the current word as a string.
    pub(super) fn take_word(&mut self) -> Outcome<Symbol> {
        self.take(Kind::Word, "a keyword").map(|word| self.pool.intern(ascii(word)))
    }

    /// With typed pointers, an address inside a struct that the file never defines has no known pointee.
    pub(super) fn may_be_same(&self, found: Type, wanted: Type) -> bool {
        found == wanted
            || matches!(self.pool[found], TypeKind::Pointer { space, pointee: None } if self.pool.address_space(wanted) == Some(space))
    }

    pub(super) fn type_text(&self, ty: Type) -> String {
        self.context.module.type_text(ty)
    }
}

#[cold]
pub(super) fn error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(span, message))
}

/// A token other than a string, as text.
#[inline]
pub(super) fn ascii(token: &[u8]) -> &str {
    str::from_utf8(token).unwrap_or_default()
}
