//! Printing a difference.

use std::cell::OnceCell;

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::{AlignedRow, Alignment, Change};
use super::body::{Item, Line, LineId, Operand, PartId};
use super::ranking::Difference;
use super::rows::{COMMENT, Place, Printed, Row, into_hunks, near_changes, split};
use super::words;
use crate::ir::{Name, Value, printable};
use crate::pair::changes::Changed;
use crate::pair::modules::Pair;
use crate::pair::sides::{Side, Sides};
use crate::syntax::{Detail, Document, Global, Numbering, Printer};

impl Difference {
    /// All its rows.
    pub fn rows(&self, pair: &Pair, detail: Detail) -> Vec<Row> {
        let Some(alignment) = &self.alignment else {
            return rows_of_texts(
                self.changed,
                Sides::new(|side| Some(as_written(pair.document(side), self.changed.on(side)?))),
            );
        };
        let writer = Writer::new(pair, alignment, detail);
        alignment.rows.iter().flat_map(|row| writer.rows(row)).collect()
    }

    /// The runs of rows that are at most `context` rows from a change, for a single column: a line that reads the same
    /// has only its text after.
    pub fn hunks(&self, pair: &Pair, detail: Detail, context: usize) -> Vec<Vec<Row>> {
        let Some(alignment) = &self.alignment else { return into_hunks(self.rows(pair, detail), context) };
        let (writer, rows) = (Writer::new(pair, alignment, detail), &alignment.rows);
        let runs = near_changes(rows.iter().map(|row| row.change), context).into_iter();
        // One instruction may take many rows, so a run is cut down once more.
        let print = |&row: &AlignedRow| {
            let before = row.lines.before.filter(|_| matches!(row.change, Some(Change::Edited | Change::Removed)));
            writer.rows(&AlignedRow { lines: Sides { before, ..row.lines }, ..row })
        };
        runs.flat_map(|run| into_hunks(rows[run].iter().flat_map(print).collect(), context)).collect()
    }
}

/// The hunks in which the text of a function differs between two revisions. Unlike in a [`Difference`], each character
/// counts, as in a patch.
pub fn patch(revisions: &Pair, global: Global, context: usize) -> Vec<Vec<Row>> {
    let text = |side| {
        let (document, function) = (revisions.document(side), revisions.document(side).function(global).ok()?);
        let printer = Printer::new(document, function, Numbering::AsInFile);
        let mut text = printer.header();
        for block in function.blocks() {
            text += &format!("\n{}:", printer.label(block));
            function.insts_and_records(block).for_each(|inst| text += &format!("\n  {}", printer.inst(inst)));
        }
        Some(text)
    };
    match Sides::new(text) {
        Sides { before, after } if before == after => Vec::new(),
        texts => into_hunks(rows_of_texts(Changed { before: Some(global), after: Some(global) }, texts), context),
    }
}

/// The text of a variable, or of a function that does not parse.
fn as_written(document: &Document, global: Global) -> String {
    let lines = document.printed(global).split(|&byte| byte == b'\n');
    Vec::from_iter(lines.map(|line| printable(line.trim_ascii_end()))).join("\n")
}

fn rows_of_texts(changed: Changed, mut texts: Sides<Option<String>>) -> Vec<Row> {
    let renamed = texts.before.clone();
    let printed = Sides::new(|side| {
        let place = Place { global: changed.on(side)?, depth: 0, block: None, inst: None };
        Some(Printed { text: texts[side].take()?, place })
    });
    split(Some(changed.kind()), printed, renamed)
}

struct Writer<'a> {
    pair: &'a Pair,
    alignment: &'a Alignment,
    detail: Detail,
    printers: Sides<Vec<OnceCell<Printer<'a>>>>,
    /// The names of the locals of each part after.
    taken: OnceCell<FxHashSet<(PartId, Name)>>,
}

impl<'a> Writer<'a> {
    fn new(pair: &'a Pair, alignment: &'a Alignment, detail: Detail) -> Self {
        let printers = Sides::new(|side| vec![OnceCell::new(); alignment.bodies[side].parts.len()]);
        Self { pair, alignment, detail, printers, taken: OnceCell::new() }
    }

