//! A function as one dump shows it.

use std::sync::{Arc, OnceLock};

use memchr::{memchr, memmem};

use super::text::{Erased, code_lines, digits, essence, is_instruction, is_same_code, lines, without_slot_index};
use super::types::Types;
use crate::ir::{Pool, printable};
use crate::syntax::{Detail, Document};

/// The text of a function, or of one of its loops. The dumps that show the same code share one.
#[derive(Debug)]
pub struct Version {
    /// What it shows.
    pub extent: Extent,
    /// What the comment above the function lists. The dump has only the number of their group.
    attributes: Box<[u8]>,
    text: Box<[u8]>,
    size: OnceLock<usize>,
}

/// How much of a function a dump shows, and in which form.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Extent {
    /// All of its IR.
    Function,
    /// One loop, between its preheader and its exit blocks.
    Loop {
        /// The label of its header.
        header: String,
        /// Those of the blocks whose predecessors all show.
        complete: Vec<String>,
    },
    /// All of its machine IR.
    Machine,
}

impl Version {
    pub(super) fn new(extent: Extent, attributes: &[u8], text: impl Into<Box<[u8]>>) -> Self {
        Self { extent, attributes: attributes.into(), text: text.into(), size: OnceLock::new() }
    }

    /// The text, from the first line of the function to the last.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// How many instructions it shows, debug info aside.
    pub fn size(&self) -> usize {
        *self.size.get_or_init(|| code_lines(&self.text).filter(|line| is_instruction(line)).count())
    }

    /// Whether it shows only a loop.
    pub fn is_loop(&self) -> bool {
        matches!(self.extent, Extent::Loop { .. })
    }

    pub(super) fn has_code(&self, attributes: &[u8], text: &[u8]) -> bool {
        *self.attributes == *attributes && is_same_code(&self.text, text)
    }

    /// Its IR as a module of its own, which names globals and metadata that it does not define.
    pub(super) fn open(&self, types: &Types, pool: Arc<Pool>) -> Document {
        let mut module = types.needed_by(&self.text);
        let first_line = &self.text[..memchr(b'\n', &self.text).unwrap_or(0)];
        match memmem::rfind(first_line, b" #").filter(|_| !self.attributes.is_empty()) {
            Some(group) => {
                let end = group + 2 + digits(&self.text[group + 2..]);
                module.extend([&self.text[..=group], &self.attributes, &self.text[end..]].concat());
            }
            None => module.extend(&self.text),
        }
        if self.is_loop() { Document::open_excerpt(pool, module) } else { Document::open_in(pool, module) }
    }

    /// Its lines, safe to show.
    pub(super) fn lines(&self, detail: Detail) -> Vec<String> {
        let shown = |line: &[u8]| printable(line).into_owned();
        match detail {
            Detail::Plain => code_lines(&self.text).map(|line| shown(&essence(line, Erased::Nothing))).collect(),
            _ => lines(&self.text).map(without_slot_index).filter(|line| !line.is_empty()).map(shown).collect(),
        }
    }
}
