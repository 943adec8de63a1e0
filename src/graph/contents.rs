//! What a box says of its block.

use super::model::Line;
use super::text::{shorten, truncate};
use super::{Boxes, Charset, Options};
use crate::analysis::Sources;
use crate::ir::{Block, Function, Inst, Op, Value};
use crate::syntax::{Document, Printer, demangle};

const WIDEST_TITLE: usize = 25;
const WIDEST_CAPTION: usize = 22;
const WIDEST_LINE: usize = 57;
const MOST_LINES: usize = 40;
/// How many phis a box shows without its other instructions, and how many edges of each.
const MOST_PHIS: usize = 4;
const MOST_EDGES: usize = 4;

pub struct Contents<'a> {
    document: &'a Document,
    function: &'a Function,
    printer: &'a Printer<'a>,
    options: &'a Options,
    sources: Sources<'a>,
}

impl<'a> Contents<'a> {
    pub fn new(document: &'a Document, function: &'a Function, printer: &'a Printer<'a>, options: &'a Options) -> Self {
        Self { document, function, printer, options, sources: Sources::new(document) }
    }

    /// The inliner names blocks after symbols, which are demangled.
    pub fn title(&self, block: Block) -> String {
        let label = self.printer.label(block);
        let name = Some(demangle(label.trim_matches('"'))).filter(|name| name != label.trim_matches('"'));
        shorten(name.as_ref().unwrap_or(&label), WIDEST_TITLE, self.options.charset)
    }

    /// The rows below the title.
    pub fn lines(&mut self, block: Block) -> Vec<Line> {
        match self.options.boxes {
            Boxes::Compact => Vec::new(),
            Boxes::Captioned => Vec::from_iter(self.caption(block)),
            Boxes::Phis => {
                self.phis(block).into_iter().chain(self.caption(block)).chain(self.exit_code(block)).collect()
            }
            Boxes::Detailed => self.instructions(block),
        }
    }

    /// What the block calls, or else its source line, if its name is one such as `132` or `invoke.cont3`.
    pub fn caption(&mut self, block: Block) -> Option<Line> {
        let (function, pool) = (self.function, &self.document.pool);
        let name = pool.stem(function[block].name);
        if !name.is_empty() && name != "codeRepl" && !name.contains(|it: char| it == '.' || it.is_ascii_digit()) {
            return None;
        }
        let calls = function.insts(block).map(|inst| &function[inst]).filter(|data| data.intrinsic(pool).is_none());
        let mut callees = calls.filter_map(|data| data.callee_name(pool));
        let text = match callees.next() {
            Some(first) => {
                let callee = shorten(&demangle(&pool.spelling(first)), WIDEST_CAPTION, self.options.charset);
                let others = Some(callees.count()).filter(|&count| count > 0).map(|count| format!(" +{count}"));
                format!("{callee}(){}", others.unwrap_or_default())
            }
            None => {
                let code = function.insts(block).filter(|&inst| !function[inst].op.is_phi());
                format!("line {}", self.sources.place_in_own_file(function, code)?.line)
            }
        };
        Some(Line { inst: None, text })
    }

    /// Each phi, above a row for each of its edges. That is narrower than its text.
    fn phis(&self, block: Block) -> Vec<Line> {
        let arrow = if self.options.charset == Charset::Ascii { "<-" } else { "←" };
        let short = |value: Value| shorten(&self.printer.value(value), WIDEST_CAPTION * 2 / 3, self.options.charset);
        let more = |count: usize, most, margin| (count > most).then(|| format!("{margin}({} more)", count - most));
        let mut lines = Vec::new();
        for phi in self.function.phis(block).take(MOST_PHIS) {
            let edges = self.function[phi].incoming();
            let edge = |(value, from): (Value, Block)| format!("  {} {arrow} {}", short(value), short(from.into()));
            let rows = edges.clone().take(MOST_EDGES).map(edge).chain(more(edges.count(), MOST_EDGES, "  "));
            let head = format!("{} = phi", short(phi.into()));
            lines.extend(std::iter::once(head).chain(rows).map(|text| Line { inst: Some(phi), text }));
        }
        lines.extend(more(self.function.phis(block).count(), MOST_PHIS, "").map(|text| Line { inst: None, text }));
        lines
    }

    fn exit_code(&self, block: Block) -> Option<Line> {
        let ret = self.function.terminator(block).filter(|&inst| self.function[inst].op == Op::Ret)?;
        self.function[ret].operands.first()?.constant().map(|_| self.instruction(ret))
    }

    /// A row for each instruction. A long block loses its middle.
    fn instructions(&self, block: Block) -> Vec<Line> {
        let (insts, line) = (Vec::from_iter(self.function.insts(block)), |&inst: &Inst| self.instruction(inst));
        if insts.len() <= MOST_LINES {
            return insts.iter().map(line).collect();
        }
        let (head, tail) = (&insts[..MOST_LINES / 2], &insts[insts.len() - (MOST_LINES / 2 - 1)..]);
        let gap = Line { inst: None, text: format!("({} more)", insts.len() - head.len() - tail.len()) };
        head.iter().map(line).chain([gap]).chain(tail.iter().map(line)).collect()
    }

    fn instruction(&self, inst: Inst) -> Line {
        let mut whole = self.printer.inst(inst).lines().map(str::trim).collect::<Vec<_>>().join(" ");
        if let Some(symbol) = self.function[inst].callee_name(&self.document.pool).map(|it| self.document.pool.stem(it))
            && let name = demangle(symbol)
            && name != symbol
        {
            whole = whole.replacen(symbol, &shorten(&name, WIDEST_LINE * 2 / 3, self.options.charset), 1);
        }
        Line { inst: Some(inst), text: truncate(&whole, WIDEST_LINE, self.options.charset) }
    }
}
