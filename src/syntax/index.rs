//! The one pass over a file at opening. It finds where each top-level item lies, and reads none of them.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};
use memchr::{memchr, memchr_iter, memchr2, memchr2_iter, memchr3, memmem};
use rayon::prelude::*;

use super::lexer::{self, Kind, Lexer, Token, decimal, trivia_length};
use crate::ir::{Name, Pool, Span};

/// Fewer bytes are not worth handing to another thread.
const SMALLEST_PART: usize = 128 << 10;

/// A function, variable or alias of a document. Ids rise in file order, and what is added comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Global(u32);
entity_impl!(Global, "global");

/// What a [`Global`] is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GlobalKind {
    /// A function with a body.
    Definition,
    /// A function without one.
    Declaration,
    /// A variable, an alias or an ifunc.
    Variable,
}

pub(super) struct GlobalItem {
    pub name: Name,
    pub kind: GlobalKind,
    pub span: Span,
}

/// The items that are neither globals nor numbered metadata.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum ItemKind {
    Type,
    Comdat,
    Group,
    NamedNode,
    /// `target`, `source_filename` or `module asm`.
    Setting,
    UseListOrder,
    Summary,
    Junk,
}

#[derive(Default)]
pub(super) struct Index {
    pub globals: PrimaryMap<Global, GlobalItem>,
    /// Sorted by number.
    pub nodes: Vec<NodeItem>,
    pub others: Vec<(ItemKind, Span)>,
}

/// The definition of a numbered metadata node.
pub(super) struct NodeItem {
    pub number: u32,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Global(GlobalKind),
    Node,
    Other(ItemKind),
}

impl Index {
    pub fn of(text: &[u8], pool: &Pool) -> Self {
        let parts = parts(text);
        let guesses: Vec<_> = parts.par_iter().map(|part| Self::of_part(text, pool, part.clone())).collect();
        let (mut index, mut position) = (Self::default(), 0);
        index.nodes.reserve(guesses.iter().map(|guess| guess.0.nodes.len()).sum());
        for (part, guess) in parts.into_iter().zip(guesses) {
            let (found, end) =
                if part.start == position { guess } else { Self::of_part(text, pool, position..part.end) };
            found.globals.into_iter().for_each(|(_, item)| _ = index.globals.push(item));
            index.nodes.extend(found.nodes);
            index.others.extend(found.others);
            position = end;
        }
        index.nodes.sort_by_key(|node| node.number);
        index
    }

    /// The items that start in `part`, and where the next one starts.
    fn of_part(text: &[u8], pool: &Pool, part: Range<usize>) -> (Self, usize) {
        let mut index = Self::default();
        let mut scanner = Scanner { lexer: Lexer::new(text, part.start), next_define: 0 };
        while scanner.lexer.skip_trivia().is_some() && scanner.lexer.position < part.end {
            scanner.take_plain_nodes(&mut index.nodes, part.end);
            let first = scanner.lexer.next();
            let start = item_start(first, &scanner.lexer);
            let spelled = |token: Token| &text[token.start() + 1..token.end()];
            let name = match start {
                Some(Start::Global(GlobalKind::Definition | GlobalKind::Declaration)) => scanner.function_name(),
                _ => Some(first),
            };
            match start {
                Some(Start::Global(GlobalKind::Definition)) if name.is_some() => scanner.skip_body(),
                Some(Start::Node | Start::Global(GlobalKind::Variable)) if scanner.skip_lone_line(first) => {}
                _ => scanner.skip_to_item(|_| true),
            }
            let span = Span::new(first.start(), scanner.lexer.position);
            match (start, name) {
                (Some(Start::Global(kind)), Some(name)) => {
                    index.globals.push(GlobalItem { name: lexer::name(pool, spelled(name)), kind, span });
                }
                (Some(Start::Node), _) if let Some(Ok(number)) = decimal(spelled(first)).map(u32::try_from) => {
                    index.nodes.push(NodeItem { number, span });
                }
                (Some(Start::Other(kind)), _) => index.others.push((kind, span)),
                _ => index.others.push((ItemKind::Junk, span)),
            }
        }
        (index, scanner.lexer.position)
    }

