//! A function as rows of text, each of which knows what it shows.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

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
    /// An error in the row above.
    Error,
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

    /// The same with the rows of an earlier snapshot that are gone, each after the last row above it that stayed.
    pub fn with_removed(self, before: &Self) -> Self {
        let (mut anchor, mut gone) = (0, Vec::new());
        for (index, row) in before.rows.iter().enumerate() {
            let now = match (row.kind, row.block) {
                (RowKind::Inst(inst), _) => self.row_of_inst(inst),
                (RowKind::Label, Some(block)) => self.row_of_block(block),
                _ => continue,
            };
            match now {
                Some(now) => anchor = now,
                None => gone.push((anchor, before.line(index).to_owned())),
            }
        }
        self.with_inserted(RowKind::Removed, gone)
    }

    /// The same with each of the verifier's problems below its instruction or label.
    pub fn with_problems<'a>(self, function: &Function, problems: impl Iterator<Item = &'a Problem>) -> Self {
        let row = |site: Site| {
            site.inst(function).and_then(|inst| self.row_of_inst(inst)).or(self.row_of_block(site.block(function)))
        };
        let notes =
            problems.map(|problem| (row(problem.site).unwrap_or(0), format!("  ▲ {}", problem.message))).collect();
        self.with_inserted(RowKind::Error, notes)
    }

    /// The same with each of the lines below its row, or below the last row of that instruction.
    fn with_inserted(self, kind: RowKind, mut lines: Vec<(usize, String)>) -> Self {
        lines.sort_by_key(|line| line.0);
        let (mut merged, mut lines) = (Self::default(), lines.into_iter().peekable());
        for (index, row) in self.rows.iter().enumerate() {
            merged.push(row.kind, row.block, row.offset, &[self.line(index)]);
            let continues = row.inst().is_some() && self.rows.get(index + 1).is_some_and(|next| next.kind == row.kind);
            while let Some((_, line)) = lines.next_if(|line| line.0 <= index && !continues) {
                merged.push(kind, row.block, row.offset, &[&line]);
            }
        }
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
