//! Nine instructions in ten are spelled like an earlier one, but for their locals and their metadata numbers.
//!
//! So what the parser makes of a line is kept as a pattern with holes, and a later line only fills those in. This knows
//! no grammar: it guesses where the holes and the end are, and keeps a pattern only if the parser agrees on both.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use memchr::memchr3;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::instruction::Opcode;
use super::locals::LocalUse;
use super::{Kind, Outcome, Parser, decimal};
use crate::ir::{Attachment, InstData, Md, Pool, Span, Symbol, Type, Value};
use crate::syntax::lexer::{self, is_name_byte};

/// A longer line seldom comes twice, and may hold a whole function.
const LONGEST_LINE: usize = 1024;

/// So many digits always fit a node's number.
const LONGEST_NUMBER: usize = 9;

/// How many places of the table a pattern may have.
const PROBES: usize = 4;

/// The patterns of one module, which threads share. Once its places are taken, a pattern is not kept.
#[derive(Default)]
pub(in crate::syntax) struct Patterns(Box<[OnceLock<Box<Pattern>>]>);

#[derive(Clone, Copy)]
enum Entry<'a> {
    Known(&'a Pattern),
    Free(&'a OnceLock<Box<Pattern>>),
}

struct Pattern {
    spelling: SmallVec<[u8; 64]>,
    data: InstData,
    /// In the order of the operands, each with the index of its hole.
    fills: SmallVec<[(Fill, u16); 3]>,
}

/// What a hole stands for.
#[derive(Clone, Copy)]
enum Fill {
    Local { operand: u16, ty: Type },
    Node { operand: u16 },
    Attachment(Symbol),
    Location,
}

/// What a parser does with its module's patterns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Memory {
    Unused,
    /// For text that may mean something else than it would in the file.
    Consulted,
    Extended,
}

/// The line in hand.
#[derive(Default)]
pub(super) struct Line {
    /// Its text, with a line break for each name in a hole.
    spelling: Vec<u8>,
    holes: Vec<Span>,
    start: usize,
    end: usize,
    /// The locals that the parser has met in it, in the order of the operands.
    pub uses: Vec<LocalUse>,
}

impl Patterns {
    /// Room for those of a module with this many bytes.
    pub fn for_text(len: usize) -> Self {
        let places = (len / 128).clamp(64, 1 << 16).next_power_of_two();
        Self((0..places + PROBES).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    fn find(&self, spelling: &[u8]) -> Option<Entry<'_>> {
        let first = FxBuildHasher.hash_one(spelling) as usize & self.0.len().checked_sub(PROBES + 1)?;
        self.0[first..first + PROBES].iter().find_map(|place| match place.get() {
            Some(pattern) => (*pattern.spelling == *spelling).then_some(Entry::Known(pattern)),
            None => Some(Entry::Free(place)),
        })
    }
}

impl Line {
    /// Reads from `start` to the line's end.
    #[inline]
    fn scan(&mut self, text: &[u8], start: usize) -> Option<&[u8]> {
        let text = &text[..text.len().min(start + LONGEST_LINE)];
        let run = |at: usize, wanted: fn(u8) -> bool| text[at..].iter().take_while(|&&byte| wanted(byte)).count();
        self.spelling.clear();
        self.holes.clear();
        let (mut copied, mut position) = (start, start);
        let end = loop {
            let at = position + memchr3(b'%', b'!', b'\n', &text[position..])?;
            position = at + 1;
            let len = match text[at] {
                b'\n' => break at - usize::from(text[..at].ends_with(b"\r")),
                b'%' if is_type_name(&text[position..]) => 0,
                b'%' => run(position, is_name_byte),
                _ => Some(run(position, |byte| byte.is_ascii_digit())).filter(|&len| len <= LONGEST_NUMBER)?,
            };
            if len > 0 {
                self.spelling.extend_from_slice(&text[copied..position]);
                self.spelling.push(b'\n');
                self.holes.push(Span::new(at, position + len));
                position += len;
                copied = position;
            }
        };
        self.spelling.extend_from_slice(text.get(copied..end)?);
        (self.start, self.end) = (start, end);
        Some(&self.spelling)
    }