    #[inline]
    pub fn node(&self, number: u32) -> Option<Span> {
        // LLVM numbers nodes without gaps.
        let guess = self.nodes.get(number as usize).filter(|node| node.number == number);
        let search =
            || self.nodes.binary_search_by_key(&number, |node| node.number).ok().map(|found| &self.nodes[found]);
        guess.or_else(search).map(|node| node.span)
    }

    pub fn items(&self, kind: ItemKind) -> impl DoubleEndedIterator<Item = Span> + '_ {
        self.others.iter().filter(move |item| item.0 == kind).map(|item| item.1)
    }
}

/// Cuts `text` where items seem to start, for threads to share. The part before a cut shows whether one does.
fn parts(text: &[u8]) -> Vec<Range<usize>> {
    let len = (text.len() / 16).max(SMALLEST_PART);
    let cut = |from: usize| {
        let text = &text[..text.len().min(from + len)];
        let mut lines = memchr_iter(b'\n', &text[from..]).map(|at| from + at + 1);
        lines.find(|&line| text[line..].starts_with(b"define ") || text[line..].starts_with(b"!"))
    };
    let cuts: Vec<_> =
        [0].into_iter().chain((len..text.len()).step_by(len).filter_map(cut)).chain([text.len()]).collect();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The item that `token` starts. None of these forms occurs inside an item, other than in a function's body.
#[inline]
fn item_start(token: Token, after: &Lexer) -> Option<Start> {
    let assigned = match token.kind {
        Kind::MdNumber => Start::Node,
        Kind::Global => Start::Global(GlobalKind::Variable),
        Kind::Local => Start::Other(ItemKind::Type),
        Kind::Comdat => Start::Other(ItemKind::Comdat),
        Kind::MdName => Start::Other(ItemKind::NamedNode),
        Kind::Summary => Start::Other(ItemKind::Summary),
        Kind::Word => {
            return Some(match after.slice(token) {
                b"define" => Start::Global(GlobalKind::Definition),
                b"declare" => Start::Global(GlobalKind::Declaration),
                b"attributes" => Start::Other(ItemKind::Group),
                b"source_filename" | b"module" => Start::Other(ItemKind::Setting),
                b"target" if after.peek().kind == Kind::Word => Start::Other(ItemKind::Setting),
                b"uselistorder" | b"uselistorder_bb" => Start::Other(ItemKind::UseListOrder),
                _ => return None,
            });
        }
        _ => return None,
    };
    (after.clone().skip_trivia() == Some(b'=')).then_some(assigned)
}

struct Scanner<'a> {
    lexer: Lexer<'a>,
    /// The next line that starts with `define`. No function reaches past it, however broken.
    next_define: usize,
}

