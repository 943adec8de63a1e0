//! Carrying the user's comments into a function that is printed anew. They stay with the line that they stood by.

use std::cell::Cell;
use std::ops::Range;

use memchr::{memchr, memrchr};

use super::out::Out;
use crate::ir::Origin;
use crate::syntax::lexer::{Lexer, trivia_length};

pub(super) struct Comments<'a> {
    text: &'a [u8],
    /// Where what was asked about last ends.
    last_end: Cell<usize>,
}

impl<'a> Comments<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        Self { text, last_end: Cell::new(0) }
    }

    fn range(&self, origin: Origin) -> Option<Range<usize>> {
        let Origin::Source(span) = origin else { return None };
        Some(span.range()).filter(|range| range.end <= self.text.len())
    }

    /// Writes the comment lines above what stands at `origin`, and the comments inside it.
    #[inline]
    pub fn write_above(&self, out: &mut Out, origin: Origin) {
        let Some(range) = self.range(origin) else { return };
        let mut lines = Vec::new();
        let mut before = self.text[..range.start].trim_ascii_end();
        // Most often, the line above is the one that was written last, and then there is no need to look at it.
        let follows_last = self.last_end.replace(range.end) == before.len();
        let starts_line = !follows_last && self.text[before.len()..range.start].contains(&b'\n');
        while starts_line && let Some(newline) = memrchr(b'\n', before) {
            let line = &before[newline + 1..];
            if trivia_length(line.trim_ascii_start()) != Some(line.trim_ascii_start().len()) {
                break;
            }
            lines.push(line);
            before = before[..newline].trim_ascii_end();
        }
        lines.reverse();
        if memchr(b';', &self.text[range.clone()]).is_some() {
            let mut lexer = Lexer::new(&self.text[..range.end], range.start);
            while lexer.position < range.end {
                let end = lexer.position;
                lines.push(self.text[end..lexer.next().start()].trim_ascii());
            }
        }
        for line in lines.into_iter().filter(|line| !line.is_empty()) {
            out.bytes.extend_from_slice(line);
            out.newline();
        }
    }

    /// Writes the comment that follows `origin` on its line, and says whether there was one. LLVM's own are outdated.
    #[inline]
    pub fn write_after(&self, out: &mut Out, origin: Origin) -> bool {
        let comment =
            self.range(origin).and_then(|range| comment_after(self.text, range.end)).map(|range| &self.text[range]);
        let generated = |comment: &[u8]| {
            [&b"; preds = "[..], b"; No predecessors!"]
                .iter()
                .any(|start| comment.trim_ascii_start().starts_with(start))
        };
        comment.filter(|comment| !generated(comment)).map(|comment| out.bytes.extend_from_slice(comment)).is_some()
    }
}

/// The comment that follows `position` on its line, with the spaces before it.
pub(in crate::syntax) fn comment_after(text: &[u8], position: usize) -> Option<Range<usize>> {
    let start = position + text[position..].iter().position(|&byte| byte != b' ' && byte != b'\t')?;
    Some(position..start + trivia_length(&text[start..])?)
}
