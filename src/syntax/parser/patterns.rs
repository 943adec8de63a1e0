//! Nine instructions in ten are spelled like an earlier one, but for their locals and their metadata numbers.
//!
//! So what the parser makes of a line is kept as a pattern with holes, and a later line only fills those in. This knows
//! no grammar: it guesses where the holes and the end are, and keeps a pattern only if the parser agrees on both.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use memchr::memchr3;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::local_names::LocalUse;
use crate::ir::{InstData, Md, Pool, Span, Symbol, Type, Value};
use crate::syntax::lexer::is_name_byte;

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
pub(super) enum Entry<'a> {
    Known(&'a Pattern),
    Free(&'a OnceLock<Box<Pattern>>),
}

pub(super) struct Pattern {
    pub spelling: SmallVec<[u8; 64]>,
    pub data: InstData,
    /// In the order of the operands.
    pub fills: SmallVec<[HoleFill; 3]>,
}

/// How the hole with this index is filled.
#[derive(Clone, Copy)]
pub(super) struct HoleFill {
    pub fill: Fill,
    pub hole: u16,
}

/// What a hole stands for.
#[derive(Clone, Copy)]
pub(super) enum Fill {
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
    pub spelling: Vec<u8>,
    pub holes: Vec<Span>,
    pub start: usize,
    pub end: usize,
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
    pub(super) fn find(&self, spelling: &[u8]) -> Option<Entry<'_>> {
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
    pub(super) fn scan(&mut self, text: &[u8], start: usize) -> Option<&[u8]> {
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
    pub(super) fn pattern(&self, pool: &Pool, text: &[u8], data: &InstData) -> Option<Pattern> {
        let holes = || (0..).zip(&self.holes);
        let mut uses = self.uses.iter();
        let mut nodes = holes().filter(|(_, hole)| text[hole.start as usize] == b'!').map(|(index, _)| index);
        let mut fills = SmallVec::new();
        for (operand, value) in (0..).zip(&data.operands) {
            fills.push(match value {
                Value::Const(_) | Value::Md(Md::Inline(_)) => continue,
                Value::Md(Md::Node(_)) => HoleFill { fill: Fill::Node { operand }, hole: nodes.next()? },
                _ => {
                    let &LocalUse { ty, span, .. } = uses.next()?;
                    let (hole, _) = holes().find(|(_, hole)| **hole == span)?;
                    HoleFill { fill: Fill::Local { operand, ty }, hole }
                }
            });
        }
        if let Some(Md::Node(_)) = data.location {
            // LLVM writes it before all attachments.
            let is_location = |&hole: &u16| text[..self.holes[usize::from(hole)].range().start].ends_with(b"!dbg ");
            let hole = nodes.next().filter(|hole| text[self.start] == b'#' || is_location(hole))?;
            fills.push(HoleFill { fill: Fill::Location, hole });
        }
        for attachment in &pool[data.attachments] {
            let hole = nodes.next().filter(|_| matches!(attachment.node, Md::Node(_)))?;
            fills.push(HoleFill { fill: Fill::Attachment(attachment.kind), hole });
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