impl Scanner<'_> {
    /// Moves to the end of the last token before an item that is `wanted`.
    fn skip_to_item(&mut self, wanted: impl Fn(Start) -> bool) {
        let mut ahead = self.lexer.clone();
        loop {
            let token = ahead.next();
            if token.kind == Kind::End || item_start(token, &ahead).is_some_and(&wanted) {
                return;
            }
            // A quote that is never closed must not swallow the next function.
            if token.end() > self.next_define() {
                self.lexer.position = self.next_define;
                return;
            }
            self.lexer.position = ahead.position;
        }
    }

    fn next_define(&mut self) -> usize {
        let (text, position) = (self.lexer.text, self.lexer.position);
        if self.next_define < position {
            self.next_define = memmem::find(&text[position..], b"\ndefine ").map_or(text.len(), |at| position + at);
        }
        self.next_define
    }

    /// Takes metadata nodes as LLVM prints them, one to a line, but for the last. They are most lines of a module
    /// with debug info, so they are not lexed.
    fn take_plain_nodes(&mut self, nodes: &mut Vec<NodeItem>, limit: usize) {
        let text = self.lexer.text;
        let opening = |start: usize| {
            let rest = text[start..].strip_prefix(b"!")?;
            let (digits, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
            let number = u32::try_from(decimal(digits)?).ok().filter(|_| !digits.is_empty())?;
            Some((number, text.len() - rest.strip_prefix(b" = ")?.len()))
        };
        let mut current = opening(self.lexer.position);
        while let Some((number, content)) = current {
            let end = memchr2(b'\n', b'=', &text[content..]).map(|length| content + length);
            let Some(end) = end.filter(|&end| text[end] == b'\n') else { return };
            current = opening(end + 1).filter(|_| end + 1 < limit);
            if current.is_some() {
                nodes.push(NodeItem { number, span: Span::new(self.lexer.position, end) });
                self.lexer.position = end + 1;
            }
        }
    }

    /// The common case: the item has the rest of its line to itself, and another of its kind follows.
    #[inline]
    fn skip_lone_line(&mut self, first: Token) -> bool {
        let text = self.lexer.text;
        self.lexer.next();
        let position = self.lexer.position;
        let end = memchr2(b'\n', b'=', &text[position..]).map(|length| position + length);
        let Some(end) = end.filter(|&end| text[end] == b'\n') else { return false };
        let mut ahead = Lexer::new(text, end + 1);
        let next = ahead.next();
        let alone = next.kind == first.kind && item_start(next, &ahead).is_some();
        if alone {
            self.lexer.position = end;
        }
        alone
    }

    fn function_name(&mut self) -> Option<Token> {
        let mut ahead = self.lexer.clone();
        loop {
            let token = ahead.next();
            if token.kind == Kind::End || item_start(token, &ahead).is_some() {
                return None;
            }
            if token.kind == Kind::Global {
                self.lexer = ahead;
                return Some(token);
            }
        }
    }

    fn skip_body(&mut self) {
        let start = self.lexer.position;
        let text = &self.lexer.text[..self.next_define()];
        let last_line = || memmem::find(&text[start..], b"\n}").map(|at| start + at + 2);
        match closing_brace(text, start).or_else(last_line) {
            Some(end) => self.lexer.position = end,
            None => self.skip_to_item(|start| !matches!(start, Start::Other(ItemKind::Type | ItemKind::UseListOrder))),
        }
    }
}

/// Where the body ends that opens after `position`. Braces before it, around a struct type, are passed over.
fn closing_brace(text: &[u8], mut position: usize) -> Option<usize> {
    let mut depth = 0_isize;
    'stretches: loop {
        let stop = position + memchr3(b'"', b';', b'}', &text[position..])?;
        for at in memchr2_iter(b'{', b'/', &text[position..stop]).map(|at| position + at) {
            if let Some(comment) = trivia_length(&text[at..]) {
                position = at + comment;
                continue 'stretches;
            }
            depth += isize::from(text[at] == b'{');
        }
        position = stop + 1;
        match text[stop] {
            b'"' => position += memchr(b'"', &text[position..])? + 1,
            b';' => position = stop + trivia_length(&text[stop..])?,
            _ => {
                depth -= 1;
                if depth <= 0 && ends_item(text, position) {
                    return Some(position);
                }
            }
        }
    }
}

/// Whether the `}` before `position` is the last token of a function.
fn ends_item(text: &[u8], position: usize) -> bool {
    let mut ahead = Lexer::new(text, position);
    let next = ahead.next();
    let junk_follows =
        text[..position].ends_with(b"\n}") && !matches!(next.kind, Kind::Mark(b',' | b')' | b'{') | Kind::Local);
    next.kind == Kind::End || item_start(next, &ahead).is_some() || junk_follows
}
