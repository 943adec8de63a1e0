//! Where a window lies, in a user's terms.

use std::fmt;

use serde::Serialize;

use super::body::Window;
use crate::analysis::Sources;
use crate::ir::Name;
use crate::syntax::Document;

/// The function, the first block and the lines of a window.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
pub struct Whereabouts {
    /// The function's name, without `@`.
    pub function: String,
    /// The name or number of the block that it starts in, if the file gives one.
    pub block: Option<String>,
    /// Its first and its last line, if it stands in the file.
    pub lines: Option<[usize; 2]>,
    /// Where it starts in the source of its function, as in `ring.c:60`, if there is debug info.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

impl Whereabouts {
    /// Those of `window`.
    pub fn of(document: &Document, window: Window, sources: &mut Sources) -> Self {
        let function = window.function();
        let block = function[function.block_of(window.first())].name;
        let spans = function[window.first()].origin.span().zip(function[window.last()].origin.span());
        Self {
            function: document.pool.spelling(function.header.name).into(),
            block: (block != Name::None).then(|| document.pool.spelling(block).into()),
            lines: spans.map(|(first, last)| [first.start, last.end.saturating_sub(1)].map(|at| document.line_of(at))),
            source: sources.own_place(function, window.insts().iter().copied()).map(|it| it.to_string()),
        }
    }

    /// The lines as a place that `why` takes: `12-17`.
    pub fn line_range(&self) -> Option<String> {
        self.lines.map(|[first, last]| if first == last { first.to_string() } else { format!("{first}-{last}") })
    }

    /// The same in words: "lines 12-17", or "ring.c:60 (IR lines 12-17)".
    pub fn lines_in_words(&self) -> Option<String> {
        let lines =
            self.line_range().map(|range| format!("line{} {range}", if range.contains('-') { "s" } else { "" }));
        match (&self.source, lines) {
            (Some(source), Some(lines)) => Some(format!("{source} (IR {lines})")),
            (source, lines) => lines.or(source.clone()),
        }
    }

    /// The one that a user knows best: "ring.c:60", or else "lines 12-17".
    pub fn best_place(&self) -> String {
        self.source.clone().or_else(|| self.lines_in_words()).unwrap_or_default()
    }
}

impl fmt::Display for Whereabouts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "@{}", self.function)?;
        self.block.iter().try_for_each(|block| write!(out, ":{block}"))?;
        self.lines_in_words().iter().try_for_each(|lines| write!(out, ", {lines}"))
    }
}
