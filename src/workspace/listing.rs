//! A function as rows of text, each of which knows what it shows.

use std::ops::Range;
use std::sync::OnceLock;

use cranelift_entity::SecondaryMap;

use super::names::readable_line;
use crate::analysis::{Problem, Site};
use crate::ir::{Block, Function, Inst, printable};
use crate::syntax::{Detail, Diagnostic, Document, Numbering, Printer};

/// How many bytes of a line are shown.
const LONGEST: usize = 4_000;

/// The rows of one function.
#[derive(Debug, Default)]
pub struct Listing {
    text: String,
    rows: Vec<ListingRow>,
    block_rows: SecondaryMap<Block, Option<u32>>,
    inst_rows: SecondaryMap<Inst, Option<u32>>,
    /// For each row, its text with demangled names, once it has been shown. Empty if symbols show as they are.
    demangled: Vec<OnceLock<Box<str>>>,
}

/// One line of a [`Listing`].
#[derive(Clone, Copy, Debug)]
pub struct ListingRow {
    /// What it shows.
    pub kind: RowKind,
    /// The block that it is in.
    pub block: Option<Block>,
    /// The nearest byte of the text that the function was read from.
    pub offset: u32,
    start: usize,
}

/// What a [`ListingRow`] shows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RowKind {
    /// The `define` line, the closing brace, or a line that did not parse.
    Text,
    /// A block's label.
    Label,
    /// An instruction, or one of its later lines.
    Inst(Inst),
    /// A line that a phase has taken away.
    Removed,
    /// What the row below was before a phase.
    OldText,
    /// An error in the row above.
    Error,
}

impl RowKind {
    /// Whether it is a part of the function as that is now.
    pub fn is_present(self) -> bool {
        matches!(self, Self::Text | Self::Label | Self::Inst(_))
    }
}

impl ListingRow {
    /// The instruction that it shows.
    pub fn inst(&self) -> Option<Inst> {
        if let RowKind::Inst(inst) = self.kind { Some(inst) } else { None }
    }
}

impl Listing {
    /// A function that parses, with each of the errors, which are sorted, below its instruction.
    pub fn of_function(document: &Document, function: &Function, detail: Detail, errors: &[Diagnostic]) -> Self {
        let printer = Printer::new(document, function, Numbering::AsInFile).with_detail(detail);
        let mut listing = Self::default();
        let mut errors = errors.iter().peekable();
        let mut add = |listing: &mut Self, kind, block, origin: crate::ir::Origin, text: &str| {
            let offset =
                origin.span().map(|span| span.start).or(listing.rows.last().map(|row| row.offset)).unwrap_or(0);
            while let Some(error) = errors.next_if(|error| error.span.start < offset && !listing.rows.is_empty()) {
                listing.push_error(error, 2);
            }
            let mut indent = if matches!(kind, RowKind::Inst(_)) { "  " } else { "" };
            text.lines().for_each(|line| listing.push(kind, block, offset, &[std::mem::take(&mut indent), line]));
        };
        add(&mut listing, RowKind::Text, None, function.header.origin, &printer.header());
        for block in function.blocks() {
            add(&mut listing, RowKind::Label, Some(block), function[block].origin, &(printer.label(block) + ":"));
            for inst in function
                .insts_and_records(block)
                .filter(|&inst| detail == Detail::Full || !function[inst].op.is_debug())
            {
                add(&mut listing, RowKind::Inst(inst), Some(block), function[inst].origin, &printer.inst(inst));
            }
        }
        errors.for_each(|error| listing.push_error(error, 2));
        if function.entry().is_some() {
            listing.push(RowKind::Text, None, listing.rows.last().map_or(0, |row| row.offset), &["}"]);
        }
        if detail == Detail::Plain {
            listing.demangled.resize_with(listing.rows.len(), OnceLock::new);
        }
        listing
    }

    /// Text that does not parse and starts at byte `start`, with a caret below each of the errors, which are sorted.
    pub fn of_text(text: &[u8], start: u32, errors: &[Diagnostic]) -> Self {
        let (mut listing, mut offset) = (Self::default(), start);
        let mut errors = errors.iter().peekable();
        let shown = |bytes: &[u8]| printable(&bytes[..bytes.len().min(LONGEST)]).replace('\t', "    ");
        for line in text.split(|&byte| byte == b'\n') {
            listing.push(RowKind::Text, None, offset, &[&shown(line.trim_ascii_end())]);
            let end = offset + line.len() as u32;
            while let Some(error) = errors.next_if(|error| error.span.start <= end) {
                let column = shown(&line[..error.span.start.saturating_sub(offset) as usize]).chars().count();
                listing.push_error(error, column.min(24));
            }
            offset = end + 1;
        }
        errors.for_each(|error| listing.push_error(error, 2));
        listing
    }

    /// The same with the rows of an earlier snapshot that are gone, each after the last row above it that stayed. The
    /// old text of a row that has changed stands right above it.
    pub fn with_removed(self, before: &Self) -> Self {
        let (mut anchor, mut gone, mut last) = (0, Vec::new(), None);
        for (index, row) in before.rows.iter().enumerate() {
            let now = match (row.kind, row.block) {
                (RowKind::Inst(inst), _) => self.row_of_inst(inst),
                (RowKind::Label, Some(block)) => self.row_of_block(block),
                _ if index == 0 => Some(0),
                _ => continue,
            };
            let starts = last.replace(row.kind) != Some(row.kind) || row.inst().is_none();
            match now {
                Some(now) if starts && self.lines(self.extent(now)) != before.lines(before.extent(index)) => {
                    gone.extend(before.extent(index).map(|row| (now, RowKind::OldText, before.line(row).to_owned())));
                    anchor = self.extent(now).end;
                }
                Some(now) => anchor = self.extent(now).end,
                None => gone.push((anchor, RowKind::Removed, before.line(index).to_owned())),
            }
        }
        self.with_inserted(gone)
    }