    fn printer(&self, side: Side, part: PartId) -> &Printer<'a> {
        self.printers[side][part.index()].get_or_init(|| {
            let function = &self.alignment.bodies[side].parts[part].function;
            Printer::new(self.pair.document(side), function, Numbering::AsInFile).with_detail(self.detail)
        })
    }

    fn rows(&self, row: &AlignedRow) -> Vec<Row> {
        let is_record = |side| {
            row.lines[side].and_then(|line| self.alignment.bodies[side].inst(line)).is_some_and(|it| it.op.is_debug())
        };
        if self.detail == Detail::Plain && Side::BOTH.into_iter().any(is_record) {
            return Vec::new();
        }
        let mut printed = Sides::new(|side| row.lines[side].map(|line| self.print(side, line)));
        let is_shown = matches!(row.change, Some(Change::Edited | Change::Removed));
        let mut renamed = printed.before.as_ref().filter(|_| is_shown).map(|it| self.renamed(&it.text, row));
        if let Some(edit) = row.lines.after.and_then(|line| self.alignment.edits.get(&line)) {
            let Sides { before, after } = &mut printed;
            let texts = [(Side::Before, before.as_mut().map(|it| &mut it.text)), (Side::Before, renamed.as_mut())];
            for (side, text) in texts.into_iter().chain([(Side::After, after.as_mut().map(|it| &mut it.text))]) {
                if let Some(text) = text.filter(|_| !edit.details[side].is_empty()) {
                    text.extend([COMMENT, &edit.details[side].join(", ")]);
                }
            }
        }
        split(row.change, printed, renamed)
    }

    fn print(&self, side: Side, line: LineId) -> Printed {
        let body = &self.alignment.bodies[side];
        let (data, part) = (&body.lines[line], body.part_of(line));
        let printer = self.printer(side, data.part);
        let (text, block, inst) = match data.item {
            Item::Header => (printer.header().trim_end_matches(" {").into(), None, None),
            Item::Label(block) if part.call.is_some() && part.function.entry() == Some(block) => {
                (format!("{}:{COMMENT}{}", printer.label(block), self.binding(side, data.part)), Some(block), None)
            }
            Item::Label(block) => (printer.label(block) + ":", Some(block), None),
            Item::Inst(inst) => (format!("  {}", printer.inst(inst)), Some(part.function.block_of(inst)), Some(inst)),
        };
        Printed { text, place: Place { global: part.global, depth: part.depth, block, inst } }
    }

    /// A callee with the names of its parameters, which read like the call above it: `in @f(%0, %1)`.
    fn binding(&self, side: Side, part: PartId) -> String {
        let function = &self.alignment.bodies[side].parts[part].function;
        let params = Vec::from_iter(function.params().map(|param| self.printer(side, part).value(param)));
        format!("in {}({})", self.pair.document(side).name_text("@", function.header.name), params.join(", "))
    }

    /// The text of a row's line before, with the names that its values have after.
    fn renamed(&self, text: &str, row: &AlignedRow) -> String {
        let Sides { before, after } = &self.alignment.bodies;
        let Some(line) = row.lines.before.filter(|_| !after.lines.is_empty()) else { return text.into() };
        let (part, part_after) =
            (before.lines[line].part, row.lines.after.map_or(PartId::ROOT, |it| after.lines[it].part));
        let spelled = |value| self.printer(Side::Before, part).value(value);
        let by_partner = |value: Value| (spelled(value), self.name_after(part, value, part_after));
        let names: Vec<_> = match before.lines[line].item {
            Item::Header => before.parts[part].function.params().map(|param| by_partner(param.into())).collect(),
            Item::Label(block) => {
                let (old, new) = by_partner(block.into());
                return text.replacen(&old[1..], &new[1..], 1);
            }
            Item::Inst(inst) => {
                let edit = row.lines.after.and_then(|line| Some((after.inst(line)?, self.alignment.edits.get(&line)?)));
                let operand = |(index, &value): (usize, &Value)| match edit {
                    Some((data, edit)) if edit.same_operands.get(index) == Some(&true) => {
                        Some((spelled(value), self.printer(Side::After, part_after).value(data.operands[index])))
                    }
                    _ => (value.is_register() || value.block().is_some()).then(|| by_partner(value)),
                };
                let operands = before.parts[part].function[inst].operands.iter().enumerate().filter_map(operand);
                // A number may stand elsewhere in the line too, and a longer constant is several words.
                let is_name = |text: &str| text.starts_with(['%', '@']);
                let result = Some(by_partner(inst.into())).filter(|_| text.trim_start().starts_with('%'));
                result.into_iter().chain(operands).filter(|(old, new)| is_name(old) && is_name(new)).collect()
            }
        };
        let names: FxHashMap<_, _> = names.iter().rev().map(|(old, new)| (old.as_str(), new.as_str())).collect();
        words::replaced(text, |word| names.get(word).copied())
    }

    /// What a local of a part before is called in a part after.
    fn name_after(&self, part: PartId, value: Value, part_after: PartId) -> String {
        let Sides { before, after } = &self.alignment.bodies;
        let function = &after.parts[part_after].function;
        let own_line = before.parts[part].line_of(value).filter(|&line| before.lines[line].callee.is_none());
        let partner = match own_line.map_or_else(|| before.resolve(part, value), Operand::Line) {
            Operand::Param(param) if part_after == PartId::ROOT => {
                function.params().nth(param.index()).map(Value::from)
            }
            Operand::Line(line) => {
                let partner = self.alignment.partners.of(Side::Before, line).map(|line| &after.lines[line]);
                partner.filter(|it| it.part == part_after).and_then(|it| it.item.value())
            }
            _ => None,
        };
        if let Some(partner) = partner {
            return self.printer(Side::After, part_after).value(partner);
        }
        let (document, name) = (self.pair.before(), self.printer(Side::Before, part).name(value));
        let is_free = self.pair.shares_ids() || matches!(name, Name::Text(_)) && !self.is_taken(part_after, name);
        let marked = || document.pool.name(&format!("old.{}", document.pool.spelling(name)));
        document.name_text("%", if is_free { name } else { marked() })
    }

    fn is_taken(&self, part: PartId, name: Name) -> bool {
        let all = self.taken.get_or_init(|| {
            let after = &self.alignment.bodies.after;
            let of_line = |it: &Line| Some((it.part, after.parts[it.part].function.name_of(it.item.value()?)));
            let params =
                after.parts.iter().flat_map(|(id, it)| it.function.header.params.iter().map(move |it| (id, it.name)));
            after.lines.values().filter_map(of_line).chain(params).collect()
        });
        all.contains(&(part, name))
    }
}
