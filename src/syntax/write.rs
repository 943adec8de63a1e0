//! Writing a document: the text as it was opened, with only the edits spliced in.

use std::borrow::Cow;
use std::io::{self, Write};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::block_address::{self, BlockAddress};
use super::index::ItemKind;
use super::{Document, Global, GlobalKind, Numbering, Printer, printer};
use crate::ir::{Name, Span};

/// New text for a span.
type Patch<'a> = (Span, Cow<'a, [u8]>);

/// The number that each address-taken block gets.
type Renumbered = FxHashMap<BlockInFile, u32>;

#[derive(PartialEq, Eq, Hash)]
struct BlockInFile {
    function: Name,
    block: Name,
}

impl Document {
    /// The whole module as text.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.text().len());
        self.write(&mut bytes).expect("writing to memory succeeds");
        bytes
    }

    /// Writes the whole module. What no edit touched is written byte for byte.
    pub fn write(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        let touched = self.edits.touched();
        let renumbered = self.renumbered(&touched);
        let texts: Vec<_> = touched.par_iter().map(|&global| self.final_text(global, &renumbered)).collect();

        let newline = self.dialect.newline.as_str();
        let index = &self.source.index;
        let last_function = index.globals.values().rfind(|item| item.kind != GlobalKind::Variable);
        let after_functions = self.line_end(last_function.map(|item| item.span));
        let mut patches = Vec::new();
        for (&global, text) in touched.iter().zip(texts) {
            if !self.is_added(global) {
                patches.push((self.span(global), text));
            } else if !text.is_empty() {
                patches.extend([(after_functions, newline.repeat(2).into_bytes().into()), (after_functions, text)]);
            }
        }
        let lines = |lines: Vec<String>| lines.iter().flat_map(|line| [newline, line]).collect::<String>().into_bytes();
        let groups = self.edits.groups.all().map(|(number, attrs)| printer::group_text(&self.pool, number, attrs));
        let nodes =
            (self.first_added_node()..).zip(&self.edits.nodes).map(|(number, text)| format!("!{number} = {text}"));
        let last_group = index.items(ItemKind::Group).next_back();
        patches.push((
            last_group.map_or(after_functions, |span| self.line_end(Some(span))),
            lines(groups.collect()).into(),
        ));
        patches.push((self.line_end(None), lines(nodes.collect()).into()));
        if !touched.is_empty() {
            // These count the uses of a global, and LLVM refuses them once the count has changed.
            patches.extend(index.items(ItemKind::UseListOrder).map(|span| (span, Cow::default())));
            // A ThinLTO summary lists what each function calls and uses. A linker would drop what the old one lacks.
            patches.extend(index.items(ItemKind::Summary).map(|span| (span, Cow::default())));
        }
        if !renumbered.is_empty() {
            patches.extend(self.block_addresses().all.iter().filter_map(|address| renumber(address, &renumbered)));
        }
        patches.sort_by_key(|patch| patch.0.start);
        splice(self.text(), &patches, out)
    }

    fn final_text(&self, global: Global, renumbered: &Renumbered) -> Cow<'_, [u8]> {
        let text = if self.edits.is_removed(global) { &[] } else { self.printed(global) };
        if renumbered.is_empty() {
            return text.into();
        }
        let addresses = block_address::find_all(text, &self.pool);
        let patches: Vec<_> = addresses.filter_map(|address| renumber(&address, renumbered)).collect();
        let mut patched = Vec::with_capacity(text.len());
        splice(text, &patches, &mut patched).expect("writing to memory succeeds");
        patched.into()
    }

    fn renumbered(&self, touched: &[Global]) -> Renumbered {
        let mut numbers = Renumbered::default();
        for &global in touched.iter().filter(|&&global| !self.address_taken(global).is_empty()) {
            let Some(function) = self.edits.get(global).map(|edited| &edited.function) else { continue };
            let taken: FxHashSet<_> = self.address_taken(global).iter().collect();
            let printer = Printer::new(self, function, Numbering::Compact);
            for block in function.blocks().filter(|&block| taken.contains(&function[block].name)) {
                if let Name::Number(number) = printer.name(block) {
                    numbers.insert(BlockInFile { function: function.header.name, block: function[block].name }, number);
                }
            }
        }
        numbers
    }

    /// The place after `item`, or after all items, and after a comment on its last line.
    fn line_end(&self, item: Option<Span>) -> Span {
        let text = self.text();
        let end = item.map_or(text.trim_ascii_end().len(), |item| item.range().end);
        let end = printer::comment_after(text, end).map_or(end, |comment| comment.end);
        Span::new(end, end)
    }
}

fn renumber(address: &BlockAddress, renumbered: &Renumbered) -> Option<Patch<'static>> {
    let number = renumbered.get(&BlockInFile { function: address.function, block: address.block })?;
    Some((address.span, format!("%{number}").into_bytes().into()))
}

/// Writes `text` with sorted patches. One that lies inside an earlier one is moot.
fn splice(text: &[u8], patches: &[Patch], out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    let mut position = 0;
    for (span, new) in patches {
        let range = span.range();
        if range.start >= position || range.is_empty() {
            out.write_all(&text[position..range.start.max(position)])?;
            out.write_all(new)?;
            position = range.end.max(position);
        }
    }
    out.write_all(&text[position..])
}