    /// A row, with the later ones of the same instruction.
    pub fn extent(&self, row: usize) -> Range<usize> {
        let is_same = |later: &&ListingRow| later.inst().is_some() && later.kind == self.rows[row].kind;
        row..row + 1 + self.rows[row + 1..].iter().take_while(is_same).count()
    }

    /// The same with each of the verifier's problems below its instruction or label.
    pub fn with_problems<'a>(self, function: &Function, problems: impl Iterator<Item = &'a Problem>) -> Self {
        let row = |site: Site| {
            site.inst(function).and_then(|inst| self.row_of_inst(inst)).or(self.row_of_block(site.block(function)))
        };
        let notes = problems
            .map(|problem| {
                (self.extent(row(problem.site).unwrap_or(0)).end, RowKind::Error, format!("  ▲ {}", problem.message))
            })
            .collect();
        self.with_inserted(notes)
    }

    /// The same with each of the lines above the row that it names.
    fn with_inserted(self, mut lines: Vec<(usize, RowKind, String)>) -> Self {
        lines.sort_by_key(|&(row, kind, _)| (row, kind == RowKind::OldText));
        let (mut merged, mut lines) = (Self::default(), lines.into_iter().peekable());
        for index in 0..=self.rows.len() {
            let above = self.rows[index.saturating_sub(1)];
            while let Some((_, kind, line)) = lines.next_if(|line| line.0 <= index) {
                merged.push(kind, above.block, above.offset, &[&line]);
            }
            self.rows.get(index).inspect(|row| merged.push(row.kind, row.block, row.offset, &[self.line(index)]));
        }
        merged.demangled.resize_with(if self.demangles() { merged.rows.len() } else { 0 }, OnceLock::new);
        merged
    }

    fn push_error(&mut self, error: &Diagnostic, indent: usize) {
        let (block, indent) = (self.rows.last().and_then(|row| row.block), " ".repeat(indent));
        self.push(RowKind::Error, block, error.span.start, &[&indent, "▲ ", &error.message]);
        if let Some(help) = &error.help {
            self.push(RowKind::Error, block, error.span.start, &[&indent, "  ", help]);
        }
    }

    fn push(&mut self, kind: RowKind, block: Option<Block>, offset: u32, parts: &[&str]) {
        let row = self.rows.len() as u32;
        match (kind, block) {
            (RowKind::Inst(inst), _) => _ = self.inst_rows[inst].get_or_insert(row),
            (RowKind::Label, Some(block)) => self.block_rows[block] = Some(row),
            _ => {}
        }
        self.rows.push(ListingRow { kind, block, offset, start: self.text.len() });
        self.text.extend(parts.iter().map(|part| &part[..part.floor_char_boundary(LONGEST)]));
        self.text.push('\n');
    }

    /// The rows, of which there is at least one.
    pub fn rows(&self) -> &[ListingRow] {
        &self.rows
    }

    /// The text of a row.
    pub fn line(&self, row: usize) -> &str {
        self.lines(row..row + 1).strip_suffix('\n').unwrap_or_default()
    }

    /// The same as a reader sees it.
    pub fn shown(&self, row: usize) -> &str {
        let line = self.line(row);
        let demangled = self.demangled.get(row).filter(|_| line.contains("_Z") || line.contains("_R"));
        demangled.map_or(line, |demangled| demangled.get_or_init(|| readable_line(line).into()))
    }

    /// Whether its rows show with demangled names.
    pub fn demangles(&self) -> bool {
        !self.demangled.is_empty()
    }

    /// The row of the `define`.
    pub fn row_of_header(&self) -> usize {
        self.rows.iter().position(|row| row.kind == RowKind::Text).unwrap_or(0)
    }

    /// The text of some rows, each with its line ending.
    pub fn lines(&self, rows: Range<usize>) -> &str {
        let start = |row: usize| self.rows.get(row).map_or(self.text.len(), |row| row.start);
        &self.text[start(rows.start)..start(rows.end)]
    }

    /// The row of a block's label.
    pub fn row_of_block(&self, block: Block) -> Option<usize> {
        self.block_rows[block].map(|row| row as usize)
    }

    /// The rows of a block, from its label on.
    pub fn rows_of_block(&self, block: Block) -> Range<usize> {
        let start = self.row_of_block(block).unwrap_or(self.rows.len());
        start..start + self.rows[start..].iter().take_while(|row| row.block == Some(block)).count()
    }

    /// The blocks, in layout order.
    pub fn blocks(&self) -> impl Iterator<Item = Block> + '_ {
        self.rows.iter().filter(|row| row.kind == RowKind::Label).filter_map(|row| row.block)
    }

    /// A block's name, without `%` or `:`.
    pub fn label(&self, block: Block) -> &str {
        self.row_of_block(block).and_then(|row| self.line(row).strip_suffix(':')).unwrap_or_default()
    }

    /// The first row of an instruction, if it shows.
    pub fn row_of_inst(&self, inst: Inst) -> Option<usize> {
        self.inst_rows[inst].map(|row| row as usize)
    }

    /// The row that shows this byte of the text, or the last one before it.
    pub fn row_at(&self, offset: u32) -> usize {
        let shows = |row: &ListingRow| row.kind != RowKind::Error && row.offset <= offset;
        let nearest = self.rows.iter().rev().find(|row| shows(row)).map_or(0, |row| row.offset);
        let same = |row: &ListingRow| shows(row) && row.offset == nearest;
        let instruction = self.rows.iter().position(|row| same(row) && row.inst().is_some());
        instruction.or_else(|| self.rows.iter().position(same)).unwrap_or(0)
    }
}
