//! Headers and whole functions.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::comments::Comments;
use super::{Out, Printer};
use crate::ir::{Block, DebugRecord, Linkage, Name, Op, Origin, Span};

/// The column where LLVM starts a block's `; preds =` comment.
const PREDECESSOR_COLUMN: usize = 50;

impl Printer<'_> {
    /// The whole function, with the comments that its parts have in the file, and no final line ending.
    pub fn function(&self) -> Vec<u8> {
        let (function, document) = (self.function, self.document);
        let mut out = Out::with_newline(&document.pool, document.dialect.newline.as_str());
        let in_file = document.lookup(function.header.name).map(|global| document.span(global)).unwrap_or_default();
        out.bytes.reserve((in_file.range().len() * 17 / 16).max(function.inst_capacity() * 32));
        let comments = Comments::of(document.text());
        self.write_header(&mut out);
        if function.entry().is_none() {
            return out.bytes;
        }
        comments.write_after(&mut out, function.header.origin);
        out.newline();
        let mut predecessors = SecondaryMap::<Block, SmallVec<[Block; 4]>>::with_capacity(function.block_capacity());
        for block in function.blocks() {
            function.successors(block).for_each(|successor| predecessors[successor].push(block));
        }
        for block in function.blocks() {
            self.write_label(&mut out, &comments, block, &predecessors[block]);
            for inst in function.insts_and_records(block) {
                let data = &function[inst];
                comments.write_above(&mut out, data.origin);
                out.put(if matches!(data.op, Op::Debug(DebugRecord { intrinsic: None, .. })) { "    " } else { "  " });
                self.write_inst(&mut out, inst);
                comments.write_after(&mut out, data.origin);
                out.newline();
            }
        }
        if let end @ 1.. = in_file.end {
            comments.write_above(&mut out, Origin::Source(Span { start: end - 1, end }));
        }
        out.put("}");
        out.bytes
    }

    fn write_label(&self, out: &mut Out, comments: &Comments, block: Block, predecessors: &[Block]) {
        let is_entry = self.function.entry() == Some(block);
        if !is_entry {
            out.newline();
        }
        // A block without a label has no comments of its own.
        let origin =
            Some(self.function[block].origin).filter(|origin| origin.span().is_some_and(|span| span.start < span.end));
        let origin = origin.unwrap_or_default();
        comments.write_above(out, origin);
        if is_entry && !matches!(self.name(block), Name::Text(_)) {
            return;
        }
        let start = out.bytes.len();
        out.name("", self.name(block)).put(":");
        if !comments.write_after(out, origin) && !is_entry {
            out.bytes.resize((start + PREDECESSOR_COLUMN).max(out.bytes.len() + 1), b' ');
            out.put(if predecessors.is_empty() { "; No predecessors!" } else { "; preds = " });
            out.list(predecessors.iter().rev(), |out, &from| _ = out.name("%", self.name(from)));
        }
        out.newline();
    }

    pub(super) fn write_header(&self, out: &mut Out) {
        let header = &self.function.header;
        let defined = self.function.entry().is_some();
        out.put(if defined { "define" } else { "declare" });
        if !defined {
            self.write_attachments(out, " !", header.subprogram, header.attachments);
        }
        if header.linkage != Linkage::External {
            out.put(" ").put(header.linkage.into());
        }
        for &word in header.qualifiers.iter().chain(&header.convention) {
            out.put(" ").symbol(word);
        }
        self.write_attrs(out, header.ret_attrs);
        out.put(" ").ty(header.ret).name(" @", header.name).put("(").list(self.function.params(), |out, param| {
            self.write_attrs(out.ty(self.function[param].ty), self.function[param].attrs);
            if defined || matches!(self.function[param].name, Name::Text(_)) {
                out.name(" %", self.name(param));
            }
        });
        out.put_if(header.variadic && !header.params.is_empty(), ", ").put_if(header.variadic, "...").put(")");
        self.write_clauses(out);
        if defined {
            self.write_attachments(out, " !", header.subprogram, header.attachments);
            out.put(" {");
        }
    }

    fn write_clauses(&self, out: &mut Out) {
        let header = &self.function.header;
        if let Some(unnamed_addr) = header.unnamed_addr {
            out.put(" ").put(unnamed_addr.into());
        }
        if let Some(space) = header.space {
            out.put(" addrspace(").number(space).put(")");
        }
        self.write_function_attrs(out, header.attrs);
        if let Some(section) = header.section {
            out.put(" section ").quoted(section);
        }
        if let Some(partition) = header.partition {
            out.put(" partition ").quoted(partition);
        }
        match header.comdat {
            Some(name) if name == header.name => out.put(" comdat"),
            Some(name) => out.name(" comdat($", name).put(")"),
            None => out,
        };
        if let Some(align) = header.align {
            out.put(" align ").number(align.bytes());
        }
        if let Some(align) = header.preferred_align {
            out.put(" prefalign(").number(align.bytes()).put(")");
        }
        if let Some(strategy) = header.gc {
            out.put(" gc ").quoted(strategy);
        }
        let constants =
            [(" prefix ", header.prefix), (" prologue ", header.prologue), (" personality ", header.personality)];
        for (keyword, constant) in constants.into_iter().filter_map(|(keyword, constant)| Some((keyword, constant?))) {
            out.put(keyword).typed_constant(constant);
        }
    }
}
