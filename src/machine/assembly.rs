//! Reading the assembly that `llc` writes.
//!
//! Only what all targets have in common is read: the comments that begin and end a function, labels, directives, and
//! the comments that name a block, a source position or an encoding. An instruction stays text.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::location::{Location, parse_location};
use super::symbols::{demangled, without_numbers, words};
use crate::syntax::{Detail, Document, Global};

const BEGIN: &str = "-- Begin function ";
const END: &str = "-- End function";

/// How many cells a mnemonic takes, so that operands line up.
const MNEMONIC_WIDTH: usize = 7;

/// The assembly of one function, with its constant pools and its tables.
#[derive(Clone, Debug, Default)]
pub struct AsmFunction {
    /// Its name in the IR.
    pub name: String,
    /// Its symbol, with any prefix that the target adds.
    pub symbol: String,
    pub lines: Vec<AsmLine>,
    /// Its bytes of code, if they are known.
    pub size: Option<u64>,
}

/// One line of assembly.
#[derive(Clone, Debug, Default)]
pub struct AsmLine {
    pub kind: LineKind,
    /// The line without its indent and its comment. It is text from the module: not safe to show as it is.
    pub text: String,
    /// The comment, with the sign that starts it.
    pub comment: String,
    /// Whether it lies in the function's code, and not in a table of another section.
    pub is_in_code: bool,
    /// Where an instruction comes from in the source.
    pub location: Option<Location>,
    /// The name of the IR's block that it comes from, if that has one.
    pub block: Option<Arc<str>>,
    /// Its bytes, if it has any and they are known.
    pub size: Option<u64>,
    /// An instruction's bytes before relaxation. Those that depend on an address are not known yet.
    pub(super) encoding: Vec<Option<u8>>,
}

/// What a line of assembly is.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum LineKind {
    Instruction,
    /// The start of a basic block. For one that nothing jumps to, `llc` writes only a comment.
    Block,
    /// Any other label.
    Label,
    Directive,
    #[default]
    Comment,
}

impl AsmLine {
    /// The first word of an instruction or a directive, and the rest.
    pub fn parts(&self) -> (&str, &str) {
        self.text.split_once(char::is_whitespace).map_or((&self.text, ""), |(first, rest)| (first, rest.trim()))
    }

    /// The label that it defines.
    pub fn label(&self) -> Option<&str> {
        self.text.strip_suffix(':').filter(|_| matches!(self.kind, LineKind::Block | LineKind::Label))
    }

    /// The line with its operands in a column. Symbols are demangled, unless all details are wanted.
    pub fn printed(&self, detail: Detail) -> String {
        let text = match self.parts() {
            (first, rest) if !rest.is_empty() && self.label().is_none() => format!("{first:MNEMONIC_WIDTH$} {rest}"),
            _ => self.text.clone(),
        };
        if detail == Detail::Full { text } else { demangled(&text) }
    }

    /// The symbols, labels, registers and numbers among its operands.
    pub fn operand_words(&self) -> impl Iterator<Item = &str> {
        let operands = self.parts().1;
        words(operands).map(|word| &operands[word])
    }

    /// Whether the assembler has made it longer than it is listed, since its target is far or unknown.
    pub fn is_relaxed(&self) -> bool {
        self.kind == LineKind::Instruction && self.size.is_some_and(|size| size > self.encoding.len() as u64)
    }

    /// Whether one of its operands is this function.
    pub fn names(&self, function: &AsmFunction) -> bool {
        self.kind == LineKind::Instruction && self.operand_words().any(|word| word == function.symbol)
    }
}

impl AsmFunction {
    /// The indices of the lines that show. Without details, those are what takes bytes, and the labels that matter.
    pub fn shown(&self, detail: Detail) -> Vec<usize> {
        let has_bytes = |line: &AsmLine| line.kind == LineKind::Instruction || line.size.is_some_and(|size| size > 0);
        let used: FxHashSet<_> =
            self.lines.iter().filter(|line| has_bytes(line)).flat_map(AsmLine::operand_words).collect();
        let matters = |line: &AsmLine| match (line.kind, line.label()) {
            (LineKind::Block, Some(label)) => line.block.is_some() || !label.starts_with('%'),
            (_, Some(label)) => line.is_in_code && used.contains(label),
            _ => has_bytes(line),
        };
        (0..self.lines.len()).filter(|&index| detail == Detail::Full || matters(&self.lines[index])).collect()
    }

    /// Its instructions.
    pub fn instructions(&self) -> impl Iterator<Item = &AsmLine> {
        self.lines.iter().filter(|line| line.kind == LineKind::Instruction)
    }
}

/// The globals of the IR that a line may name, whatever prefix the target gives them.
pub fn named_globals(line: &AsmLine, document: &Document) -> impl Iterator<Item = Global> {
    let names = line.operand_words().flat_map(|word| ["", "_", ".L", "l_"].map(|prefix| word.strip_prefix(prefix)));
    names.flatten().filter_map(|name| document.lookup(document.pool.name(name)))
}

/// The functions in the output of `llc`, in order.
pub fn parse_assembly(text: &str) -> Vec<AsmFunction> {
    // The first function shows what starts a comment on this target: `#`, `##`, `//`, `;` or `@`.
    let marker = text.split_once(BEGIN).and_then(|(before, _)| before.split_whitespace().next_back());
    let Some(marker) = marker else { return Vec::new() };
    let (mut functions, mut reader, mut section) = (Vec::new(), None, "");
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let (text, comment) = split_comment(line, marker);
        let remark = comment.strip_prefix(marker).unwrap_or_default().trim_start();
        if let Some(".section" | ".text" | ".data" | ".bss") = text.split_whitespace().next() {
            section = text;
        }
        if let Some(name) = remark.strip_prefix(BEGIN) {
            let function = AsmFunction { name: name.into(), ..AsmFunction::default() };
            reader = Some(Reader { function, ..Reader::default() });
        }
        if remark == END {
            functions.extend(reader.take().map(|reader| reader.function));
        } else if let Some(reader) = &mut reader {
            // The comment that stands for a label has a comment of its own.
            let (text, comment) =
                if remark.starts_with("%bb.") { split_comment(remark, marker) } else { (text, comment) };
            reader.read(text, comment, comment.strip_prefix(marker).unwrap_or_default().trim_start(), section);
        }
    }
    functions
}