    /// The pattern of `data`, if each hole stands for one of its locals or nodes, and each of those has a hole.
    fn pattern(&self, pool: &Pool, text: &[u8], data: &InstData) -> Option<Pattern> {
        let holes = || (0..).zip(&self.holes);
        let mut uses = self.uses.iter();
        let mut nodes = holes().filter(|(_, hole)| text[hole.start as usize] == b'!').map(|(index, _)| index);
        let mut fills = SmallVec::new();
        for (operand, value) in (0..).zip(&data.operands) {
            fills.push(match value {
                Value::Const(_) | Value::Md(Md::Inline(_)) => continue,
                Value::Md(Md::Node(_)) => (Fill::Node { operand }, nodes.next()?),
                _ => {
                    let &LocalUse { ty, span, .. } = uses.next()?;
                    (Fill::Local { operand, ty }, holes().find(|(_, hole)| **hole == span)?.0)
                }
            });
        }
        if let Some(Md::Node(_)) = data.location {
            // LLVM writes it before all attachments.
            let is_location = |&hole: &u16| text[..self.holes[usize::from(hole)].range().start].ends_with(b"!dbg ");
            fills.push((Fill::Location, nodes.next().filter(|hole| text[self.start] == b'#' || is_location(hole))?));
        }
        for attachment in &pool[data.attachments] {
            let hole = nodes.next().filter(|_| matches!(attachment.node, Md::Node(_)))?;
            fills.push((Fill::Attachment(attachment.kind), hole));
        }
        (fills.len() == self.holes.len()).then(|| Pattern {
            spelling: self.spelling[..].into(),
            data: data.clone(),
            fills,
        })
    }
}

/// Whether a name is one that clang gives to types.
#[inline]
fn is_type_name(name: &[u8]) -> bool {
    name.starts_with(b"struct.") || name.starts_with(b"class.") || name.starts_with(b"union.")
}

impl Parser<'_> {
    #[inline]
    pub(super) fn instruction_or_record(&mut self) -> Outcome<InstData> {
        let (text, patterns) = (self.lexer.text, &self.context.patterns);
        let spelling = (self.memory != Memory::Unused).then(|| self.line.scan(text, self.token.start())).flatten();
        let entry = spelling.and_then(|spelling| patterns.find(spelling));
        if let Some(Entry::Known(pattern)) = entry
            && self.skip_line()
        {
            return Ok(self.fill_in(pattern));
        }
        self.line.uses.clear();
        let data = if self.token.kind == Kind::Record { self.debug_record()? } else { self.instruction()? };
        if let Some(Entry::Free(place)) = entry.filter(|_| self.memory == Memory::Extended)
            && self.taken == self.line.end
            && self.is_past_instruction()
            && let Some(pattern) = self.line.pattern(self.pool, text, &data)
        {
            _ = place.set(pattern.into());
        }
        Ok(data)
    }

    /// Moves past the line, unless what follows it might still belong to its instruction.
    #[inline]
    fn skip_line(&mut self) -> bool {
        let before = (self.token, self.lexer.position, self.taken);
        (self.lexer.position, self.taken) = (self.line.end, self.line.end);
        self.token = self.lexer.next();
        let is_past = self.is_past_instruction();
        if !is_past {
            (self.token, self.lexer.position, self.taken) = before;
        }
        is_past
    }

    #[inline]
    fn is_past_instruction(&self) -> bool {
        match self.token.kind {
            Kind::Local | Kind::Label | Kind::Record | Kind::Mark(b'}') => true,
            _ => Opcode::of(self.word()).is_some(),
        }
    }

    #[inline]
    fn fill_in(&mut self, pattern: &Pattern) -> InstData {
        let mut data = pattern.data.clone();
        let mut attachments = SmallVec::<[Attachment; 4]>::new();
        for &(fill, hole) in &pattern.fills {
            let span = self.line.holes[usize::from(hole)];
            let written = &self.lexer.text[span.range()][1..];
            let node = || Md::Node(decimal(written).unwrap_or_default() as u32);
            match fill {
                Fill::Local { operand, ty } => {
                    let local = LocalUse { name: lexer::name(self.pool, written), ty, span };
                    data.operands[usize::from(operand)] = self.locals.resolve(local);
                }
                Fill::Node { operand } => data.operands[usize::from(operand)] = node().into(),
                Fill::Location => data.location = Some(node()),
                Fill::Attachment(kind) => attachments.push(Attachment { kind, node: node() }),
            }
        }
        if !attachments.is_empty() {
            data.attachments = self.pool.intern(attachments.as_slice());
        }
        data
    }
}