/// A line's text and its comment. The marker can also stand in a string, or in an operand such as `f@PLT`.
fn split_comment<'a>(line: &'a str, marker: &str) -> (&'a str, &'a str) {
    let (mut is_quoted, mut is_escaped, mut follows_space) = (false, false, true);
    for (at, character) in line.char_indices() {
        if !is_quoted && follows_space && line[at..].starts_with(marker) {
            return (line[..at].trim(), line[at..].trim_end());
        }
        is_quoted ^= character == '"' && !is_escaped;
        (is_escaped, follows_space) = (character == '\\' && !is_escaped, character.is_whitespace());
    }
    (line.trim(), "")
}

/// What the lines of a function have said so far.
#[derive(Default)]
struct Reader<'a> {
    function: AsmFunction,
    /// The directive that began the section of its code, from its label to its `.size`.
    code_section: Option<&'a str>,
    /// The line that a comment is about: its comments go on in the lines below it.
    commented: usize,
    location: Option<Location>,
    block: Option<Arc<str>>,
}

impl<'a> Reader<'a> {
    /// `remark` is the comment without its marker.
    fn read(&mut self, text: &str, comment: &str, remark: &str, section: &'a str) {
        let mut line =
            AsmLine { kind: kind_of(text), text: text.into(), comment: comment.into(), ..AsmLine::default() };
        match (line.kind, line.parts().0) {
            (LineKind::Block, _) => self.block = None,
            (LineKind::Instruction, _) => line.location = self.location.clone(),
            (_, ".loc" | ".cv_loc") => self.location = parse_location(remark),
            (_, ".size") if line.operand_words().next() == Some(&self.function.symbol) => self.code_section = None,
            _ => {}
        }
        (line.is_in_code, line.block) = (self.code_section == Some(section), self.block.clone());
        if line.kind != LineKind::Comment {
            self.commented = self.function.lines.len();
        }
        self.function.lines.push(line);
        let owner = &mut self.function.lines[self.commented];
        match owner.kind {
            LineKind::Instruction if let Some(bytes) = remark.strip_prefix("encoding: [") => {
                let byte = |text: &str| u8::from_str_radix(text.strip_prefix("0x")?, 16).ok();
                owner.encoding = bytes.trim_end_matches(']').split(',').filter(|it| !it.is_empty()).map(byte).collect();
            }
            LineKind::Label if self.function.symbol.is_empty() && remark.starts_with('@') => {
                let symbol = owner.label().unwrap_or_default().trim_matches('"');
                (self.function.symbol, self.code_section) = (symbol.into(), Some(section));
            }
            LineKind::Block if let Some(name) = remark.strip_prefix('%') => {
                self.block = Some(name.trim_matches('"').into());
                owner.block = self.block.clone();
            }
            _ => {}
        }
    }
}

fn kind_of(text: &str) -> LineKind {
    let is_block =
        |label: &str| label.starts_with("%bb.") || without_numbers(label).is_some_and(|it| it.ends_with("BB"));
    match text.strip_suffix(':') {
        Some(label) if is_block(label) => LineKind::Block,
        Some(_) => LineKind::Label,
        None if text.is_empty() => LineKind::Comment,
        // The second is the assignment of a symbol.
        None if text.starts_with('.') || text.split_whitespace().nth(1) == Some("=") => LineKind::Directive,
        None => LineKind::Instruction,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THUMB: &str = "\t.globl\t\"a @b\"  @ -- Begin function a @b\n\"a @b\":  @ @\"a @b\"\n.Lfunc_begin0:\n\
        @ %bb.0:   @ %entry\n\t.loc\t0 2 39  @ t.c:2:39 @[ t.c:3:180 ]\n\tstr\tr1, [sp, #4]  @ 4-byte Spill\n\
        \x20  @ encoding: [0x01,0x91]\n@ %bb.1:\n\t.loc\t0 0 39  @ t.c:0:39\n.LBB0_2:  @ Block address taken\n   @ %loop\n\
        \tb\t_Z1gv  @ encoding: [A,0xe0'A']\n\t.size\tf, 4\n   @ -- End function\n\t.long\t7\n";

    #[test]
    fn reads_blocks_locations_and_encodings() {
        let [function] = &parse_assembly(THUMB)[..] else { panic!("there is one function") };
        assert_eq!((&*function.name, &*function.symbol), ("a @b", "a @b"));
        let shown = function.shown(Detail::Plain).into_iter().map(|index| function.lines[index].printed(Detail::Plain));
        assert_eq!(Vec::from_iter(shown), ["%bb.0:", "str     r1, [sp, #4]", ".LBB0_2:", "b       g"]);
        let [store, branch] = function.instructions().collect::<Vec<_>>()[..] else { panic!("and two instructions") };
        assert_eq!((store.block.as_deref(), branch.block.as_deref()), (Some("entry"), Some("loop")));
        assert_eq!((store.location.as_ref().map(|it| it.len()), &branch.location), (Some(2), &None));
        assert_eq!((&store.encoding[..], &branch.encoding[..]), (&[Some(1), Some(0x91)][..], &[None, None][..]));
    }
}
